package netplay_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/netplay"
)

func TestTheStepIsFixedHoweverOftenUpdateIsCalled(t *testing.T) {
	for _, rate := range []int{2, 30, 60, 144} {
		for _, calls := range []time.Duration{24, 60, 240} {
			b := newTable(t, tallyGame(1<<20), plan{Options: netplay.Options{Rate: rate}})
			b.run(time.Second)
			before := b.members[0].Status().Frame
			for range 5 * calls {
				b.Advance(time.Second / calls)
				for _, m := range b.members {
					require.NoError(t, m.Update(b.now(m), m.input))
				}
			}
			require.InDelta(t, 5*rate, b.members[0].Status().Frame-before, 1+float64(rate)/10, "%d ticks and %d calls a second", rate, calls)
		}
	}
}

func TestATurnBasedGameInLockstepKeepsItsRateDespiteLoss(t *testing.T) {
	eachReferee(t, func(t *testing.T, p plan) {
		p.Lockstep, p.Rate, p.network.Loss = true, 2, 0.3
		b := newTable(t, tallyGame(40), p)
		b.finish()
		require.InDelta(t, 20.5, b.Elapsed().Seconds(), 0.7)
		require.Zero(t, b.members[0].Status().Rollbacks)
	})
}

func TestADelayThatCoversTheLatencyAvoidsRollbacks(t *testing.T) {
	b := newTable(t, tallyGame(300), plan{network: far, Options: netplay.Options{Delay: 6}})
	m, input := b.members[0], b.members[0].input
	m.input = func(s *tally, values []int64) {
		require.Equal(t, max(0, len(m.gave)-6), s.Tick)
		input(s, values)
	}
	b.finish()
	require.Zero(t, m.Status().Rollbacks)
	require.InDelta(t, 100+2*16, m.Status().Members[1].RoundTrip.Milliseconds(), 5, "a packet also waits for an update")
}

func TestAPauseIsNotMadeUpAndTimesNobodyOut(t *testing.T) {
	eachMode(t, func(t *testing.T, p plan) {
		b := newTable(t, tallyGame(300), p)
		b.run(time.Second)
		before := b.members[0].Status().Frame
		b.Cut = func(int, int) bool { return true }
		b.Advance(time.Hour)
		b.tick()
		require.LessOrEqual(t, b.members[0].Status().Frame, before+16)
		b.run(time.Second)
		b.Cut = nil
		b.finish()
		require.Empty(t, b.members[0].Events())
	})
}

func TestAPausedRefereeDropsNobody(t *testing.T) {
	b := newTable(t, tallyGame(300), plan{referee: true, network: far})
	b.run(time.Second)
	b.referee().paused = true
	b.run(20 * time.Second)
	require.Equal(t, netplay.Set(0).With(2), b.members[0].Status().Waiting)
	b.referee().paused = false
	b.finish()
	require.Empty(t, b.referee().Events())
}

func TestAPlayerWhoWasPausedCatchesUpAtOnce(t *testing.T) {
	b := newTable(t, tallyGame(600), plan{network: far})
	b.run(time.Second)
	b.members[1].paused = true
	b.run(3 * time.Second)
	b.members[1].paused = false
	b.run(500 * time.Millisecond)
	require.InDelta(t, b.members[0].Status().Frame, b.members[1].Status().Frame, 12)
	b.finish()
}

func TestAHiddenTabThatUpdatesOnceASecondIsNotDropped(t *testing.T) {
	b := newTable(t, tallyGame(1200), plan{referee: true, network: far})
	b.run(time.Second)
	for i := 0; !b.referee().Finished(); i++ {
		b.members[1].paused = i%60 != 0
		b.tick()
	}
	require.Empty(t, b.referee().Events())
}

func TestAClockMayJumpBackAndForth(t *testing.T) {
	b := newTable(t, tallyGame(120), plan{})
	b.run(time.Second)
	require.NoError(t, b.members[0].Update(time.Time{}, nil))
	b.members[0].paused = true
	b.tick()
	b.members[0].paused = false
	b.finish()
	require.Less(t, b.Elapsed(), 3*time.Second)
}
