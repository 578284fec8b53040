package search

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/circuits/internal/chunk"
	"github.com/tickproof/tickproof/world"
)

// restores plays a round as rollback does: a few ticks, and then the last of them and all of them again.
func (j *Judge) restores(m world.Machine, r Round, played int, repeat bool) (fault *Fault) {
	var tick int
	again := func(m world.Machine, want []int64) {
		m.Step(r.Rows[tick-1])
		j.work += 2 * j.nativeWork()
		for i, value := range m.Values() {
			if value != want[i] && fault == nil {
				fault = &Fault{
					Tick: tick, Field: j.description.Fields[i].Path,
					Problem: fmt.Sprintf("it is %d, but %d when the tick runs again from a snapshot", want[i], value),
				}
			}
		}
	}
	err := Catch(func() error {
		for fault == nil && played < len(r.Rows) {
			from, older, newer := played, m.Clone(), m
			var seen [][]int64
			played = min(from+rollback, len(r.Rows))
			for tick = from + 1; tick <= played; tick++ {
				if tick == played {
					newer = m.Clone()
				}
				m.Step(r.Rows[tick-1])
				seen = append(seen, m.Values())
			}
			tick = played
			for n := 0; fault == nil && (n == 0 || repeat && played == len(r.Rows) && n < repeats); n++ {
				again(newer.Clone(), seen[len(seen)-1])
			}
			for tick = from + 1; fault == nil && tick <= played; tick++ {
				again(older, seen[tick-from-1])
			}
		}
		return nil
	})
	if err != nil {
		fault = &Fault{Tick: tick, Problem: fmt.Sprintf("%v, but only when the tick runs again", err)}
	}
	if fault != nil {
		fault.Kind, fault.Round = Snapshot, r.with(r.Rows[:played])
		fault.Advice = "a system depends on something outside the state, such as a package variable or the time, so move that into the state"
	}
	return fault
}

// compare runs a round that is sound natively through the circuit's templates.
func (j *Judge) compare(ctx context.Context, m world.Machine, r Round, tick int) *Fault {
	random := slices.IndexFunc(j.description.Fields, func(f world.Field) bool { return f.Role == world.RoleRandom })
	var err error
	first := tick
	for err == nil && tick < len(r.Rows) && ctx.Err() == nil {
		from := chunk.Boundary{Values: m.Values(), Random: r.Seed}
		if from.Log.Ticks = tick; random >= 0 {
			from.Random = uint32(from.Values[random])
		}
		err = Catch(func() error {
			return j.circuit.Compare(from, r.Rows[tick:min(tick+stretch, len(r.Rows))], func(row []int64) []int64 {
				tick++
				m.Step(row)
				return m.Values()
			})
		})
	}
	p := j.circuit.Program
	j.work += int64(tick-first+1) * (j.nativeWork() + constraintWork*int64(p.Tick.Cost()+p.Close.Cost()))
	if err == nil {
		return nil
	}
	fault := &Fault{Kind: Disagree, Tick: tick, Problem: err.Error(), Advice: "run go generate; if that does not help, it is a bug in the compiler"}
	if refused, ok := errors.AsType[*chunk.RangeError](err); ok { // the circuit's tick comes before the native one
		fault.Kind, fault.Tick, fault.Field = Check, tick+1, refused.Label
		fault.Problem = fmt.Sprintf("%s is outside %s..%s during the tick, so it cannot be proved", refused.Value, refused.Lo, refused.Hi)
		fault.Advice = "keep it within, or widen its range if it has one"
		if strings.Contains(refused.Label, "[].") {
			fault.Advice = "a pool entity's ranges must hold at its spawn and after each pass, so widen this one, keep it within, " +
				"or put the step that mends or removes the entity in the same world.Each"
		}
	} else if errors.Is(err, chunk.ErrDisagrees) {
		difference := strings.Split(err.Error(), ": ")[1] // such as "Players[0].X is 3, but 4 in the circuit"
		field, values, _ := strings.Cut(difference, " ")
		fault.Field, fault.Problem = field, "it "+values
	}
	fault.Round = r.with(r.Rows[:fault.Tick])
	return fault
}
