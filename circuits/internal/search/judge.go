package search

import (
	"context"
	"fmt"
	"slices"

	"github.com/tickproof/tickproof/circuits/internal/chunk"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

const (
	rollback = 8    // ticks between snapshots
	stretch  = 64   // ticks that the circuit runs before it starts again from the native state
	repeats  = 1024 // runs of a last tick, for hidden state that seldom shows

	// Work is counted in the time that it takes to read and check one field.
	bootWork       = 1000
	tickWork       = 40
	constraintWork = 12
)

// Tests are those that a round gets besides the native tick's own: its ranges, events, panics and end.
type Tests int

// The tests.
const (
	Restores Tests = 1 << iota // every tick runs again from a snapshot
	Repeats                    // and the last runs many times
	Circuit                    // every tick runs in the circuit too
	Ending                     // those tests skip to the last stretch, where a shrunk round has its fault
)

// A Judge tries the rounds of one game. It is for one goroutine at a time.
type Judge struct {
	game        world.Definition
	description *world.Description
	circuit     *chunk.Evaluator
	clock       world.Field // Round.Tick
	limit       int         // the tick by which a round must be over
	work        int64       // done so far
}

// NewJudge returns a game's judge. With a nil circuit, it tries only the native tick.
func NewJudge(game world.Definition, circuit *chunk.Evaluator) (*Judge, error) {
	d, err := game.Describe()
	if err != nil {
		return nil, err
	}
	clock := d.Fields[slices.IndexFunc(d.Fields, func(f world.Field) bool { return f.Component == "world.Round" })]
	return &Judge{game: game, description: d, circuit: circuit, clock: clock, limit: int(min(clock.Max, sim.MaxTicks))}, nil
}

// Try plays a round up to its end or its last row, and returns its fault, if it has one.
// Once the context is over, the answer means nothing.
func (j *Judge) Try(ctx context.Context, r Round, tests Tests) *Fault {
	return j.try(ctx, r, tests, nil)
}

// try shows the values after each sound tick to watch, unless that is nil.
func (j *Judge) try(ctx context.Context, r Round, tests Tests, watch func(tick int, values []int64)) *Fault {
	start, err := j.boot(r)
	if err != nil {
		return &Fault{Kind: Start, Problem: err.Error(), Advice: "Start must work for every legal setup, so mend it or narrow the setup's ranges", Round: r.with(nil)}
	}
	ticks, fault := j.native(start.Clone(), r, watch)
	r.Rows = r.Rows[:ticks]
	var skipped int
	if tests&Ending != 0 && tests&(Restores|Circuit) != 0 {
		_ = Catch(func() error { // only hidden state can panic this time, and the tests then show that
			for ; skipped < (ticks-stretch)/rollback*rollback; skipped++ {
				start.Step(r.Rows[skipped])
			}
			return nil
		})
	}
	if tests&Restores != 0 { // hidden state comes first, since it can cause any other fault
		if hidden := j.restores(start.Clone(), r, skipped, tests&Repeats != 0); hidden != nil {
			return hidden
		}
	}
	if fault == nil && tests&Circuit != 0 && j.circuit != nil {
		return j.compare(ctx, start, r, skipped)
	}
	return fault
}

func (j *Judge) boot(r Round) (m world.Machine, err error) {
	j.work += bootWork + 4*j.nativeWork()
	err = Catch(func() (err error) {
		m, err = j.game.Boot(r.Setup, r.Players, r.Seed)
		return err
	})
	return m, err
}

func (j *Judge) nativeWork() int64 { return tickWork + int64(len(j.description.Fields)) }

// native returns the number of ticks that ran to their end, and the fault that stopped them.
func (j *Judge) native(m world.Machine, r Round, watch func(int, []int64)) (ticks int, fault *Fault) {
	first := m.Values()
	err := Catch(func() error {
		for fault == nil && ticks < min(len(r.Rows), j.limit) && !m.Round().Over {
			m.Step(r.Rows[ticks])
			ticks++
			values := m.Values()
			if fault = j.inspect(first, values); fault == nil && watch != nil {
				watch(ticks, values)
			}
		}
		return nil
	})
	j.work += int64(ticks) * j.nativeWork()
	at := ticks
	switch {
	case err != nil:
		at, fault = ticks+1, &Fault{Kind: Panic, Problem: err.Error(), Advice: "legal play gets here, so guard that line, or narrow the input's or the setup's ranges"}
	case fault != nil:
	case ticks == j.limit && !m.Round().Over:
		fault = &Fault{
			Kind: Endless, Field: j.clock.Path, Problem: fmt.Sprintf("the round is not over at tick %d, the last that it may have", ticks),
			Advice: "have a system set Round.Over by then, whatever the players do",
		}
	default:
		return ticks, nil
	}
	fault.Tick, fault.Round = at, r.with(r.Rows[:at])
	return ticks, fault
}

// inspect returns what would make a state unprovable, given the one at tick 0.
func (j *Judge) inspect(first, values []int64) *Fault {
	for i, value := range values {
		switch f := &j.description.Fields[i]; {
		case f.Role == world.RoleEvent && value != 0:
			return &Fault{
				Kind: Event, Field: f.Path, Problem: "the event is raised and not handled",
				Advice: fmt.Sprintf("add a world.On[%s] after the step that raises it", f.Component),
			}
		case value < f.Min || value > f.Max:
			return &Fault{
				Kind: Range, Field: f.Path, Problem: fmt.Sprintf("%d is outside %d..%d", value, f.Min, f.Max),
				Advice: "widen its range, or keep it within",
			}
		case value != first[i] && f.Role == world.RoleConstant:
			return &Fault{
				Kind: Constant, Field: f.Path, Problem: fmt.Sprintf("it changes from %d to %d, but with no range it is a constant", first[i], value),
				Advice: `give it one, such as range:"0..255"`,
			}
		}
	}
	return nil
}
