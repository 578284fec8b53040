package client

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"github.com/tickproof/tickproof/host/internal/protocol"
	"github.com/tickproof/tickproof/netplay"
)

const (
	dialWithin = 15 * time.Second
	firstRetry = 100 * time.Millisecond
	lastRetry  = 2 * time.Second
	lastWords  = time.Second // for what is queued to leave, when hanging up

	queuedEvents   = 32 // each may hold the largest frame
	queuedMessages = 256
	queuedPackets  = 64
)

// A line is one WebSocket. Sending on it never blocks, and what is sent may be lost with it.
type line struct {
	messages chan []byte // a nil frame hangs up
	packets  chan []byte
	cut      context.CancelFunc
	welcomed atomic.Bool
}

func (l *line) say(m protocol.Message) {
	frame, _ := protocol.Encode(m) // a member's messages are plain data
	l.queue(frame)
}

func (l *line) queue(frame []byte) {
	select {
	case l.messages <- frame:
	default:
		l.cut() // on the next line the host asks again for what it lacks
	}
}

// hangUp closes the line after what has been said.
func (l *line) hangUp() {
	l.queue(nil)
	time.AfterFunc(lastWords, l.cut)
}

func (l *line) sendPacket(to netplay.Set, packet []byte) {
	select {
	case l.packets <- protocol.AppendPacket(make([]byte, 0, 2+len(packet)), to, packet):
	default: // a later packet repeats it
	}
}

func (l *line) write(ctx context.Context, socket Socket) {
	defer l.cut()
	for {
		var frame []byte
		var text bool
		select {
		case <-ctx.Done():
		case frame = <-l.packets:
		case frame = <-l.messages:
			text = true
		}
		if frame == nil || socket.Write(ctx, frame, text) != nil {
			return
		}
	}
}

// post has Update run a function, which is how other goroutines touch the client.
func (c *Client) post(event func() error) bool {
	select {
	case c.events <- event:
		return true
	case <-c.ctx.Done():
		return false
	}
}

// stayConnected opens one line after another. It gives up at once on a host that it never reached.
func (c *Client) stayConnected() {
	defer close(c.hungUp)
	var giveUp time.Time
	for pause := firstRetry; ; pause = min(2*pause, lastRetry) {
		reached, welcomed, err := c.converse()
		if welcomed || reached && giveUp.IsZero() {
			giveUp, pause = time.Now().Add(c.options.Patience), firstRetry
		}
		if time.Now().After(giveUp) {
			c.post(func() error {
				return fmt.Errorf("%w at %s: %s", ErrUnreachable, c.link.Base, printable(err.Error()))
			})
			return
		}
		select {
		case <-c.ctx.Done():
			return
		case <-time.After(pause + rand.N(pause)): // so that a host's members do not all come back at once
		}
	}
}

// converse serves one line until it breaks.
func (c *Client) converse() (reached, welcomed bool, err error) {
	dialing, cancel := context.WithTimeout(c.ctx, dialWithin)
	defer cancel()
	socket, err := c.options.Connect(dialing, c.link.Socket())
	if err != nil {
		return false, false, err
	}
	defer socket.Close()
	ctx, cut := context.WithCancel(context.WithoutCancel(c.ctx))
	defer cut()
	l := &line{messages: make(chan []byte, queuedMessages), packets: make(chan []byte, queuedPackets), cut: cut}
	defer context.AfterFunc(c.ctx, l.hangUp)()
	go l.write(ctx, socket)

	c.post(func() error { c.line = l; return nil })
	err = c.read(ctx, socket)
	c.post(func() error { c.line, c.admitted = nil, false; return nil })
	return true, l.welcomed.Load(), err
}

func (c *Client) read(ctx context.Context, socket Socket) error {
	for {
		frame, text, err := socket.Read(ctx)
		if err != nil {
			return err
		}
		if !text {
			c.route.inbox.Put(frame)
			continue
		}
		c.post(func() error { return c.hear(frame) })
	}
}
