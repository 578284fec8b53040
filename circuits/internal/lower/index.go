package lower

import (
	"math/big"
	"slices"

	"github.com/tickproof/tickproof/circuits/internal/ir"
	"github.com/tickproof/tickproof/circuits/internal/program"
)

// index lowers a variable index: its flags, and the columns of constants that it picks from.
// If only columns are needed, one lookup may give them for less than the flags cost.
func (e *emitter) index(a *ir.Atom) {
	x, last := e.expr(a.Args[0]).minus(constant(a.Range.Lo)), len(a.Parts)
	columns := slices.DeleteFunc(slices.Clone(a.Columns), func(c *ir.Atom) bool { return !e.live.atoms[c] })
	rows, withFlags := ladder(int64(last), 1), last+1
	for _, column := range columns {
		for i, entry := range e.all(column.Args) {
			if rows[i] = append(rows[i], entry); !entry.minus(rows[0][len(rows[0])-1]).isConstant() {
				withFlags++
			}
		}
	}
	flagged := slices.ContainsFunc(a.Parts, func(part *ir.Atom) bool { return e.live.atoms[part] })
	if !flagged && 1+len(columns) < withFlags && e.worthASet(big.NewInt(int64(len(rows)))) {
		for i, entry := range e.entry(x, rows) {
			e.exprs[columns[i]] = entry
		}
		return
	}
	flags := e.oneHot(x, last)
	e.flags(a.Parts, flags[1:])
	for j, column := range columns {
		picked := rows[0][1+j]
		for i, row := range rows {
			picked = e.product(flags[i], row[1+j].minus(rows[0][1+j]), picked)
		}
		e.exprs[column] = picked
	}
}

// oneHot returns, for each of 0..last, whether x is it. It requires x to be one of them.
func (e *emitter) oneHot(x expr, last int) []expr {
	if last == 0 {
		e.constrain(nil, nil, x)
		return []expr{number(1)}
	}
	flags := append([]expr{number(1), x}, e.hint(program.Step{Op: program.OneHot, N: last - 1}, x)...)
	for i := 2; i <= last; i++ {
		flags[1] = flags[1].minus(flags[i].times(i))
	}
	for _, flag := range flags[1:] {
		flags[0] = flags[0].minus(flag)
	}
	for _, flag := range flags {
		e.requireBoolean(flag)
	}
	return flags
}
