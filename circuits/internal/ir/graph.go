package ir

// An Op is what an atom computes from its Args.
type Op int

// The operations. Those from OpBits on have no value of their own, only Parts or an effect.
const (
	OpInput    Op = iota
	OpPart        // one result of the atom Of
	OpColumn      // the one of Args, which are global, that the OpOneHot Of picks
	OpProduct     // a·b
	OpSelect      // a if c, else b; Args are c, a, b
	OpIsZero      // x == 0
	OpSign        // x >= 0
	OpQuotient    // x/d rounded down, for a positive d
	OpRoot        // the square root of x, rounded down

	OpBits   // the bits of x, which is not negative
	OpOneHot // for each value of Range but the lowest, whether x is it
	OpCheck  // x is in Range
	OpCall   // Args is the gate; the rest is in Site
	OpPush   // Args are the gate, the index and the fields
	OpPop    // Args are the gate and the index; Parts are the fields
	OpQuery  // Args are the gate, x, y and the first box to try; Parts are "found" and the box's index
)

// An Atom is one node of the graph.
type Atom struct {
	Op    Op
	Args  []*Value
	Range Range
	Scope *Scope

	Of      *Atom
	Index   int // among Of's Parts, or among the scope's inputs
	Parts   []*Atom
	Columns []*Atom // of an OpOneHot

	Site  *Site
	Pool  *Pool
	Cells *Cells

	System string // who pays for it
	Label  string // what a failed check is about
	id     int
}

// A Scope is one straight piece of circuit: the tick, a table's row, or a chunk's start or end.
type Scope struct {
	Name    string
	Atoms   []*Atom // each after those that it uses
	Inputs  []*Atom
	Outputs []*Value
	Table   *Table // nil unless it is a row

	active *Value // 0 in an idle row
	made   map[string]*Atom
}

// A Graph is a game's circuit in the making.
type Graph struct {
	// Setup holds the round's constants, and all that is computed from them alone.
	// Every other scope can use its atoms, and pays nothing for them.
	Setup *Scope
	Pools []*Pool
	Cells []*Cells
	// System is charged for new atoms.
	System string

	scope *Scope
	path  *Path
	atoms int
}

// NewGraph returns a graph that is in its Setup scope.
func NewGraph() *Graph {
	g := new(Graph)
	g.Setup = g.Begin("setup")
	return g
}

// Begin starts a scope that is not a row.
func (g *Graph) Begin(name string) *Scope {
	g.scope, g.path = &Scope{Name: name, active: Int(1), made: map[string]*Atom{}}, new(Path)
	return g.scope
}

// Scope returns the current scope.
func (g *Graph) Scope() *Scope { return g.scope }

// Input adds an input to the current scope. Whoever feeds it must keep it in range.
func (g *Graph) Input(r Range) *Value { return g.input(g.scope, r).value() }

// CheckedInput adds an input that constraints keep in range.
func (g *Graph) CheckedInput(r Range, label string) *Value {
	v := g.Input(r)
	unknown := Range{sub(r.Lo, one), add(r.Hi, one)}
	g.check(&Value{Sum: v.Sum, Always: unknown, Here: unknown}, r, label)
	if r.IsPoint() {
		return Const(r.Lo)
	}
	return v
}

// IsGlobal reports whether v is the same throughout a round.
func (g *Graph) IsGlobal(v *Value) bool {
	for _, t := range v.Terms {
		if t.Atom.Scope != g.Setup {
			return false
		}
	}
	return true
}

func (g *Graph) input(s *Scope, r Range) *Atom {
	a := g.add(s, &Atom{Op: OpInput, Range: r, Index: len(s.Inputs)})
	s.Inputs = append(s.Inputs, a)
	return a
}

func (g *Graph) add(s *Scope, a *Atom) *Atom {
	g.atoms++
	a.id, a.Scope, a.System = g.atoms, s, g.System
	s.Atoms = append(s.Atoms, a)
	return a
}

// pure returns the one atom for an operation without effects, and whether it is new.
func (g *Graph) pure(op Op, args ...*Value) (*Atom, bool) {
	scope, key := g.Setup, []byte{byte(op)}
	for _, arg := range args {
		if key = arg.appendKey(key); !g.IsGlobal(arg) {
			scope = g.scope
		}
	}
	if a, ok := scope.made[string(key)]; ok {
		return a, false
	}
	a := g.add(scope, &Atom{Op: op, Range: boolean})
	for _, arg := range args {
		a.Args = append(a.Args, arg.anywhere())
	}
	scope.made[string(key)] = a
	return a, true
}

// compute returns the value of a pure operation.
func (g *Graph) compute(op Op, always, here Range, args ...*Value) *Value {
	a, fresh := g.pure(op, args...)
	if fresh {
		a.Range = always
	}
	return a.value().within(always, here)
}

func (g *Graph) part(of *Atom, r Range) *Atom {
	a := g.add(of.Scope, &Atom{Op: OpPart, Range: r, Of: of, Index: len(of.Parts)})
	of.Parts = append(of.Parts, a)
	return a
}

func (a *Atom) value() *Value {
	return &Value{Sum: Sum{[]Term{{a, one}}, zero}, Always: a.Range, Here: a.Range}
}
