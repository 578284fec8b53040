// Package transcripts lets into an index only the transcripts of its settled rounds.
//
//   - To check one and store it, call [Keeper.Put]; to read it back, [Keeper.Load], which rebuilds that of a round on chain.
//   - To take them from a folder as they appear, use a [Folder].
package transcripts

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/internal/guard"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// A Keeper's refusals, besides [model.ErrNotFound]. Their texts are fit to show to anyone.
var (
	ErrNotSettled = errors.New("the round is not settled")
	ErrNoRules    = errors.New("this server lacks the game's rules")
	ErrMalformed  = errors.New("it is not a transcript")
	ErrOtherRound = errors.New("it is not this round's transcript")
)

// An Index holds rounds and their transcripts.
type Index interface {
	model.Reader
	Instances(ctx context.Context, prefix string) ([]terms.Felt, error)
	Notices(ctx context.Context, after int64, limit int) ([]model.Notice, error)
	LastNotice(ctx context.Context) (int64, error)
	Changed() <-chan struct{}
	PutTranscript(ctx context.Context, instance terms.Felt, round int, hash terms.Hash, data []byte) error
	Transcript(ctx context.Context, instance terms.Felt, round int) ([]byte, error)
	Changes(ctx context.Context, instance terms.Felt, round int) ([]deploy.Change, error)
}

// A Keeper checks transcripts with the games that it has. It is safe for concurrent use.
type Keeper struct {
	index Index
	games []game
	turn  chan struct{} // a parsed transcript is many times its file's size, so one is checked at a time
}

type game struct {
	world.Definition
	description *world.Description
	encoded     []byte // the description, as ledgers compare it
}

// New returns a keeper of an index's transcripts.
func New(index Index, games []world.Definition) (*Keeper, error) {
	k := &Keeper{index: index, turn: make(chan struct{}, 1)}
	for _, definition := range games {
		description, err := definition.Describe()
		if err != nil {
			return nil, err
		}
		encoded, err := json.Marshal(description)
		if err != nil {
			return nil, err
		}
		k.games = append(k.games, game{definition, description, encoded})
	}
	return k, nil
}

// Put stores a settled round's transcript in its canonical form. It calls read only if the round
// could take one, and returns read's error as it is.
func (k *Keeper) Put(ctx context.Context, instance terms.Felt, round int, read func() ([]byte, error)) error {
	match, err := k.index.Match(ctx, instance)
	if err != nil {
		return err
	} else if match.OnChain {
		return fmt.Errorf("%w, so its transcript is rebuilt from its events; there is none to upload", ErrOnChain)
	}
	s, err := k.settled(ctx, match, round)
	if err != nil {
		return err
	}
	data, err := read()
	if err != nil {
		return err
	}
	if err := k.wait(ctx); err != nil {
		return err
	}
	defer k.leave()
	if data, err = guard.Value(func() ([]byte, error) { return s.canonical(data) }); err != nil {
		return err
	}
	return k.index.PutTranscript(ctx, instance, round, s.Posting.Transcript, data)
}

func (k *Keeper) wait(ctx context.Context) error {
	select {
	case k.turn <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (k *Keeper) leave() { <-k.turn }

// Load returns the transcript of a round that is settled or on chain, and the game that plays it.
func (k *Keeper) Load(ctx context.Context, instance terms.Felt, round int) (world.Definition, *sim.Transcript, error) {
	match, err := k.index.Match(ctx, instance)
	if err != nil {
		return nil, nil, err
	} else if match.OnChain {
		return k.rebuild(ctx, match, round)
	}
	s, err := k.settled(ctx, match, round)
	if err != nil {
		return nil, nil, err
	}
	data, err := k.stored(ctx, instance, round)
	if err != nil {
		return nil, nil, err
	}
	transcript, err := sim.ParseTranscript(data)
	return s.game.Definition, transcript, err
}

// Read returns a round's transcript as a file. Only that of a round on chain needs the game.
func (k *Keeper) Read(ctx context.Context, instance terms.Felt, round int) ([]byte, error) {
	match, err := k.index.Match(ctx, instance)
	if err != nil {
		return nil, err
	} else if !match.OnChain {
		return k.stored(ctx, instance, round)
	}
	_, transcript, err := k.rebuild(ctx, match, round)
	if err != nil {
		return nil, err
	}
	return transcript.Encode()
}

func (k *Keeper) stored(ctx context.Context, instance terms.Felt, round int) ([]byte, error) {
	if _, err := k.index.Round(ctx, instance, round); err != nil {
		return nil, err
	}
	data, err := k.index.Transcript(ctx, instance, round)
	if errors.Is(err, model.ErrNotFound) {
		err = fmt.Errorf("the transcript of round %d: %w; once the round is settled, anyone who has it can PUT it to api/v1/matches/%v/rounds/%[1]d/transcript",
			round, model.ErrNotFound, instance)
	}
	return data, err
}

func (k *Keeper) settled(ctx context.Context, match model.Match, round int) (s settled, err error) {
	if s.Round, err = k.index.Round(ctx, match.Instance, round); err != nil {
		return s, err
	}
	if s.Settlement == nil || s.Posting == nil {
		return s, fmt.Errorf("round %d: %w; try again once it is", round, ErrNotSettled)
	}
	s.terms = match.Terms
	s.game, err = k.rules(ctx, match.Game)
	return s, err
}

// Game is the index's, with whether this keeper has its rules.
func (k *Keeper) Game(ctx context.Context, address terms.Felt) (model.Game, error) {
	registered, err := k.index.Game(ctx, address)
	if err == nil {
		_, lacking := k.find(registered)
		registered.HasRules = lacking == nil
	}
	return registered, err
}

func (k *Keeper) rules(ctx context.Context, address terms.Felt) (game, error) {
	registered, err := k.index.Game(ctx, address)
	if err != nil {
		return game{}, err
	}
	return k.find(registered)
}

// find goes by the whole description, as anyone can register any name.
func (k *Keeper) find(registered model.Game) (game, error) {
	encoded, err := json.Marshal(registered.Description)
	if err != nil {
		return game{}, err
	}
	lack := "without"
	for _, g := range k.games {
		if bytes.Equal(g.encoded, encoded) {
			return g, nil
		} else if g.description.Name == registered.Name {
			lack = "with another version of"
		}
	}
	return game{}, fmt.Errorf("%w: it was built %s %.40q, so it can neither check nor replay its rounds; run `serve` from the program that deployed the game",
		ErrNoRules, lack, registered.Name)
}
