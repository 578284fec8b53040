// Package socket is the host's end of a member's WebSocket. Sending only fills a bounded queue,
// so a member who reads slowly holds up nobody.
//
//   - Serve one: [Accept], then [Conn.Read] until it fails, then [Conn.Close].
//   - Send: [Conn.Send], [Conn.Offer] for what may be lost, and [Conn.Packet].
//   - Turn a member away: [Conn.Refuse].
package socket

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"
	"golang.org/x/time/rate"

	"github.com/tickproof/tickproof/host/internal/protocol"
	"github.com/tickproof/tickproof/netplay"
)

const (
	queueLength = 512 // messages; the whole of the longest match fits in half
	writeTime   = 10 * time.Second
	pingPeriod  = 20 * time.Second
)

// ErrGone is the error of a socket that has closed. Any other is the member's fault.
var ErrGone = errors.New("the socket is closed")

// ErrTooFast refuses a member who passes the rate of messages.
var ErrTooFast = errors.New("too many messages a second")

// A Conn is one socket. One goroutine reads it, and any may send.
type Conn struct {
	ws       *websocket.Conn
	messages *rate.Limiter

	queue   chan protocol.Message
	inbox   netplay.Inbox
	arrived chan struct{} // the inbox may have a packet

	ending  sync.Once
	ended   chan struct{} // nothing more is to be queued
	alive   context.Context
	drop    context.CancelFunc
	writing sync.WaitGroup
}

// Accept upgrades a request, or answers it with an error. The member may send so many messages a second.
func Accept(w http.ResponseWriter, r *http.Request, messages int) (*Conn, error) {
	// Any site's page may connect: only a ticket admits, and a browser adds none by itself.
	ws, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
	if err != nil {
		return nil, err
	}
	ws.SetReadLimit(protocol.MaxFromMember)
	c := &Conn{
		ws: ws, queue: make(chan protocol.Message, queueLength), arrived: make(chan struct{}, 1), ended: make(chan struct{}),
		messages: rate.NewLimiter(rate.Limit(messages), 4*messages),
	}
	c.alive, c.drop = context.WithCancel(context.Background())
	c.writing.Go(c.write)
	c.writing.Go(c.ping)
	return c, nil
}

// Read returns the next message. Meanwhile it hands each packet to onPacket.
func (c *Conn) Read(onPacket func(to netplay.Set, packet []byte)) (protocol.Message, error) {
	for {
		kind, frame, err := c.ws.Read(c.alive)
		switch {
		case err != nil:
			return nil, fmt.Errorf("%w: %w", ErrGone, err)
		case kind == websocket.MessageText && !c.messages.Allow():
			return nil, ErrTooFast
		case kind == websocket.MessageText:
			return protocol.DecodeFromMember(frame)
		}
		to, packet, err := protocol.SplitPacket(frame)
		if err != nil {
			return nil, err
		}
		onPacket(to, packet)
	}
}

// Send queues a message, which must not change afterwards. If the queue is full it drops the
// socket, and the member is told everything again when it comes back.
func (c *Conn) Send(m protocol.Message) {
	select {
	case <-c.ended:
		return
	default:
	}
	select {
	case c.queue <- m:
	default:
		c.drop()
	}
}

// Offer queues a message unless the member is behind.
func (c *Conn) Offer(m protocol.Message) {
	if len(c.queue) < queueLength/8 {
		c.Send(m)
	}
}

// Packet queues a copy of a packet, in place of the oldest if need be.
func (c *Conn) Packet(packet []byte) {
	c.inbox.Put(packet)
	select {
	case c.arrived <- struct{}{}:
	default:
	}
}

// Refuse says why the socket ends, and whether the member may come back by itself.
func (c *Conn) Refuse(reason string, retry bool) {
	c.Send(protocol.Refused{Reason: reason, Retry: retry})
	c.End()
}

// End has the socket close once what is queued has left. It does not wait.
func (c *Conn) End() {
	c.ending.Do(func() {
		close(c.ended)
		time.AfterFunc(writeTime, c.drop)
	})
}

// Close is End, and waits.
func (c *Conn) Close() {
	c.End()
	c.writing.Wait()
}

func (c *Conn) write() {
	defer c.drop()
	defer func() { _ = c.ws.CloseNow() }() // it may be closed already
	buffer := make([]byte, netplay.MaxPacket)
	for err := error(nil); err == nil; {
		select {
		case m := <-c.queue:
			err = c.writeMessage(m)
		case <-c.arrived:
			err = c.writePackets(buffer)
		case <-c.ended:
			if err = c.flush(); err == nil {
				_ = c.ws.Close(websocket.StatusNormalClosure, "") // the member need not answer
			}
			return
		case <-c.alive.Done():
			return
		}
	}
}

func (c *Conn) flush() (err error) {
	for err == nil && len(c.queue) > 0 {
		err = c.writeMessage(<-c.queue)
	}
	return err
}

func (c *Conn) writeMessage(m protocol.Message) error {
	frame, err := protocol.Encode(m)
	if err != nil {
		return err
	}
	return c.ws.Write(c.alive, websocket.MessageText, frame)
}

// writePackets puts messages first, as a packet may be of a round that one of them begins.
func (c *Conn) writePackets(buffer []byte) error {
	for {
		if err := c.flush(); err != nil {
			return err
		}
		n := c.inbox.Receive(buffer)
		if n == 0 {
			return nil
		}
		if err := c.ws.Write(c.alive, websocket.MessageBinary, buffer[:n]); err != nil {
			return err
		}
	}
}

// ping drops a member who has vanished or has stopped reading, and keeps a proxy from timing out.
func (c *Conn) ping() {
	defer c.drop()
	for {
		select {
		case <-c.alive.Done():
			return
		case <-time.After(pingPeriod):
		}
		ctx, cancel := context.WithTimeout(c.alive, pingPeriod)
		err := c.ws.Ping(ctx)
		cancel()
		if err != nil {
			return
		}
	}
}
