package netplay_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/games/duel"
	"github.com/tickproof/tickproof/games/rink"
	"github.com/tickproof/tickproof/netplay"
	"github.com/tickproof/tickproof/world"
)

// update is a tick that keeps no books, and so allocates nothing itself.
func (b *table[S]) update(members ...*member[S]) {
	for _, m := range members {
		if err := m.Update(b.now(m), m.input); err != nil {
			b.t.Fatal(err)
		}
	}
}

func TestAFrameAllocatesNothing(t *testing.T) {
	eachMode(t, func(t *testing.T, p plan) {
		p.players, p.spectators, p.network, p.Timeout = 8, 1, lan, time.Second
		b := newTable(t, worldGame(t, &rink.Game, "", 8), p)
		playing := b.members
		if b.run(200 * time.Millisecond); p.referee { // with a dropped player too
			b.members[0].paused, playing = true, playing[1:]
			b.until(func() bool { return len(playing[0].Events()) > 0 })
			b.run(100 * time.Millisecond)
		}
		before, ticks := playing[0].Status(), 0
		b.Cut = func(from, _ int) bool { return from == 3 && ticks%20 < 8 }
		// AllocsPerRun rounds down, so one run is many frames.
		require.Zero(t, testing.AllocsPerRun(1, func() {
			for range 100 {
				ticks++
				b.Advance(frameTime)
				b.update(playing...)
				playing[0].Status()
			}
		}))
		after := playing[0].Status()
		require.Greater(t, after.Confirmed, before.Confirmed+150)
		require.Equal(t, !p.Lockstep, after.Rollbacks > before.Rollbacks)
	})
}

// botDuel seats two players who repeat a round between bots.
func botDuel(b *testing.B, p plan) func() *table[world.Machine] {
	transcript, err := duel.Game.PlayBots(nil, 2, 7, 1)
	require.NoError(b, err)
	start, rows, err := duel.Game.Load(transcript)
	require.NoError(b, err)
	game, err := netplay.World(&duel.Game, start)
	require.NoError(b, err)
	return func() *table[world.Machine] {
		t := newTable(b, game, p)
		for seat, m := range t.members[:2] {
			frame := 0
			m.input = func(_ world.Machine, values []int64) {
				copy(values, rows[min(frame, len(rows)-1)][seat*len(values):])
				frame++
			}
		}
		return t
	}
}

// report gives the times of the updates alone, without the play that leads up to each.
func report(b *testing.B, times []time.Duration) {
	var sum time.Duration
	for _, d := range times {
		sum += d
	}
	slices.Sort(times)
	b.ReportMetric(float64(sum)/float64(len(times)), "ns/op")
	b.ReportMetric(float64(times[len(times)/2]), "median-ns/op")
}

// BenchmarkRollback times the Update that gets a second of the other player's input, of which the first frame was
// mispredicted. It opens the packet, loads a snapshot, replays 60 ticks, hashes each state and row, plays on, and answers.
func BenchmarkRollback(b *testing.B) {
	fresh := botDuel(b, plan{})
	var times []time.Duration
	for len(times) < b.N {
		t := fresh()
		m, other, surprise := t.members[0], t.members[1], false
		recorded := other.input
		other.input = func(s world.Machine, values []int64) {
			last := values[0]
			if recorded(s, values); surprise {
				values[0], surprise = 1-last, false
			}
		}
		t.run(time.Second)
		for len(times) < b.N && !m.State().Round().Over {
			// Only one direction is cut, so the other has acknowledged all that it can once it is heard again.
			t.Cut, surprise = func(from, _ int) bool { return from == 1 }, true
			t.run(1100 * time.Millisecond)
			t.Cut = nil
			before := m.Status().Replayed
			t.Advance(2 * frameTime)
			t.update(other)
			start := time.Now()
			t.update(m)
			elapsed := time.Since(start)
			if s := m.Status(); s.Replayed-before == netplay.MaxLookahead && s.Confirmed >= s.Frame-3 && !m.State().Round().Over {
				times = append(times, elapsed)
			}
			t.run(100 * time.Millisecond)
		}
		require.NotEmpty(b, times)
	}
	report(b, times)
}

// BenchmarkReferee times one Update of a duel's referee, with a packet from each player.
func BenchmarkReferee(b *testing.B) {
	fresh := botDuel(b, plan{referee: true, network: far})
	var times []time.Duration
	for len(times) < b.N {
		for t := fresh(); len(times) < b.N && !t.referee().Finished(); {
			t.Advance(frameTime)
			t.update(t.members[:2]...)
			start := time.Now()
			t.update(t.referee())
			times = append(times, time.Since(start))
		}
	}
	report(b, times)
}
