package front

import (
	"go/ast"
	"slices"

	"github.com/tickproof/tickproof/circuits/internal/ir"
)

// A row is code being turned into a table. What it reads from outside becomes its arguments as
// it goes. What it leaves behind, and for a loop what differs between turns, is found by running it.
type row struct {
	*compiler
	at    ast.Node // nil in the schedule
	table *ir.Table
	born  int

	varying  []*varying
	outcomes []*outcome
	widening bool // the run has not yet covered the last turn
	grew     bool
}

// A varying is a cell that a turn changes for the next.
type varying struct {
	cell  *cell
	later ir.Range
	param *ir.Param
	first *ir.Value // as the turn begins
}

// An outcome is something that a row leaves: a cell's new value, an exit, or a result.
type outcome struct {
	what
	values ir.Range
}

type what struct {
	cell   *cell
	isExit bool
	exit   target
	result int
}

// outline runs body as a table's row, which is paid for only on the ticks that reach it.
// For a loop of up to so many turns, body is one turn, and its last act may be to call again.
func (c *compiler) outline(name string, at ast.Node, turns int, body func(again func() flow) flow) flow {
	if at == nil { // no system pays for the call, or for passing values in and out
		defer func(outer string) { c.graph.System = outer }(c.graph.System)
		c.graph.System = "rows of " + name
	}
	r := &row{compiler: c, at: at}
	for run := 1; ; run++ {
		r.table, r.widening, r.grew = c.graph.BeginRow(name, turns), run < turns, false
		c.undoing(func() {
			r.born = c.journal.born
			for _, v := range r.varying {
				v.param, v.first = c.graph.Vary(v.cell.value, v.later)
				c.write(v.cell, v.first)
			}
			r.finish(body(r.again))
		})
		c.graph.EndRow(r.table)
		if r.table.Again == nil || !r.grew {
			return r.call()
		}
	}
}

// changed returns the cells from outside the row that have changed in it so far.
func (r *row) changed() (cells []*cell) {
	for j := r.journal; j != nil && j.born >= r.born; j = j.parent {
		for _, at := range j.cells {
			if at.born >= r.born || slices.Contains(cells, at) {
				continue
			}
			if at.ref != nil {
				r.refuse(r.at, "cannot prove a pointer or slice assigned in a rare block or a box loop; keep an index instead")
			} else if at.value != nil {
				cells = append(cells, at)
			}
		}
	}
	return cells
}

// again calls the row for its next turn. Run n of the body covers turns 1 to n,
// so ranges that keep growing can stop once the last turn is covered.
func (r *row) again() flow {
	for _, at := range r.changed() {
		next := r.value(at)
		i := slices.IndexFunc(r.varying, func(v *varying) bool { return v.cell == at })
		switch {
		case i >= 0:
			v := r.varying[i]
			if v.param.Next = next; r.widening && !next.Here.Within(v.param.Atom.Range) {
				v.later, r.grew = v.later.Hull(next.Here), true
			}
		case r.widening:
			r.varying, r.grew = append(r.varying, &varying{cell: at, later: next.Here}), true
		}
	}
	return r.call()
}

// finish makes the row's outputs from what the body left.
func (r *row) finish(f flow) {
	left := map[what]*ir.Value{}
	note := func(w what, v *ir.Value) {
		left[w] = v
		i := slices.IndexFunc(r.outcomes, func(o *outcome) bool { return o.what == w })
		switch {
		case i < 0:
			r.outcomes, r.grew = append(r.outcomes, &outcome{w, v.Here}), true
		case !v.Here.Within(r.outcomes[i].values):
			r.outcomes[i].values, r.grew = r.outcomes[i].values.Hull(v.Here), true
		}
	}
	for _, at := range r.changed() {
		if v := r.value(at); !ir.Same(v, r.graph.Local(r.journal.before[at].value)) {
			note(what{cell: at}, v)
		}
	}
	for _, e := range f.exits {
		note(what{isExit: true, exit: e.to}, e.when)
	}
	for i, result := range f.results {
		if result.value == nil {
			r.refuse(r.at, "cannot prove a pointer or slice returned from a rare block or a box loop; return an index instead")
		}
		note(what{result: i}, r.graph.Select(f.when(target{jump: returns}), result.value, ir.Int(0)))
	}
	for _, o := range r.outcomes {
		if left[o.what] == nil { // an earlier run left it, and this one does not
			note(o.what, r.old(o))
		}
		if !o.values.IsPoint() {
			r.table.Row.Outputs, r.table.Olds = append(r.table.Row.Outputs, left[o.what]), append(r.table.Olds, r.entry(o))
		}
	}
}

// entry returns what an outcome was when the row's turn began.
func (r *row) entry(o *outcome) *ir.Value {
	if i := slices.IndexFunc(r.varying, func(v *varying) bool { return v.cell == o.cell }); i >= 0 {
		return r.varying[i].first
	}
	if before, changed := r.journal.before[o.cell]; changed {
		return r.graph.Local(before.value)
	}
	return r.old(o)
}

func (r *row) old(o *outcome) *ir.Value {
	if o.cell != nil {
		return r.graph.Local(o.cell.value)
	}
	return ir.Int(0)
}

// call calls the table on the current path, and applies its outcomes.
func (r *row) call() (f flow) {
	var olds []*ir.Value
	r.table.Results = nil
	for _, o := range r.outcomes {
		if !o.values.IsPoint() {
			olds, r.table.Results = append(olds, r.old(o)), append(r.table.Results, o.values)
		}
	}
	results := r.graph.Call(r.table, olds)
	for _, o := range r.outcomes {
		v, settled := ir.Const(o.values.Lo), r.graph.Depth()
		if !o.values.IsPoint() {
			v, results = results[0], results[1:]
			if o.cell != nil {
				settled = r.settled(o.cell)
			}
		}
		switch {
		case o.cell != nil:
			r.set(o.cell, content{slot{value: v}, r.graph.Scope(), settled})
		case o.isExit:
			f.exits = append(f.exits, exit{o.exit, v})
		default:
			f.results = append(f.results, slot{value: v})
		}
	}
	return f
}
