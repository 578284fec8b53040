package relay

import (
	"context"
	"net"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/netplay"
	"github.com/tickproof/tickproof/netplay/internal/datagram"
)

func loopback(t testing.TB) *net.UDPConn {
	conn, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

// serve runs a relay on loopback, with no rate to speak of.
func serve(t testing.TB) (*Relay, *net.UDPAddr) {
	r, conn, done := New(Options{Rate: 1e9}), loopback(t), make(chan error)
	go func() { done <- r.Serve(t.Context(), conn) }()
	t.Cleanup(func() { require.NoError(t, <-done) })
	return r, conn.LocalAddr().(*net.UDPAddr)
}

// A client is a member on a real socket.
type client struct {
	*holder
	t    testing.TB
	conn *net.UDPConn
}

func dial(t testing.TB, address *net.UDPAddr, ticket Ticket) client {
	conn, err := net.DialUDP("udp", nil, address)
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	require.NoError(t, conn.SetDeadline(time.Now().Add(5*time.Minute)))
	c := client{hold(ticket), t, conn}
	c.buffer = make([]byte, datagram.MaxSize)
	c.write(c.hello())
	c.write(c.proof(string(c.read(datagram.Challenge))))
	c.read(datagram.Welcome)
	return c
}

func (c client) write(data []byte) {
	if _, err := c.conn.Write(data); err != nil {
		c.t.Fatal(err)
	}
}

func (c client) read(kind datagram.Kind) []byte {
	n, err := c.conn.Read(c.buffer)
	header, body, ok := datagram.Parse(c.buffer[:n])
	if err != nil || !ok || header.Kind != kind {
		c.t.Fatalf("read kind %d in place of %d: %v", header.Kind, kind, err)
	}
	return body
}

// A duel is two players on UDP with no direct route, and a referee in the host.
type duel struct {
	room    *Room
	players [2]client
	referee netplay.Inbox
}

func newDuel(t testing.TB, r *Relay, address *net.UDPAddr) *duel {
	d := &duel{room: r.Open()}
	d.players = [2]client{dial(t, address, d.room.Ticket(0)), dial(t, address, d.room.Ticket(1))}
	d.room.Attach(2, d.referee.Put)
	return d
}

func (d *duel) send(packet []byte) {
	for _, player := range d.players {
		player.write(player.seal(datagram.Send, everyone, packet))
	}
	d.room.Send(2, everyone, packet)
}

func (d *duel) receive(buffer []byte) {
	for _, player := range d.players {
		player.read(datagram.Deliver)
		player.read(datagram.Deliver)
	}
	for d.referee.Receive(buffer) > 0 {
		continue
	}
}

func TestRelayingOnARealSocketDoesNotAllocate(t *testing.T) {
	r, address := serve(t)
	d, packet := newDuel(t, r, address), make([]byte, netplay.MaxPacket)
	require.Zero(t, testing.AllocsPerRun(100, func() {
		d.send(packet)
		d.receive(packet)
	}))
	require.EqualValues(t, 303, r.Stats().Received)
}

func TestJunkIsCountedAndStopsNothing(t *testing.T) {
	r, address := serve(t)
	c := dial(t, address, r.Open().Ticket(0))
	for _, size := range []int{0, 1, datagram.Overhead, 9000} {
		c.write(make([]byte, size))
	}
	c.write(c.hello())
	c.read(datagram.Welcome)
	require.EqualValues(t, 4, r.Stats().Refused)
	require.ErrorContains(t, r.Serve(t.Context(), loopback(t)), "already serving")
}

func TestServeEndsWithItsContextOrItsSocket(t *testing.T) {
	r, conn := New(Options{}), loopback(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	require.NoError(t, r.Serve(ctx, conn))
	require.ErrorIs(t, r.Serve(t.Context(), conn), net.ErrClosed)
}

// BenchmarkDuels relays one frame of 200 refereed duels over loopback: 400
// datagrams in, 800 out, and 400 packets to the referees. The time includes the
// players' own sockets, which a host does not pay for. 60 frames/s keep up.
func BenchmarkDuels(b *testing.B) {
	r, address := serve(b)
	duels := make([]*duel, 200)
	for i := range duels {
		duels[i] = newDuel(b, r, address)
	}
	packet, buffer := make([]byte, 200), make([]byte, netplay.MaxPacket)
	b.ReportAllocs()
	for b.Loop() {
		// A frame goes in parts, which fit the smallest socket buffer.
		for part := range slices.Chunk(duels, 40) {
			for _, d := range part {
				d.send(packet)
			}
			for _, d := range part {
				d.receive(buffer)
			}
		}
	}
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "frames/s")
}
