package netplay_test

// Faults that other rollback libraries have shipped.

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/games/duel"
	"github.com/tickproof/tickproof/netplay"
	"github.com/tickproof/tickproof/netplay/internal/wire"
	"github.com/tickproof/tickproof/world"
)

func TestNoChecksumIsOfAPredictionOrSentBeforeItsReplay(t *testing.T) {
	eachReferee(t, func(t *testing.T, p plan) {
		p.players, p.network = 3, hostile
		b := newTable(t, tallyGame(300), p)
		sums, format := map[int]uint64{}, b.format()
		b.Tap = func(from int, _ netplay.Set, packet []byte) {
			check := decode(t, format, packet).Check
			if sum, ok := sums[check.Frame]; ok && sum != check.Sum || check.Frame > b.members[from].Status().Confirmed || len(check.Trail) > 0 {
				t.Fatalf("member %d sent %+v", from, check)
			}
			sums[check.Frame] = check.Sum
		}
		b.finish()
		require.Greater(t, b.members[0].Status().Rollbacks, 50)
		require.Greater(t, len(sums), 50)
	})
}

func TestDroppingAPlayerWhoIsFullyCaughtUpRollsNothingBack(t *testing.T) {
	game := tallyGame(200)
	game.Missing = nil
	b := newTable(t, game, plan{players: 3, referee: true, Options: netplay.Options{Timeout: time.Second, Delay: 5}})
	b.members[2].input = func(*tally, []int64) {}
	b.corrupt(1, func(d *draft) { d.cut(50) })
	m := b.members[0]
	b.until(func() bool { return m.Status().Frame == 50 })
	m.paused = true
	b.until(func() bool { return len(b.referee().Events()) > 0 })
	before := m.Status()
	require.Equal(t, 50, before.Confirmed)
	b.run(150 * time.Millisecond) // until the referee has said so
	m.paused = false
	b.finish()
	require.Equal(t, []netplay.Event{{Kind: netplay.Dropped, Member: 1, Frame: 50}}, m.Events())
	require.Equal(t, before.Rollbacks, m.Status().Rollbacks)
}

func TestEveryInputDelayPlays(t *testing.T) {
	eachMode(t, func(t *testing.T, p plan) {
		for _, p.Delay = range []int{0, 1, 2, 3, netplay.MaxDelay} {
			b := newTable(t, tallyGame(80), p)
			b.finish()
			require.Zero(t, b.members[0].Status().Refused)
		}
	})
}

func TestASpectatorWhoLeftCostsNothing(t *testing.T) {
	b := newTable(t, tallyGame(3000), plan{spectators: 1})
	b.run(time.Second)
	b.members[2].paused = true
	b.run(3 * time.Second)
	packets := 0
	b.Tap = func(_ int, _ netplay.Set, packet []byte) {
		packets++
		require.Less(t, len(packet), 120)
	}
	require.Len(t, b.finish(0, 1), 3000)
	require.Less(t, packets, 2*(3000-200))
}

func TestARollbackAcrossASpawnKeepsTheOrderOfEntities(t *testing.T) {
	b := newTable(t, worldGame(t, &duel.Game, "", 2), plan{network: hostile})
	for seat, m := range b.members {
		bot := m.State().Bot(seat, 1)
		m.input = func(_ world.Machine, values []int64) {
			input, _ := bot()
			copy(values, input)
		}
	}
	rows := b.finish()
	transcript, err := duel.Game.Record(nil, 2, 7, rows)
	require.NoError(t, err)
	state, ticks, err := duel.Game.Decode(transcript)
	require.NoError(t, err)
	step, err := duel.Game.Stepper()
	require.NoError(t, err)
	for _, inputs := range ticks {
		step(state, inputs)
	}
	require.Positive(t, state.Arsenal.Fired)
	require.Greater(t, b.members[0].Status().Replayed, len(rows))
	require.Empty(t, b.members[0].Events())
	require.NoError(t, netplay.CheckDeterminism(b.game, rows))
}

func TestTheCheckerFindsWhatASnapshotLeavesOut(t *testing.T) {
	type state struct{ tick, charge, score int }
	whole := netplay.Game[*state]{
		Input: []netplay.Range{{Max: 1}}, Start: &state{},
		Clone:   func(s *state) *state { return new(*s) },
		Restore: func(dst, src *state) { *dst = *src },
		Step: func(s *state, row []int64) {
			if s.tick, s.charge = s.tick+1, s.charge+int(row[0]); s.tick == 30 {
				s.score = s.charge
			}
		},
		Hash: func(s *state) uint64 { return uint64(s.tick<<16 + s.score) },
		Over: func(s *state) bool { return s.tick == 40 },
	}
	rows := slices.Repeat([][]int64{{1}}, 50)
	require.NoError(t, netplay.CheckDeterminism(whole, rows))
	require.ErrorContains(t, netplay.CheckDeterminism(whole, [][]int64{{1}, {}}), "row 1 has 0 values")

	unhashed := whole
	unhashed.Restore = func(dst, src *state) { dst.tick, dst.score = src.tick, src.score }
	require.ErrorContains(t, netplay.CheckDeterminism(unhashed, rows), "frame 30: replayed from frame 22")

	hashed := whole
	hashed.Restore = func(dst, src *state) { dst.tick, dst.charge = src.tick, src.charge }
	require.ErrorContains(t, netplay.CheckDeterminism(hashed, rows), "frame 22: a copy of the state")

	global, calls := whole, 0
	global.Step = func(s *state, row []int64) {
		if whole.Step(s, row); s.tick == 17 {
			calls++
			s.score = calls
		}
	}
	var report *netplay.DeterminismError
	require.ErrorAs(t, netplay.CheckDeterminism(global, rows), &report)
	require.Equal(t, 17, report.Frame)
}

func TestAStalledPlayerDoesNotFreezeTheOtherForGood(t *testing.T) {
	eachMode(t, func(t *testing.T, p plan) {
		b := newTable(t, tallyGame(400), p)
		for _, m := range b.members[:2] {
			b.run(time.Second)
			m.paused = true
			b.run(6 * time.Second)
			m.paused = false
		}
		b.finish()
		require.Empty(t, b.members[0].Events())
	})
}

func TestAFasterClockDoesNotMakeRollbacksOneSided(t *testing.T) {
	eachReferee(t, func(t *testing.T, p plan) {
		b := newTable(t, tallyGame(3000), p)
		b.members[0].speed = 1.02
		b.finish()
		depth := func(s netplay.Status) float64 { return float64(s.Replayed) / float64(s.Rollbacks) }
		require.InDelta(t, depth(b.members[0].Status()), depth(b.members[1].Status()), 4, "unchecked, the lead would reach 60 ticks")
	})
}

func TestARollbackDuringAStallIsReplayed(t *testing.T) {
	b := newTable(t, tallyGame(300), plan{players: 3})
	allowed := []int{50, 50}
	b.corrupt(1, func(d *draft) { d.cut(allowed[0]) })
	b.corrupt(2, func(d *draft) { d.cut(allowed[1]) })
	b.run(3 * time.Second)
	before := b.members[0].Status()
	allowed[0] = 300
	b.run(200 * time.Millisecond)
	after := b.members[0].Status()
	require.Equal(t, before.Frame, after.Frame)
	require.Equal(t, after.Frame, b.members[0].State().Tick)
	require.Greater(t, after.Rollbacks, before.Rollbacks)
	allowed[1] = 300
	b.finish()
}

func TestARollbackWhileTimeSyncHoldsAPlayerBackIsReplayed(t *testing.T) {
	b := newTable(t, tallyGame(600), plan{network: far})
	b.members[1].speed = 0.9
	m, held := b.members[0], 0
	b.until(func() bool {
		before := m.Status()
		if b.tick(); m.Status().Frame == before.Frame && m.Status().Rollbacks > before.Rollbacks {
			held++
		}
		require.Equal(t, min(m.Status().Frame, 600), m.State().Tick)
		return m.Finished()
	})
	require.Positive(t, held)
	b.finish()
}

// garble has member 2 seal and send a body of its own choosing among its true packets. The others must finish alike, or stop.
func garble(t *testing.T, referee bool, bodies func(honest []byte) []byte) {
	b := newTable(t, tallyGame(40), plan{players: 3, referee: referee, Options: netplay.Options{Timeout: 300 * time.Millisecond}})
	ring, format := b.keyring(2), b.format()
	b.Tap = func(from int, to netplay.Set, packet []byte) {
		if from != 2 {
			return
		}
		d := decode(t, format, packet)
		body, _ := format.AppendRows(format.Append(nil, &d.Packet), 1000, d.first, 1, slices.Concat(d.rows...))
		if body = bodies(body); len(body) >= 4 && len(body) < 1100 {
			copy(body, packet[:4])
			for m := range to.All() {
				b.Inject(m, ring.Seal(slices.Clone(body), d.To))
			}
		}
	}
	if referee {
		b.finish(0, 1, 3)
		require.Subset(t, []int{2}, b.referee().eventsOf(netplay.Dropped))
	} else if ended := b.end(0, 1); ended[0].Finished() && ended[1].Finished() {
		b.finish(0, 1)
	}
}

func TestMalformedPacketsFromAMemberAreHarmless(t *testing.T) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		garble(t, seed%2 == 0, func(body []byte) []byte {
			body[4+random.IntN(len(body)-4)] = byte(random.Uint32() >> random.IntN(32))
			return body[:len(body)-random.IntN(3)]
		})
	}
}

// FuzzMember applies edits, each an offset and a byte, to the later packets of a member who holds true keys.
func FuzzMember(f *testing.F) {
	f.Add(true, uint8(5), []byte{10, 99}, []byte{})
	f.Add(true, uint8(20), []byte{4, 1}, []byte{1, 3, 0, 0, 0})
	f.Add(false, uint8(9), []byte{12, 127, 30, 0}, []byte{})
	f.Add(false, uint8(1), []byte{}, slices.Repeat([]byte{0}, wire.MinRoom))
	f.Fuzz(func(t *testing.T, referee bool, from uint8, edits, tail []byte) {
		count := 0
		garble(t, referee, func(body []byte) []byte {
			if count++; count < int(from%50) {
				return nil
			}
			for e := edits; len(e) >= 2; e = e[2:] {
				body[int(e[0])%len(body)] = e[1]
			}
			return append(body, tail...)
		})
	})
}
