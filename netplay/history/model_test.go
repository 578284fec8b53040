package history_test

import (
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/netplay/history"
)

type cell struct {
	value int
	kind  history.Kind
}

// A model is one track with no ring: it forgets nothing, and works its cursors out from the cells.
type model struct {
	cells                         map[int]cell
	start, end, base, dirty, hold int
	capacity, lead                int
}

func (m *model) cursors() history.Cursors {
	c := history.Cursors{Start: m.start, End: m.end, Base: m.base, Confirmed: m.start, Written: m.start}
	for m.cells[c.Confirmed].kind == history.Confirmed {
		c.Confirmed++
	}
	for frame := range m.cells {
		c.Written = max(c.Written, frame+1)
	}
	return c
}

func (m *model) write(frame int, c cell) history.Result {
	confirmed, had, base := m.cursors().Confirmed, m.cells[frame], max(m.base, frame-m.capacity+1)
	result := history.Added
	switch {
	case frame < m.start:
		return history.Stale
	case frame >= m.end:
		return history.Inactive
	case frame < m.base:
		return history.Evicted
	case c.kind == history.Predicted && frame >= confirmed+m.lead, base > m.base && base > min(confirmed, m.dirty, m.hold):
		return history.Future
	case had.kind == history.Confirmed && c.kind == history.Confirmed && had != c:
		return history.Conflict
	case had.kind == history.Confirmed:
		return history.Duplicate
	case had.kind == history.Predicted && had.value == c.value:
		result = history.Duplicate
	case had.kind == history.Predicted:
		result, m.dirty = history.Corrected, min(m.dirty, frame)
	}
	m.cells[frame], m.base = c, base
	return result
}

func (m *model) predict(limit int) {
	for frame := m.cursors().Confirmed; frame < limit; frame++ {
		if m.cells[frame].kind == history.Empty && m.write(frame, cell{m.cells[frame-1].value, history.Predicted}) != history.Added {
			return
		}
	}
}

func (m *model) retract(from int) bool {
	if from >= m.base && from < m.cursors().Written {
		maps.DeleteFunc(m.cells, func(frame int, _ cell) bool { return frame >= from })
		m.dirty = min(m.dirty, from)
	}
	return from >= m.base
}

// step does one random thing to both the track and the model.
func (m *model) step(t *testing.T, random *rand.Rand, h *history.History[int], p *track) {
	frame, value := m.cursors().Confirmed, random.IntN(2)
	if random.IntN(3) > 0 {
		frame += random.IntN(2*m.capacity+3) - m.capacity - 1
	}
	switch roll := random.IntN(100); {
	case roll < 50:
		require.Equal(t, m.write(frame, cell{value, history.Confirmed}), p.Put(frame, value))
	case roll < 60:
		require.Equal(t, m.write(frame, cell{value, history.Predicted}), p.Guess(frame, value))
	case roll < 70:
		m.predict(frame)
		p.Predict(frame)
	case roll < 80:
		taken, _ := h.TakeDirty()
		require.Equal(t, m.dirty, taken)
		m.dirty = clean
	case roll < 85:
		maps.DeleteFunc(m.cells, func(at int, c cell) bool { return at >= frame && c.kind == history.Predicted })
		h.Discard(frame)
	case roll < 89:
		m.base = max(m.base, min(frame, m.cursors().Confirmed, m.dirty, m.hold))
		h.Trim(frame)
	case roll < 93:
		m.hold = []int{frame, history.Never}[value]
		h.Hold(m.hold)
	case roll < 97:
		require.Equal(t, m.retract(frame), p.Retract(frame) == nil)
	case roll < 98:
		ok := frame <= m.end && m.retract(frame)
		if require.Equal(t, ok, p.End(frame) == nil); ok {
			m.end = frame
		}
	case frame >= 0:
		clear(m.cells)
		m.start, m.base, m.end, m.dirty = frame, frame, history.Never, clean
		require.NoError(t, p.Reset(frame))
	}
}

func TestATrackBehavesLikeItsModel(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		m := &model{cells: map[int]cell{}, end: history.Never, dirty: clean, hold: history.Never, capacity: 1 + random.IntN(8), lead: 1 + random.IntN(10)}
		h, p := alone(options{Capacity: m.capacity, Lead: m.lead, Predict: repeat})
		for step := range 300 {
			m.step(t, random, h, p)
			if p.Cursors() != m.cursors() || dirty(h) != m.dirty {
				t.Fatalf("seed %d, step %d: want %+v and dirty %d, not %+v and %d", seed, step, m.cursors(), m.dirty, p.Cursors(), dirty(h))
			}
			for frame := m.base; frame < m.base+2*m.capacity+2; frame++ {
				if value, kind := p.At(frame); m.cells[frame] != (cell{value, kind}) {
					t.Fatalf("seed %d, step %d, frame %d: want %v, not %d %v", seed, step, frame, m.cells[frame], value, kind)
				}
			}
		}
	}
}

// fold is a game in which every input, and its order, shows in the state.
func fold(state int, inputs []input) int {
	for _, in := range inputs {
		state = (state*31 + in.Player*7 + in.Value + 1) % 1_000_003
	}
	return state
}

// Batches are lost, repeated and reordered, and a player leaves, of which the receiver learns late.
func TestRollingBackOverABadLinkEndsInTheSendersState(t *testing.T) {
	const frames, lead = 200, 6
	type packet struct {
		origin  int
		entries []entry
	}
	rollbacks := 0
	for seed := range uint64(50) {
		random := rand.New(rand.NewPCG(seed, 1))
		sender, tracks := players(options{}, 0, 0, 0)
		want, leaves := 0, random.IntN(frames)
		check(tracks[2].End(leaves))
		for frame := range frames {
			for _, p := range tracks {
				p.Put(frame, random.IntN(5)/4)
			}
			inputs, _ := sender.Read(nil, frame, history.Confirmed)
			want = fold(want, inputs)
		}

		h, _ := players(options{Capacity: 12, Predict: repeat, Lead: lead}, 0, 0, 0)
		game, now := saved(lead), 0
		var progress history.Progress
		var link []packet
		for turn := 0; now < frames || h.Frontier() < frames; turn++ {
			require.Less(t, turn, 100*frames, "seed %d has stalled at frame %d", seed, now)
			if turn%5 == 0 {
				progress.Rewind(1)
			}
			origin := progress.Next(2)
			entries, through, err := sender.Batch(nil, history.Request{Origin: origin, Limit: frames, Budget: 15})
			require.NoError(t, err)
			progress.Done(must(progress.Begin(through, 0)))
			link = append(link, packet{origin, entries})
			link = link[max(len(link)-8, 0):]

			if got := link[random.IntN(len(link))]; random.IntN(2) == 0 {
				progress.Acknowledge(must(h.Receive(got.origin, got.entries, 20)).Frontier, frames)
			}
			if random.IntN(20) == 0 {
				check(h.Track(2).End(leaves))
			}
			target := min(now+random.IntN(3), frames)
			if from, ok := h.TakeDirty(); ok {
				if h.Discard(from); from < now {
					require.NoError(t, game.Load(from), "seed %d", seed)
					now, rollbacks = from, rollbacks+1
				}
			}
			for ; now < target && h.Predict(now+1); now++ {
				check(game.Save(now))
				inputs, ok := h.Read(nil, now, history.Predicted)
				require.True(t, ok, "seed %d, frame %d", seed, now)
				game.state = fold(game.state, inputs)
			}
		}
		require.Equal(t, want, game.state, "seed %d", seed)
	}
	require.Greater(t, rollbacks, 200, "the link must be bad enough to test anything")
}
