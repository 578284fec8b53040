package cli

import (
	"context"
	"fmt"

	"github.com/tickproof/tickproof/internal/guard"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

// A round is a transcript's file, with its game.
type round struct {
	path       string
	game       game
	transcript *sim.Transcript
}

// A summary is how a round stands at its end, or at its last input if that comes first.
type summary struct {
	Game    string       `json:"game"`
	Players int          `json:"players"`
	Seed    uint32       `json:"seed"`
	Over    bool         `json:"over"`
	Winner  world.Winner `json:"winner"`
	Ticks   int          `json:"ticks"`
	Inputs  int          `json:"inputs"` // more than Ticks if they go on after the end
}

func (a *app) readRound(ctx context.Context, path string) (round, error) {
	transcript, err := a.readTranscript(ctx, path)
	if err != nil {
		return round{}, err
	}
	g, err := a.game(transcript.Game)
	if err != nil {
		return round{}, fmt.Errorf("%s: game: %w", path, err)
	}
	return round{path, g, transcript}, nil
}

// playRound reads a round and plays it. That finds all that is wrong with a file before any slow work.
func (a *app) playRound(ctx context.Context, path string) (round, summary, error) {
	r, err := a.readRound(ctx, path)
	if err != nil {
		return r, summary{}, err
	}
	s, err := r.play(ctx, nil)
	return r, s, err
}

// play runs every input and checks the recorded hashes. Unless visit is nil, it sees tick 0 and each after it.
func (r round) play(ctx context.Context, visit func(tick int, m world.Machine) error) (summary, error) {
	s := summary{Game: r.game.Name, Seed: r.transcript.Seed, Winner: world.Nobody, Inputs: len(r.transcript.Inputs)}
	tick := 0
	err := guard.Call(func() error {
		_, err := world.Replay(r.game.Game(), r.transcript, func(m world.Machine) error {
			if now := m.Round(); !s.Over {
				s.Players, s.Ticks, s.Over = int(now.Players), tick, now.Over
				if now.Over {
					s.Winner = now.Result()
				}
			}
			if visit != nil {
				if err := visit(tick, m); err != nil {
					return err
				}
			}
			tick++
			return ctx.Err()
		})
		return err
	})
	switch {
	case guard.Panicked(err):
		return s, fmt.Errorf("%s: tick %d: %w", r.path, tick, err)
	case err != nil:
		return s, fmt.Errorf("%s: %w", r.path, err)
	}
	return s, nil
}

func (s summary) String() string {
	if !s.Over {
		return fmt.Sprintf("%s: the round is not over after %s, so it has no result yet.", s.Game, count(s.Ticks, "tick"))
	}
	text := fmt.Sprintf("%s: %s after %s.", s.Game, verdict(s.Winner), count(s.Ticks, "tick"))
	if s.Inputs > s.Ticks {
		text += fmt.Sprintf(" The inputs go on for %s after the end.", count(s.Inputs-s.Ticks, "tick"))
	}
	return text
}
