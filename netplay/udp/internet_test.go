package udp

import (
	"fmt"
	"net/netip"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pion/logging"
	"github.com/pion/transport/v5/vnet"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/netplay"
	"github.com/tickproof/tickproof/netplay/relay"
)

const (
	relayIP      = "203.0.113.200"
	relayAddress = relayIP + ":3478"
	latency      = 20 * time.Millisecond
	everyone     = ^netplay.Set(0)
)

var (
	fullCone       = vnet.NATType{}
	restrictedCone = vnet.NATType{FilteringBehavior: vnet.EndpointAddrDependent}
	portRestricted = vnet.NATType{FilteringBehavior: vnet.EndpointAddrPortDependent}
	symmetric      = vnet.NATType{MappingBehavior: vnet.EndpointAddrPortDependent, FilteringBehavior: vnet.EndpointAddrPortDependent}

	quiet = &logging.DefaultLoggerFactory{DefaultLogLevel: logging.LogLevelDisabled}
)

// An internet is pion's virtual network on a virtual clock, with a relay, one
// room and a lobby that passes signals. Nothing in it opens a real socket.
type internet struct {
	t        *testing.T
	routers  []*vnet.Router
	relay    *relay.Relay
	room     *relay.Room
	machines []*vnet.Net
	meshes   [netplay.MaxMembers]atomic.Pointer[Mesh]

	mu       sync.Mutex
	blocks   func(from, to netip.AddrPort) bool
	lobby    func(from int, data []byte) []byte // may change a signal
	attempts map[string]bool                    // the credentials seen in signals
}

// A site is a NAT with machines behind it. Site i is at publicIP(i).
type site struct {
	nat      vnet.NATType
	machines int
}

func publicIP(site int) netip.Addr { return netip.AddrFrom4([4]byte{203, 0, 113, byte(site + 1)}) }

func onInternet(t *testing.T, sites []site, test func(t *testing.T, n *internet)) {
	synctest.Test(t, func(t *testing.T) {
		wan, err := vnet.NewRouter(&vnet.RouterConfig{CIDR: "0.0.0.0/0", MinDelay: latency, LoggerFactory: quiet})
		require.NoError(t, err)
		n := &internet{t: t, relay: relay.New(relay.Options{}), attempts: map[string]bool{}}
		n.room = n.relay.Open()
		for i, site := range sites {
			// Every site has the same private range, as homes do.
			router, err := vnet.NewRouter(&vnet.RouterConfig{
				CIDR: "192.168.0.0/24", StaticIPs: []string{publicIP(i).String()}, NATType: &site.nat, LoggerFactory: quiet,
			})
			require.NoError(t, err)
			require.NoError(t, wan.AddRouter(router))
			n.routers = append(n.routers, router)
			for j := range site.machines {
				n.machines = append(n.machines, addMachine(t, router, fmt.Sprintf("192.168.0.%d", j+2)))
			}
		}
		conn, err := addMachine(t, wan, relayIP).ListenPacket("udp", relayAddress)
		require.NoError(t, err)
		wan.AddChunkFilter(n.passes)
		require.NoError(t, wan.Start())
		done := make(chan error)
		go func(server *relay.Relay) { done <- server.Serve(t.Context(), conn) }(n.relay)
		t.Cleanup(func() {
			require.NoError(t, <-done)
			require.NoError(t, wan.Stop())
			time.Sleep(time.Minute) // for pion's timers
		})
		test(t, n)
	})
}

func addMachine(t *testing.T, router *vnet.Router, ip string) *vnet.Net {
	machine, err := vnet.NewNet(&vnet.NetConfig{StaticIPs: []string{ip}})
	require.NoError(t, err)
	require.NoError(t, router.AddNet(machine))
	return machine
}

func (n *internet) passes(chunk vnet.Chunk) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.blocks == nil || !n.blocks(netip.MustParseAddrPort(chunk.SourceAddr().String()), netip.MustParseAddrPort(chunk.DestinationAddr().String()))
}

// block shows a function each datagram between sites, and drops those for which it is true.
func (n *internet) block(blocks func(from, to netip.AddrPort) bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.blocks = blocks
}

func (n *internet) tamper(lobby func(from int, data []byte) []byte) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.lobby = lobby
}

func (n *internet) attemptCount() int {
	n.mu.Lock()
	defer n.mu.Unlock()
	return len(n.attempts)
}

func (n *internet) options(member, machine int) Options {
	return Options{Relay: relayAddress, Ticket: n.room.Ticket(member), Self: member, network: n.machines[machine],
		Signal: func(to int, data []byte) {
			n.mu.Lock()
			defer n.mu.Unlock()
			if s, ok := parseSignal(data); ok && s.User != "" {
				n.attempts[s.User] = true
			}
			if n.lobby != nil {
				data = n.lobby(member, data)
			}
			time.AfterFunc(2*latency, func() {
				if mesh := n.meshes[to].Load(); mesh != nil {
					mesh.Signal(member, data)
				}
			})
		}}
}

func (n *internet) dial(options Options) *Mesh {
	mesh, err := Dial(n.t.Context(), options)
	require.NoError(n.t, err)
	n.t.Cleanup(func() { require.NoError(n.t, mesh.Close()) })
	n.meshes[options.Self].Store(mesh)
	return mesh
}

// pair returns members 0 and 1 on the first two machines, each looking for the other.
func (n *internet) pair() (a, b *Mesh) {
	a, b = n.dial(n.options(0, 0)), n.dial(n.options(1, 1))
	a.Connect(1)
	b.Connect(0)
	return a, b
}

// within waits on the virtual clock for two meshes to have a route.
func (n *internet) within(limit time.Duration, a, b *Mesh, route Route) {
	n.t.Helper()
	for end := time.Now().Add(limit); a.Route(b.self) != route || b.Route(a.self) != route; time.Sleep(10 * time.Millisecond) {
		require.True(n.t, time.Now().Before(end), "after %s the routes are %s and %s, not %s", limit, a.Route(b.self), b.Route(a.self), route)
	}
}

// requireFlow checks that a full packet passes once each way, by the given route.
func (n *internet) requireFlow(a, b *Mesh, route Route) {
	n.t.Helper()
	before := n.relay.Stats().Received
	for from, to := range map[*Mesh]*Mesh{a: b, b: a} {
		require.Equal(n.t, route, from.Route(to.self))
		packet := fmt.Sprintf("%*v", netplay.MaxPacket, time.Now())
		require.NoError(n.t, from.Send(netplay.Set(0).With(to.self), []byte(packet)))
		time.Sleep(3 * latency)
		require.Equal(n.t, []string{packet}, drain(to))
	}
	require.Equal(n.t, map[Route]int64{Relayed: 2}[route], n.relay.Stats().Received-before, "packets through the relay")
}

func drain(from interface{ Receive([]byte) int }) (packets []string) {
	buffer := make([]byte, netplay.MaxPacket)
	for n := from.Receive(buffer); n > 0; n = from.Receive(buffer) {
		packets = append(packets, string(buffer[:n]))
	}
	return packets
}

func bypassesRelay(from, to netip.AddrPort) bool {
	return from.String() != relayAddress && to.String() != relayAddress
}
