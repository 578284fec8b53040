package deploy

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// A Registration is a game as it is offered to a ledger.
type Registration struct {
	Description *world.Description
	Costs       map[string]int // each system's constraints, by name
	Key         *circuits.VerifyingKey
	Classes     fs.FS // the compiled contracts of the game's own components and systems, which only Starknet needs

	// Schedule puts the game on chain, where it has no key and no costs. See starknet.OnChain.
	Schedule *world.Schedule
}

// A Game is a game as a ledger holds it.
type Game struct {
	Description *world.Description `json:"description"`
	Costs       map[string]int     `json:"costs"`
	Key         terms.Hash         `json:"key"`         // the hash of its verifying key; on chain, of its rules
	Development bool               `json:"development"` // whoever registered the key said that one party made it

	Schedule *world.Schedule `json:"schedule,omitempty"` // nil unless it is on chain
}

// OnChain reports whether the game's systems run in transactions, so that its rounds are not proved.
func (r Registration) OnChain() bool { return r.Schedule != nil }

// OnChain reports whether the game's systems run in transactions, so that its rounds are not proved.
func (g Game) OnChain() bool { return g.Schedule != nil }

// NewRegistration describes a program, whose rounds the key verifies.
func NewRegistration(program *circuits.Program, key *circuits.VerifyingKey) (Registration, error) {
	description, err := program.Game().Describe()
	if err != nil {
		return Registration{}, err
	}
	costs, err := program.Costs()
	if err != nil {
		return Registration{}, err
	}
	r := Registration{Description: description, Costs: costs, Key: key, Classes: program.Classes()}
	return r, r.Validate()
}

// Validate returns [ErrInvalidGame] for a registration that no match could be played under.
// No ledger can tell whether the key is really of the game described: see [Registration.Vet].
func (r Registration) Validate() error {
	if err := r.validate(); err != nil {
		return fmt.Errorf("%w: %w", ErrInvalidGame, err)
	}
	return nil
}

func (r Registration) validate() error {
	d := r.Description
	switch {
	case d == nil || d.Name == "":
		return errors.New("it needs a description with a name")
	case r.Key == nil && !r.OnChain():
		return fmt.Errorf("%s needs a verifying key", d.Name)
	case r.Key != nil && r.OnChain():
		return fmt.Errorf("%s has a verifying key and a schedule, but is either proved or on chain", d.Name)
	case d.MinPlayers < 1 || d.MinPlayers > d.Seats || d.Seats > terms.MaxSeats:
		return fmt.Errorf("%s takes %d to %d players: want 1 to %d", d.Name, d.MinPlayers, d.Seats, terms.MaxSeats)
	case d.Wins < 1:
		return fmt.Errorf("%s is won by %d rounds: want at least 1", d.Name, d.Wins)
	case len(d.Kinds) == 0 || d.Kinds[0].Pool || d.Kinds[0].Count != d.Seats:
		return fmt.Errorf("%s needs a first array of %d entities, one for each seat", d.Name, d.Seats)
	}
	for _, f := range slices.Concat(d.Fields, d.Input) {
		if f.Min > f.Max {
			return fmt.Errorf("%s: the range %d..%d is empty", f.Path, f.Min, f.Max)
		}
	}
	strays := maps.Clone(r.Costs)
	for _, system := range d.Systems {
		delete(strays, system.Name)
	}
	if len(strays) > 0 {
		return fmt.Errorf("%s has a cost for %s, which is not one of its systems", d.Name, slices.Min(slices.Collect(maps.Keys(strays))))
	}
	return nil
}

// Game returns the game as a ledger holds it. The registration must be valid.
func (r Registration) Game() Game {
	if r.OnChain() {
		rules, _ := json.Marshal([]any{r.Description, r.Schedule}) // plain data always encodes
		key := terms.Hash(sha256.Sum256(rules))
		key[0] = 0 // so that it fits a felt
		return Game{Description: r.Description, Key: key, Schedule: r.Schedule}
	}
	return Game{Description: r.Description, Costs: r.Costs, Key: r.Key.Hash(), Development: r.Key.Development()}
}

// Is reports whether two games have the same description and key, and so play and settle alike.
// On chain, the key covers the schedule.
func (g Game) Is(other Game) bool {
	ours, _ := json.Marshal(g.Description) // plain data always encodes
	theirs, _ := json.Marshal(other.Description)
	return g.Key == other.Key && bytes.Equal(ours, theirs)
}

// Vet is all that a player must check before joining, besides liking the seats and the deadlines:
// that the terms name this game and this key, and that their rounds start from these setups.
// r is the player's own registration of game, with a key that the player trusts.
func (r Registration) Vet(ctx context.Context, ledger Ledger, t terms.Terms, game world.Definition, setups []json.RawMessage) error {
	if err := r.Validate(); err != nil {
		return err
	}
	err := ledger.CheckGame(ctx, t.Game, r)
	if errors.Is(err, ErrOtherGame) || err == nil && t.Key != r.Game().Key {
		return fmt.Errorf("game %v: %w: do not join", t.Game, ErrOtherGame)
	} else if err != nil {
		return err
	}
	return t.CheckStarts(game, setups)
}
