package history_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/netplay/history"
)

// batch returns the first and last offset of each player in a batch, and how far it covers them all.
func batch(t *testing.T, h *history.History[int], r history.Request) (map[int][2]int, int) {
	t.Helper()
	entries, through, err := h.Batch(nil, r)
	require.NoError(t, err)
	require.LessOrEqual(t, len(entries), r.Budget)
	offsets := map[int][2]int{}
	for _, e := range entries {
		require.Equal(t, 100+r.Origin+e.Offset, e.Value)
		span, ok := offsets[e.Player]
		if !ok {
			span = [2]int{e.Offset, e.Offset - 1}
		}
		require.Equal(t, span[1]+1, e.Offset, "no gap")
		offsets[e.Player] = [2]int{span[0], e.Offset}
	}
	return offsets, through
}

func TestBatches(t *testing.T) {
	type player struct{ start, confirmed, end int }
	type offsets = map[int][2]int
	const never = history.Never
	full, some := player{0, 300, never}, history.Request{Origin: 2, Limit: 10, Budget: 255}
	for name, c := range map[string]struct {
		players []player
		request history.Request
		want    offsets
		through int
	}{
		"two players share a budget of 255":      {[]player{full, full}, history.Request{Limit: 300, Budget: 255}, offsets{0: {0, 126}, 1: {0, 126}}, 127},
		"the span is capped":                     {[]player{full}, history.Request{Origin: 5, Limit: never, Budget: 255, Span: 4}, offsets{0: {0, 3}}, 9},
		"a slow sender holds back only progress": {[]player{full, {0, 5, never}}, some, offsets{0: {0, 7}, 1: {0, 2}}, 5},
		"a sender behind the origin":             {[]player{full, {0, 1, never}}, some, offsets{0: {0, 7}}, 2},
		"a late sender starts at an offset":      {[]player{full, {6, 20, never}}, some, offsets{0: {0, 7}, 1: {4, 7}}, 10},
		"a finished sender holds back nothing":   {[]player{full, {0, 4, 4}}, some, offsets{0: {0, 7}, 1: {0, 1}}, 10},
		"those outside the frames get no share":  {[]player{full, {0, 2, 2}, {10, 10, never}}, history.Request{Origin: 2, Limit: 10, Budget: 6}, offsets{0: {0, 5}}, 8},
		"nobody takes part":                      {[]player{{0, 2, 2}}, some, offsets{}, 10},
		"no frame is wanted":                     {[]player{full}, history.Request{Origin: 3, Limit: 3}, offsets{}, 3},
	} {
		t.Run(name, func(t *testing.T) {
			h, _ := players(options{Predict: repeat})
			for i, p := range c.players {
				fill(t, must(h.Add(i, p.start)), p.start, p.confirmed)
				require.NoError(t, h.Track(i).End(p.end))
			}
			h.Predict(400) // predictions are never sent
			got, through := batch(t, h, c.request)
			require.Equal(t, c.want, got)
			require.Equal(t, c.through, through)
		})
	}
}

// There can be no hole below the confirmed frame, so this one is at it.
func TestABatchHaltsAtAHole(t *testing.T) {
	h, p := alone(options{})
	fill(t, p, 0, 2)
	fill(t, p, 3, 6)
	got, through := batch(t, h, history.Request{Limit: 6, Budget: 9})
	require.Equal(t, map[int][2]int{0: {0, 1}}, got)
	require.Equal(t, 2, through)
}

func TestRefusedBatches(t *testing.T) {
	refusal := func(h *history.History[int], r history.Request) error {
		entries, through, err := h.Batch(nil, r)
		require.Empty(t, entries)
		require.Equal(t, r.Origin, through)
		return err
	}
	h, p := alone(options{Capacity: 4})
	fill(t, p, 0, 6)
	t.Run("an evicted origin", func(t *testing.T) {
		require.ErrorIs(t, refusal(h, history.Request{Origin: 1, Limit: 6, Budget: 9}), history.ErrEvicted)
	})
	t.Run("inconsistent cursors", func(t *testing.T) {
		for _, r := range []history.Request{{Origin: 5, Limit: 4}, {Origin: -1}, {Budget: -1}, {Span: -1}} {
			require.ErrorContains(t, refusal(h, r), "nothing may be negative, nor the limit below the origin")
		}
	})
	t.Run("300 players and a budget of 255", func(t *testing.T) {
		crowd, _ := players(options{Capacity: 1}, make([]int, 300)...)
		require.ErrorContains(t, refusal(crowd, history.Request{Limit: 1, Budget: 255}), "255 entries cannot serve 300 players")
	})
}

func TestEveryClassOfReceivedEntry(t *testing.T) {
	for name, c := range map[string]struct {
		origin int
		entry  entry
		want   history.Receipt
	}{
		"a negative offset":        {9, entry{99, -1, 0}, history.Receipt{Invalid: 1}},
		"a negative origin":        {-1, entry{0, 7, 0}, history.Receipt{Invalid: 1}},
		"an offset that overflows": {9, entry{0, math.MaxInt, 0}, history.Receipt{Invalid: 1}},
		"an unknown player":        {0, entry{99, 0, 0}, history.Receipt{Unknown: 1}},
		"before the start":         {0, entry{0, 1, 0}, history.Receipt{Stale: 1}},
		"an evicted prefix":        {0, entry{0, 3, 0}, history.Receipt{Stale: 1}},
		"at the end":               {20, entry{0, 0, 0}, history.Receipt{Stale: 1}},
		"past the lead":            {6, entry{0, 4, 0}, history.Receipt{Future: 1}},
		"at the lead, after a gap": {6, entry{0, 3, 0}, history.Receipt{Accepted: 1}},
		"a resend":                 {5, entry{0, 0, 105}, history.Receipt{Accepted: 1}},
	} {
		t.Run(name, func(t *testing.T) {
			h, tracks := players(options{}, 2)
			fill(t, tracks[0], 2, 6)
			h.Trim(4)
			require.NoError(t, tracks[0].End(20))
			c.want.Frontier = 6
			require.Equal(t, c.want, must(h.Receive(c.origin, []entry{c.entry}, 3)))
		})
	}
}

func TestAContradictoryResendBehindTheFrontierIsAConflict(t *testing.T) {
	h, p := alone(options{})
	fill(t, p, 0, 5)
	require.Equal(t, 5, must(h.Receive(0, nil, 9)).Frontier)

	receipt, err := h.Receive(1, []entry{{0, 0, 7}, {0, 1, 7}, {0, 4, 105}}, 9)
	require.Equal(t, &history.ConflictError{Player: 0, Frame: 1}, err)
	require.EqualError(t, err, "player 0 gave two different inputs for frame 1")
	require.Equal(t, history.Receipt{Conflicts: 2, Accepted: 1, Frontier: 6}, receipt, "a batch is not atomic")
	requireAt(t, p, 1, 101, history.Confirmed)
}

func TestAContradictionPastTheLeadIsAConflictToo(t *testing.T) {
	h, p := alone(options{})
	fill(t, p, 8, 9)
	require.ErrorAs(t, errOf(h.Receive(8, []entry{{0, 0, 7}}, 2)), new(*history.ConflictError))
}

func TestTheReceiveFrontierWaitsAtAGapAndNeverFalls(t *testing.T) {
	h, p := alone(options{})
	require.Equal(t, 1, must(h.Receive(0, []entry{{0, 0, 1}, {0, 2, 1}}, 9)).Frontier)
	p.Put(1, 1)
	require.Equal(t, 3, must(h.Receive(0, nil, 9)).Frontier, "an empty batch advances it")
	must(h.Add(1, 0))
	require.Equal(t, 3, must(h.Receive(0, nil, 9)).Frontier)
}

func TestInputThatWouldEvictUnreadHistoryIsFuture(t *testing.T) {
	h, p := alone(options{Capacity: 4})
	fill(t, p, 0, 4)
	next := []entry{{0, 0, 1}, {0, 1, 1}}
	require.Equal(t, history.Receipt{Future: 2, Frontier: 4}, must(h.Receive(4, next, 9)))
	h.Read(nil, 0, history.Confirmed)
	require.Equal(t, history.Receipt{Accepted: 1, Future: 1, Frontier: 5}, must(h.Receive(4, next, 9)))
}

func TestInputThatWouldEvictAFrameThatOthersOweIsFuture(t *testing.T) {
	h, tracks := players(options{Capacity: 4, Predict: repeat}, 0, 0)
	fill(t, tracks[0], 0, 4)
	h.Predict(4)
	_, ok := h.Read(nil, 3, history.Predicted)
	require.True(t, ok)
	require.Equal(t, history.Receipt{Future: 1}, must(h.Receive(4, []entry{{0, 0, 1}}, 9)))
}

func TestALockstepReceiverThatNeverTrimsDoesNotStall(t *testing.T) {
	h, _ := players(options{Capacity: 4}, 0, 0)
	for frame := range 50 {
		receipt := must(h.Receive(frame, []entry{{0, 0, frame}, {1, 0, -frame}}, 2))
		require.Equal(t, history.Receipt{Accepted: 2, Frontier: frame + 1}, receipt)
		inputs, _ := h.Read(nil, frame, history.Confirmed)
		require.Equal(t, []input{{0, frame, history.Confirmed}, {1, -frame, history.Confirmed}}, inputs)
	}
}

func TestInputsThatAreSlicesAreCopiedAndNothingAllocates(t *testing.T) {
	h := must(history.New(history.Options[[]int]{
		Capacity: 16, Equal: slices.Equal[[]int],
		New:     func() []int { return make([]int, 1) },
		Copy:    func(dst *[]int, src []int) { copy(*dst, src) },
		Predict: func(_, _ int, last *[]int) ([]int, bool) { return *last, true },
	}))
	p, value, frame := must(h.Add(0, 0)), []int{0}, 1
	p.Put(0, value)
	ring := must(history.NewSnapshots(history.SnapshotOptions[int]{Save: func(*int) error { return nil }, Load: func(*int) error { return nil }}))
	var progress history.Progress
	received, entries, inputs := []history.Entry[[]int]{{Value: value}}, make([]history.Entry[[]int], 8), make([]history.Input[[]int], 1)
	require.Zero(t, testing.AllocsPerRun(1, func() {
		for range 100 {
			check(ring.Save(frame))
			h.Predict(frame + 4)
			value[0] = frame
			progress.Receive(must(h.Receive(frame, received, 8)).Frontier)
			from, _ := h.TakeDirty()
			h.Discard(from)
			check(ring.Load(from))
			inputs, _ = h.Read(inputs[:0], frame, history.Confirmed)
			frame++
			sent, through, err := h.Batch(entries[:0], history.Request{Origin: progress.Next(2), Limit: frame, Budget: 8})
			check(err)
			entries = sent
			progress.Done(must(progress.Begin(through, progress.Received())))
		}
	}))
	require.Equal(t, []history.Entry[[]int]{{0, 0, []int{198}}, {0, 1, []int{199}}, {0, 2, []int{200}}}, entries)
}
