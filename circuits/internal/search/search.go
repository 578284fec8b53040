package search

import (
	"context"
	"encoding/json"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/tickproof/tickproof/world"
)

const (
	effortWork  = 150_000_000 // the work of a search of effort 1
	leastRounds = 64          // and its rounds, however long they are
	mostRounds  = 10_000      // or short
	ownSetups   = 64          // the game's setups are looked for among those of so many rounds
	shortRound  = 32          // ticks
	keptRounds  = 2
)

// A Result is what a search did and found.
type Result struct {
	Rounds, Ticks int
	CircuitTicks  int
	Fault         *Fault  // shrunk; nil if there is none
	Sound         []Round // a few that passed every test
}

type searcher struct {
	*Judge
	Result
	random *rand.Rand
	setups []json.RawMessage
	*frontier
	deepWork int64 // the part of the work that went on rounds with every test

	screen    *screen
	toShow    int   // sound rounds still to be drawn
	screenErr error // held back, since a fault in the rules matters more
}

// Search tries seeded rounds until one fails or the effort is spent. An error is the context's,
// or that of the game's Bot, Draw or Controls.
func (j *Judge) Search(ctx context.Context, seed uint64, effort int, progress func(stage string, done, total int)) (*Result, error) {
	s := &searcher{Judge: j, frontier: newFrontier(j.description), random: rand.New(rand.NewPCG(seed, 0))}
	s.screen, s.toShow = newScreen(j.game, j.description, seed), effort*shownRounds
	if err := s.prepare(); err != nil {
		return nil, err
	}
	budget := int64(effort) * effortWork
	for s.Fault == nil && s.Rounds < effort*mostRounds && (s.work < budget || s.Rounds < effort*leastRounds) {
		progress("searching", int(min(1000*s.work/budget, int64(1000*s.Rounds/(effort*leastRounds)))), 1000)
		var tests Tests
		if 2*s.deepWork <= s.work {
			tests = Restores | Circuit
		}
		var err error
		if s.Fault, err = s.attempt(ctx, s.limit, tests); err != nil {
			return nil, err
		}
	}
	if s.Fault == nil {
		return &s.Result, s.screenErr
	}

	progress("shrinking", 0, 0)
	result := s.Result
	if hidden := s.Try(ctx, s.Fault.Round, Restores|Repeats); hidden != nil && hidden.Kind == Snapshot {
		result.Fault = hidden
	}
	result.Fault = s.shrink(ctx, s.sooner(ctx, result.Fault, budget, effort*mostRounds/8), budget)
	return &result, ctx.Err()
}

// sooner searches ever longer rounds for the same kind of fault. Shrinking keeps
// to one way of failing, and another may be far quicker.
func (s *searcher) sooner(ctx context.Context, fault *Fault, budget int64, rounds int) *Fault {
	levels := bits.Len(uint(len(fault.Round.Rows) / shortRound))
	for level := 0; level <= levels && fault.Kind != Endless; level++ {
		end, last := s.work+budget/int64(levels+1), s.Rounds+rounds/(levels+1)
		for s.work < end && s.Rounds < last && len(fault.Round.Rows) > 1 && ctx.Err() == nil {
			most := min(shortRound<<level, len(fault.Round.Rows)-1)
			if other, _ := s.attempt(ctx, most, testsFor(fault.Kind)&^Repeats); other != nil && other.Kind == fault.Kind {
				fault = other
			}
		}
	}
	return fault
}

func (s *searcher) prepare() error {
	for round := range ownSetups {
		setup, err := s.game.Setup(round)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(s.setups, func(known json.RawMessage) bool { return slices.Equal(known, setup) }) {
			s.setups = append(s.setups, setup)
		}
	}
	return nil
}

// attempt makes up a round of at most so many ticks, and tries it.
func (s *searcher) attempt(ctx context.Context, most int, tests Tests) (*Fault, error) {
	r, err := s.opening(most)
	if err != nil {
		return nil, err
	}
	botErr := s.finish(&r, most)

	before := s.work
	fault := s.try(ctx, r, tests, func(tick int, values []int64) { s.note(&r, tick, values) })
	for _, tick := range s.poolRecords() { // between passes, where only the circuit looks, the value may have gone farther
		if fault == nil && tests == 0 && s.circuit != nil {
			fault = s.Try(ctx, r.with(r.Rows[:min(tick+rollback, len(r.Rows))]), Circuit|Ending)
		}
	}
	s.Rounds, s.Ticks = s.Rounds+1, s.Ticks+len(r.Rows)
	if tests != 0 {
		s.deepWork += s.work - before
		if s.circuit != nil {
			s.CircuitTicks += len(r.Rows)
		}
		if fault == nil && len(s.Sound) < keptRounds {
			s.Sound = append(s.Sound, r)
		}
	}
	if fault == nil && botErr != nil {
		return nil, fmt.Errorf("a bot, at tick %d of a round on the setup %s: %w; mend the game's Bot", len(r.Rows), r.Setup, botErr)
	}
	if fault == nil && s.toShow > 0 && s.screenErr == nil && ctx.Err() == nil {
		s.toShow, s.screenErr = s.toShow-1, s.screen.show(r)
	}
	return fault, ctx.Err()
}

// opening returns a new round with no rows, or the start of one that holds a record.
func (s *searcher) opening(most int) (r Round, err error) {
	if s.Rounds >= leastRounds/2 && len(s.records) > 0 && s.random.IntN(2) == 0 {
		if best := s.promising(s.random); best.round != nil {
			best.tries++
			return best.round.with(s.vary(best.round.Rows[:min(best.ticks, most)])), nil
		}
	}
	d := s.description
	counts := d.Seats - d.MinPlayers + 1
	r = Round{Setup: s.setups[s.random.IntN(len(s.setups))], Players: d.Seats - s.Rounds%counts, Seed: s.random.Uint32()}
	if s.Rounds >= counts && s.random.IntN(2) == 0 {
		err = Catch(func() (err error) {
			r.Setup, err = s.game.RandomSetup(s.random.Uint64())
			return err
		})
	}
	return r, err
}

// vary returns the rows as they are, or without their end, or without a part that may have been wasted time.
func (s *searcher) vary(rows [][]int64) [][]int64 {
	n := s.random.IntN(len(rows)/4+1) + 1
	switch from := s.random.IntN(len(rows) - n + 1); s.random.IntN(3) {
	case 0:
		return slices.Clip(rows[:len(rows)-n])
	case 1:
		return slices.Concat(rows[:from], rows[from+n:])
	}
	return slices.Clip(rows)
}

// finish has players of random styles take a round to its end. It returns only a bot's
// error: whatever stops the game itself, the judge will meet again.
func (s *searcher) finish(r *Round, most int) error {
	m, err := s.boot(*r)
	if err != nil {
		return nil
	}
	var botsTurn bool
	err = Catch(func() error {
		for t := 0; t < len(r.Rows); t++ {
			if m.Step(r.Rows[t]); m.Round().Over {
				r.Rows = r.Rows[:t+1]
			}
		}
		botsTurn = true
		players := s.cast(m, r.Players)
		for len(r.Rows) < most && !m.Round().Over {
			botsTurn = true
			row, err := NextRow(s.description, players)
			if err != nil {
				return err
			}
			botsTurn, r.Rows = false, append(r.Rows, row)
			m.Step(row)
		}
		return nil
	})
	if s.work += int64(len(r.Rows)) * tickWork; botsTurn {
		return err
	}
	return nil
}

// cast gives every seat the same style, or each its own.
func (s *searcher) cast(m world.Machine, seats int) (players []Player) {
	style, mixed := Style(s.random.IntN(int(styles))), s.random.IntN(2) == 0
	for seat := range seats {
		if mixed {
			style = Style(s.random.IntN(int(styles)))
		}
		players = append(players, NewPlayer(style, m, seat, s.description.Input, s.random.Uint64()))
	}
	return players
}
