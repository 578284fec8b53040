package lower

import (
	"math/big"

	"github.com/tickproof/tickproof/circuits/internal/ir"
	"github.com/tickproof/tickproof/circuits/internal/program"
)

// kept returns the fields that have more than one value. The queue holds no others.
func kept(p *ir.Pool) (fields []int) {
	for i, r := range p.Fields {
		if !r.IsPoint() {
			fields = append(fields, i)
		}
	}
	return fields
}

// poolKey packs an index and an entity's kept fields.
func poolKey(p *ir.Pool, values []expr) []expr {
	digits := []digit{{new(big.Int), ir.PoolIndexBits}}
	for _, i := range kept(p) {
		digits = append(digits, digit{p.Room(i).Lo, p.Room(i).Span().BitLen()})
	}
	return pack(digits, values)
}

func (e *emitter) push(a *ir.Atom, given []expr) {
	args := given[:2:2]
	for _, i := range kept(a.Pool) {
		args = append(args, given[2+i])
	}
	e.hint(program.Step{Op: program.Push, Table: a.Pool.Index}, args...)
	e.lookup(program.Lookup{Pool: true, Table: a.Pool.Index}, e.gate(a.Args[0]), poolKey(a.Pool, args[1:]))
}

// pop checks both ends of every field. Whatever the prover names, the code that follows then
// sees values in range, so the indices are right and the multiset decides the rest.
func (e *emitter) pop(a *ir.Atom, args []expr) {
	fields := kept(a.Pool)
	for _, i := range fields {
		args = append(args, constant(a.Pool.Fields[i].Lo))
	}
	values := e.hint(program.Step{Op: program.Pop, N: len(fields), Table: a.Pool.Index}, args...)
	for j, i := range fields {
		r := a.Pool.Fields[i]
		e.hint(program.Step{Op: program.Check, Label: a.Pool.Labels[i]}, values[j], constant(r.Lo), constant(r.Hi))
		e.exactly(values[j], r)
		e.exprs[a.Parts[i]] = values[j]
	}
	key := poolKey(a.Pool, append([]expr{args[1]}, values...))
	e.lookup(program.Lookup{Pool: true, Table: a.Pool.Index}, e.gate(a.Args[0]).times(-1), key)
}
