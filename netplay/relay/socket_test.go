package relay

import (
	"bytes"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/netplay"
	"github.com/tickproof/tickproof/netplay/internal/datagram"
)

const everyone = ^netplay.Set(0)

// These addresses exist only on a wire.
var (
	home      = netip.MustParseAddrPort("192.0.2.1:5000")
	away      = netip.MustParseAddrPort("192.0.2.2:5000")
	elsewhere = netip.MustParseAddrPort("[2001:db8::3]:5000")
	padding   = make([]byte, datagram.NonceSize)
)

// A fakeSocket stands in for a relay's socket, and keeps what the relay writes.
type fakeSocket struct {
	datagram.Socket
	*Relay
	t    testing.TB
	sent map[netip.AddrPort][][]byte
}

func newFakeSocket(t testing.TB, options Options) *fakeSocket {
	w := &fakeSocket{Relay: New(options), t: t, sent: map[netip.AddrPort][][]byte{}}
	w.socket.Store(new(datagram.Socket(w)))
	return w
}

func (w *fakeSocket) WriteToUDPAddrPort(data []byte, to netip.AddrPort) (int, error) {
	w.sent[to] = append(w.sent[to], bytes.Clone(data))
	return len(data), nil
}

// take returns the bodies of what has gone to an address, which must all be of one kind.
func (w *fakeSocket) take(at netip.AddrPort, kind datagram.Kind) (bodies []string) {
	w.t.Helper()
	for _, data := range w.sent[at] {
		header, body, ok := datagram.Parse(data)
		require.True(w.t, ok)
		require.Equal(w.t, kind, header.Kind)
		bodies = append(bodies, string(body))
	}
	delete(w.sent, at)
	return bodies
}

// join proves a holder's address, and returns the datagrams that did it.
func (w *fakeSocket) join(h *holder, at netip.AddrPort) (hello, proof []byte) {
	w.t.Helper()
	hello = h.hello()
	require.True(w.t, w.handle(hello, at))
	proof = h.proof(w.take(at, datagram.Challenge)[0])
	require.True(w.t, w.handle(proof, at))
	require.Len(w.t, w.take(at, datagram.Welcome), 1)
	return hello, proof
}

// A holder makes the datagrams of a ticket.
type holder struct {
	sealer   *datagram.Sealer
	sequence uint64
	buffer   []byte // if set, each datagram overwrites the last
}

func hold(ticket Ticket) *holder { return &holder{sealer: datagram.NewSealer(ticket.ID, ticket.Key)} }

func (h *holder) seal(kind datagram.Kind, to netplay.Set, body []byte) []byte {
	h.sequence++
	return h.sealer.Seal(h.buffer, datagram.Header{Kind: kind, To: to, Sequence: h.sequence}, body)
}

func (h *holder) hello() []byte             { return h.seal(datagram.Hello, 0, padding) }
func (h *holder) proof(nonce string) []byte { return h.seal(datagram.Proof, 0, []byte(nonce)) }
func (h *holder) send(to netplay.Set, packet string) []byte {
	return h.seal(datagram.Send, to, []byte(packet))
}

// listen attaches a member, and returns what it has been given.
func listen(room *Room, member int) *[]string {
	packets := new([]string)
	room.Attach(member, func(packet []byte) { *packets = append(*packets, string(packet)) })
	return packets
}
