package lower

import (
	"math/big"

	"github.com/tickproof/tickproof/circuits/internal/ir"
	"github.com/tickproof/tickproof/circuits/internal/program"
)

// cellKey packs a cell's four sides, the first box to try, the box found and whether there is one.
// A query bounds a side only by its distance from the point, so a side's digit has two bits to spare.
func (l *lowering) cellKey(c *ir.Cells, values []expr) []expr {
	bits := l.cellBits(c)
	side := digit{new(big.Int).Sub(c.Domain.Lo, ir.Pow2(bits)), bits + 2}
	index := digit{new(big.Int), l.limb}
	return pack([]digit{side, side, side, side, index, index, {new(big.Int), 1}}, values)
}

// cellBits returns a width that holds the distance between any two sides.
func (l *lowering) cellBits(c *ir.Cells) int {
	all := c.Domain
	for _, box := range c.Boxes {
		for _, side := range box {
			all = all.Hull(side.Always)
		}
	}
	return l.width(max(all.Span().BitLen(), 2))
}

// inward returns how far inner is inside outer, for the i'th side: least x, greatest x, least y, greatest y.
func inward(i int, inner, outer expr) expr { return inner.minus(outer).times(1 - i%2*2) }

func (e *emitter) query(a *ir.Atom, args []expr) {
	table, gate, from := e.cells(a.Cells), e.gate(a.Args[0]), args[3]
	step := program.Step{Op: program.Query, N: 5, Table: table}
	if e.live.indexed[a.Cells] {
		step.N++
	}
	hints := append(e.hint(step, args...), nil)
	sides, found, index := hints[:4:4], hints[4], hints[5]
	for i, side := range sides {
		e.fit(inward(i, args[1+i/2], side), e.cellBits(a.Cells))
	}
	e.constrain(found, gate.minus(found), nil)
	e.gates[found.key()] = true
	if index != nil {
		e.inTable(index)
		e.constrain(not(gate), index, nil)
	}
	e.lookup(program.Lookup{Table: table}, gate, e.cellKey(a.Cells, append(sides, from, index, found)))
	e.exprs[a.Parts[0]], e.boolean[a.Parts[0]], e.exprs[a.Parts[1]] = found, true, index
}

// cells lowers the row that checks a cell: it misses the boxes from..first−1 and lies in box first,
// where a first past the last box means none. Every row must be true, so its count may be anything.
func (l *lowering) cells(c *ir.Cells) int {
	if i, ok := l.cellTables[c]; ok {
		return i
	}
	e, bits, n := l.newEmitter(c.Name, nil), l.cellBits(c), len(c.Boxes)
	e.system = c.System
	uses := e.input()
	sides := []expr{e.input(), e.input(), e.input(), e.input()}
	from, first := e.input(), e.input()
	for _, side := range sides {
		e.fit(side.minus(constant(c.Domain.Lo)), bits)
	}
	isFrom, isFirst := e.oneHot(from, int(c.From.Hi.Int64())), e.oneHot(first, n)
	none := isFirst[n]

	geometry := &program.Cells{Lo: c.Domain.Lo.Int64(), Hi: c.Domain.Hi.Int64()}
	holders, missed := ladder(int64(n), 1), expr{}
	for k := range c.Boxes {
		box := e.all(c.Boxes[k][:])
		geometry.Boxes, holders[k] = append(geometry.Boxes, [4]program.Sum(sums(box))), append(holders[k], box...)
		if missed = missed.minus(isFirst[k]); k < len(isFrom) {
			missed = missed.plus(isFrom[k])
		}
		e.apart(missed, sides, box, bits)
	}
	lo, hi := constant(c.Domain.Lo), constant(c.Domain.Hi)
	holders[n] = append(holders[n], lo, hi, lo, hi)
	for i, side := range e.entry(first, holders) {
		e.fit(inward(i, sides[i], side), bits)
	}
	var index expr
	if l.live.indexed[c] {
		index = first.minus(none.times(n))
	}
	key := l.cellKey(c, append(sides, from, index, not(none)))
	i := len(l.program.Tables)
	e.lookup(program.Lookup{Table: i}, uses.times(-1), key)

	l.cellTables[c], l.program.Tables = i, append(l.program.Tables, &program.Table{Row: e.template, Cells: geometry})
	return i
}

// apart requires that need is 0, or that the cell lies beyond one of the box's sides:
// a number that is not negative must then equal one of the four gaps.
//
// A row whose first is before its from needs its cell apart from the box that holds it, so it serves no query.
func (e *emitter) apart(need expr, cell, box []expr, bits int) {
	gaps := make([]expr, 4)
	for i := range gaps {
		gaps[i] = inward(i, box[i], cell[i^1]).minus(number(1))
	}
	chosen := e.hintOne(program.Side, append([]expr{need}, gaps...)...)
	e.fit(chosen, bits)
	for _, gap := range gaps[1:] {
		need = e.product(need, chosen.minus(gap), nil)
	}
	e.constrain(need, chosen.minus(gaps[0]), nil)
}
