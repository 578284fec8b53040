package ir

// A Table is code that is paid for only when it runs. A chunk has a budget of copies of its Row,
// and a call only looks its arguments and results up among them.
type Table struct {
	Row    *Scope // its first input says whether the row is in use; Params are the others
	Params []*Param
	// Results are the ranges of the Row's Outputs, and Olds are a call's Olds as the row sees them.
	Results []Range
	Olds    []*Value
	// Turns is how many rows one call can take. It is above 1 if the row calls itself.
	Turns int

	Call, Again *Site // from outside, and from the row itself

	caller     *Scope
	callerPath *Path
	imported   map[string]*Value
}

// A Param is an argument of a table.
type Param struct {
	Atom  *Atom
	Entry *Value // in the calling scope
	Next  *Value // in the row, for its call of itself
}

// A Site is a call of a table.
type Site struct {
	Table *Table
	Atom  *Atom    // its Parts are the results
	Olds  []*Value // what each result is if the call is skipped
}

// BeginRow starts a table that is called on the current path, and enters its row.
func (g *Graph) BeginRow(name string, turns int) *Table {
	t := &Table{Turns: turns, caller: g.scope, callerPath: g.path, imported: map[string]*Value{}}
	t.Row = g.Begin(name)
	t.Row.Table, t.Row.active = t, g.Input(boolean)
	return t
}

// EndRow goes back to the caller.
func (g *Graph) EndRow(t *Table) { g.scope, g.path = t.caller, t.callerPath }

// Symbol returns a constant that rows inside home take as an argument with the given range.
func Symbol(n int64, among Range, home *Scope) *Value {
	v := Int(n)
	v.symbol = &symbol{home, among}
	return v
}

// Local returns v as the current scope sees it. A value from outside a row becomes its argument.
func (g *Graph) Local(v *Value) *Value { return g.localTo(g.scope, v) }

func (g *Graph) localTo(s *Scope, v *Value) *Value {
	if s.Table == nil || g.belongs(v, s) {
		return v
	}
	t := s.Table
	outer := g.localTo(t.caller, v)
	key := string(outer.appendKey(nil))
	if _, ok := t.imported[key]; !ok {
		switch entry := t.callerPath.refine(outer); {
		case entry.symbol != nil:
			t.imported[key] = g.param(t, entry, entry.symbol.among).Atom.value()
		case entry.IsConst():
			t.imported[key] = entry
		default:
			t.imported[key] = g.param(t, entry, entry.Here).Atom.value()
		}
	}
	return t.imported[key]
}

func (g *Graph) belongs(v *Value, s *Scope) bool {
	if v.symbol != nil {
		return v.symbol.home == s
	}
	for _, t := range v.Terms {
		if t.Atom.Scope != g.Setup {
			return t.Atom.Scope == s
		}
	}
	return true
}

// Vary makes an argument of the current row that is entry on the first turn, and in later on the others.
func (g *Graph) Vary(entry *Value, later Range) (*Param, *Value) {
	t := g.scope.Table
	entry = t.callerPath.refine(g.localTo(t.caller, entry))
	p := g.param(t, entry, entry.Here.Hull(later))
	return p, p.Atom.value()
}

func (g *Graph) param(t *Table, entry *Value, r Range) *Param {
	p := &Param{Atom: g.input(t.Row, r), Entry: entry}
	p.Next = p.Atom.value()
	t.Params = append(t.Params, p)
	return p
}

// Call calls a table on the current path, and returns its results. Each costs a constraint.
func (g *Graph) Call(t *Table, olds []*Value) []*Value {
	site := &Site{Table: t, Olds: olds}
	site.Atom = g.add(g.scope, &Atom{Op: OpCall, Args: []*Value{g.gate()}, Site: site})
	if g.scope == t.Row {
		t.Again = site
	} else {
		t.Call = site
	}
	results := make([]*Value, len(olds))
	for i, old := range olds {
		results[i] = g.part(site.Atom, t.Results[i].Hull(old.Always)).value()
		results[i].Here, results[i].guard = t.Results[i], &guard{g.path, 0, old}
	}
	return results
}
