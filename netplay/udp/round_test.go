package udp

import (
	"testing"
	"time"

	"github.com/pion/transport/v5/vnet"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/games/duel"
	"github.com/tickproof/tickproof/netplay"
	"github.com/tickproof/tickproof/netplay/relay"
	"github.com/tickproof/tickproof/world"
)

// A referee is a member in the host's process.
type referee struct {
	netplay.Inbox
	room *relay.Room
}

func (r *referee) Send(to netplay.Set, packet []byte) error {
	r.room.Send(2, to, packet)
	return nil
}

func TestBotsPlayAWholeRefereedDuel(t *testing.T) {
	for name, c := range map[string]struct {
		nat         vnet.NATType
		first, last Route
	}{
		"directly":               {portRestricted, Direct, Direct},
		"relayed":                {symmetric, Relayed, Relayed},
		"through a route's loss": {portRestricted, Direct, Relayed},
	} {
		t.Run(name, func(t *testing.T) {
			onInternet(t, []site{{c.nat, 1}, {c.nat, 1}}, func(t *testing.T, n *internet) {
				a, b := n.pair()
				host := &referee{room: n.room}
				n.room.Attach(2, host.Put)
				sessions, bots := startDuel(t, a, b, host)

				for frame, finished := 0, false; !finished; frame++ {
					require.Less(t, frame, 60*300, "the round never ended")
					if frame == 90 {
						n.within(0, a, b, c.first)
						if c.last != c.first {
							n.block(bypassesRelay)
						}
					}
					finished = true
					for i, session := range sessions {
						require.NoError(t, session.Update(time.Now(), bots[i]))
						finished = finished && session.Finished()
					}
					time.Sleep(time.Second / 60)
				}

				n.within(0, a, b, c.last)
				require.Zero(t, n.relay.Stats().Limited)
				rows := sessions[2].Rows()
				require.Greater(t, len(rows), 180)
				replay := bootDuel(t)
				for _, row := range rows {
					replay.Step(row)
				}
				for _, session := range sessions {
					require.Equal(t, rows, session.Rows())
					require.Equal(t, replay.Hash(), session.State().Hash())
				}
			})
		})
	}
}

func bootDuel(t *testing.T) world.Machine {
	setup, err := duel.Game.Setup(0)
	require.NoError(t, err)
	start, err := duel.Game.Boot(setup, 2, 7)
	require.NoError(t, err)
	return start
}

// startDuel returns the sessions of two players and a referee, and the input of each.
func startDuel(t *testing.T, transports ...netplay.Transport) (sessions [3]*netplay.Session[world.Machine], bots [3]func(world.Machine, []int64)) {
	key := func(member int) netplay.PrivateKey { return netplay.KeyFrom([32]byte{1: byte(member + 1)}) }
	members := []netplay.Member{{Key: key(0).Public()}, {Key: key(1).Public()}, {Role: netplay.Referee, Key: key(2).Public()}}
	for i, transport := range transports {
		game, err := netplay.World(&duel.Game, bootDuel(t))
		require.NoError(t, err)
		sessions[i], err = netplay.New(game, netplay.Options{Members: members, Self: i, Key: key(i)}, transport)
		require.NoError(t, err)
	}
	for seat := range 2 {
		bot := sessions[seat].State().Bot(seat, uint64(seat))
		bots[seat] = func(_ world.Machine, values []int64) {
			chosen, err := bot()
			require.NoError(t, err)
			copy(values, chosen)
		}
	}
	return sessions, bots
}
