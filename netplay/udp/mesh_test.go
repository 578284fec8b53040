package udp

import (
	"context"
	"net"
	"net/netip"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pion/transport/v5"
	"github.com/pion/transport/v5/vnet"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/netplay"
	"github.com/tickproof/tickproof/netplay/internal/datagram"
	"github.com/tickproof/tickproof/netplay/relay"
)

// onLoopback returns a relay and two meshes on real sockets.
func onLoopback(t *testing.T, address string) (*relay.Relay, [2]*Mesh) {
	conn, err := net.ListenPacket("udp", address)
	if err != nil && address[0] == '[' {
		t.Skip("this machine has no IPv6 loopback")
	}
	require.NoError(t, err)
	server, done := relay.New(relay.Options{Rate: 1e6}), make(chan error)
	go func() { done <- server.Serve(t.Context(), conn) }()
	t.Cleanup(func() { require.NoError(t, <-done) })

	room := server.Open()
	var meshes [2]*Mesh
	for i := range meshes {
		meshes[i], err = Dial(t.Context(), Options{Relay: conn.LocalAddr().String(), Ticket: room.Ticket(i), Self: i,
			Signal: func(to int, data []byte) { meshes[to].Signal(i, data) }})
		require.NoError(t, err)
		t.Cleanup(func() { require.NoError(t, meshes[i].Close()) })
	}
	return server, meshes
}

func TestRealSocketsCarryPacketsBothWaysWithoutAllocating(t *testing.T) {
	for _, address := range []string{"127.0.0.1:0", "[::1]:0"} {
		t.Run(address, func(t *testing.T) {
			server, meshes := onLoopback(t, address)
			packet, buffer := make([]byte, netplay.MaxPacket), make([]byte, netplay.MaxPacket)
			exchange := func() {
				for i, mesh := range meshes {
					for n := 0; n != len(packet); n = meshes[1-i].Receive(buffer) {
						if err := mesh.Send(0b11, packet); err != nil {
							t.Fatal(err)
						}
						time.Sleep(time.Millisecond)
					}
				}
			}
			require.Zero(t, testing.AllocsPerRun(50, exchange))
			require.GreaterOrEqual(t, server.Stats().Delivered, int64(100))

			meshes[0].Connect(1)
			meshes[1].Connect(0)
			// A starved machine may lose the route for a while.
			require.Eventually(t, func() bool {
				if meshes[0].Route(1) != LAN || meshes[1].Route(0) != LAN {
					return false
				}
				drain(meshes[0])
				drain(meshes[1])
				before := server.Stats().Received
				exchange()
				return server.Stats().Received == before && testing.AllocsPerRun(1, func() { _ = meshes[0].Send(0b10, packet) }) == 0
			}, time.Minute, 10*time.Millisecond)
		})
	}
}

// A watched network fails the test if a socket is bound outside loopback.
type watched struct {
	transport.Net
	t *testing.T
}

func (w watched) ListenPacket(network, address string) (net.PacketConn, error) {
	assert.True(w.t, netip.MustParseAddrPort(address).Addr().IsLoopback(), address)
	return w.Net.ListenPacket(network, address)
}

func (w watched) ListenUDP(network string, address *net.UDPAddr) (transport.UDPConn, error) {
	assert.True(w.t, address.IP.IsLoopback(), address)
	return w.Net.ListenUDP(network, address)
}

func TestWithARelayOnLoopbackNothingLeavesTheMachine(t *testing.T) {
	onInternet(t, twoHomes, func(t *testing.T, n *internet) {
		var left atomic.Int64
		n.routers[0].AddChunkFilter(func(vnet.Chunk) bool { return left.Add(1) < 0 })
		conn, err := n.machines[0].ListenPacket("udp", "127.0.0.1:3478")
		require.NoError(t, err)
		n.relay = relay.New(relay.Options{})
		n.room = n.relay.Open()
		go func(server *relay.Relay) { assert.NoError(t, server.Serve(t.Context(), conn)) }(n.relay)
		n.tamper(func(_ int, data []byte) []byte {
			s, _ := parseSignal(data)
			assert.Empty(t, s.Public)
			s.Local, s.Public = append(s.Local, addresses("192.168.0.9:5000")...), addresses("203.0.113.2:5000")
			return s.encode()
		})

		var meshes [2]*Mesh
		for i := range meshes {
			options := n.options(i, 0)
			options.Relay, options.STUN, options.network = "127.0.0.1:3478", []string{relayAddress}, watched{n.machines[0], t}
			meshes[i] = n.dial(options)
			meshes[i].Connect(1 - i)
		}
		n.within(time.Second, meshes[0], meshes[1], LAN)
		n.requireFlow(meshes[0], meshes[1], LAN)
		require.Zero(t, left.Load())
	})
}

func TestDialSaysWhatIsWrong(t *testing.T) {
	onInternet(t, twoHomes, func(t *testing.T, n *internet) {
		for want, spoil := range map[string]func(*Options){
			"member 16 is outside 0..15":        func(o *Options) { o.Self = 16 },
			"the ticket is empty or damaged":    func(o *Options) { o.Ticket = relay.Ticket{} },
			"version 2 and this program knows":  func(o *Options) { o.Ticket.Version = 2 },
			"no relay is given":                 func(o *Options) { o.Relay = "" },
			"give the HOST:PORT":                func(o *Options) { o.Relay = "0.0.0.0:3478" },
			"missing port":                      func(o *Options) { o.Relay = relayIP },
			"write it as HOST:PORT":             func(o *Options) { o.STUN = []string{"turn:host:3478"} },
			"5 STUN servers are too many":       func(o *Options) { o.STUN = make([]string, 5) },
			relayAddress + ": no answer in 10s": func(*Options) { n.room.Ticket(0) },
		} {
			options := n.options(0, 0)
			spoil(&options)
			_, err := Dial(t.Context(), options)
			require.ErrorContains(t, err, want)
		}
		ctx, cancel := context.WithTimeout(t.Context(), latency)
		defer cancel()
		_, err := Dial(ctx, n.options(0, 0))
		require.ErrorIs(t, err, context.DeadlineExceeded)
	})
}

func TestAMeshOutlivesBadCallsAndClosesAtAnyMoment(t *testing.T) {
	for _, after := range []time.Duration{0, 10, 50, 130, 300, 1500} {
		onInternet(t, twoHomes, func(t *testing.T, n *internet) {
			a, b := n.pair()
			for _, member := range []int{-1, 0, netplay.MaxMembers} {
				a.Connect(member)
				a.Signal(member, signal{Kind: ready}.encode())
				require.Equal(t, Relayed, a.Route(member))
			}
			require.ErrorContains(t, a.Send(everyone, make([]byte, netplay.MaxPacket+1)), "1201 bytes is outside 1..1200")
			time.Sleep(after * time.Millisecond)

			start := time.Now()
			for _, mesh := range []*Mesh{a, b} {
				require.NoError(t, mesh.Close())
				mesh.Connect(2)
				require.ErrorIs(t, mesh.Send(everyone, []byte("late")), net.ErrClosed)
			}
			require.Less(t, time.Since(start), latency)
			require.Equal(t, Relayed, a.Route(1))
		})
	}
}

func TestAStrangersDatagramsReachNoInboxAndMoveNoRoute(t *testing.T) {
	onInternet(t, []site{{fullCone, 1}, {fullCone, 1}, {fullCone, 1}}, func(t *testing.T, n *internet) {
		ports := map[netip.AddrPort]bool{}
		n.block(func(from, _ netip.AddrPort) bool {
			ports[from] = true
			return false
		})
		options := n.options(0, 0)
		a, b := n.dial(options), n.dial(n.options(1, 1))
		a.Connect(1)
		b.Connect(0)
		n.within(2*time.Second, a, b, Direct)
		n.block(nil)

		stranger, err := n.machines[2].ListenPacket("udp", "0.0.0.0:0")
		require.NoError(t, err)
		forger := datagram.NewSealer(options.Ticket.ID, nil)
		for port := range ports {
			for kind := range datagram.Deliver + 1 {
				data := forger.Seal(nil, datagram.Header{Kind: kind, To: everyone, Sequence: 1 << 63}, make([]byte, datagram.NonceSize))
				_, err := stranger.WriteTo(data, net.UDPAddrFromAddrPort(port))
				require.NoError(t, err)
			}
		}
		time.Sleep(5 * latency)
		require.Empty(t, append(drain(a), drain(b)...))
		n.requireFlow(a, b, Direct)
		n.room.Send(2, 0b1, []byte("still here"))
		time.Sleep(2 * latency)
		require.Equal(t, []string{"still here"}, drain(a))
	})
}

func TestADirectPeerHasARateToo(t *testing.T) {
	onInternet(t, []site{{fullCone, 2}}, func(t *testing.T, n *internet) {
		a, b := n.pair()
		n.within(time.Second, a, b, LAN)
		for range 2 * datagram.Rate {
			require.NoError(t, a.Send(0b10, []byte("x")))
			synctest.Wait()
		}
		require.Len(t, drain(b), datagram.Rate)
	})
}

func TestADirectPeerSendsInNoOthersName(t *testing.T) {
	onInternet(t, []site{{fullCone, 2}}, func(t *testing.T, n *internet) {
		a, b := n.pair()
		n.within(time.Second, a, b, LAN)
		require.NoError(t, a.Send(0b10, []byte("\x01\x02to")))
		require.NoError(t, a.Send(0b10, []byte("\x01\x00to")))
		synctest.Wait()
		require.Equal(t, []string{"\x01\x00to"}, drain(b))
	})
}
