// Package simnet is a network and a clock for tests. All that happens on it follows from a seed.
package simnet

import (
	"container/heap"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/tickproof/tickproof/netplay"
)

// Conditions are what befalls each packet on its way to each recipient.
type Conditions struct {
	Delay     time.Duration // one way
	Jitter    time.Duration // up to this much more or less
	Loss      float64       // the chance that it is lost,
	Duplicate float64       // that it comes twice,
	Reorder   float64       // and that it takes up to twice the delay
}

// A Network joins some members.
type Network struct {
	Conditions

	// Cut, unless it is nil, says which packets are lost for certain.
	Cut func(from, to int) bool

	// Tap, unless it is nil, sees every packet that is sent.
	Tap func(from int, to netplay.Set, packet []byte)

	random  *rand.Rand
	elapsed time.Duration
	inboxes []netplay.Inbox
	flying  flights
	sent    int
}

// New returns a network whose clock stands at its start.
func New(seed uint64, members int, conditions Conditions) *Network {
	return &Network{Conditions: conditions, random: rand.New(rand.NewPCG(seed, 0)), inboxes: make([]netplay.Inbox, members)}
}

// Elapsed returns how far the clock has been advanced.
func (n *Network) Elapsed() time.Duration { return n.elapsed }

// Advance moves the clock on, and delivers what has arrived.
func (n *Network) Advance(d time.Duration) {
	for n.elapsed += d; len(n.flying) > 0 && n.flying[0].arrives <= n.elapsed; {
		f := heap.Pop(&n.flying).(flight)
		n.Inject(f.to, f.packet)
	}
}

// Inject delivers a packet at once.
func (n *Network) Inject(to int, packet []byte) { n.inboxes[to].Put(packet) }

// Port returns a member's transport, which refuses a packet that is too large.
// While the conditions are zero it delivers at once, and allocates nothing.
func (n *Network) Port(member int) netplay.Transport { return port{n, member} }

type port struct {
	*Network
	member int
}

func (p port) Receive(buffer []byte) int { return p.inboxes[p.member].Receive(buffer) }

func (p port) Send(to netplay.Set, packet []byte) error {
	if len(packet) > netplay.MaxPacket {
		return fmt.Errorf("member %d sent %d bytes, and the limit is %d", p.member, len(packet), netplay.MaxPacket)
	}
	if p.Tap != nil {
		p.Tap(p.member, to, packet)
	}
	for m := range to.All() {
		switch {
		case p.Cut != nil && p.Cut(p.member, m):
		case p.Conditions == Conditions{}:
			p.Inject(m, packet)
		case p.random.Float64() >= p.Loss:
			if p.launch(m, packet); p.random.Float64() < p.Duplicate {
				p.launch(m, packet)
			}
		}
	}
	return nil
}

func (n *Network) launch(to int, packet []byte) {
	delay := n.Delay + time.Duration((2*n.random.Float64()-1)*float64(n.Jitter))
	if n.random.Float64() < n.Reorder {
		delay += time.Duration(n.random.Float64() * float64(n.Delay))
	}
	n.sent++
	heap.Push(&n.flying, flight{n.elapsed + delay, n.sent, to, append([]byte(nil), packet...)})
}

type flight struct {
	arrives   time.Duration
	order, to int
	packet    []byte
}

// flights is a heap, with the next to arrive first.
type flights []flight

func (f flights) Len() int      { return len(f) }
func (f flights) Swap(i, j int) { f[i], f[j] = f[j], f[i] }
func (f flights) Less(i, j int) bool {
	return f[i].arrives < f[j].arrives || f[i].arrives == f[j].arrives && f[i].order < f[j].order
}
func (f *flights) Push(x any) { *f = append(*f, x.(flight)) }
func (f *flights) Pop() any {
	last := (*f)[len(*f)-1]
	*f = (*f)[:len(*f)-1]
	return last
}
