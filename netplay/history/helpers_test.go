package history_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/netplay/history"
)

type (
	options = history.Options[int]
	track   = history.Track[int]
	entry   = history.Entry[int]
	input   = history.Input[int]
)

const clean = history.Never

func equal(a, b int) bool { return a == b }

// repeat guesses the last input again, and 0 at first.
func repeat(_, _ int, last *int) (int, bool) {
	if last == nil {
		return 0, true
	}
	return *last, true
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func errOf[T any](_ T, err error) error { return err }

// players returns a history whose players 0, 1 and so on have these starts.
func players(o options, starts ...int) (*history.History[int], []*track) {
	if o.Equal == nil {
		o.Equal = equal
	}
	h := must(history.New(o))
	var tracks []*track
	for player, start := range starts {
		tracks = append(tracks, must(h.Add(player, start)))
	}
	return h, tracks
}

func alone(o options) (*history.History[int], *track) {
	h, tracks := players(o, 0)
	return h, tracks[0]
}

// fill confirms some frames, each with 100 more than its number.
func fill(t *testing.T, p *track, from, to int) {
	t.Helper()
	for frame := from; frame < to; frame++ {
		require.Equal(t, history.Added, p.Put(frame, 100+frame), "frame %d", frame)
	}
}

func requireAt(t *testing.T, p *track, frame, value int, kind history.Kind) {
	t.Helper()
	gotValue, gotKind := p.At(frame)
	require.Equal(t, []any{value, kind}, []any{gotValue, gotKind}, "frame %d", frame)
}

// window returns a track's base, confirmed and written frames.
func window(p *track) [3]int {
	c := p.Cursors()
	return [3]int{c.Base, c.Confirmed, c.Written}
}

func dirty(h *history.History[int]) int {
	frame, _ := h.Dirty()
	return frame
}
