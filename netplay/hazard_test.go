package netplay_test

// The behaviour that a wire protocol for rollback needs, and the hazards that known ones have.

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/netplay"
	"github.com/tickproof/tickproof/netplay/internal/auth"
	"github.com/tickproof/tickproof/netplay/internal/wire"
)

func TestOnePacketAFrameServesAllPeers(t *testing.T) {
	b := newTable(t, tallyGame(600), plan{players: 8, spectators: 2, network: far})
	b.run(time.Second)
	packets, format := 0, b.format()
	b.Tap = func(from int, to netplay.Set, packet []byte) {
		if from == 0 {
			packets++
			require.Equal(t, netplay.Set(0b11_1111_1110), to)
			d := decode(t, format, packet)
			require.Len(t, b.members[0].gave, d.first+len(d.rows))
			require.Less(t, len(d.rows), 20, "acknowledgements shorten the history")
			require.NotContains(t, d.Acks[:], 0, "it acknowledges every player")
		}
	}
	for range 120 {
		b.tick()
	}
	require.InDelta(t, 120, packets, 1)
}

func TestAFullHistoryOfChangingInputIsOneSmallPacket(t *testing.T) {
	game := tallyGame(300)
	game.Input = []netplay.Range{{Max: 1<<40 - 1}}
	b := newTable(t, game, plan{players: 8, spectators: 8, Options: netplay.Options{Delay: netplay.MaxDelay}})
	b.members[0].input = func(_ *tally, values []int64) { values[0]++ }
	b.until(func() bool { return b.members[0].Status().Started })
	b.Cut = func(from, to int) bool { return from == 0 && to == 1 }
	b.run(2 * time.Second)
	longest, format := 0, b.format()
	b.Tap = func(from int, to netplay.Set, packet []byte) {
		if from == 0 {
			require.Equal(t, netplay.Set(0xfffe), to)
			require.LessOrEqual(t, len(packet), netplay.MaxPacket)
			longest = max(longest, len(decode(t, format, packet).rows))
		}
	}
	b.run(100 * time.Millisecond)
	require.Equal(t, 120, longest)
}

func TestLosingManyPacketsInARowLeavesNoHole(t *testing.T) {
	eachMode(t, func(t *testing.T, p plan) {
		b := newTable(t, tallyGame(300), p)
		b.run(time.Second)
		b.Cut = func(from, _ int) bool { return from == 0 }
		b.run(5 * time.Second)
		b.Cut = nil
		b.finish()
	})
}

func TestAStalledPlayerKeepsSendingAndStopsAtTheLookahead(t *testing.T) {
	eachReferee(t, func(t *testing.T, p plan) {
		b := newTable(t, tallyGame(300), p)
		b.run(time.Second)
		b.members[1].paused = true
		b.run(2 * time.Second)
		packets := 0
		b.Tap = func(from int, _ netplay.Set, _ []byte) { packets += 1 - min(from, 1) }
		b.run(time.Second)
		status := b.members[0].Status()
		require.GreaterOrEqual(t, packets, 29)
		require.Equal(t, status.Horizon+netplay.MaxLookahead, status.Frame)
		require.Equal(t, netplay.Set(0).With(1), status.Waiting)
		require.InDelta(t, 3, status.Members[1].Silence.Seconds(), 0.1)
	})
}

func TestTheHorizonWaitsForAcknowledgements(t *testing.T) {
	b := newTable(t, tallyGame(300), plan{})
	b.corrupt(1, func(d *draft) { d.Acks[0] = min(d.Acks[0], 20) })
	b.run(3 * time.Second)
	status := b.members[0].Status()
	require.Equal(t, []int{20, 80, 80}, []int{status.Horizon, status.Confirmed, status.Frame})
	require.Equal(t, netplay.Set(0).With(1), status.Waiting)
}

func TestTheConfirmedFrameIsTheSlowestPlayersAndNeverPassesTheState(t *testing.T) {
	b := newTable(t, tallyGame(300), plan{players: 3, Options: netplay.Options{Delay: 10}})
	b.corrupt(2, func(d *draft) { d.cut(50) })
	for range 180 {
		b.tick()
		require.LessOrEqual(t, b.members[0].Status().Confirmed, b.members[0].Status().Frame)
	}
	require.Equal(t, 50, b.members[0].Status().Confirmed)
}

func TestAcknowledgementsNeverFallOrPassWhatWasSent(t *testing.T) {
	eachReferee(t, func(t *testing.T, p plan) {
		b, random := newTable(t, tallyGame(200), p), rand.New(rand.NewPCG(1, 1))
		b.corrupt(1, func(d *draft) {
			wrong := []int{0, 5000, d.Acks[0]}[random.IntN(3)]
			d.Acks[0], d.Final = wrong, min(d.Final, wrong)+wrong/5000*5000
		})
		for horizon := 0; !b.members[0].Finished(); b.tick() {
			status := b.members[0].Status()
			require.NoError(t, b.members[0].err)
			require.GreaterOrEqual(t, status.Horizon, horizon)
			horizon = status.Horizon
		}
		b.finish()
	})
	b := newTable(t, tallyGame(200), plan{})
	b.corrupt(1, func(d *draft) { d.Acks[0] = 5000 })
	require.ErrorIs(t, b.end(0)[0].err, netplay.ErrAbandoned)
	require.Zero(t, b.members[0].Status().Horizon)
}

func TestInputPastAGapIsNotTaken(t *testing.T) {
	b := newTable(t, tallyGame(200), plan{})
	b.corrupt(1, func(d *draft) {
		if d.first+len(d.rows) > 30 {
			d.first = 31
		}
	})
	b.run(2 * time.Second)
	require.Equal(t, 30, b.members[0].Status().Confirmed)
}

func TestAPlayerCannotOverwriteWhatItSent(t *testing.T) {
	for name, delay := range map[string]int{"above the confirmed frame": 40, "below it": 0} {
		t.Run(name, func(t *testing.T) {
			eachReferee(t, func(t *testing.T, p plan) {
				p.Delay = delay
				b := newTable(t, tallyGame(200), p)
				b.corrupt(1, func(d *draft) {
					if d.first+len(d.rows) > 53 {
						d.edit(50, alter)
					}
				})
				if !p.referee {
					require.Equal(t, &netplay.EquivocationError{Seat: 1, Witness: 1, Frame: 50}, b.end(0)[0].err)
					require.ErrorContains(t, b.members[0].err, "by frame 50, player 1 has given two different inputs")
					return
				}
				b.finish()
				require.Equal(t, []netplay.Event{{Kind: netplay.Equivocated, Member: 1, Frame: 50}}, b.referee().Events())
			})
		})
	}
}

func TestARollbackGoesToTheEarliestWrongFrameAndPredictionRepeats(t *testing.T) {
	b := newTable(t, tallyGame(300), plan{})
	b.members[1].input = func(s *tally, values []int64) {
		values[0] = 3
		if s.Tick == 70 || s.Tick == 80 {
			values[0] = 4
		}
	}
	b.run(time.Second)
	before := b.members[0].Status()
	b.Cut = func(from, _ int) bool { return from == 1 }
	b.until(func() bool { return b.members[0].Status().Frame == 100 })
	b.Cut = nil
	b.finish()
	after := b.members[0].Status()
	require.Equal(t, 1, after.Rollbacks-before.Rollbacks)
	require.InDelta(t, 100-70, after.Replayed-before.Replayed, 1)
}

// shadowed plays a round twice, once with interference, and requires that member 0 does and sends just the same.
func shadowed(t *testing.T, p plan, interfere func(b *table[*tally], from int, packet []byte)) {
	play := func(meddle bool) (sent [][]byte, status netplay.Status) {
		b := newTable(t, tallyGame(100), p)
		b.Tap = func(from int, _ netplay.Set, packet []byte) {
			if packet = slices.Clone(packet); from == 0 {
				sent = append(sent, packet)
			}
			if meddle {
				interfere(b, from, packet)
			}
		}
		b.finish()
		return sent, b.members[0].Status()
	}
	want, clean := play(false)
	got, status := play(true)
	require.Greater(t, status.Refused, clean.Refused+50)
	status.Refused = clean.Refused
	require.Equal(t, clean, status)
	require.Equal(t, want, got)
}

func TestForgedPacketsChangeNothing(t *testing.T) {
	// reseal has one member pass off a packet with another's name, and a sequence number that would shut out the true ones.
	reseal := func(b *table[*tally], packet []byte, name int, ring *auth.Keyring) []byte {
		d := decode(b.t, b.format(), packet)
		d.From, d.To, d.Sequence = name, 1, d.Sequence+1000
		return ring.Seal(b.format().Append(nil, &d.Packet), d.To)
	}
	random := rand.New(rand.NewPCG(1, 1))
	var third, other *auth.Keyring
	for name, forge := range map[string]func(b *table[*tally], packet []byte) []byte{
		"a changed bit": func(_ *table[*tally], p []byte) []byte {
			_, to, _ := wire.Address(p)
			p[random.IntN(len(p)-auth.Overhead(to)+auth.TagSize)] ^= 1 << random.IntN(8)
			return p
		},
		"truncated":   func(_ *table[*tally], p []byte) []byte { return p[:1+random.IntN(len(p)-1)] },
		"lengthened":  func(_ *table[*tally], p []byte) []byte { return append(p, 0) },
		"no such one": func(_ *table[*tally], p []byte) []byte { p[1] = 9; return p },
		"by another member": func(b *table[*tally], p []byte) []byte {
			if third == nil {
				third = b.keyring(2)
			}
			return reseal(b, p, 1, third)
		},
		"of another round": func(b *table[*tally], p []byte) []byte {
			if other == nil {
				b.plan.ID[31]++
				other = b.keyring(1)
			}
			return reseal(b, p, 1, other)
		},
	} {
		t.Run(name, func(t *testing.T) {
			shadowed(t, plan{players: 3, network: far}, func(b *table[*tally], from int, packet []byte) {
				if from == 1 {
					b.Inject(0, forge(b, packet))
				}
			})
		})
	}
}

func TestReflectedPacketsChangeNothing(t *testing.T) {
	shadowed(t, plan{network: far}, func(b *table[*tally], from int, packet []byte) {
		if from == 0 {
			b.Inject(0, packet)
			packet = slices.Clone(packet)
			packet[1], packet[2] = 1, 1 // from the other, and to itself
			b.Inject(0, packet)
		}
	})
}

func TestReplayedPacketsChangeNothing(t *testing.T) {
	var old [][]byte
	random := rand.New(rand.NewPCG(1, 1))
	shadowed(t, plan{referee: true}, func(b *table[*tally], from int, packet []byte) {
		if len(old) > 0 {
			b.Inject(0, old[random.IntN(len(old))])
		}
		if from != 0 {
			old = append(old, packet)
		}
	})
}

func TestReplayedPacketsDoNotPutOffATimeOut(t *testing.T) {
	dropAt := func(replay bool) time.Duration {
		b := newTable(t, tallyGame(600), plan{referee: true})
		var old [][]byte
		b.Tap = func(from int, _ netplay.Set, packet []byte) {
			if from == 1 && replay {
				old = append(old, slices.Clone(packet))
			}
		}
		b.run(2 * time.Second)
		b.members[1].paused = true
		for i := 0; len(b.referee().Events()) == 0; i++ {
			if b.tick(); replay {
				b.Inject(2, old[i%len(old)])
			}
		}
		require.Greater(t, b.referee().Status().Members[1].Silence, 9*time.Second)
		return b.Elapsed()
	}
	require.Equal(t, dropAt(false), dropAt(true))
}

func TestOnlyAPlayerSpeaksForItsSeatAndOnlyTheRefereeDrops(t *testing.T) {
	eachReferee(t, func(t *testing.T, p plan) {
		p.players, p.spectators = 3, 1
		b := newTable(t, tallyGame(100), p)
		b.corrupt(len(b.members)-1, func(d *draft) { d.Rows.Columns, d.rows = 1, [][]byte{{1, 1}} })
		b.corrupt(2, func(d *draft) {
			if d.Dropped, d.Missing[1] = 0b10, 5; d.Sequence%2 == 0 {
				d.Rows.Columns, d.first, d.rows = 3, 0, [][]byte{{1, 1, 1, 1, 1, 1}}
			}
		})
		b.finish(0, 1, 2)
		require.Empty(t, b.members[0].Events())
	})
}

func TestAPeerOfAnotherVersionIsNamed(t *testing.T) {
	b := newTable(t, tallyGame(100), plan{})
	b.members[1].paused = true
	b.Inject(0, []byte{wire.Version + 1, 1, 1, 0})
	require.ErrorContains(t, b.end(0)[0].err, "member 1 seems to use version 2 of the protocol, not 1")
}
