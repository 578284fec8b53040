// Package datagram is what a relay and its members say to each other over UDP.
//
//   - The format: [Header], [Parse] and [Sealer].
//   - Reading and writing without allocation: [Socket].
package datagram

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"hash"

	"github.com/tickproof/tickproof/netplay"
)

const (
	// Version is the version of the format.
	Version = 1
	// Overhead is what a datagram adds to its body.
	Overhead = headerSize + tagSize
	// MaxSize is the largest datagram. With UDP and IPv6 headers it is 1,280 bytes.
	MaxSize = Overhead + netplay.MaxPacket
	// KeySize is the size of a ticket's key.
	KeySize = 32
	// NonceSize is the size of the body of a Hello, a Challenge and a Proof.
	NonceSize = 16
	// Rate is how many packets a second a member may send, unless a relay says otherwise.
	Rate = 600

	headerSize = 16
	tagSize    = 16
	mark       = 0x80 | Version // the top bit tells ours from STUN
)

// A Kind says what a datagram is for. Each kind goes one way only, so no
// datagram can be turned back on its sender.
type Kind uint8

const (
	// Hello asks the relay to send to this address, and keeps it doing so. Its
	// body is padding, so that no answer is larger.
	Hello Kind = iota + 1
	// Challenge answers a Hello from a new address with a nonce.
	Challenge
	// Proof returns the nonce, which shows that the member hears at that address.
	Proof
	// Welcome answers a Proof, or a Hello from the address that is already proven.
	Welcome
	// Send carries a packet to the relay.
	Send
	// Deliver carries a packet from the relay.
	Deliver
)

// A Header begins every datagram.
type Header struct {
	Kind Kind
	// To is the members that a Send is for.
	To netplay.Set
	// Ticket names the key that sealed the datagram.
	Ticket uint32
	// Sequence rises with each datagram from a member. An answer repeats it.
	Sequence uint64
}

// Parse splits a datagram, and reports whether it is well formed. Nothing in
// it is to be trusted before [Sealer.Verify].
func Parse(data []byte) (header Header, body []byte, ok bool) {
	if len(data) < Overhead || len(data) > MaxSize || data[0] != mark {
		return Header{}, nil, false
	}
	header = Header{
		Kind:     Kind(data[1]),
		To:       netplay.Set(binary.BigEndian.Uint16(data[2:])),
		Ticket:   binary.BigEndian.Uint32(data[4:]),
		Sequence: binary.BigEndian.Uint64(data[8:]),
	}
	body = data[headerSize : len(data)-tagSize]
	switch header.Kind {
	case Hello, Challenge, Proof:
		ok = len(body) == NonceSize
	case Welcome:
		ok = len(body) == 0
	case Send, Deliver:
		ok = len(body) > 0
	}
	return header, body, ok
}

// A Sealer makes and checks the datagrams of one ticket. It is not safe for
// concurrent use.
type Sealer struct {
	ticket uint32
	mac    hash.Hash
	sum    [sha256.Size]byte
}

// NewSealer returns the sealer for a ticket's number and key.
func NewSealer(ticket uint32, key []byte) *Sealer {
	return &Sealer{ticket: ticket, mac: hmac.New(sha256.New, key)}
}

// Seal builds a datagram in the buffer's space. It fills in the header's Ticket.
func (s *Sealer) Seal(buffer []byte, header Header, body []byte) []byte {
	data := buffer[:0]
	data = append(data, mark, byte(header.Kind))
	data = binary.BigEndian.AppendUint16(data, uint16(header.To))
	data = binary.BigEndian.AppendUint32(data, s.ticket)
	data = binary.BigEndian.AppendUint64(data, header.Sequence)
	data = append(data, body...)
	return append(data, s.tag(data)...)
}

// Verify reports whether a datagram was sealed with this key.
func (s *Sealer) Verify(data []byte) bool {
	end := len(data) - tagSize
	return end >= 0 && hmac.Equal(data[end:], s.tag(data[:end]))
}

func (s *Sealer) tag(data []byte) []byte {
	s.mac.Reset()
	s.mac.Write(data)
	return s.mac.Sum(s.sum[:0])[:tagSize]
}
