package chunk

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits/internal/program"
	"github.com/tickproof/tickproof/circuits/internal/testgames/orchard"
	"github.com/tickproof/tickproof/internal/digest"
)

type (
	values = []fr.Element
	answer = func(args values) values
)

// A hint is one run of a step in an honest chunk.
type hint struct {
	turn      int
	template  *program.Template
	step      *program.Step
	args, out values
}

// A liar proves one chunk again and again, each time with some hint changed
// and everything after it, hashes and lookup counts included, computed from the change.
type liar struct {
	*testing.T
	*Circuit
	start  Boundary
	inputs [][]int64
	honest values
	hints  []hint
}

func newLiar(t *testing.T, c *Circuit, p played, from, ticks int) *liar {
	l := &liar{T: t, Circuit: c, start: p.at[from], inputs: p.inputs[from : from+ticks]}
	turn := 0
	l.honest = l.prove(func(in *program.Template, step *program.Step, args values, honest answer) values {
		h := hint{turn: turn, template: in, step: step, args: slices.Clone(args)}
		turn++
		h.out = honest(args)
		l.hints = append(l.hints, h)
		return h.out
	})
	require.Empty(t, broken(c, l.honest))
	return l
}

func orchardLiar(t *testing.T) *liar {
	e := orchardEvaluator()
	return newLiar(t, must(e.Chunk(14)), botRound(e, &orchard.Game, 3, 5), 8, 8)
}

func (l *liar) prove(intercept interceptor) values {
	wires, _ := l.witness(l.begin(l.start, intercept), l.start, l.inputs) // a liar does not stop at an error
	return wires
}

// tell proves with one hint answered by a lie.
func (l *liar) tell(h hint, lie func(args values, honest answer) values) values {
	turn := -1
	return l.prove(func(_ *program.Template, _ *program.Step, args values, honest answer) values {
		if turn++; turn == h.turn {
			return lie(slices.Clone(args), honest)
		}
		return honest(args)
	})
}

// misdeal proves with the pops at some indices giving other entities.
func (l *liar) misdeal(entities map[fr.Element]values) values {
	return l.prove(func(_ *program.Template, step *program.Step, args values, honest answer) values {
		if step.Op == program.Pop && args[0].IsOne() && entities[args[1]] != nil {
			return entities[args[1]]
		}
		return honest(args)
	})
}

// find returns the hints of one sort. For a step with a gate, only those that really run.
func (l *liar) find(op program.Op, where string) (found []hint) {
	gated := op == program.Call || op == program.Push || op == program.Pop || op == program.Query
	for _, h := range l.hints {
		if h.step.Op == op && strings.Contains(h.template.Name, where) && (!gated || h.args[0].IsOne()) {
			found = append(found, h)
		}
	}
	require.NotEmpty(l, found, "the chunk has no %s in %q", op, where)
	return found
}

// requireCaughtByLookup shows both that the lie fails and that the liar did all else right:
// only a lookup argument's sum, which no choice of wires can mend, is broken.
func (l *liar) requireCaughtByLookup(wires values, lie string) {
	constraints := broken(l.Circuit, wires)
	require.NotEmpty(l, constraints, "%s was accepted", lie)
	for _, i := range constraints {
		_, _, sum := l.System.Constraint(i)
		require.True(l, len(sum) > 0 && sum[0].Wire > l.System.Challenge, "%s broke constraint %d, which is no lookup's sum", lie, i)
	}
}

func plus(x fr.Element, n int64) fr.Element {
	by := element(n)
	return *x.Add(&x, &by)
}

// everyHint moves each wire of each step up and down by one, the first and last time that the step runs
// with its gate in each position. Only wires that nothing reads may get away with it.
func (l *liar) everyHint(stride int) map[program.Op]int {
	type place struct {
		step *program.Step
		gate bool
	}
	first, last := map[place]int{}, map[place]int{}
	for _, h := range l.hints {
		at := place{h.step, h.args[0].IsZero()}
		if _, seen := first[at]; !seen {
			first[at] = h.turn
		}
		last[at] = h.turn
	}
	refused, count := map[program.Op]int{}, 0
	for _, h := range l.hints {
		at := place{h.step, h.args[0].IsZero()}
		if h.step.Op == program.Product || h.turn != first[at] && h.turn != last[at] {
			continue
		}
		for wire := range h.out {
			for _, by := range []int64{1, -1} {
				if count++; count%stride != 0 {
					continue
				}
				wires := l.tell(h, func(args values, honest answer) values {
					out := honest(args)
					out[wire] = plus(out[wire], by)
					return out
				})
				if l.System.Answer(wires, *new(fr.Element).MustSetRandom()); l.System.Check(wires) != nil {
					refused[h.step.Op]++
					continue
				}
				lie := fmt.Sprintf("%+d on wire %d of a %s in %s", by, wire, h.step.Op, h.template.Name)
				require.True(l, isFree(h, wire), "%s was accepted", lie)
				require.Equal(l, l.honest[1:1+publicInputs], wires[1:1+publicInputs], "%s changed what is proved", lie)
			}
		}
	}
	return refused
}

func isFree(h hint, wire int) bool {
	switch h.step.Op {
	case program.Ratio:
		return h.args[1].IsZero()
	case program.Rung: // the top rung overlaps the one below, and either shows that a number there is in range
		return small(h.args[0]) >= small(h.args[1]) && h.out[0] != h.args[1]
	case program.Pop:
		return h.args[0].IsZero()
	case program.Query:
		return h.args[0].IsZero() && wire < 4
	}
	return h.step.Op == program.Side && h.args[0].IsZero() // a box that the cell need not miss
}

func TestEveryHintIsForced(t *testing.T) {
	refused := orchardLiar(t).everyHint(3)
	for _, op := range []program.Op{
		program.Ratio, program.IsZero, program.Sign, program.Limbs, program.OneHot, program.Quotient,
		program.Least, program.Rung, program.Entry, program.Root, program.Side, program.Call, program.Pop, program.Query,
	} {
		require.Positive(t, refused[op], "no %s was tried", op)
	}
}

func TestWrongRowsFail(t *testing.T) {
	l := orchardLiar(t)
	for _, h := range l.find(program.Call, "") {
		row := l.rows[h.step.Table]
		if len(broken(l.Circuit, l.tell(h, func(args values, honest answer) values {
			args[row.Inputs-1] = plus(args[row.Inputs-1], 1)
			return honest(args)
		}))) == 0 {
			t.Errorf("a row of %s with another argument was accepted", row.Name)
		}
	}
	for _, h := range l.find(program.Call, "drop") { // the random stream, whose results may be any 32 bits
		l.requireCaughtByLookup(l.tell(h, func(args values, honest answer) values {
			args[1] = plus(args[1], 1)
			return honest(args)
		}), "a draw from another state")
	}
}

func TestResultsCannotBorrowFromEachOther(t *testing.T) {
	l := orchardLiar(t)
	for _, h := range l.find(program.Call, "drop") {
		require.NotEmpty(t, broken(l.Circuit, l.tell(h, func(args values, honest answer) values {
			out, unit := honest(args), digest.Power(32) // the packed word stays the same
			out[0].Add(&out[0], &unit)
			out[1] = plus(out[1], -1)
			return out
		})), "a carry between results was accepted")
	}
}

func TestSkippedAndRepeatedCallsFail(t *testing.T) {
	l := orchardLiar(t)
	for _, h := range l.find(program.Call, "") {
		name := l.rows[h.step.Table].Name
		l.requireCaughtByLookup(l.tell(h, func(args values, honest answer) values {
			args[0].SetZero()
			return honest(args)
		}), "skipping "+name)
		l.requireCaughtByLookup(l.tell(h, func(args values, honest answer) values {
			honest(args)
			return honest(args)
		}), "repeating "+name)
	}
}

func TestACallThatIsNotMadeChangesNothing(t *testing.T) {
	l, tried := orchardLiar(t), 0
	for _, h := range l.hints {
		if h.step.Op == program.Call && h.args[0].IsZero() && h.template == l.Program.Tick {
			tried++
			require.NotEmpty(t, broken(l.Circuit, l.tell(h, func(args values, honest answer) values {
				args[0].SetOne()
				return honest(args)
			})), "an uncalled %s was accepted", l.rows[h.step.Table].Name)
		}
	}
	require.Positive(t, tried)
}

func TestPoolEntitiesCannotBeDroppedDoubledOrReordered(t *testing.T) {
	l := orchardLiar(t)
	for _, h := range l.find(program.Push, "") {
		l.requireCaughtByLookup(l.tell(h, func(values, answer) values { return nil }), "dropping an entity in "+h.template.Name)
	}
	pairs := 0
	for _, where := range []string{"Apples", "close"} {
		pops := l.find(program.Pop, where)
		for i := 1; i < len(pops); i++ {
			a, b := pops[i-1], pops[i]
			if slices.Equal(a.out, b.out) {
				continue
			}
			pairs++
			l.requireCaughtByLookup(l.misdeal(map[fr.Element]values{b.args[1]: a.out}), "doubling an entity in "+where)
			l.requireCaughtByLookup(l.misdeal(map[fr.Element]values{a.args[1]: b.out, b.args[1]: a.out}), "swapping two entities in "+where)
		}
	}
	require.Greater(t, pairs, 5)
}

func TestWrongCellsFail(t *testing.T) {
	l, found := orchardLiar(t), 0
	for _, h := range l.find(program.Query, "") {
		if h.out[4].IsZero() {
			continue
		}
		found++
		l.requireCaughtByLookup(l.tell(h, func(args values, honest answer) values {
			args[1], args[2] = element(40), element(40)
			return honest(args)
		}), "a true cell from elsewhere")
		l.requireCaughtByLookup(l.tell(h, func(args values, honest answer) values {
			return append(honest(args)[:4], element(0), element(0))
		}), "denying a box")
	}
	require.Positive(t, found)
}

// A false row makes the lookup balance, so only the row's own checks can stop it.
func TestFalseCellRowsFail(t *testing.T) {
	l, accepted, refused := orchardLiar(t), 0, 0
	queries := l.find(program.Query, "")
	for n, h := range queries {
		table, x, y := h.step.Table, small(h.args[1]), small(h.args[2])
		for first := range int64(len(l.Program.Tables[table].Cells.Boxes) + 1) {
			r, reach := l.begin(l.start, nil), int64(n%3)
			set := r.cellSet(table)
			claim := cell{set.domain.shared(rectangle{x - reach, x + reach, y, y + reach}), small(h.args[3]), first}
			set.cells, r.used[table] = []cell{claim}, []frame{r.evaluate(r.rows[table], claim.inputs())}

			holds := first >= claim.from && (first == int64(len(set.boxes)) || claim.shared(set.boxes[first]) == claim.rectangle)
			for i := claim.from; i < first; i++ {
				holds = holds && !claim.meets(set.boxes[i])
			}
			wires, _ := l.witness(r, l.start, l.inputs)
			require.Equal(t, holds, len(broken(l.Circuit, wires)) == 0, "%+v among %v", claim, set.boxes)
			if holds {
				accepted++
			} else {
				refused++
			}
		}
	}
	require.Greater(t, min(accepted, refused), 10)
}

func TestWrongQuotientsFail(t *testing.T) {
	l := orchardLiar(t)
	for n, h := range l.find(program.Quotient, "") {
		if n%3 != 0 {
			continue
		}
		// The remainder is another small one, and the quotient whatever the field makes of it.
		require.NotEmpty(t, broken(l.Circuit, l.tell(h, func(args values, honest answer) values {
			q, step := honest(args), new(fr.Element).Inverse(&args[1])
			if *new(fr.Element).Mul(&q[0], &args[1]) == args[0] {
				step.Neg(step)
			}
			q[0].Add(&q[0], step)
			return q
		})), "a quotient that wraps round the field was accepted in %s", h.template.Name)
	}
}

func TestWrongLimbsAndSignsFail(t *testing.T) {
	l := orchardLiar(t)
	for n, h := range l.find(program.Limbs, "") {
		if h.step.Bits > 1 && n%20 == 0 {
			l.requireCaughtByLookup(l.tell(h, func(args values, honest answer) values {
				limbs := honest(args) // they still add up, since the lowest is what the others leave
				limbs[0] = plus(limbs[0], 1)
				return limbs
			}), "a wrong limb in "+h.template.Name)
		}
	}
	for n, h := range l.find(program.Sign, "") {
		if n%10 == 0 {
			require.NotEmpty(t, broken(l.Circuit, l.tell(h, func(args values, honest answer) values {
				return values{flag(honest(args)[0].IsZero())}
			})), "a wrong sign was accepted in %s", h.template.Name)
		}
	}
}

func TestTheOtherArmOfAMinimumFails(t *testing.T) {
	l, tried := orchardLiar(t), 0
	for n, h := range l.find(program.Least, "") {
		if n%3 == 0 && h.args[0] != h.args[1] {
			tried++
			require.NotEmpty(t, broken(l.Circuit, l.tell(h, func(args values, honest answer) values {
				return values{args[1-slices.Index(args, honest(args)[0])]}
			})), "the greater arm was accepted in %s", h.template.Name)
		}
	}
	require.Greater(t, tried, 5)
}

func TestAnotherRowOfASetFails(t *testing.T) {
	l, tried := orchardLiar(t), 0
	for _, h := range l.find(program.Entry, "") {
		changed := false
		wires := l.tell(h, func(args values, honest answer) values {
			other := honest(values{flag(args[0].IsZero())})
			changed = !slices.Equal(other, h.out)
			return other
		})
		if changed {
			tried++
			require.NotEmpty(t, broken(l.Circuit, wires), "another row was accepted in %s", h.template.Name)
		}
	}
	require.Positive(t, tried)
}

// A skipped call looks nothing up, so only the constraint on all of its results together holds them.
func TestASkippedCallsResultsCannotCancel(t *testing.T) {
	l, tried := orchardLiar(t), 0
	for _, h := range l.hints {
		if h.step.Op == program.Call && h.args[0].IsZero() && len(h.out) > 1 && tried < 20 {
			tried++
			require.NotEmpty(t, broken(l.Circuit, l.tell(h, func(args values, honest answer) values {
				out := honest(args)
				out[0], out[1] = plus(out[0], 1), plus(out[1], -1)
				return out
			})), "a skipped %s changed its results", l.rows[h.step.Table].Name)
		}
	}
	require.Positive(t, tried)
}
