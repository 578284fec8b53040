package terms

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/tickproof/tickproof/world"
)

// ErrOtherStart tells a player that the terms are for another game, map or config than expected.
var ErrOtherStart = errors.New("the start hash is not that of the setup")

// New completes a draft with the start hash of each setup, one for each round, and with a
// random nonce if it has none.
func New(game world.Definition, setups []json.RawMessage, draft Terms) (Terms, error) {
	starts, err := startHashes(game, setups, len(draft.Seats))
	if err != nil {
		return Terms{}, err
	}
	if draft.Starts = starts; draft.Nonce.IsZero() {
		draft.Nonce = RandomFelt()
	}
	if err := draft.Validate(); err != nil {
		return Terms{}, err
	}
	return draft, nil
}

// Setups returns the game's own setups for a match of so many rounds.
func Setups(game world.Definition, rounds int) ([]json.RawMessage, error) {
	if err := checkRounds(rounds); err != nil {
		return nil, err
	}
	setups := make([]json.RawMessage, rounds)
	for round := range setups {
		setup, err := game.Setup(round)
		if err != nil {
			return nil, fmt.Errorf("round %d: %w", round, err)
		}
		setups[round] = setup
	}
	return setups, nil
}

// CheckStarts recomputes each round's start hash from its setup. Nothing proves that a start
// state is fair, so every player must do this before joining.
func (t Terms) CheckStarts(game world.Definition, setups []json.RawMessage) error {
	if len(setups) != len(t.Starts) {
		return fmt.Errorf("%d setups for %d rounds: %w", len(setups), len(t.Starts), ErrOtherStart)
	}
	starts, err := startHashes(game, setups, len(t.Seats))
	if err != nil {
		return err
	}
	for round, start := range starts {
		if start != t.Starts[round] {
			return fmt.Errorf("round %d: %w: do not join", round, ErrOtherStart)
		}
	}
	return nil
}

// Fit returns [ErrInvalid] unless the game can be played with the terms' number of seats.
func (t Terms) Fit(game *world.Description) error { return checkPlayers(game, len(t.Seats)) }

func checkPlayers(game *world.Description, players int) error {
	if players < game.MinPlayers || players > game.Seats {
		return invalid("%d seats: %s takes %d to %d players", players, game.Name, game.MinPlayers, game.Seats)
	}
	return nil
}

func checkRounds(rounds int) error {
	if rounds < 1 || rounds > MaxRounds {
		return invalid("%d rounds: want 1 to %d", rounds, MaxRounds)
	}
	return nil
}

func startHashes(game world.Definition, setups []json.RawMessage, players int) ([]Hash, error) {
	description, err := game.Describe()
	if err != nil {
		return nil, err
	}
	if err := errors.Join(checkPlayers(description, players), checkRounds(len(setups))); err != nil {
		return nil, err
	}
	starts := make([]Hash, len(setups))
	for round, setup := range setups {
		machine, err := game.Boot(setup, players, 0) // a start hash leaves out the seed
		if err == nil {
			starts[round], err = StateHash(description, machine.Values())
		}
		if err != nil {
			return nil, fmt.Errorf("round %d: %w", round, err)
		}
	}
	return starts, nil
}
