package chunk

import (
	"fmt"
	"slices"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"

	"github.com/tickproof/tickproof/circuits/internal/program"
	"github.com/tickproof/tickproof/internal/digest"
	"github.com/tickproof/tickproof/world"
)

// An Evaluator runs a program's templates on numbers. It is safe for concurrent use.
type Evaluator struct {
	Program *program.Program
	Game    *world.Description

	setup, open, tick, close *template
	rows                     []*template
	tickCost                 int
	rowCosts                 []int
	maxNesting               int       // all the rows that a tick can take; it stops one that calls itself on nonsense
	boxes                    [][]sum   // by table, four to a box
	sets                     [][][]sum // by set and row
	inputs                   digest.Inputs
}

// NewEvaluator prepares a game's program.
func NewEvaluator(p *program.Program, game *world.Description) *Evaluator {
	e := &Evaluator{
		Program: p, Game: game, inputs: digest.LayInputs(game), tickCost: p.Tick.Cost(), boxes: make([][]sum, len(p.Tables)),
		setup: newTemplate(p.Setup), open: newTemplate(p.Open), tick: newTemplate(p.Tick), close: newTemplate(p.Close),
	}
	for i, table := range p.Tables {
		e.rows, e.rowCosts = append(e.rows, newTemplate(table.Row)), append(e.rowCosts, table.Row.Cost())
		e.maxNesting += table.Worst
		if table.Cells != nil {
			for _, box := range table.Cells.Boxes {
				e.boxes[i] = append(e.boxes[i], newSums(box[:])...)
			}
		}
	}
	for _, set := range p.Sets {
		rows := make([][]sum, len(set))
		for i, row := range set {
			rows[i] = newSums(row)
		}
		e.sets = append(e.sets, rows)
	}
	return e
}

// A Boundary is a round between two ticks.
type Boundary struct {
	Values []int64 // as world.Machine gives them
	Random uint32  // the random stream's state; the seed, in a game that has none
	Log    digest.Log
}

// A RangeError is a value that the constraints would refuse.
type RangeError struct {
	Label         string
	Value, Lo, Hi string
}

func (e *RangeError) Error() string {
	return fmt.Sprintf("%s: %s is outside %s..%s", e.Label, e.Value, e.Lo, e.Hi)
}

// A run is a chunk being evaluated. It always goes on to the end, and keeps the first error.
type run struct {
	*Evaluator
	constants, opened frame
	carried           []fr.Element
	used              [][]frame // by table
	cells             []cellSet // by table
	pools             []map[fr.Element][]fr.Element
	inverses          map[fr.Element]fr.Element
	stack             []fr.Element // the arguments of the steps under way
	nesting           int
	err               error

	onRow     func(table, row int) // told of each use of a row; may be nil
	intercept interceptor          // may be nil
}

// An interceptor stands between a step and its wires, so that tests can play a prover that lies.
// It returns what honest does, or anything else; all that follows is computed from its answer.
type interceptor func(in *program.Template, step *program.Step, args []fr.Element, honest func([]fr.Element) []fr.Element) []fr.Element

func (e *Evaluator) begin(start Boundary, intercept interceptor) *run {
	r := &run{
		Evaluator: e, intercept: intercept, inverses: map[fr.Element]fr.Element{},
		used: make([][]frame, len(e.rows)), cells: make([]cellSet, len(e.rows)),
	}
	for range e.Program.Pools {
		r.pools = append(r.pools, map[fr.Element][]fr.Element{})
	}
	var constants, variables []fr.Element
	for _, field := range e.Program.Constants {
		constants = append(constants, element(start.Values[field]))
	}
	for i, field := range e.Game.Fields {
		if field.Role == world.RoleVariable {
			variables = append(variables, element(start.Values[i]))
		}
	}
	r.constants = r.evaluate(e.setup, constants)
	r.opened = r.evaluate(e.open, append(variables, element(int64(start.Random)), element(int64(start.Log.Ticks))))
	r.carried = r.outputs(e.open, r.opened)[:len(e.Program.Carried)]
	return r
}

// step runs a tick on the inputs, or an idle one on nil.
func (r *run) step(inputs []int64) frame {
	in := slices.Concat(r.carried, []fr.Element{flag(inputs != nil)})
	for i, field := range r.inputs.Fields {
		if inputs == nil {
			in = append(in, element(field.Min))
		} else {
			in = append(in, element(inputs[i]))
		}
	}
	f := r.evaluate(r.tick, in)
	r.carried = r.outputs(r.tick, f)[:len(r.carried)]
	return f
}

func (r *run) evaluate(t *template, inputs []fr.Element) frame {
	f := make(frame, t.Wires)
	f[0].SetOne()
	copy(f[1:], inputs)
	for i := range t.Steps {
		step, base := &t.Steps[i], len(r.stack)
		r.stack = appendValues(r.stack, t.args[i], f, r.constants)
		args, out := r.stack[base:len(r.stack):len(r.stack)], f[step.Out:step.Out+step.N]
		if r.intercept == nil {
			r.propose(step, args, out)
		} else {
			copy(out, r.intercept(t.Template, step, args, func(args []fr.Element) []fr.Element {
				honest := make([]fr.Element, step.N)
				r.propose(step, args, honest)
				return honest
			}))
		}
		r.stack = r.stack[:base]
	}
	return f
}

func (r *run) outputs(t *template, f frame) []fr.Element {
	return appendValues(nil, t.outputs, f, r.constants)
}

func element(n int64) (e fr.Element) { return *e.SetInt64(n) }

func flag(set bool) (e fr.Element) {
	if set {
		e.SetOne()
	}
	return e
}
