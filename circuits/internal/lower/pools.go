package lower

import (
	"math/big"

	"github.com/tickproof/tickproof/circuits/internal/ir"
	"github.com/tickproof/tickproof/circuits/internal/program"
)

// poolKey packs an index and an entity's fields.
func poolKey(p *ir.Pool, values []expr) []expr {
	digits := []digit{{new(big.Int), ir.PoolIndexBits}}
	for i := range p.Fields {
		digits = append(digits, digit{p.Room(i).Lo, p.Room(i).Span().BitLen()})
	}
	return pack(digits, values)
}

func (e *emitter) push(a *ir.Atom, args []expr) {
	e.hint(program.Step{Op: program.Push, Table: a.Pool.Index}, args...)
	e.lookup(program.Lookup{Pool: true, Table: a.Pool.Index}, e.gate(a.Args[0]), poolKey(a.Pool, args[1:]))
}

// pop checks both ends of every field. Whatever the prover names, the code that follows then
// sees values in range, so the indices are right and the multiset decides the rest.
func (e *emitter) pop(a *ir.Atom, args []expr) {
	for _, r := range a.Pool.Fields {
		args = append(args, constant(r.Lo))
	}
	fields := e.hint(program.Step{Op: program.Pop, N: len(a.Parts), Table: a.Pool.Index}, args...)
	for i, r := range a.Pool.Fields {
		e.hint(program.Step{Op: program.Check, Label: a.Pool.Labels[i]}, fields[i], constant(r.Lo), constant(r.Hi))
		e.exactly(fields[i], r)
		e.exprs[a.Parts[i]] = fields[i]
	}
	key := poolKey(a.Pool, append([]expr{args[1]}, fields...))
	e.lookup(program.Lookup{Pool: true, Table: a.Pool.Index}, e.gate(a.Args[0]).times(-1), key)
}
