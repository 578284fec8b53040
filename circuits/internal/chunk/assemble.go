package chunk

import (
	"github.com/consensys/gnark-crypto/ecc/bn254/fr"

	"github.com/tickproof/tickproof/circuits/internal/program"
	"github.com/tickproof/tickproof/circuits/internal/r1cs"
	"github.com/tickproof/tickproof/internal/digest"
	"github.com/tickproof/tickproof/world"
)

// maxTerms is how long a carried sum may grow before it gets a wire of its own.
const maxTerms = 12

// A Circuit is a constraint system with the places of its templates' copies.
type Circuit struct {
	*Evaluator
	System *r1cs.System

	// Each is the first wire of a copy.
	setupAt, openAt, closeAt uint32
	ticksAt                  []uint32
	rowsAt                   [][]uint32
	logAt                    uint32 // the hash chain and the pending word of the inputs; 0 if nothing is hashed
}

// Ticks returns the most ticks that a chunk holds.
func (c *Circuit) Ticks() int { return len(c.ticksAt) }

// Budget returns a chunk's number of rows in a table.
func (c *Circuit) Budget(table int) int { return len(c.rowsAt[table]) }

// An assembler lays copies of templates end to end.
type assembler struct {
	*Circuit
	*r1cs.Builder

	fields  []r1cs.Expr // by field: the first state, and after end the last
	carried []r1cs.Expr
	random  r1cs.Expr
	ticks   r1cs.Expr   // so far in the round
	places  []r1cs.Expr // see program.Program.Open
}

func (e *Evaluator) assembler(public int) *assembler {
	a := &assembler{Circuit: &Circuit{Evaluator: e}, Builder: r1cs.NewBuilder(public, e.Program.Limb)}
	a.fields = make([]r1cs.Expr, len(e.Game.Fields))
	for i, field := range e.Game.Fields {
		a.fields[i] = r1cs.Const(element(field.Min))
	}
	a.setFields(world.RoleConstant, a.copyOf(e.setup, nil, &a.setupAt))

	outputs := a.copyOf(e.open, nil, &a.openAt)
	a.carried, a.places = outputs[:len(e.Program.Carried)], outputs[len(e.Program.Carried):]
	inputs := make([]r1cs.Expr, e.open.Inputs)
	for i := range inputs {
		inputs[i] = r1cs.Wire(a.openAt + uint32(i))
	}
	a.setFields(world.RoleVariable, inputs)
	a.ticks = inputs[len(inputs)-1]
	a.setRandom()
	return a
}

func (a *assembler) setFields(role world.Role, values []r1cs.Expr) {
	for i, field := range a.Game.Fields {
		if field.Role == role {
			a.fields[i], values = values[0], values[1:]
		}
	}
}

func (a *assembler) setRandom() {
	a.random = a.carried[program.CarriedRandom]
	if field := a.Program.Carried[program.CarriedRandom]; field != program.Unlisted {
		a.fields[field] = a.random
	}
}

// addTick returns whether the tick runs, and its inputs.
func (a *assembler) addTick() (active r1cs.Expr, inputs []r1cs.Expr) {
	a.ticksAt = append(a.ticksAt, 0)
	outputs := a.copyOf(a.tick, a.carried, &a.ticksAt[len(a.ticksAt)-1])
	a.carried, inputs = outputs[:len(a.carried)], outputs[len(a.carried):]
	for i, e := range a.carried {
		if len(e) > maxTerms {
			a.carried[i] = a.Shorten(e)
		}
	}
	active = a.carried[program.CarriedActive]
	a.ticks = append(a.ticks, active...)
	return active, inputs
}

// end makes the fields those of the last state.
func (a *assembler) end() {
	a.setFields(world.RoleVariable, a.copyOf(a.close, a.carried, &a.closeAt))
	a.setRandom()
}

func (a *assembler) finish(budgets []int) *Circuit {
	for table, rows := range budgets {
		a.rowsAt = append(a.rowsAt, make([]uint32, rows))
		for i := range rows {
			a.copyOf(a.rows[table], nil, &a.rowsAt[table][i])
		}
	}
	a.System = a.Finish()
	return a.Circuit
}

// copyOf adds a template's constraints and returns its outputs. Its first inputs
// are the bound expressions, and the rest of its wires are new ones, from *at on.
func (a *assembler) copyOf(t *template, bound []r1cs.Expr, at *uint32) (outputs []r1cs.Expr) {
	*at = a.Wires(t.Wires - 1 - len(bound))
	own := func(wire int) uint32 { return *at + uint32(wire-1-len(bound)) }
	expr := func(e r1cs.Expr, s sum) r1cs.Expr {
		for _, t := range s {
			switch {
			case t.wire == 0:
				e = append(e, r1cs.Scaled{By: t.by})
			case t.wire < 0:
				e = append(e, r1cs.Scaled{Wire: a.setupAt + uint32(-t.wire-1), By: t.by})
			case t.wire > len(bound):
				e = append(e, r1cs.Scaled{Wire: own(t.wire), By: t.by})
			default:
				for _, inner := range bound[t.wire-1] {
					e = append(e, r1cs.Scaled{Wire: inner.Wire, By: *inner.By.Mul(&inner.By, &t.by)})
				}
			}
		}
		return e
	}

	var left, right, out r1cs.Expr
	for i, step := range t.Steps {
		if step.Op == program.Product {
			left, right, out = expr(left[:0], t.args[i][0]), expr(right[:0], t.args[i][1]), expr(out[:0], t.args[i][2])
			for j := range out {
				out[j].By.Neg(&out[j].By)
			}
			out = append(out, r1cs.Scaled{Wire: own(step.Out), By: fr.One()})
			a.Constrain(left, right, out)
		}
	}
	for _, sides := range t.constraints {
		left, right, out = expr(left[:0], sides[0]), expr(right[:0], sides[1]), expr(out[:0], sides[2])
		a.Constrain(left, right, out)
	}
	for _, s := range t.ranges {
		left = expr(left[:0], s)
		a.InTable(left)
	}
	for i, l := range t.Lookups {
		exprs := make([]r1cs.Expr, len(t.lookups[i]))
		for j, s := range t.lookups[i] {
			exprs[j] = expr(nil, s)
		}
		if l.Pool {
			l.Table += len(a.rows)
		}
		a.Lookup(l.Table, exprs[0], exprs[1:]...)
	}
	for _, s := range t.outputs {
		outputs = append(outputs, expr(nil, s).Plus(nil))
	}
	return outputs
}

// pack is digest.Layout.Pack on expressions. Constraints must keep every value in its field's range.
func pack(layout digest.Layout, fields []world.Field, values []r1cs.Expr) []r1cs.Expr {
	words := make([]r1cs.Expr, len(layout))
	for i, digits := range layout {
		for _, d := range digits {
			digit := values[d.Field].Minus(r1cs.Const(element(fields[d.Field].Min)))
			words[i] = append(words[i], digit.Times(digest.Power(d.Shift))...)
		}
		words[i] = words[i].Plus(nil)
	}
	return words
}
