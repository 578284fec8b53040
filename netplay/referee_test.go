package netplay_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/netplay"
)

// A loser's tricks. It is player 2, and the referee is member 3.
var tricks = map[string]struct {
	lie     func(d *draft)
	dropped bool
}{
	"keeps sending but gives no input": {lie: func(d *draft) { d.cut(50) }, dropped: true},
	"gives input out of range":         {lie: func(d *draft) { d.edit(50, func(in []byte) { in[0] |= 15 }) }, dropped: true},
	"hides from the referee":           {lie: func(d *draft) { d.lost = d.to == 3 && d.Frame > 50 }, dropped: true},
	"never greets the referee":         {lie: func(d *draft) { d.lost = d.to == 3 }, dropped: true},
	"never greets a player":            {lie: func(d *draft) { d.lost = d.to == 0 }},
	"never acknowledges":               {lie: func(d *draft) { d.Acks, d.Final = [8]int{}, 0 }},
	"acknowledges too much":            {lie: func(d *draft) { d.Acks, d.Final = [8]int{9999, 9999}, 9999 }},
	"sends false checksums":            {lie: func(d *draft) { d.Check.Sum++ }},
	"sends false digests":              {lie: func(d *draft) { d.Check.Digest[0]++ }},
	"sends false audits":               {lie: func(d *draft) { d.Check.Sum, d.Check.Trail = 1, make([]byte, 8) }},
	"claims to be far behind":          {lie: func(d *draft) { d.Frame = 0 }},
	"claims to be far ahead":           {lie: func(d *draft) { d.Frame = 200_000 }},
	"resumes with every packet":        {lie: func(d *draft) { d.Epoch, d.Final = d.Sequence, 0 }},
	"withholds from a player": {lie: func(d *draft) {
		if d.to == 0 {
			d.cut(50)
		}
	}},
	"lies to a player": {lie: func(d *draft) {
		for i := 0; i < len(d.rows) && d.to == 0; i++ {
			alter(d.rows[i])
		}
	}},
	"lies to the referee": {lie: func(d *draft) {
		if d.to == 3 {
			d.edit(50, alter)
		}
	}, dropped: true}, // its own session stops at the referee's row
}

func TestALoserCannotFreezeOrVoidARefereedRound(t *testing.T) {
	for name, trick := range tricks {
		t.Run(name, func(t *testing.T) {
			for _, lockstep := range []bool{false, true} {
				p := plan{players: 3, spectators: 1, referee: true, network: far}
				p.Lockstep, p.Delay, p.Timeout = lockstep, 12, 2*time.Second
				b := newTable(t, tallyGame(240), p)
				b.corrupt(2, trick.lie)
				b.finish(0, 1, 3, 4)
				require.Less(t, b.Elapsed(), 8*time.Second)
				dropped := b.referee().eventsOf(netplay.Dropped)
				require.Subset(t, []int{2}, dropped)
				if trick.dropped {
					require.Len(t, dropped, 1)
				}
				require.Equal(t, dropped, b.members[0].eventsOf(netplay.Dropped))
			}
		})
	}
}

func TestWithNoRefereeATrickEndsInAgreementOrAReport(t *testing.T) {
	for name, trick := range tricks {
		t.Run(name, func(t *testing.T) {
			b := newTable(t, tallyGame(240), plan{players: 3, spectators: 1, network: far, Options: netplay.Options{Timeout: 2 * time.Second}})
			b.corrupt(2, trick.lie)
			var finished []int
			for _, m := range b.end(0, 1, 3) {
				if m.Finished() {
					finished = append(finished, m.config.Self)
				}
			}
			require.Less(t, b.Elapsed(), 15*time.Second)
			if len(finished) > 0 {
				b.finish(finished...)
			}
		})
	}
}

func TestTheRefereesRecordOverrulesALieAndTheLiarIsNamed(t *testing.T) {
	b := newTable(t, tallyGame(100), plan{players: 3, referee: true, network: far})
	b.corrupt(2, func(d *draft) {
		if d.to == 0 {
			d.edit(50, alter)
		}
	})
	b.finish()
	require.Equal(t, "[frame 50: member 2 gave two different inputs]", fmt.Sprint(b.members[0].Events()))
}

func TestAFalseHintOfTheEndHoldsNobodyBack(t *testing.T) {
	game := tallyGame(240)
	step := game.Step
	game.Step = func(s *tally, row []int64) {
		if step(s, row); row[2] == 1 { // player 1 resigns
			s.End = s.Tick
		}
	}
	b := newTable(t, game, plan{referee: true, network: far})
	b.members[1].input = func(*tally, []int64) {}
	b.corrupt(1, func(d *draft) {
		for i := 0; i < len(d.rows) && d.to == 0; i++ {
			alter(d.rows[i])
		}
	})
	require.Len(t, b.finish(), 240)
	require.Less(t, b.Elapsed(), 5*time.Second)
}

func TestAPlayerWhoDripsInputIsDropped(t *testing.T) {
	for _, lockstep := range []bool{false, true} {
		b := newTable(t, tallyGame(600), plan{referee: true, network: far, Options: netplay.Options{Lockstep: lockstep, Delay: 8}})
		b.corrupt(1, func(d *draft) { d.cut(int(b.Elapsed() / (300 * time.Millisecond))) })
		b.finish()
		require.Equal(t, []int{1}, b.referee().eventsOf(netplay.Dropped))
		require.Less(t, b.Elapsed(), 30*time.Second)
	}
}

func TestAPlayerWhoSendsFarAheadGetsNobodyDropped(t *testing.T) {
	b := newTable(t, tallyGame(300), plan{referee: true, network: far, Options: netplay.Options{Timeout: time.Second}})
	b.members[1].input = func(*tally, []int64) {}
	b.corrupt(1, func(d *draft) {
		if len(d.rows) > 0 {
			d.rows = slices.Repeat(d.rows[:1], 300)
		}
	})
	b.finish(0, 2)
	require.NotContains(t, b.referee().eventsOf(netplay.Dropped), 0)
}

func TestAnHonestPlayerOnASlowLinkIsNotDropped(t *testing.T) {
	b := newTable(t, tallyGame(60), plan{referee: true, network: hostile, Options: netplay.Options{Lockstep: true}})
	b.finish()
	require.Greater(t, b.Elapsed(), 2*netplay.DefaultTimeout)
	require.Empty(t, b.referee().Events())
}

func TestFalseChecksumsAtMostDoubleTheRefereesWork(t *testing.T) {
	b := newTable(t, tallyGame(600), plan{referee: true})
	game, steps := b.game, 0
	game.Step = func(s *tally, row []int64) { steps++; b.game.Step(s, row) }
	b.open(2, game, b.Port(2))
	b.corrupt(1, func(d *draft) { d.Check.Sum++ })
	b.finish()
	require.LessOrEqual(t, steps, 2*600)
}

func TestNobodyFinishesWithWhatARefereeInvents(t *testing.T) {
	for name, lie := range map[string]func(d *draft){
		"the player's own input": func(d *draft) { d.edit(50, alter) },
		"a drop in the past": func(d *draft) {
			if d.Final > 80 {
				d.Dropped, d.Missing[1] = 0b10, 20
			}
		},
		"input for one who is dropped": func(d *draft) {
			if d.to == 0 {
				d.Dropped, d.Missing[1] = 0b10, 20
			}
		},
		"a row that it gave otherwise": func(d *draft) {
			if d.Final > 54 {
				d.edit(50, func(row []byte) { alter(row[2:]) })
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := newTable(t, tallyGame(100), plan{referee: true, network: far})
			b.corrupt(2, lie)
			var report *netplay.EquivocationError
			require.ErrorAs(t, b.end(0)[0].err, &report)
			require.Equal(t, 2, report.Witness)
			require.False(t, b.members[0].Finished())
		})
	}
}

func TestARefereeWhoFailsIsGivenUp(t *testing.T) {
	for name, lie := range map[string]func(d *draft){
		"it goes silent":  func(d *draft) { d.lost = d.Final > 50 },
		"it gives no row": func(d *draft) { d.cut(50) },
	} {
		t.Run(name, func(t *testing.T) {
			b := newTable(t, tallyGame(600), plan{referee: true, spectators: 1, Options: netplay.Options{Timeout: 2 * time.Second}})
			b.corrupt(2, lie)
			for _, m := range b.end() {
				require.ErrorIs(t, m.err, netplay.ErrAbandoned)
				require.Empty(t, m.Events(), "no player is at fault")
			}
			require.ErrorContains(t, b.members[0].err, "for members [2]")
		})
	}
}

func TestARefereeSendsAThirdAsOftenUnlessPlayersWaitForIt(t *testing.T) {
	for lockstep, want := range map[bool]int{false: 20, true: 60} {
		b := newTable(t, tallyGame(600), plan{referee: true, network: far, Options: netplay.Options{Lockstep: lockstep, Delay: 10}})
		b.run(2 * time.Second)
		packets, before := 0, b.members[0].Status().Frame
		b.Tap = func(from int, _ netplay.Set, _ []byte) { packets += from / 2 }
		b.run(time.Second)
		require.InDelta(t, want, packets, 1)
		require.InDelta(t, 60, b.members[0].Status().Frame-before, 1)
	}
}
