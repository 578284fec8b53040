package netplay

import (
	"encoding/binary"
	"slices"
	"sync"

	"github.com/tickproof/tickproof/netplay/internal/wire"
)

const (
	inboxBytes = 32 << 10 // 27 of the largest packets, or hundreds of usual ones
	lengthSize = 2
)

// An Inbox queues packets between the goroutines that read a network and the one that runs a session.
// It holds 32 KiB. Then it drops the oldest packet of the sender who takes up most of that, since a newer
// packet repeats what it said, and so that a flood crowds out nobody else. It goes by the sender that
// a packet names, so a transport should let no member use another's name.
//
// It never allocates and is safe for concurrent use. The zero value is empty and ready.
type Inbox struct {
	mu         sync.Mutex
	start, end int
	held       [wire.Nobody + 1]int // bytes, by sender
	data       [inboxBytes]byte     // each packet follows its length
}

// Put copies a packet into the queue. It ignores one that is empty or longer than MaxPacket.
func (b *Inbox) Put(packet []byte) {
	if len(packet) == 0 || len(packet) > MaxPacket {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	size := lengthSize + len(packet)
	for b.end-b.start+size > inboxBytes {
		greediest, at := slices.Index(b.held[:], slices.Max(b.held[:])), b.start
		for wire.Sender(b.packet(at)) != greediest {
			at += lengthSize + len(b.packet(at))
		}
		b.remove(at)
	}
	if b.start == b.end || b.end+size > inboxBytes {
		b.start, b.end = 0, copy(b.data[:], b.data[b.start:b.end])
	}
	binary.BigEndian.PutUint16(b.data[b.end:], uint16(len(packet)))
	copy(b.data[b.end+lengthSize:], packet)
	b.end += size
	b.held[wire.Sender(packet)] += size
}

// Receive moves the oldest packet into a buffer and returns its length, or 0
// if none waits. A buffer shorter than the packet gets only its beginning.
func (b *Inbox) Receive(buffer []byte) (n int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.start == b.end {
		return 0
	}
	n = copy(buffer, b.packet(b.start))
	b.remove(b.start)
	return n
}

func (b *Inbox) packet(at int) []byte {
	return b.data[at+lengthSize:][:binary.BigEndian.Uint16(b.data[at:])]
}

// remove moves the packets before one up over it.
func (b *Inbox) remove(at int) {
	packet := b.packet(at)
	size := lengthSize + len(packet)
	b.held[wire.Sender(packet)] -= size
	copy(b.data[b.start+size:], b.data[b.start:at])
	b.start += size
}
