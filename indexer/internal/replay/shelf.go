package replay

import (
	"context"
	"slices"
	"sync"

	"github.com/danielgtaylor/huma/v2"
)

const (
	maxAtOnce = 2       // requests at work; the others wait
	maxRounds = 16      // kept ready
	maxValues = 8 << 20 // in the inputs and snapshots of those rounds, unless there is only one
)

// A shelf keeps the rounds that were watched last, so that a seek costs a few ticks and not a whole round.
type shelf struct {
	load  Loader
	turns chan struct{}

	mu   sync.Mutex
	kept []kept // the least recently used first
}

type kept struct {
	Request
	round *round
}

func newShelf(load Loader) *shelf { return &shelf{load: load, turns: make(chan struct{}, maxAtOnce)} }

// use waits for a turn, and calls f with the round.
func (s *shelf) use(ctx context.Context, request Request, f func(*round) error) error {
	select {
	case s.turns <- struct{}{}:
		defer func() { <-s.turns }()
	case <-ctx.Done():
		return ctx.Err()
	}
	r, err := s.open(ctx, request)
	if err != nil {
		return err
	}
	return f(r)
}

// open reads the transcript again unless the request names its version, since a reorg can replace it.
func (s *shelf) open(ctx context.Context, request Request) (*round, error) {
	if r := s.find(request); r != nil {
		return r, nil
	}
	game, transcript, err := s.load(ctx, request.Instance, request.Round)
	if err != nil {
		return nil, err
	}
	version, err := versionOf(transcript)
	if err != nil {
		return nil, err
	}
	if request.Version != "" && request.Version != version {
		return nil, huma.Error409Conflict("the round's transcript is no longer that version; open the replay again")
	}
	request.Version = version
	if r := s.find(request); r != nil {
		return r, nil
	}
	r, err := newRound(ctx, game, transcript, version)
	if err == nil {
		s.keep(kept{request, r})
	}
	return r, err
}

func (s *shelf) find(request Request) *round {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.kept, func(k kept) bool { return k.Request == request })
	if i < 0 {
		return nil
	}
	found := s.kept[i]
	s.kept = append(slices.Delete(s.kept, i, i+1), found)
	return found.round
}

func (s *shelf) keep(newest kept) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.kept = append(slices.DeleteFunc(s.kept, func(k kept) bool { return k.Request == newest.Request }), newest)
	size := 0
	for _, k := range s.kept {
		size += k.round.size()
	}
	for len(s.kept) > maxRounds || size > maxValues && len(s.kept) > 1 {
		size -= s.kept[0].round.size()
		s.kept = slices.Delete(s.kept, 0, 1)
	}
}
