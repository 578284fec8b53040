package chunk

import (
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
	a.offerSets()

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
