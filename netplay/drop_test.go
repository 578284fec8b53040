package netplay_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/netplay"
)

func TestAPlayerComesBackWithinTheTimeOut(t *testing.T) {
	eachMode(t, func(t *testing.T, p plan) {
		b := newTable(t, tallyGame(600), p)
		for range 2 {
			b.run(4 * time.Second)
			b.isolate(1)
			b.run(8 * time.Second)
			b.Cut = nil
		}
		b.finish()
		require.Empty(t, b.members[0].Events())
	})
}

func TestWithNoRefereeATimeOutAbandonsTheRound(t *testing.T) {
	b := newTable(t, tallyGame(600), plan{players: 3, spectators: 1})
	b.run(time.Second)
	b.members[2].paused = true
	for _, m := range b.end(0, 1) {
		require.ErrorIs(t, m.err, netplay.ErrAbandoned)
		require.ErrorContains(t, m.err, "after waiting 10s for members [2]")
		require.Equal(t, m.err, m.Update(b.now(m), nil))
	}
	require.InDelta(t, 11, b.Elapsed().Seconds(), 0.2)
	require.ErrorIs(t, b.end(3)[0].err, netplay.ErrAbandoned)
}

func TestTheRefereeDeclaresFromWhichFrameInputIsMissing(t *testing.T) {
	// Each member had the dropped player's input up to another frame. The referee is member 3.
	for _, had := range [][]int{{40, 60, 0, 50}, {50, 50, 0, 50}, {70, 70, 0, 50}, {10, 10, 0, 50}, {20, 0, 0, 0}} {
		for _, lockstep := range []bool{false, true} {
			b := newTable(t, tallyGame(200), plan{players: 3, referee: true, network: far, Options: netplay.Options{Lockstep: lockstep, Delay: 8}})
			b.members[2].input = func(_ *tally, values []int64) { values[0], values[1] = 9, int64(len(b.members[2].gave)%100) }
			b.corrupt(2, func(d *draft) { d.cut(had[d.to]) })
			rows, from := b.finish(), had[3]
			for _, m := range b.members {
				require.Equal(t, []netplay.Event{{Kind: netplay.Dropped, Member: 2, Frame: from}}, m.Events())
				require.Equal(t, from, m.Status().Members[2].Missing)
			}
			last := []int64{0, 0}
			for frame, row := range rows {
				if frame >= from {
					require.Equal(t, []int64{max(last[0]-1, 0), last[1]}, row[4:])
				}
				last = row[4:]
			}
		}
	}
}

func TestAMissingRuleThatLeavesItsRangeIsClamped(t *testing.T) {
	game := tallyGame(30)
	game.Missing = func(last []int64) { last[1] += 60 }
	b := newTable(t, game, plan{referee: true, Options: netplay.Options{Timeout: time.Second}})
	b.members[1].paused = true
	rows := b.finish(0, 2)
	require.Equal(t, []int64{60, 100, 100}, []int64{rows[0][3], rows[1][3], rows[29][3]})
}

func TestADroppedPlayerWhoComesBackLearnsOfItAndWatches(t *testing.T) {
	for _, reload := range []bool{false, true} {
		b := newTable(t, tallyGame(600), plan{referee: true, network: far})
		b.run(time.Second)
		b.isolate(1)
		b.run(13 * time.Second)
		if b.Cut = nil; reload {
			b.reload(1)
		}
		back := b.members[1]
		b.until(func() bool { return back.Status().Members[1].Dropped })
		gave := len(back.gave)
		b.run(time.Second)
		require.InDelta(t, b.members[0].Status().Frame, back.Status().Frame, 30)
		b.finish()
		require.Len(t, back.gave, gave)
		require.Equal(t, back.gave, back.Played())
	}
}

func TestPlayersWhoLeaveTogetherCostOneTimeOut(t *testing.T) {
	b := newTable(t, tallyGame(300), plan{players: 5, referee: true, network: far})
	for _, m := range b.members[1:5] {
		b.run(200 * time.Millisecond)
		m.paused = true
	}
	b.finish(0, 5)
	require.ElementsMatch(t, []int{1, 2, 3, 4}, b.referee().eventsOf(netplay.Dropped))
	require.Less(t, b.Elapsed(), 18*time.Second)
}

func TestARefereeAbandonsARoundThatAllPlayersHaveLeft(t *testing.T) {
	for _, after := range []time.Duration{0, time.Second} {
		b := newTable(t, tallyGame(600), plan{referee: true, spectators: 1})
		b.run(after)
		b.members[0].paused, b.members[1].paused = true, true
		require.ErrorIs(t, b.end(2)[0].err, netplay.ErrAbandoned)
		require.Empty(t, b.referee().Events())
	}
}

func TestTheLastPlayerCannotVoidARoundWhileADroppedOneWatches(t *testing.T) {
	b := newTable(t, tallyGame(3000), plan{referee: true, network: far})
	b.run(time.Second)
	b.isolate(0)
	b.run(12 * time.Second)
	b.Cut, b.members[1].paused = nil, true
	require.Len(t, b.finish(0, 2), 3000)
	require.Equal(t, []int{0, 1}, b.referee().eventsOf(netplay.Dropped))
}

func TestAnyMemberResumesAfterAReload(t *testing.T) {
	eachMode(t, func(t *testing.T, p plan) {
		p.players, p.spectators, p.network.Loss = 3, 1, 0.1
		b := newTable(t, tallyGame(2000), p)
		b.run(20 * time.Second)
		for i := 2; i < len(b.members); i++ {
			b.members[i].paused = true
			b.run(2 * time.Second)
			b.reload(i)
			b.members[i].paused = false
			b.run(3 * time.Second)
			require.InDelta(t, b.members[0].Status().Frame, b.members[i].Status().Frame, 70)
		}
		b.finish()
		b.reload(0) // after the end too
		b.finish()
		require.Empty(t, b.members[1].Events())
	})
}

func TestResumingWithoutAllThatWasSentIsRefused(t *testing.T) {
	eachReferee(t, func(t *testing.T, p plan) {
		b := newTable(t, tallyGame(300), p)
		b.run(2 * time.Second)
		m := b.members[1]
		m.config.Epoch, m.config.Played = 1, m.Played()[:80]
		b.open(1, b.game, b.Port(1))
		require.ErrorIs(t, b.end(1)[0].err, netplay.ErrForgotten)
		m.config.Epoch, m.config.Played = 2, m.gave
		b.open(1, b.game, b.Port(1))
		b.finish()
	})
}

func TestPacketsFromBeforeAReloadDoNotCountAfterIt(t *testing.T) {
	b := newTable(t, tallyGame(300), plan{})
	var old [2][][]byte
	b.Tap = func(from int, _ netplay.Set, packet []byte) { old[from] = append(old[from], slices.Clone(packet)) }
	b.run(time.Second)
	b.Tap, b.members[1].paused = nil, true
	b.reload(0)
	for _, packet := range old[1] {
		b.Inject(0, packet)
	}
	b.run(time.Second)
	require.Equal(t, netplay.Status{Waiting: 0b10, Refused: 1, Members: [16]netplay.MemberStatus{{Heard: true}}}, b.members[0].Status())
	b.members[1].paused = false
	b.run(time.Second)
	refused := b.members[1].Status().Refused
	for _, packet := range old[0] {
		b.Inject(1, packet)
	}
	b.finish()
	require.Equal(t, refused+len(old[0]), b.members[1].Status().Refused)
}

func TestASpectatorNeverHoldsBackThePlayers(t *testing.T) {
	eachMode(t, func(t *testing.T, p plan) {
		p.spectators, p.Delay = 3, 12
		b := newTable(t, tallyGame(600), p)
		last := len(b.members) - 1
		b.members[last].paused = true
		b.corrupt(last-1, func(d *draft) { d.Acks, d.Final, d.Frame = [8]int{}, 0, 0; d.Check.Sum++ })
		b.corrupt(last-2, func(d *draft) { d.Check.Digest[0]++ })
		b.finish(0, 1)
		require.Less(t, b.Elapsed(), 11*time.Second)
		b.members[last].paused = false
		b.finish(0, last)
	})
}

func TestASpectatorSeesAnEvenGameThoughRowsComeInBursts(t *testing.T) {
	b := newTable(t, tallyGame(600), plan{referee: true, spectators: 1, network: far})
	b.run(time.Second)
	for range 120 {
		before := b.members[3].Status().Frame
		b.tick()
		require.Equal(t, before+1, b.members[3].Status().Frame)
	}
}
