package netplay_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/netplay"
	"github.com/tickproof/tickproof/netplay/internal/wire"
)

// faulty is a game that goes wrong on the step to a frame, as long as a condition holds.
func faulty(game netplay.Game[*tally], frame int, while func() bool, fault func(*tally)) netplay.Game[*tally] {
	step := game.Step
	game.Step = func(s *tally, row []int64) {
		if step(s, row); s.Tick == frame && while() {
			fault(s)
		}
	}
	return game
}

var faults = map[string]func(*tally){
	"another state": func(s *tally) { s.Mix++ },
	"an early end":  func(s *tally) { s.End = s.Tick },
}

func TestAPassingMismatchIsRepairedByAReplay(t *testing.T) {
	eachMode(t, func(t *testing.T, p plan) {
		p.players, p.spectators, p.network.Loss = 3, 1, 0.2
		for name, fault := range faults {
			for i := 2; i < len(p.config(0).Members); i++ {
				b := newTable(t, tallyGame(150), p)
				m, compared := b.members[i], false
				game := faulty(b.game, 70, func() bool { return !compared }, fault)
				game.Hash = func(s *tally) uint64 {
					compared = compared || s.Tick == 70
					return b.game.Hash(s)
				}
				b.open(i, game, b.Port(i))
				b.finish()
				require.Equal(t, []netplay.Event{{Kind: netplay.Repaired, Member: i, Frame: 70}}, m.Events(), "%s at member %d", name, i)
				require.Empty(t, b.members[0].Events())
			}
		}
	})
}

func TestARepairStartsFromTheLastAgreedState(t *testing.T) {
	b := newTable(t, tallyGame(600), plan{network: far, Options: netplay.Options{Lockstep: true, Delay: 8}})
	game, steps := b.game, 0
	game.Step = func(s *tally, row []int64) { steps++; b.game.Step(s, row) }
	b.open(0, game, b.Port(0))
	b.run(8 * time.Second)
	b.members[0].State().Mix++
	b.finish()
	require.Equal(t, []int{0}, b.members[0].eventsOf(netplay.Repaired))
	require.Less(t, steps, 600+30)
}

func TestALastingMismatchStopsWithTheFrameTheStateAndTheInput(t *testing.T) {
	eachMode(t, func(t *testing.T, p plan) {
		for name, fault := range faults {
			for _, frame := range []int{1, 70, 150} {
				if frame == 150 && name == "an early end" {
					continue
				}
				b := newTable(t, tallyGame(150), p)
				odd := faulty(b.game, frame, func() bool { return true }, fault)
				b.open(1, odd, b.Port(1))
				var desync *netplay.DesyncError
				require.ErrorAs(t, b.end(1)[0].err, &desync, name)
				require.Equal(t, frame, desync.Frame, name)
				require.Len(t, desync.Rows, frame)
				state := odd.Clone(odd.Start)
				for _, row := range desync.Rows {
					odd.Step(state, row)
				}
				require.Equal(t, state, desync.State)
				require.Equal(t, odd.Hash(state), desync.Hash)
				if p.referee {
					b.finish(0, 2)
					require.Contains(t, b.referee().Events(), netplay.Event{Kind: netplay.Disagreed, Member: 1, Frame: frame})
					continue
				}
				require.ErrorAs(t, b.end(0)[0].err, &desync, name)
				require.Equal(t, []int{frame, 1}, []int{desync.Frame, desync.Member})
			}
		}
	})
}

func TestAMismatchIsTracedBackOverManyFrames(t *testing.T) {
	b := newTable(t, tallyGame(400), plan{referee: true, spectators: 1, network: far})
	b.open(3, faulty(b.game, 301, func() bool { return true }, faults["another state"]), b.Port(3))
	b.members[3].paused = true
	b.finish(0, 1, 2)
	b.members[3].paused = false
	require.ErrorContains(t, b.end(3)[0].err, "frame 301: member 2 has another state")
}

func TestAnotherStartIsAMismatchAtFrameZero(t *testing.T) {
	b := newTable(t, tallyGame(100), plan{network: far})
	other := b.game
	other.Start = &tally{End: 100, Mix: 1}
	b.open(1, other, b.Port(1))
	for _, m := range b.end() {
		require.ErrorContains(t, m.err, "frame 0: member")
	}
}

func TestEachPeersChecksumIsComparedAndZeroIsOne(t *testing.T) {
	game := tallyGame(100)
	game.Hash = func(*tally) uint64 { return 0 }
	b := newTable(t, game, plan{players: 3})
	game.Hash = func(s *tally) uint64 { return uint64(s.Tick / 40) }
	b.open(1, game, b.Port(1)) // the packets of member 2, who agrees, always come after its
	require.ErrorContains(t, b.end(0)[0].err, "frame 40: member 1 has another state")
}

func TestDifferentInputForDifferentPeersStopsARoundWithNoReferee(t *testing.T) {
	for _, frame := range []int{0, 50, 99} {
		for _, lockstep := range []bool{false, true} {
			game := tallyGame(100)
			game.Hash = func(*tally) uint64 { return 1 } // the states need not show it
			b := newTable(t, game, plan{players: 3, network: far, Options: netplay.Options{Lockstep: lockstep}})
			var checks [3]map[int]wire.Check
			b.Tap = func(from int, _ netplay.Set, packet []byte) {
				if d := decode(t, b.format(), packet); from < 2 {
					if checks[from] == nil {
						checks[from] = map[int]wire.Check{}
					}
					d.Check.Trail = nil
					checks[from][d.Check.Frame] = d.Check
				}
			}
			b.corrupt(2, func(d *draft) {
				if d.to == 1 {
					d.edit(frame, alter)
				}
				if own, ok := checks[d.to][d.Check.Frame]; ok { // it tells each what that one wants to hear
					d.Check = own
				} else {
					d.Check = checks[d.to][0]
					d.lost = checks[d.to] == nil
				}
			})
			for i, m := range b.end(0, 1) {
				var report *netplay.EquivocationError
				require.ErrorAs(t, m.err, &report)
				require.Equal(t, []int{2, 1 - i}, []int{report.Seat, report.Witness})
				require.GreaterOrEqual(t, report.Frame, frame)
				require.False(t, m.Finished())
			}
		}
	}
}

func TestASpectatorWhoIsLiedToDoesNotFinish(t *testing.T) {
	b := newTable(t, tallyGame(100), plan{spectators: 1, network: far})
	b.corrupt(1, func(d *draft) {
		if d.to == 2 {
			d.edit(99, alter)
		}
	})
	b.finish(0, 1)
	var report *netplay.EquivocationError
	require.ErrorAs(t, b.end(2)[0].err, &report)
	require.ErrorContains(t, report, "has other input of player 1")
}

func TestAReplayThatChangesAgreedFramesNeedsAgreementAgain(t *testing.T) {
	b := newTable(t, tallyGame(200), plan{spectators: 1, network: far, Options: netplay.Options{Lockstep: true, Delay: 8}})
	game, reached := b.game, 0
	game.Step = func(s *tally, row []int64) {
		if b.game.Step(s, row); s.Tick <= reached { // only a replay ends early
			s.End = s.Tick
		}
		reached = max(reached, s.Tick)
	}
	b.open(0, game, b.Port(0))
	b.corrupt(2, func(d *draft) {
		if d.Final > 70 {
			d.Check.Sum++
		}
	})
	m := b.end(0)[0]
	require.False(t, m.Finished(), "it has %d rows, and the round goes on", len(m.Rows()))
	require.ErrorAs(t, m.err, new(*netplay.DesyncError))
}
