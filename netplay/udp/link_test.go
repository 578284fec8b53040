package udp

import (
	"fmt"
	"math/rand/v2"
	"net/netip"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pion/stun/v4"
	"github.com/pion/transport/v5/vnet"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/netplay"
)

var twoHomes = []site{{portRestricted, 1}, {portRestricted, 1}}

func TestTheRouteThroughEachPairOfNATs(t *testing.T) {
	names := []string{"full cone", "restricted cone", "port-restricted cone", "symmetric"}
	nats := []vnet.NATType{fullCone, restrictedCone, portRestricted, symmetric}
	routes := [][]Route{
		{Direct, Direct, Direct, Direct},
		{Direct, Direct, Direct, Direct},
		{Direct, Direct, Direct, Relayed},
		{Direct, Direct, Relayed, Relayed},
	}
	for i := range nats {
		for j, route := range routes[i] {
			t.Run(names[i]+" to "+names[j], func(t *testing.T) {
				onInternet(t, []site{{nats[i], 1}, {nats[j], 1}}, func(_ *testing.T, n *internet) {
					a, b := n.pair()
					n.requireFlow(a, b, Relayed)
					for range 2 {
						time.Sleep(4 * time.Second)
						n.requireFlow(a, b, route)
					}
				})
			})
		}
	}
}

func TestPeersBehindOneAddressUseTheLAN(t *testing.T) {
	for _, nat := range []vnet.NATType{fullCone, symmetric} {
		onInternet(t, []site{{nat, 2}}, func(_ *testing.T, n *internet) {
			a, b := n.pair()
			n.within(time.Second, a, b, LAN)
			n.block(func(_, _ netip.AddrPort) bool { return true })
			time.Sleep(3 * time.Second)
			n.requireFlow(a, b, LAN)
		})
	}
}

func TestOneSendTakesEachMembersRouteAndOneDatagramToTheRelay(t *testing.T) {
	onInternet(t, []site{{portRestricted, 2}, {fullCone, 1}, {symmetric, 2}}, func(t *testing.T, n *internet) {
		sender, browser := n.dial(n.options(0, 0)), new(netplay.Inbox)
		n.room.Attach(5, browser.Put)
		for i := 1; i < 5; i++ {
			n.dial(n.options(i, i)).Connect(0)
			sender.Connect(i)
		}
		time.Sleep(3 * time.Second)
		require.NoError(t, sender.Send(everyone, []byte("all")))
		time.Sleep(3 * latency)

		for i, route := range map[int]Route{1: LAN, 2: Direct, 3: Relayed, 4: Relayed} {
			require.Equal(t, route, sender.Route(i))
			require.Equal(t, []string{"all"}, drain(n.meshes[i].Load()))
		}
		require.Equal(t, []string{"all"}, drain(browser))
		require.Empty(t, drain(sender))
		require.EqualValues(t, 1, n.relay.Stats().Received)
		require.EqualValues(t, 3, n.relay.Stats().Delivered)

		n.room.Send(5, 0b1, []byte("back"))
		time.Sleep(2 * latency)
		require.Equal(t, []string{"back"}, drain(sender))
	})
}

func TestAOneWayPathNeverBecomesDirect(t *testing.T) {
	for deaf := range 2 {
		onInternet(t, []site{{fullCone, 1}, {fullCone, 1}}, func(t *testing.T, n *internet) {
			n.block(func(from, to netip.AddrPort) bool { return bypassesRelay(from, to) && to.Addr() == publicIP(deaf) })
			a, b := n.pair()
			for range 150 {
				n.requireFlow(a, b, Relayed)
			}
			require.GreaterOrEqual(t, n.attemptCount(), 4)
		})
	}
}

func TestADeadRouteFallsBackAndReturns(t *testing.T) {
	for name, dead := range map[string]func(to netip.Addr) bool{
		"both ways":     func(netip.Addr) bool { return true },
		"to the caller": func(to netip.Addr) bool { return to == publicIP(0) },
		"to the other":  func(to netip.Addr) bool { return to == publicIP(1) },
	} {
		t.Run(name, func(t *testing.T) {
			onInternet(t, twoHomes, func(_ *testing.T, n *internet) {
				a, b := n.pair()
				time.Sleep(3 * time.Second)
				n.requireFlow(a, b, Direct)

				n.block(func(from, to netip.AddrPort) bool { return bypassesRelay(from, to) && dead(to.Addr()) })
				n.within(1100*time.Millisecond, a, b, Relayed)
				n.requireFlow(a, b, Relayed)

				time.Sleep(10 * time.Second)
				n.block(nil)
				n.within(15*time.Second, a, b, Direct)
				n.requireFlow(a, b, Direct)
			})
		})
	}
}

func TestALossyPathStillBecomesDirect(t *testing.T) {
	onInternet(t, twoHomes, func(_ *testing.T, n *internet) {
		random := rand.New(rand.NewPCG(3, 4))
		n.block(func(from, to netip.AddrPort) bool { return bypassesRelay(from, to) && random.IntN(10) < 3 })
		a, b := n.pair()
		n.within(2*time.Minute, a, b, Direct)
	})
}

func TestAPeerThatRestartsComesBack(t *testing.T) {
	for member := range 2 {
		for _, moves := range []bool{false, true} {
			t.Run(fmt.Sprintf("member %d, moves %t", member, moves), func(t *testing.T) {
				onInternet(t, []site{{portRestricted, 1}, {portRestricted, 1}, {restrictedCone, 1}}, func(t *testing.T, n *internet) {
					options := n.options(member, member)
					old, other := n.dial(options), n.dial(n.options(1-member, 1-member))
					old.Connect(other.self)
					other.Connect(member)
					n.within(2*time.Second, old, other, Direct)
					require.NoError(t, old.Close())

					if moves {
						options = n.options(member, 2)
					}
					back := n.dial(options)
					back.Connect(other.self)
					n.within(300*time.Millisecond, back, other, Relayed)
					n.requireFlow(back, other, Relayed)
					n.within(3*time.Second, back, other, Direct)
					n.requireFlow(back, other, Direct)
				})
			})
		}
	}
}

func TestAPeerWhoseNATForgetsItComesBackAtANewAddress(t *testing.T) {
	forgetful := portRestricted
	forgetful.MappingLifeTime = time.Second
	onInternet(t, []site{{forgetful, 1}, {portRestricted, 1}}, func(t *testing.T, n *internet) {
		var cut atomic.Bool
		n.routers[0].AddChunkFilter(func(vnet.Chunk) bool { return !cut.Load() })
		a, b := n.pair()
		n.within(2*time.Second, a, b, Direct)

		// From here on its old ports are dead, whatever the NAT does.
		old := map[netip.AddrPort]bool{}
		n.block(func(from, _ netip.AddrPort) bool {
			old[from] = from.Addr() == publicIP(0)
			return false
		})
		time.Sleep(time.Second)
		n.block(func(from, to netip.AddrPort) bool { return old[from] || old[to] })

		cut.Store(true)
		time.Sleep(6 * time.Second)
		require.False(t, a.Online())
		cut.Store(false)
		time.Sleep(helloInterval + 5*latency)
		require.True(t, a.Online())
		n.requireFlow(a, b, Relayed)
		n.within(15*time.Second, a, b, Direct)
		n.requireFlow(a, b, Direct)
	})
}

func TestEitherSideMayConnectFirstAndNeitherAlone(t *testing.T) {
	for first := range 2 {
		for _, gap := range []time.Duration{time.Second, 2 * time.Minute} {
			onInternet(t, twoHomes, func(t *testing.T, n *internet) {
				a, b := n.dial(n.options(first, 0)), n.dial(n.options(1-first, 1))
				n.tamper(func(from int, data []byte) []byte {
					assert.Equal(t, first, from, "a member showed its addresses unasked")
					return data
				})
				a.Connect(b.self)
				time.Sleep(gap)
				n.requireFlow(a, b, Relayed)

				n.tamper(nil)
				b.Connect(a.self)
				n.within(3*time.Second, a, b, Direct)
				attempts := n.attemptCount()
				a.Connect(b.self)
				time.Sleep(5 * time.Second)
				n.requireFlow(a, b, Direct)
				require.Equal(t, attempts, n.attemptCount())
			})
		}
	}
}

func TestLostSignalsOnlyDelayARoute(t *testing.T) {
	for mute := range 2 {
		onInternet(t, twoHomes, func(_ *testing.T, n *internet) {
			n.tamper(func(from int, data []byte) []byte {
				if from == mute {
					return nil
				}
				return data
			})
			a, b := n.pair()
			time.Sleep(3 * time.Second)
			n.requireFlow(a, b, Relayed)
			n.tamper(nil)
			n.within(10*time.Second, a, b, Direct)
		})
	}
}

func TestASilentSTUNServerOnlyDelaysARoute(t *testing.T) {
	onInternet(t, twoHomes, func(t *testing.T, n *internet) {
		asked := false
		n.block(func(_, to netip.AddrPort) bool {
			asked = asked || to.String() == "203.0.113.99:3478"
			return false
		})
		options := n.options(0, 0)
		options.STUN = []string{"stun:203.0.113.99"}
		a, b := n.dial(options), n.dial(n.options(1, 1))
		a.Connect(1)
		b.Connect(0)
		n.within(4*time.Second, a, b, Direct)
		n.block(nil)
		require.True(t, asked)
	})
}

func TestAPacketThatLooksLikeSTUNStillArrives(t *testing.T) {
	onInternet(t, twoHomes, func(t *testing.T, n *internet) {
		a, b := n.pair()
		n.within(2*time.Second, a, b, Direct)
		packet := stun.MustBuild(stun.TransactionID, stun.BindingRequest).Raw
		require.NoError(t, a.Send(0b10, packet))
		time.Sleep(3 * latency)
		require.Equal(t, []string{string(packet)}, drain(b))
	})
}
