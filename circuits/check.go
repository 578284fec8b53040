package circuits

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/tickproof/tickproof/circuits/internal/chunk"
	"github.com/tickproof/tickproof/circuits/internal/search"
	"github.com/tickproof/tickproof/sim"
)

// MaxEffort limits [CheckOptions.Effort].
const MaxEffort = 10_000

// solvedTicks is about how many ticks a check's own chunks hold. Small ones are quick to build, and have the same templates.
const solvedTicks = 32

// CheckOptions say where and how hard [Program.Check] looks. The zero value is a quick search.
type CheckOptions struct {
	Seed     uint64
	Effort   int // a multiple of the quick search's work; 0 means 1
	Progress Progress
}

// A CheckReport says how much a check tried, and what it found.
type CheckReport struct {
	Rounds       int    `json:"rounds"`
	Ticks        int    `json:"ticks"`
	CircuitTicks int    `json:"circuitTicks"` // those that also ran from snapshots, and in the circuit
	Chunks       int    `json:"chunks"`       // solved, with every constraint tested
	Fault        *Fault `json:"fault"`        // nil if none was found
}

// A Fault is a way in which legal play breaks a game.
type Fault struct {
	// Kind is one of these:
	//
	//	start         Start fails on a legal setup
	//	range         a field is outside its range after a tick
	//	constant      a field with no range changes
	//	event         an event is not handled
	//	panic         a system panics
	//	endless       the round is not over at its last tick
	//	snapshot      a tick differs when it runs again from a snapshot
	//	unprovable    the circuit refuses a value within a tick, such as a pool entity's between passes
	//	disagreement  the circuit and the native tick differ
	Kind    string `json:"kind"`
	Tick    int    `json:"tick"`
	Field   string `json:"field,omitempty"`
	Problem string `json:"problem"`
	Advice  string `json:"advice"`

	Transcript *sim.Transcript `json:"-"` // shows it
}

func (f *Fault) Error() string {
	place := fmt.Sprintf("tick %d", f.Tick)
	if f.Field != "" {
		place += ": " + f.Field
	}
	return fmt.Sprintf("%s: %s; %s", place, f.Problem, f.Advice)
}

// Check looks for legal play that breaks the game, and reports the shortest round of it that it can find.
// It plays the game's setups and random ones, with every number of players, by bots and by random, held
// and extreme input. The same options give the same report. Finding nothing is no proof that nothing is there.
//
// A circuit that is stale or missing does not stop the search, but is an error if the search finds nothing.
// So is a Draw or Controls that fails on a few of those rounds, under random keys and clicks.
func (p *Program) Check(ctx context.Context, options CheckOptions) (*CheckReport, error) {
	effort := cmp.Or(options.Effort, 1)
	if effort < 1 || effort > MaxEffort {
		return nil, fmt.Errorf("the effort %d is outside 1..%d", effort, MaxEffort)
	}
	judge, err := p.judge()
	if err != nil {
		return nil, err
	}
	found, err := judge.Search(ctx, options.Seed, effort, options.Progress.report)
	if err != nil {
		return nil, err
	}
	report := &CheckReport{Rounds: found.Rounds, Ticks: found.Ticks, CircuitTicks: found.CircuitTicks}
	if found.Fault == nil {
		options.Progress.report("solving", 0, 0)
		if report.Chunks, found.Fault, err = p.solveSome(ctx, found.Sound); err != nil {
			return nil, err
		}
	}
	if found.Fault != nil {
		if report.Fault, err = p.fault(judge, found.Fault); err != nil {
			return nil, err
		}
	}
	return report, nil
}

// CheckRound returns a round's [*Fault], such as that of a transcript from [Program.Check], or else an error if
// the circuit is stale. It checks every native tick up to the round's end. To be quick, it runs only the last
// few from snapshots and in the circuit; [Circuit.Profile] solves them all.
func (p *Program) CheckRound(ctx context.Context, transcript *sim.Transcript) error {
	judge, err := p.judge()
	if err != nil {
		return err
	}
	m, rows, err := p.game.Load(transcript)
	if err != nil {
		return err
	}
	r := search.Round{Setup: m.Setup(), Players: int(m.Round().Players), Seed: transcript.Seed, Rows: rows}
	found := judge.Try(ctx, r, search.Restores|search.Repeats|search.Circuit|search.Ending)
	if found == nil || ctx.Err() != nil {
		_, stale := p.evaluator()
		return cmp.Or(ctx.Err(), stale)
	}
	fault, err := p.fault(judge, found)
	if err != nil {
		return err
	}
	return fault
}

func (p *Program) judge() (*search.Judge, error) {
	e, _ := p.compiled() // the native tick can be tried without it
	return search.NewJudge(p.game, e)
}

func (p *Program) fault(judge *search.Judge, found *search.Fault) (_ *Fault, err error) {
	f := &Fault{Kind: found.Kind, Tick: found.Tick, Field: found.Field, Problem: found.Problem, Advice: found.Advice}
	if _, stale := p.evaluator(); stale != nil && (f.Kind == search.Check || f.Kind == search.Disagree) {
		f.Kind, f.Advice = search.Disagree, errors.Unwrap(stale).Error()
	}
	r := found.Round
	if len(r.Rows) == 0 { // only a row says how many players there are
		r.Rows = [][]int64{judge.IdleRow(r.Players)}
	}
	f.Transcript, err = p.game.Record(r.Setup, r.Players, r.Seed, r.Rows)
	return f, err
}

// solveSome tests every constraint of the first, middle and last chunk of each round.
func (p *Program) solveSome(ctx context.Context, rounds []search.Round) (solved int, _ *search.Fault, err error) {
	e, err := p.evaluator()
	if err != nil {
		return 0, nil, err
	}
	c, err := p.Circuit(smallBits(e))
	if err != nil {
		return 0, nil, err
	}
	for _, sound := range rounds {
		transcript, err := p.game.Record(sound.Setup, sound.Players, sound.Seed, sound.Rows)
		if err != nil {
			return 0, nil, err
		}
		r, err := play(p.game, transcript)
		if err != nil {
			return 0, nil, err
		}
		pieces, err := c.cut(ctx, r, c.Ticks())
		if err != nil {
			return 0, nil, err
		}
		for i, piece := range pieces {
			if i != 0 && i != len(pieces)/2 && i != len(pieces)-1 {
				continue
			}
			if err := c.satisfy(r, piece); err != nil {
				sound.Rows = sound.Rows[:piece.to.Log.Ticks]
				return solved, &search.Fault{
					Kind: search.Disagree, Tick: len(sound.Rows), Problem: err.Error(), Round: sound,
					Advice: fmt.Sprintf("profile shows it, with --chunk-bits %d", c.bits),
				}, nil
			}
			solved++
		}
	}
	return solved, nil, ctx.Err()
}

func smallBits(e *chunk.Evaluator) int {
	bits := e.Program.Bits
	for 1<<(bits-1) >= e.Estimate(solvedTicks) {
		bits--
	}
	return bits
}
