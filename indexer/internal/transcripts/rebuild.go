package transcripts

import (
	"context"
	"errors"
	"fmt"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/internal/guard"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// ErrOnChain refuses what a round on chain cannot give or take. Its text is fit to show to anyone.
var ErrOnChain = errors.New("the round is played on chain")

// rebuild makes the transcript of a round on chain, as far as that has come, from its events.
func (k *Keeper) rebuild(ctx context.Context, match model.Match, round int) (world.Definition, *sim.Transcript, error) {
	if _, err := k.index.Round(ctx, match.Instance, round); err != nil {
		return nil, nil, err
	}
	game, err := k.rules(ctx, match.Game)
	if err != nil {
		return nil, nil, err
	}
	if err := k.wait(ctx); err != nil {
		return nil, nil, err
	}
	defer k.leave()
	changes, err := k.index.Changes(ctx, match.Instance, round)
	if err != nil {
		return nil, nil, err
	}
	transcript, err := guard.Value(func() (*sim.Transcript, error) {
		return deploy.Transcribe(game.Definition, *match.Terms, round, nil, changes)
	})
	switch {
	case errors.Is(err, deploy.ErrNotBegun):
		err = fmt.Errorf("%w, and has not begun; try again once it has", ErrOnChain)
	case errors.Is(err, terms.ErrOtherStart):
		err = fmt.Errorf("%w, and whoever began it did not publish its setup, so it cannot be replayed; its turns are still listed", ErrOnChain)
	case errors.Is(err, deploy.ErrDiverged):
		err = fmt.Errorf("%w: %w; run `serve` from the program that deployed the game", ErrNoRules, err)
	case err == nil && len(transcript.Inputs) == 0 && len(match.Seats) < game.description.Seats:
		// Only its inputs tell a transcript that some seats are empty.
		err = fmt.Errorf("%w, and no turn has run; try again once one has", ErrOnChain)
	}
	return game.Definition, transcript, err
}
