package world

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tickproof/tickproof/sim"
)

// ErrRoundOver is returned by a step of a round that has ended.
var ErrRoundOver = errors.New("the round is over")

// A Play is a round in play. It stands between the players and the tick: it checks their
// inputs, fills in the missing ones and records them. It is for one goroutine at a time.
type Play[S, U, I any] struct {
	// State is the round as it is now. A change made here is in no transcript.
	State S

	// HashInterval is the number of ticks between the state hashes that the transcript records.
	// It starts as 60. With 0, none is recorded.
	HashInterval int

	rules   *rules[S, U, I]
	setup   U
	seed    uint32
	start   S
	pending []I    // by seat, for the next tick
	given   []bool // which of them were submitted
	history[I]
}

// history only grows, so a snapshot can share it.
type history[I any] struct {
	inputs []I // of every tick, by seat
	hashes []sim.Checkpoint
}

// A Snapshot is a copy of a round at one tick.
type Snapshot[S, I any] struct {
	state S
	history[I]
}

// NewPlay starts a round with the first seats taken. A nil setup is the game's first.
func (g *Game[S, U, I]) NewPlay(setup *U, players int, seed uint32) (*Play[S, U, I], error) {
	r, err := g.check()
	if err != nil {
		return nil, err
	}
	if setup == nil {
		setup = r.setupOf(0)
	}
	p := &Play[S, U, I]{HashInterval: 60, rules: r, setup: *setup, seed: seed}
	if err := r.boot(&p.State, setup, players, seed); err != nil {
		return nil, err
	}
	p.start, p.pending, p.given = p.State, make([]I, players), make([]bool, players)
	return p, nil
}

// Submit sets a seat's input for the next tick, in place of any earlier one. It refuses one that is out of range.
func (p *Play[S, U, I]) Submit(seat int, input I) error {
	if seat < 0 || seat >= len(p.pending) {
		return fmt.Errorf("tick %d: seat %d is outside 0..%d", p.Round().Tick, seat, len(p.pending)-1)
	}
	if err := p.rules.inputs.Check(&input); err != nil {
		return fmt.Errorf("tick %d, player %d: %w", p.Round().Tick, seat, err)
	}
	p.pending[seat], p.given[seat] = input, true
	return nil
}

// Step runs one tick. A seat that submitted nothing gets what the game's Missing rule gives it.
func (p *Play[S, U, I]) Step() (err error) {
	if p.Round().Over {
		return ErrRoundOver
	}
	if p.ticks() == sim.MaxTicks {
		return fmt.Errorf("the round is not over after %d ticks, the limit; have a system set Round.Over", sim.MaxTicks)
	}
	for seat, given := range p.given {
		if given {
			continue
		}
		if p.pending[seat], err = p.rules.missing(p.last(seat)); err != nil {
			return fmt.Errorf("tick %d, player %d: %w", p.ticks(), seat, err)
		}
	}
	clear(p.given)
	p.inputs = append(p.inputs, p.pending...)
	p.rules.step(&p.State, p.pending)
	if p.HashInterval > 0 && p.ticks()%p.HashInterval == 0 {
		p.hashes = append(p.hashes, sim.Checkpoint{Tick: p.ticks(), Hash: p.Hash()})
	}
	return nil
}

func (p *Play[S, U, I]) ticks() int { return len(p.inputs) / len(p.pending) }

func (p *Play[S, U, I]) last(seat int) I {
	if len(p.inputs) == 0 {
		return p.rules.inputs.Idle()
	}
	return p.inputs[len(p.inputs)-len(p.pending)+seat]
}

// Round returns the round's tick, and whether and how it has ended.
func (p *Play[S, U, I]) Round() Round { return *p.rules.round(&p.State) }

// Hash returns the state hash.
func (p *Play[S, U, I]) Hash() sim.Hash { return p.rules.hash(&p.State) }

// Entities lists the entities in play, in the order of the state. Empty seats are left out.
func (p *Play[S, U, I]) Entities() []Entity { return p.rules.entities(&p.State) }

// Check reports what would make the round unprovable at this tick:
// a range left, a constant changed, or an event not handled.
func (p *Play[S, U, I]) Check() error {
	if err := p.rules.checkState(&p.start, &p.State); err != nil {
		return fmt.Errorf("tick %d: %w", p.Round().Tick, err)
	}
	return nil
}

// Snapshot returns a copy of the round as it is now.
func (p *Play[S, U, I]) Snapshot() Snapshot[S, I] {
	return Snapshot[S, I]{p.State, history[I]{slices.Clip(p.inputs), slices.Clip(p.hashes)}}
}

// Restore takes the round, and its transcript, to one of its own snapshots. It forgets inputs submitted since the last tick.
func (p *Play[S, U, I]) Restore(snapshot Snapshot[S, I]) {
	p.State, p.history = snapshot.state, snapshot.history
	clear(p.given)
}

// Transcript returns the round so far, with missing inputs filled in.
// Unless HashInterval is 0, it has the hashes of the first and last ticks too.
func (p *Play[S, U, I]) Transcript() *sim.Transcript {
	t := &sim.Transcript{Game: p.rules.Name, Setup: p.rules.setups.Encode(&p.setup), Seed: p.seed}
	for inputs := range slices.Chunk(p.inputs, len(p.pending)) {
		row := make([][]int64, len(inputs))
		for seat := range inputs {
			row[seat] = p.rules.inputs.Encode(&inputs[seat])
		}
		t.Inputs = append(t.Inputs, row)
	}
	if p.HashInterval > 0 {
		t.Hashes = append([]sim.Checkpoint{{Hash: p.rules.hash(&p.start)}}, p.hashes...)
		if t.Hashes[len(t.Hashes)-1].Tick < p.ticks() {
			t.Hashes = append(t.Hashes, sim.Checkpoint{Tick: p.ticks(), Hash: p.Hash()})
		}
	}
	return t
}
