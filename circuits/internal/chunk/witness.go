package chunk

import (
	"errors"
	"fmt"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"

	"github.com/tickproof/tickproof/circuits/internal/program"
	"github.com/tickproof/tickproof/world"
)

// ErrDisagrees says that the program is not that of the game's present code.
var ErrDisagrees = errors.New("the circuit and the native tick disagree; run go generate, and build again")

func unprovable(tick int, err error) error {
	return fmt.Errorf("tick %d cannot be proved, which is a bug in the game: %w", tick, err)
}

// Fit returns how many of the ticks fit in a chunk, and the rows that they use in each table.
// It stops at the end of the round. The first tick always fits.
func (c *Circuit) Fit(start Boundary, inputs [][]int64) (ticks int, rows []int, err error) {
	r := c.begin(start, nil)
	rows = make([]int, len(c.rows))
	for ; ticks < min(len(inputs), c.Ticks()) && r.err == nil; ticks++ {
		if r.step(inputs[ticks]); r.carried[program.CarriedActive].IsZero() {
			break
		}
		for table, used := range r.used {
			if len(used) > c.Budget(table) && r.err == nil {
				return ticks, rows, nil
			}
		}
		for table, used := range r.used {
			rows[table] = len(used)
		}
	}
	if r.err != nil {
		return 0, nil, unprovable(start.Log.Ticks+ticks, r.err)
	}
	return ticks, rows, nil
}

// Witness returns the wires before the challenge, for ticks that fit.
func (c *Circuit) Witness(start Boundary, inputs [][]int64) ([]fr.Element, error) {
	wires, err := c.witness(c.begin(start, nil), start, inputs)
	if err != nil {
		return nil, unprovable(start.Log.Ticks+len(inputs), err)
	}
	return wires, nil
}

// witness returns its best wires even with an error.
func (c *Circuit) witness(r *run, start Boundary, inputs [][]int64) ([]fr.Element, error) {
	wires := make([]fr.Element, c.System.Wires)
	bound := 1 + len(r.carried)
	copy(wires[c.setupAt:], r.constants[1:])
	copy(wires[c.openAt:], r.opened[1:])
	for t, at := range c.ticksAt {
		var row []int64
		if t < len(inputs) {
			row = inputs[t]
		}
		copy(wires[at:], r.step(row)[bound:])
	}
	copy(wires[c.closeAt:], r.evaluate(c.close, r.carried)[bound:])

	r.intercept = nil
	for table, places := range c.rowsAt {
		if len(r.used[table]) > len(places) {
			r.err = errors.Join(r.err, fmt.Errorf("%s is over its budget", c.rows[table].Name))
		}
		idle := r.evaluate(c.rows[table], r.idleInputs(table))
		for i, at := range places {
			if i < len(r.used[table]) {
				copy(wires[at:], r.used[table][i][1:])
			} else {
				copy(wires[at:], idle[1:])
			}
		}
	}
	if c.logAt != 0 {
		wires[c.logAt], wires[c.logAt+1] = start.Log.Chain, start.Log.Pending
	}
	c.System.Solve(wires)
	return wires, r.err
}

func (r *run) idleInputs(table int) (inputs []fr.Element) {
	if r.Program.Tables[table].Cells != nil {
		return r.idleCell(table)
	}
	for _, n := range r.Program.Tables[table].Idle {
		inputs = append(inputs, *new(fr.Element).SetBigInt(n))
	}
	return inputs
}

// Compare runs ticks in the circuit beside the native ones, and names the first field that differs.
// step runs a native tick and returns the state's values.
func (e *Evaluator) Compare(start Boundary, inputs [][]int64, step func([]int64) []int64) error {
	r := e.begin(start, nil)
	for t, row := range inputs {
		tick := start.Log.Ticks + t + 1
		r.step(row)
		circuit := r.outputs(e.close, r.evaluate(e.close, r.carried))
		if r.err != nil {
			return unprovable(tick, r.err)
		}
		for i, native := range step(row) {
			var proved fr.Element
			switch {
			case i == e.Program.Carried[program.CarriedRandom]:
				proved = r.carried[program.CarriedRandom]
			case e.Game.Fields[i].Role == world.RoleVariable:
				proved, circuit = circuit[0], circuit[1:]
			default:
				continue
			}
			if proved != element(native) {
				return fmt.Errorf("tick %d: %s is %d, but %v in the circuit: %w", tick, e.Game.Fields[i].Path, native, signed(proved), ErrDisagrees)
			}
		}
	}
	return nil
}

// Stepping returns a machine's tick as Compare takes it.
func Stepping(machine world.Machine) func([]int64) []int64 {
	return func(inputs []int64) []int64 {
		machine.Step(inputs)
		return machine.Values()
	}
}
