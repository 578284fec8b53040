// Package room runs one match, from its players' first hello until it has ended on the ledger.
//
//   - Make a room with [Create], or take one up from disk with [Load] and [Restore]; then [Room.Run] it.
//   - Sockets come in at [Room.Serve]: see members.go, and lobby.go for what they say.
//   - The course of the rounds is in rounds.go, and the host's own part in one is in session.go.
//   - All that is sent to the ledger is in ledger.go, but for signed rounds: see queue.go, and feed.go for one in play.
//   - What outlasts the process is in record.go.
//
// Nothing is told to a member or sent to the ledger before it is on disk.
package room

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/host/internal/protocol"
	"github.com/tickproof/tickproof/host/internal/socket"
	"github.com/tickproof/tickproof/internal/guard"
	"github.com/tickproof/tickproof/netplay"
	"github.com/tickproof/tickproof/netplay/relay"
	"github.com/tickproof/tickproof/prover"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// A Game is one that is on the ledger.
type Game struct {
	Rules       world.Definition
	Description *world.Description
	Address     terms.Felt
	Key         terms.Hash
	Circuit     *circuits.Circuit // without one, its rounds are never queued
	ChunkBits   int
}

// A House is what all the rooms of a host share.
type House struct {
	Ledger  deploy.Ledger
	Queue   *prover.Queue
	Dir     string
	Referee terms.PrivateKey
	Relay   *relay.Relay
	UDP     *protocol.UDP // with no ticket; nil if the relay has no socket
	Log     *slog.Logger

	Messages, Visitors                     int
	Poll, Hello, Wait, Secret, Grace, Keep time.Duration
}

// A Room is safe for concurrent use. Packets pass through it without its lock.
type Room struct {
	id      string
	house   *House
	game    Game
	chain   terms.Felt
	log     *slog.Logger
	relay   *relay.Room
	tickets []string        // by seat, and last the spectators'
	knocks  []*rate.Limiter // the same
	wake    chan struct{}   // has the ledger's side look again
	playing sync.WaitGroup

	mu       sync.Mutex
	record   Record
	running  context.Context // nil until Run
	halt     func()          // ends running
	shut     bool            // Run has returned
	visitors []*socket.Conn  // that have yet to show a ticket, oldest first
	sockets  map[*socket.Conn]bool
	members  [netplay.MaxMembers]member
	rounds   []*round // those that have been called
	leave    func()   // ends the session, if there is one
	match    deploy.Match
	last     *protocol.Ended // once the members have been sent away
	retrying bool            // a write has failed
	trouble  string
}

// Restore takes up a room where its record and its match's folder leave off.
func Restore(house *House, game Game, record Record) *Room {
	r := &Room{
		id: record.ID, house: house, game: game, chain: record.Chain, log: house.Log.With("room", record.ID), relay: house.Relay.Open(),
		wake: make(chan struct{}, 1), record: record, sockets: map[*socket.Conn]bool{}, leave: func() {}, halt: func() {},
	}
	for i := range len(record.Seats) + 1 {
		r.tickets = append(r.tickets, record.ticket(i))
		r.knocks = append(r.knocks, rate.NewLimiter(rate.Limit(house.Messages), 4*house.Messages))
	}
	r.update(func() {
		if r.last = record.End; record.End == nil && !record.Referee.IsZero() && record.Referee != house.Referee.Public() {
			r.stop("the host no longer has its referee's key")
		}
	})
	return r
}

// Run returns once the room has ended and expired, and its record is deleted; or when the context ends.
func (r *Room) Run(ctx context.Context) {
	defer r.Shut()
	ctx, halt := context.WithCancel(ctx)
	defer halt()
	r.update(func() { r.running, r.halt = ctx, halt })
	if r.follow(ctx) != nil {
		return
	}
	select {
	case <-ctx.Done():
	case <-time.After(time.Until(r.Status().Ended.Add(r.house.Keep))):
		r.Shut()
		if err := os.Remove(r.house.recordFile(r.id)); err != nil {
			r.log.Warn("an expired room could not be deleted", "error", err)
		}
	}
}

// Shut stops the room without ending it: it writes nothing more, and its members try to come back.
func (r *Room) Shut() {
	r.mu.Lock()
	r.shut = true
	r.halt()
	r.leave()
	for conn := range r.sockets {
		conn.Refuse(stopping, true)
	}
	r.mu.Unlock()
	r.playing.Wait()
	r.relay.Close()
}

// Close stops play. The rounds that are signed still settle.
func (r *Room) Close() {
	r.update(func() {
		if _, decided := r.decided(); !decided {
			r.stop("the operator closed the room")
		}
	})
}

// update is the only way to change a room. It makes a change, and then does all that has become due.
func (r *Room) update(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.shut {
		return
	}
	change()
	if err := r.advance(); err != nil && !r.retrying {
		r.retrying = true
		r.report(err)
		r.after(r.house.Poll, func() { r.retrying, r.trouble = false, "" })
	}
}

func (r *Room) after(wait time.Duration, change func()) {
	time.AfterFunc(wait, func() { r.update(change) })
}

func (r *Room) nudge() {
	select {
	case r.wake <- struct{}{}:
	default:
	}
}

// report keeps what the room is trying again, for the operator.
func (r *Room) report(err error) {
	was := r.trouble
	if r.trouble = ""; err != nil {
		r.trouble = err.Error()
	}
	if err != nil && was == "" {
		r.log.Warn("the room is held up, and keeps trying", "error", err)
	}
}

// stop lets no further round begin, and ends the one in play. Members are told the reason.
func (r *Room) stop(reason string) {
	if r.record.Stopped != "" || r.record.End != nil {
		return
	}
	r.log.Info("play stopped", "reason", reason)
	r.record.Stopped = reason // even if it cannot be written
	if err := r.save(func(*Record) {}); err != nil {
		r.report(err)
	}
	if last := r.current(); last == nil || !last.finished {
		r.leave()
	}
	r.nudge()
}

// fail is stop with a cause that is for the log alone.
func (r *Room) fail(reason string, cause error) {
	if panicked, ok := errors.AsType[*guard.Panic](cause); ok {
		reason += ": the game has a bug"
		r.log.Error(reason, "error", cause, "stack", string(panicked.Stack))
	} else {
		r.log.Warn(reason, "error", cause)
	}
	r.stop(reason)
}

// end is final.
func (r *Room) end(ended protocol.Ended) {
	r.record.End, r.record.Ended = &ended, time.Now()
	if err := r.save(func(*Record) {}); err != nil {
		r.report(err) // the next host would find from the ledger that it has ended
	}
	r.log.Info("the room ended", "status", ended.Status, "winner", ended.Winner.String())
	r.dismiss(ended)
}

// dismiss sends the members away.
func (r *Room) dismiss(ended protocol.Ended) {
	r.last = &ended
	r.leave()
	r.tell(ended)
	for _, m := range r.members {
		if m.conn != nil {
			m.conn.End()
		}
	}
	r.relay.Close()
}
