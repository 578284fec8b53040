package deploy

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// Transcribe rebuilds a round that is played on chain, as far as it has come, from its match's changes
// in order. It runs each turn natively too, and returns [ErrDiverged] if a state differs from the chain's.
//
// If setup is nil, it takes the one that the round was begun with or else the game's own, whichever fits the terms.
func Transcribe(game world.Definition, t terms.Terms, round int, setup json.RawMessage, changes []Change) (*sim.Transcript, error) {
	description, err := game.Describe()
	if err != nil {
		return nil, err
	}
	s := scribe{game: game, description: description, terms: t, round: round, setup: setup}
	for _, f := range description.Fields {
		s.state = append(s.state, f.Min) // which is how an input reads
	}
	for _, change := range changes {
		if err := s.take(change); err != nil {
			return nil, err
		}
	}
	if s.machine == nil {
		return nil, fmt.Errorf("round %d: %w", round, ErrNotBegun)
	}
	transcript, err := game.Record(s.machine.Setup(), len(t.Seats), s.seed, s.rows)
	if err == nil && len(s.rows) > 0 {
		transcript.Hashes = []sim.Checkpoint{{Hash: s.first}, {Tick: len(s.rows), Hash: s.machine.Hash()}}
	}
	return transcript, err
}

// A scribe follows one round's events.
type scribe struct {
	game        world.Definition
	description *world.Description
	terms       terms.Terms
	round       int
	setup       json.RawMessage

	state   []int64       // the chain's
	machine world.Machine // nil until the round has begun
	seed    uint32
	first   sim.Hash
	inputs  [][]int64 // of the turn at hand, by seat
	rows    [][]int64
}

func (s *scribe) take(change Change) error {
	switch c := change.(type) {
	case Changed:
		if c.Round != s.round {
			return nil
		}
		if c.Field < 0 || c.Field > len(s.state)-len(c.Values) {
			return s.diverged("the game has no such %s", c.Name)
		}
		copy(s.state[c.Field:], c.Values)
	case Began:
		if c.Round == s.round {
			return s.begin(c)
		}
	case Submitted:
		if c.Round != s.round {
			return nil
		}
		if c.Tick != len(s.rows) || c.Seat < 0 || c.Seat >= len(s.inputs) {
			return s.diverged("an input of seat %d for tick %d is out of place", c.Seat, c.Tick)
		}
		s.inputs[c.Seat] = c.Values
	case Stepped:
		if c.Round == s.round {
			return s.step(c)
		}
	}
	return nil
}

func (s *scribe) begin(c Began) error {
	setups := []json.RawMessage{s.setup}
	if s.setup == nil {
		own, err := s.game.Setup(s.round)
		if err != nil {
			return err
		}
		setups = []json.RawMessage{json.RawMessage(c.Setup), own}
	}
	var err error
	for _, setup := range setups {
		if s.machine, err = boot(s.game, s.terms, s.round, setup, c.Seed); err == nil {
			s.seed, s.first, s.inputs = c.Seed, s.machine.Hash(), make([][]int64, len(s.terms.Seats))
			return s.compare()
		}
	}
	return err
}

func (s *scribe) step(c Stepped) error {
	fields := s.description.Input
	if s.machine == nil || c.Tick != len(s.rows) || slices.ContainsFunc(s.inputs, func(values []int64) bool { return len(values) != len(fields) }) {
		return s.diverged("the step of tick %d lacks an event before it", c.Tick)
	}
	row := slices.Concat(s.inputs...)
	for range s.description.Seats - len(s.inputs) {
		for _, f := range fields {
			row = append(row, f.Min)
		}
	}
	clear(s.inputs)
	s.rows = append(s.rows, row)
	s.machine.Step(row)
	return s.compare()
}

func (s *scribe) compare() error {
	for i, value := range s.machine.Values() {
		if value != s.state[i] {
			return s.diverged("%s is %d on chain, and %d here", s.description.Fields[i].Path, s.state[i], value)
		}
	}
	return nil
}

func (s *scribe) diverged(format string, args ...any) error {
	return fmt.Errorf("round %d, tick %d: %w: %s", s.round, len(s.rows), ErrDiverged, fmt.Sprintf(format, args...))
}
