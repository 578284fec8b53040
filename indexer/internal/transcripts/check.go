package transcripts

import (
	"fmt"

	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// A settled round has all that its transcript is checked against.
type settled struct {
	model.Round
	terms *terms.Terms
	game  game
}

// canonical checks a transcript, and returns only what the ledger vouches for: every input
// written out, none after the round's end, and no state hashes.
func (s settled) canonical(data []byte) ([]byte, error) {
	transcript, err := sim.ParseTranscript(data)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrMalformed, err)
	}
	machine, rows, err := s.load(transcript)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrOtherRound, err)
	}
	setup := machine.Setup()
	if !s.endsAsSettled(machine, rows) {
		return nil, fmt.Errorf("%w: its build of %.40q plays the round to another end than the proven one; run `serve` from the program that deployed the game",
			ErrNoRules, s.game.description.Name)
	}
	if transcript, err = s.game.Record(setup, len(s.terms.Seats), s.Posting.Seed, rows); err != nil {
		return nil, err
	}
	return transcript.Encode()
}

// load checks the seed and the setup too, as the transcript hash covers only the inputs.
func (s settled) load(t *sim.Transcript) (world.Machine, [][]int64, error) {
	ticks, seats := s.Settlement.Ticks, len(s.terms.Seats)
	switch {
	case t.Seed != s.Posting.Seed:
		return nil, nil, fmt.Errorf("its seed is %d, but the round's is %d", t.Seed, s.Posting.Seed)
	case len(t.Inputs) < max(ticks, 1):
		return nil, nil, fmt.Errorf("it stops after %d ticks, but the round has %d", len(t.Inputs), ticks)
	case len(t.Inputs[0]) != seats:
		return nil, nil, fmt.Errorf("it has %d players, but the match has %d", len(t.Inputs[0]), seats)
	}
	t.Inputs = t.Inputs[:ticks]
	machine, rows, err := s.game.Load(t)
	if err != nil {
		return nil, nil, err
	}
	start, err := terms.StateHash(s.game.description, machine.Values())
	if err != nil {
		return nil, nil, err
	} else if agreed := s.terms.Starts[s.Round.Round]; start != agreed {
		return nil, nil, fmt.Errorf("its setup gives the start hash %v, but the round's is %v", start, agreed)
	}
	hash, err := terms.TranscriptHash(s.game.description, rows)
	if err == nil && hash != s.Posting.Transcript {
		err = fmt.Errorf("its inputs hash to %v, but the settled hash is %v", hash, s.Posting.Transcript)
	}
	return machine, rows, err
}

// endsAsSettled notices changed rules, which a description does not show.
func (s settled) endsAsSettled(machine world.Machine, rows [][]int64) bool {
	for _, row := range rows {
		if machine.Round().Over {
			return false
		}
		machine.Step(row)
	}
	end := machine.Round()
	return end.Over && end.Result() == s.Settlement.Winner
}
