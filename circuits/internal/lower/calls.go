package lower

import (
	"encoding/json"
	"maps"
	"math/big"
	"slices"

	"github.com/tickproof/tickproof/circuits/internal/ir"
	"github.com/tickproof/tickproof/circuits/internal/program"
)

// self stands for a row's own table until it is known which table that is.
const self = -1

// A signature is what a call and a row agree on.
type signature struct {
	params      []*ir.Param
	results     []int
	in          []digit
	callsItself bool
}

func (l *lowering) signature(t *ir.Table) (s signature) {
	s.callsItself = t.Again != nil
	for _, p := range t.Params {
		if l.live.atoms[p.Atom] {
			s.params, s.in = append(s.params, p), append(s.in, l.digitFor(p.Atom.Range))
		}
	}
	for i, part := range t.Call.Atom.Parts {
		if l.live.results[part] {
			s.results = append(s.results, i)
		}
	}
	return s
}

// key packs the arguments, and then gives a word to what each result gains over its old value.
// So a result needs no range check, and a skipped call has only to show that those words are zero.
//
// depth has a word to itself, and grows by one with each call of a row by itself.
// Rows could only call each other in a cycle as long as the field.
func (s signature) key(args []expr, depth expr, results, olds []expr) []expr {
	words := pack(s.in, args)
	if words == nil {
		words = []expr{nil}
	}
	if s.callsItself {
		words = append(words, depth)
	}
	for i, result := range results {
		words = append(words, result.minus(olds[i]))
	}
	return words
}

func (e *emitter) call(site *ir.Site) {
	t, s := site.Table, e.signature(site.Table)
	table, depth := self, expr{}
	var args, olds []expr
	if site == t.Call {
		table = e.table(t)
	} else {
		depth = e.depth.plus(number(1))
	}
	for _, p := range s.params {
		if site == t.Call {
			args = append(args, e.expr(p.Entry))
		} else {
			args = append(args, e.expr(p.Next))
		}
	}
	for _, i := range s.results {
		olds = append(olds, e.expr(site.Olds[i]))
	}

	gate := e.gate(site.Atom.Args[0])
	inputs := []expr{gate}
	if s.callsItself {
		inputs = append(inputs, depth)
	}
	results := e.hint(program.Step{Op: program.Call, N: len(olds), Table: table}, slices.Concat(inputs, args, olds)...)
	for i, result := range results {
		e.exprs[site.Atom.Parts[s.results[i]]] = result
	}
	e.lookup(program.Lookup{Table: table, Gated: len(results)}, gate, s.key(args, depth, results, olds))
}

// table lowers a table's row, and returns its place in the program.
func (l *lowering) table(t *ir.Table) int {
	e, s := l.newEmitter(t.Row.Name, t.Row), l.signature(t)
	e.system = t.Row.Inputs[0].System
	e.used = e.input()
	e.exprs[t.Row.Inputs[0]], e.boolean[t.Row.Inputs[0]], e.gates[e.used.key()] = e.used, true, true
	idle := []*big.Int{new(big.Int)}
	if s.callsItself {
		e.depth, idle = e.input(), append(idle, new(big.Int))
	}
	var args, results, olds []expr
	for _, p := range s.params {
		e.exprs[p.Atom] = e.input()
		args, idle = append(args, e.exprs[p.Atom]), append(idle, p.Atom.Range.Lo)
	}
	e.requireBoolean(e.used)
	for i, d := range s.in {
		e.fit(d.of(args[i]), d.bits)
		e.boolean[s.params[i].Atom] = d.bits == 1 && d.offset.Sign() == 0
	}
	e.effects()
	for _, i := range s.results {
		results, olds = append(results, e.expr(t.Row.Outputs[i])), append(olds, e.expr(t.Olds[i]))
	}
	e.lookup(program.Lookup{Table: self}, e.used.times(-1), s.key(args, e.depth, results, olds))
	e.template.Outputs = sums(results)

	l.tables[t] = l.share(&program.Table{Row: e.template, Idle: idle})
	return l.tables[t]
}

// share adds a table, unless one has the very same constraints. Then either row serves either caller.
func (l *lowering) share(t *program.Table) int {
	row := t.Row
	key, _ := json.Marshal([]any{row.Inputs, row.Steps, row.Constraints, row.Ranges, row.Lookups, row.Members, row.Outputs}) // plain data
	if i, ok := l.shared[string(key)]; ok {
		if twin := l.program.Tables[i].Row; !maps.Equal(twin.Costs, row.Costs) {
			twin.Costs = map[string]int{twin.Name: twin.Cost()}
		}
		return i
	}
	i := len(l.program.Tables)
	l.shared[string(key)], l.program.Tables = i, append(l.program.Tables, t)
	for j := range row.Steps {
		if row.Steps[j].Table == self {
			row.Steps[j].Table = i
		}
	}
	for j := range row.Lookups {
		if row.Lookups[j].Table == self {
			row.Lookups[j].Table = i
		}
	}
	return i
}
