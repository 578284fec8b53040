package netplay_test

// Honest players who are slow, or play a slow game, against members who would have them dropped.

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/netplay"
	"github.com/tickproof/tickproof/netplay/internal/simnet"
	"github.com/tickproof/tickproof/netplay/internal/wire"
)

func TestAFalseFrameGetsNoSlowPageDropped(t *testing.T) {
	for _, frames := range []int{60, 120} {
		b := newTable(t, tallyGame(1500), plan{referee: true, network: far, Options: netplay.Options{Timeout: 5 * time.Second}})
		b.corrupt(1, func(d *draft) { d.Frame = 0 })
		b.run(time.Second)
		for i := 0; !b.referee().Finished(); i++ {
			b.members[0].paused = i%frames != 0
			b.tick()
			require.Empty(t, b.referee().Events(), "an update every %d frames", frames)
		}
	}
}

// A flooded transport gets, before each update, what three spectators can send in a frame at the relay's rate.
type flooded struct {
	netplay.Transport
	*simnet.Network
	member int
	last   time.Duration
}

func (f *flooded) Receive(buffer []byte) int {
	for i := 0; i < 30 && f.last < f.Elapsed(); i++ {
		junk := [netplay.MaxPacket]byte{byte(i % 2 * wire.Version), byte(3 + i%3)}
		f.Inject(f.member, junk[:])
	}
	f.last = f.Elapsed()
	return f.Transport.Receive(buffer)
}

func TestAFloodCrowdsNobodyOut(t *testing.T) {
	for name, victim := range map[string]int{"a player": 0, "the referee": 2} {
		t.Run(name, func(t *testing.T) {
			b := newTable(t, tallyGame(240), plan{referee: true, spectators: 3, Options: netplay.Options{Timeout: time.Second}})
			b.open(victim, b.game, &flooded{Transport: b.Port(victim), Network: b.Network, member: victim})
			b.finish(0, 1, 2)
			require.Empty(t, b.referee().Events())
		})
	}
}

func TestWaitingForASlowGamesTickIsNotHoldingItUp(t *testing.T) {
	const away = netplay.DefaultTimeout - 500*time.Millisecond
	eachMode(t, func(t *testing.T, p plan) {
		p.Rate, p.Delay = 1, 0
		for _, after := range []time.Duration{0, 2900 * time.Millisecond} {
			b := newTable(t, tallyGame(8), p)
			b.run(after)
			b.members[1].paused = true
			b.run(away)
			b.reload(1)
			b.members[1].paused = false
			b.finish()
			require.Empty(t, b.members[0].Events(), "it left after %v", after)
		}
	})
}
