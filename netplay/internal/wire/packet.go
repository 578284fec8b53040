// Package wire encodes the body of a session's packets, as docs/netplay.md lays it out.
// It allocates nothing for a packet.
package wire

import (
	"encoding/binary"
	"errors"
	"math"
	"math/bits"

	"github.com/tickproof/tickproof/sim"
)

// Version is the first byte of every packet.
const Version = 1

// The limits of a packet.
const (
	MaxPlayers = 8
	MaxMembers = 16
	MaxTrail   = 64 // checksums in an audit

	// MinRoom is how many bytes of rows fit beside the longest header and 15 tags.
	MinRoom = 768
)

// The reasons to refuse a packet.
var (
	ErrVersion   = errors.New("the packet is of another version")
	ErrMalformed = errors.New("the packet is malformed")
)

// A Packet is all that one member says at one time.
type Packet struct {
	From     int
	To       uint16 // a set of members
	Epoch    uint32 // rises when the sender resumes
	Sequence uint32 // counts its packets in this epoch
	Stamp    uint16 // its clock, in milliseconds
	Started  bool

	Frame   int             // how far its clock has come
	Final   int             // how many final rows it has
	Acks    [MaxPlayers]int // how much of each player's input it has
	Dropped uint8           // the set of players whom the referee has dropped,
	Missing [MaxPlayers]int // and from which frames

	Notes [MaxMembers]Note // for each member of To
	Check Check
	Rows  Rows // read by Decode, and ignored by Append
}

// A Note is the part of a packet that is for one recipient.
type Note struct {
	Heard bool   // the sender has had a packet from it
	Epoch uint32 // of the newest such packet
	Echo  uint16 // that packet's stamp, plus the time since it came
}

// A Digest is the end of a chain of SHA-256 hashes over rows.
type Digest [20]byte

// A Check is what the sender made of the final rows before a frame.
type Check struct {
	Frame  int
	Digest Digest
	Sum    uint64 // chains the checksums of the states up to this frame's

	// Prints, if there are any, are a short hash of each player's part of the rows, to tell whose differs.
	HasPrints bool
	Prints    [MaxPlayers]uint32

	// An audit is a check that the sender has simulated twice. Trail has the Sum of
	// each frame of a run that ends at Frame, in 8 bytes each.
	Trail []byte
}

const (
	flagStarted = 1 << iota
	flagPrints
	flags = flagStarted | flagPrints
)

var le = binary.LittleEndian

// Address returns the sender and the recipients of a packet that has yet to be authenticated.
func Address(packet []byte) (from int, to uint16, err error) {
	switch {
	case len(packet) < 4 || packet[1] >= MaxMembers:
		return 0, 0, ErrMalformed
	case packet[0] != Version:
		return int(packet[1]), 0, ErrVersion
	}
	return int(packet[1]), le.Uint16(packet[2:]), nil
}

// Nobody is the sender of what is not a packet of this version.
const Nobody = MaxMembers

// Sender returns the member whom a packet names as its sender, or Nobody.
func Sender(packet []byte) int {
	if from, _, err := Address(packet); err == nil {
		return from
	}
	return Nobody
}

// Misnamed reports whether a packet that came from a member is in another's name.
func Misnamed(packet []byte, member int) bool {
	sender := Sender(packet)
	return sender != member && sender != Nobody
}

// Append appends all of a packet but its rows, which [Format.AppendRows] may then add.
func (f *Format) Append(b []byte, p *Packet) []byte {
	var set byte
	if p.Started {
		set |= flagStarted
	}
	if p.Check.HasPrints {
		set |= flagPrints
	}
	b = le.AppendUint16(append(b, Version, byte(p.From)), p.To)
	b = binary.AppendUvarint(binary.AppendUvarint(b, uint64(p.Epoch)), uint64(p.Sequence))
	b = append(le.AppendUint16(b, p.Stamp), set, p.Dropped)
	b = appendFrame(appendFrame(b, p.Frame), p.Final)
	for seat := range f.Players {
		if b = appendFrame(b, p.Acks[seat]); p.Dropped>>seat&1 != 0 {
			b = appendFrame(b, p.Missing[seat])
		}
	}
	for to := p.To; to != 0; to &= to - 1 {
		if note := p.Notes[bits.TrailingZeros16(to)]; note.Heard {
			b = le.AppendUint16(binary.AppendUvarint(b, uint64(note.Epoch)+1), note.Echo)
		} else {
			b = append(b, 0)
		}
	}
	b = le.AppendUint64(append(appendFrame(b, p.Check.Frame), p.Check.Digest[:]...), p.Check.Sum)
	if p.Check.HasPrints {
		for _, short := range p.Check.Prints[:f.Players] {
			b = le.AppendUint32(b, short)
		}
	}
	return append(append(b, byte(len(p.Check.Trail)/8)), p.Check.Trail...)
}

func appendFrame(b []byte, frame int) []byte { return binary.AppendUvarint(b, uint64(frame)) }

// Decode reads a packet's body, to which its trail and its rows go on referring.
// Every frame is at most [sim.MaxTicks], and every input is within its ranges.
func (f *Format) Decode(p *Packet, body []byte) (err error) {
	*p = Packet{}
	if p.From, p.To, err = Address(body); err != nil {
		return err
	}
	r := reader{rest: body[4:]}
	p.Epoch, p.Sequence = uint32(r.number(math.MaxUint32)), uint32(r.number(math.MaxUint32))
	p.Stamp = le.Uint16(r.bytes(2))
	set := r.bytes(1)[0]
	p.Started, p.Check.HasPrints, p.Dropped = set&flagStarted != 0, set&flagPrints != 0, r.bytes(1)[0]
	p.Frame, p.Final = r.frame(), r.frame()
	for seat := range f.Players {
		if p.Acks[seat] = r.frame(); p.Dropped>>seat&1 != 0 {
			p.Missing[seat] = r.frame()
		}
	}
	for to := p.To; to != 0; to &= to - 1 {
		if epoch := r.number(math.MaxUint32 + 1); epoch > 0 {
			p.Notes[bits.TrailingZeros16(to)] = Note{Heard: true, Epoch: uint32(epoch - 1), Echo: le.Uint16(r.bytes(2))}
		}
	}
	p.Check.Frame = r.frame()
	p.Check.Digest = Digest(r.bytes(len(Digest{})))
	p.Check.Sum = le.Uint64(r.bytes(8))
	if p.Check.HasPrints {
		for seat := range f.Players {
			p.Check.Prints[seat] = le.Uint32(r.bytes(4))
		}
	}
	p.Check.Trail = r.bytes(8 * int(r.number(uint64(min(MaxTrail, p.Check.Frame+1)))))
	if r.bad || set&^flags != 0 || p.Dropped>>f.Players != 0 {
		return ErrMalformed
	}
	return f.decodeRows(&p.Rows, &r)
}

// A reader gives zeros once it has met a fault, so that its user need check only at the end.
type reader struct {
	rest []byte
	bad  bool
}

var zeros [8 * MaxTrail]byte

func (r *reader) bytes(n int) []byte {
	if r.bad = r.bad || n > len(r.rest); r.bad {
		return zeros[:n]
	}
	data := r.rest[:n]
	r.rest = r.rest[n:]
	return data
}

func (r *reader) number(most uint64) uint64 {
	value, n := binary.Uvarint(r.rest)
	if r.bad = r.bad || n <= 0 || value > most; r.bad {
		return 0
	}
	r.rest = r.rest[n:]
	return value
}

func (r *reader) frame() int { return int(r.number(sim.MaxTicks)) }
