package netplay_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/games/duel"
	"github.com/tickproof/tickproof/games/rink"
	"github.com/tickproof/tickproof/netplay"
	"github.com/tickproof/tickproof/netplay/internal/simnet"
	"github.com/tickproof/tickproof/world"
)

func TestEightPeersAgreeOnAHostileNetwork(t *testing.T) {
	outages := map[string]func(from, to int) bool{
		"of everyone":   func(int, int) bool { return true },
		"of one player": func(from, to int) bool { return from == 3 || to == 3 },
	}
	eachMode(t, func(t *testing.T, p plan) {
		for name, outage := range outages {
			t.Run("outage "+name, func(t *testing.T) {
				p.players, p.spectators, p.network = 8, 1, hostile
				if p.Lockstep {
					p.Delay = 24
				}
				b := newTable(t, worldGame(t, &rink.Game, "", 8), p)
				b.until(func() bool { return b.members[0].Status().Confirmed >= 100 })
				b.Cut = outage
				b.run(3 * time.Second)
				require.False(t, b.members[0].Finished())
				b.Cut = nil
				transcript, err := rink.Game.Record(nil, 8, 7, b.finish())
				require.NoError(t, err)
				replayed, err := world.Replay(&rink.Game, transcript, nil)
				require.NoError(t, err)
				for _, m := range b.members {
					require.Equal(t, replayed.Hash(), m.State().Hash())
					require.Empty(t, m.Events())
					require.Equal(t, !p.Lockstep && m.config.Self < 8, m.Status().Rollbacks > 0)
				}
			})
		}
	})
}

func TestBotsPlayADuel(t *testing.T) {
	b := newTable(t, worldGame(t, &duel.Game, "", 2), plan{network: far, referee: true})
	require.Equal(t, 8191, b.game.Limit)
	for seat, m := range b.members[:2] {
		bot := m.State().Bot(seat, uint64(seat))
		m.input = func(_ world.Machine, values []int64) {
			input, err := bot()
			require.NoError(t, err)
			copy(values, input)
		}
	}
	require.Greater(t, len(b.finish()), 100)
}

func TestEmptySeatsHaveEachMinimum(t *testing.T) {
	rows := newTable(t, worldGame(t, &rink.Game, "", 3), plan{players: 3}).finish()
	require.Len(t, rows[0], 8*5)
	require.Equal(t, slices.Repeat([]int64{0, 0, 0, -127, -127}, 5), rows[0][3*5:])
}

// playScenario plays a round of a random shape on a random network, with outages, pauses and reloads.
func playScenario(t *testing.T, seed uint64) {
	random := rand.New(rand.NewPCG(seed, 99))
	upTo := func(d time.Duration) time.Duration { return time.Duration(random.Int64N(int64(d))) }
	p := plan{seed: seed, players: 2 + random.IntN(4), spectators: random.IntN(3), referee: random.IntN(2) == 0}
	p.Lockstep, p.Delay, p.Rate = random.IntN(3) == 0, random.IntN(12), []int{2, 20, 60, 60, 144}[random.IntN(5)]
	p.network = simnet.Conditions{
		Delay: upTo(150 * time.Millisecond), Jitter: upTo(40 * time.Millisecond),
		Loss: 0.3 * random.Float64(), Duplicate: 0.2 * random.Float64(), Reorder: 0.2 * random.Float64(),
	}
	b := newTable(t, tallyGame(min(200, 1+random.IntN(6*p.Rate))), p)
	for _, m := range b.members {
		m.speed = 0.98 + 0.04*random.Float64()
	}
	gone := -1
	for range 3 {
		b.run(upTo(time.Second))
		switch i := random.IntN(len(b.members)); random.IntN(5) {
		case 0:
			b.isolate(i)
		case 1:
			b.Cut = func(from, _ int) bool { return from == i }
		case 2:
			b.members[i].paused = true
		case 3:
			if gone < 0 || i != p.players { // a referee who starts again does not know whom it dropped
				b.reload(i)
			}
		case 4:
			if p.referee && i < p.players && gone < 0 {
				gone = i
				b.isolate(i)
				b.run(netplay.DefaultTimeout + 3*time.Second)
			}
		}
		b.run(upTo(2 * time.Second))
		b.Cut = nil
		for _, m := range b.members {
			m.paused = false
		}
	}
	b.finish()
	for _, m := range b.members {
		for _, e := range m.Events() {
			require.Equal(t, netplay.Event{Kind: netplay.Dropped, Member: gone, Frame: e.Frame}, e)
		}
	}
}

func TestRandomScenarios(t *testing.T) {
	for seed := range uint64(60) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { playScenario(t, seed) })
	}
}

func TestTheWidestInputFitsAPacketAmongSixteenMembers(t *testing.T) {
	game := tallyGame(100)
	game.Input, game.Missing = slices.Repeat([]netplay.Range{{Min: math.MinInt64, Max: math.MaxInt64}}, 4), nil
	eachReferee(t, func(t *testing.T, p plan) {
		p.players, p.spectators, p.Epoch, p.Delay = 8, 8, math.MaxUint32, 30
		if p.referee {
			p.spectators--
		}
		b, largest, random := newTable(t, game, p), 0, rand.New(rand.NewPCG(1, 1))
		b.Tap = func(_ int, _ netplay.Set, packet []byte) { largest = max(largest, len(packet)) }
		for _, m := range b.members {
			m.input = func(_ *tally, values []int64) { values[0], values[3] = int64(random.Uint64()), int64(random.Uint64()) }
		}
		b.finish()
		require.LessOrEqual(t, largest, netplay.MaxPacket)
		require.Greater(t, largest, 1100)
	})
}

func TestASessionStartsOnceEveryPlayerIsThere(t *testing.T) {
	eachReferee(t, func(t *testing.T, p plan) {
		p.players, p.spectators = 3, 1
		b := newTable(t, tallyGame(60), p)
		b.members[2].paused, b.members[len(b.members)-1].paused = true, true
		b.run(3 * time.Second)
		status := b.members[0].Status()
		require.False(t, status.Started)
		require.Equal(t, netplay.Set(0).With(2), status.Waiting)
		require.Empty(t, b.members[0].gave)
		b.members[2].paused = false
		b.finish(0, 1, 2)
	})
}

func TestAnIllegalInputIsAnErrorAndIsAskedForAgain(t *testing.T) {
	b := newTable(t, tallyGame(60), plan{})
	b.run(300 * time.Millisecond)
	m, frame := b.members[0], len(b.members[0].gave)
	b.Advance(2 * frameTime)
	err := m.Update(b.now(m), func(_ *tally, values []int64) { values[1] = 101 })
	require.EqualError(t, err, fmt.Sprintf("netplay: this player's input for frame %d: field 1: 101 is outside -100..100", frame))
	require.ErrorContains(t, m.Update(b.now(m), nil), "must give Update an input function")
	b.finish()
}

func TestARoundThatNeverEndsStopsAtItsLimit(t *testing.T) {
	game := tallyGame(1 << 30)
	game.Limit = 100
	eachMode(t, func(t *testing.T, p plan) {
		p.spectators = 1
		for _, m := range newTable(t, game, p).end() {
			require.ErrorIs(t, m.err, netplay.ErrEndless)
			require.Len(t, m.Rows(), 100)
			require.LessOrEqual(t, len(m.gave), 100)
		}
	})
}

func TestARoundMayEndAtItsLimitOrAtItsStart(t *testing.T) {
	eachMode(t, func(t *testing.T, p plan) {
		game := tallyGame(50)
		game.Limit = 50
		require.Len(t, newTable(t, game, p).finish(), 50)
		require.Empty(t, newTable(t, tallyGame(0), p).finish())
	})
}

type brokenTransport struct {
	netplay.Transport
	err *error
}

func (b brokenTransport) Send(to netplay.Set, packet []byte) error {
	if *b.err != nil {
		return *b.err
	}
	return b.Transport.Send(to, packet)
}

func TestATransportsErrorIsPassedOnAndLosesNothing(t *testing.T) {
	b, closed := newTable(t, tallyGame(60), plan{}), errors.New("closed")
	var err error
	b.open(0, b.game, brokenTransport{b.Port(0), &err})
	b.run(300 * time.Millisecond)
	err = closed
	require.ErrorIs(t, b.end(0)[0].err, closed)
	err, b.members[0].err = nil, nil
	b.finish()
}
