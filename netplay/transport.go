package netplay

import (
	"iter"
	"math/bits"
	"sync"
)

const (
	// MaxPacket is the size in bytes of the largest packet that a session sends.
	MaxPacket = 1200
	// MaxMembers is how many players, referees and spectators one session holds.
	MaxMembers = 16
)

// A Transport carries one member's packets. It may lose, repeat, reorder or
// forge them: a session authenticates what it receives and resends what is
// lost. Neither method blocks or keeps its slice.
type Transport interface {
	// Send hands a packet of at most MaxPacket bytes to each member of a set.
	// A lost packet is not an error; a transport that has stopped for good is.
	Send(to Set, packet []byte) error
	// Receive copies the next packet into a buffer of MaxPacket bytes and
	// returns its length, or 0 if none waits.
	Receive(buffer []byte) (n int)
}

// A Set is a set of members: member i is bit i.
type Set uint16

// Has reports whether the member is in the set.
func (s Set) Has(member int) bool { return s&only(member) != 0 }

// With returns the set with the member added.
func (s Set) With(member int) Set { return s | only(member) }

// Without returns the set with the member removed.
func (s Set) Without(member int) Set { return s &^ only(member) }

// All yields the members in rising order.
func (s Set) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := uint16(s); rest != 0; rest &= rest - 1 {
			if !yield(bits.TrailingZeros16(rest)) {
				return
			}
		}
	}
}

// only is the set of one member, and is empty for a number that is none.
func only(member int) Set { return 1 << uint(member) }

// inboxBytes holds 27 of the largest packets, and hundreds of usual ones.
const inboxBytes = 32 << 10

// An Inbox queues packets between the goroutines that read a network and the
// one that runs a session. It holds 32 KiB and then drops the oldest packets,
// since a newer packet repeats what they said. It never allocates and is safe
// for concurrent use. The zero value is empty and ready.
type Inbox struct {
	mu          sync.Mutex
	start, used int
	ring        [inboxBytes]byte // each packet follows two bytes of length
}

// Put copies a packet into the queue. It ignores one that is empty or longer
// than MaxPacket.
func (b *Inbox) Put(packet []byte) {
	if len(packet) == 0 || len(packet) > MaxPacket {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for b.used+2+len(packet) > inboxBytes {
		b.pop(nil)
	}
	b.push([]byte{byte(len(packet) >> 8), byte(len(packet))})
	b.push(packet)
}

// Receive moves the oldest packet into a buffer and returns its length, or 0
// if none waits. A buffer shorter than the packet gets only its beginning.
func (b *Inbox) Receive(buffer []byte) (n int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.used == 0 {
		return 0
	}
	return b.pop(buffer)
}

func (b *Inbox) push(data []byte) {
	n := copy(b.ring[(b.start+b.used)%inboxBytes:], data)
	copy(b.ring[:], data[n:])
	b.used += len(data)
}

func (b *Inbox) pop(buffer []byte) int {
	size := int(b.ring[b.start])<<8 | int(b.ring[(b.start+1)%inboxBytes])
	buffer = buffer[:min(size, len(buffer))]
	n := copy(buffer, b.ring[(b.start+2)%inboxBytes:])
	copy(buffer[n:], b.ring[:])
	b.start = (b.start + 2 + size) % inboxBytes
	b.used -= 2 + size
	return len(buffer)
}
