package search

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/tickproof/tickproof/world"
)

const (
	effortWork  = 150_000_000 // the work of a search of effort 1
	leastRounds = 64          // and its rounds, however long they are
	mostRounds  = 10_000      // or short
	ownSetups   = 64          // the game's setups are looked for among those of so many rounds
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
	random   *rand.Rand
	setups   []json.RawMessage
	records  []record // two for each variable field
	deepWork int64    // the part of the work that went on rounds with every test
}

// A record is the round that took a field farthest in one direction, and soonest.
// Rounds that go on from there reach states that no fresh round would.
type record struct {
	field int
	sign  int64
	value int64
	round *Round
	ticks int
	tries int // since the value was last bettered
}

// Search tries seeded rounds until one fails or the effort is spent. An error is the context's, or a bot's.
func (j *Judge) Search(ctx context.Context, seed uint64, effort int, progress func(stage string, done, total int)) (*Result, error) {
	s := &searcher{Judge: j, random: rand.New(rand.NewPCG(seed, 0))}
	if err := s.prepare(); err != nil {
		return nil, err
	}
	budget := int64(effort) * effortWork
	for s.Fault == nil && s.Rounds < effort*mostRounds && (s.work < budget || s.Rounds < effort*leastRounds) {
		progress("searching", int(min(1000*s.work/budget, int64(1000*s.Rounds/(effort*leastRounds)))), 1000)
		var err error
		if s.Fault, err = s.attempt(ctx, s.limit); err != nil {
			return nil, err
		}
	}
	if s.Fault == nil {
		return &s.Result, nil
	}

	progress("shrinking", 0, 0)
	result := s.Result
	result.Fault = s.shrink(ctx, s.Fault, budget)
	// Shrinking keeps to one way of failing, and another may be quicker.
	for end, last := s.work+budget/8, s.Rounds+effort*mostRounds/8; s.work < end && s.Rounds < last && len(result.Fault.Round.Rows) > 1; {
		if fault, _ := s.attempt(ctx, len(result.Fault.Round.Rows)-1); fault != nil && fault.Kind == result.Fault.Kind {
			result.Fault = s.shrink(ctx, fault, budget/4)
		}
		if ctx.Err() != nil {
			break
		}
	}
	return &result, ctx.Err()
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
	for i, f := range s.description.Fields {
		if f.Role == world.RoleVariable && f.Component != s.clock.Component {
			s.records = append(s.records, record{field: i, sign: 1}, record{field: i, sign: -1})
		}
	}
	return nil
}

// attempt makes up a round of at most so many ticks, and tries it.
func (s *searcher) attempt(ctx context.Context, most int) (*Fault, error) {
	r, err := s.opening(most)
	if err != nil {
		return nil, err
	}
	botErr := s.finish(&r, most)

	var tests Tests
	before := s.work
	if 2*s.deepWork <= s.work {
		tests = Restores | Circuit
	}
	fault := s.try(ctx, r, tests, func(tick int, values []int64) { s.note(&r, tick, values) })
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
	return fault, ctx.Err()
}

// opening returns a new round with no rows, or the start of one that holds a record.
func (s *searcher) opening(most int) (r Round, err error) {
	if s.Rounds >= leastRounds/2 && len(s.records) > 0 && s.random.IntN(2) == 0 {
		if best := s.promising(); best.round != nil {
			best.tries++
			back := s.random.IntN(2) * s.random.IntN(best.ticks/4+2)
			return best.round.with(slices.Clip(best.round.Rows[:max(min(best.ticks, most)-back, 0)])), nil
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

// promising returns any record, or more often the one that has been tried least since it last moved.
func (s *searcher) promising() *record {
	best := &s.records[s.random.IntN(len(s.records))]
	if s.random.IntN(3) > 0 {
		for i := range s.records {
			if s.records[i].tries < best.tries {
				best = &s.records[i]
			}
		}
	}
	return best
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
		for _, row := range r.Rows {
			m.Step(row)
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

func (s *searcher) note(r *Round, tick int, values []int64) {
	for i := range s.records {
		best := &s.records[i]
		if value := best.sign * values[best.field]; best.round == nil || value > best.value || value == best.value && tick < best.ticks {
			if value > best.value {
				best.tries = 0
			}
			best.value, best.round, best.ticks = value, r, tick
		}
	}
}
