package client

import (
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/tickproof/tickproof/netplay"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// The ways in which a client stops before its room has ended.
var (
	ErrUnreachable = errors.New("the host cannot be reached")
	ErrRefused     = errors.New("the host refuses")
	ErrBadLink     = errors.New("the link admits nobody")
	ErrSeatTaken   = errors.New("the seat is another key's")
	ErrRoomFull    = errors.New("the room is full")
	ErrReplaced    = errors.New("this player has entered the room again from elsewhere")
	ErrOtherGame   = errors.New("the room is for another game than this program's")
	ErrTerms       = errors.New("the host's terms are not acceptable")
	ErrDishonest   = errors.New("the host broke the protocol")
	ErrClosed      = errors.New("the client is closed")
)

// Options say which room to enter, and as whom. Link and Games are required.
type Options struct {
	Link  string
	Games []world.Definition // the room's must be one of them

	// Key is the player's. By default it is a new one, with which nobody can come back.
	Key terms.PrivateKey

	// Input is called as a player's round starts. What it returns is called once a tick, and m
	// then shows the round as the player sees it. By default it is [Bot].
	Input func(round, seat int, m world.Machine) func() ([]int64, error)

	// Store keeps what must outlast the client. By default nothing does.
	Store Store

	// Account, if it is not zero, stands behind the key, and Vouch returns its signature of a message.
	Account terms.Felt
	Vouch   func(ctx context.Context, m terms.Message) ([]terms.Felt, error)

	// Vet may refuse terms that have passed the client's own checks, as by asking a ledger.
	// It and Vouch run on a goroutine of their own.
	Vet func(ctx context.Context, offer Offer) error

	// Ready, unless it is nil, is polled until it lets a player accept the terms, which starts the match.
	Ready func() bool

	// Pledge may refuse to let a transcript hash be signed, for a key that also signs elsewhere.
	Pledge func(match terms.MatchID, round int, transcript terms.Hash) error

	// Connect opens a WebSocket. It is required in a browser.
	Connect func(ctx context.Context, url string) (Socket, error)

	// Dial reaches the host's relay, and other members through it, as udp.Dial does. Without it,
	// or once it fails or its mesh falls silent, packets go over the WebSocket.
	Dial func(ctx context.Context, relay Relay) (Mesh, error)

	// Patience is how long to try to reach a host that was lost: by default, two minutes.
	Patience time.Duration
}

// Bot is the [Options.Input] of the game's own computer player.
func Bot(_, seat int, m world.Machine) func() ([]int64, error) { return m.Bot(seat, rand.Uint64()) }

// An Offer is the match that a host proposes.
type Offer struct {
	Chain     terms.Felt
	Game      world.Definition
	Terms     terms.Terms
	Setups    []json.RawMessage // one for each round
	ChunkBits int
}

// A Store keeps a member's part of matches. Each call is done when it returns, and an error stops the client.
type Store interface {
	// Keep stores a file of the match's folder, in place of any of that name. A round's files
	// come before the player's signature leaves, and are all that `tickproof settle` needs.
	Keep(match terms.MatchID, name string, data []byte) error

	// Remember appends ASCII text to the player's journal, as often as once a tick. The journal lets
	// a player come back to a round, and stops it from signing twice, so a key must have only one for a match.
	Remember(match terms.MatchID, entry []byte) error

	// Recall returns the whole journal, which is empty for a new match.
	Recall(match terms.MatchID) ([]byte, error)
}

// forgetful is the store of a client that was given none.
type forgetful struct{}

func (forgetful) Keep(terms.MatchID, string, []byte) error { return nil }
func (forgetful) Remember(terms.MatchID, []byte) error     { return nil }
func (forgetful) Recall(terms.MatchID) ([]byte, error)     { return nil, nil }

// A Socket is a WebSocket. One goroutine reads it while another writes.
type Socket interface {
	Read(ctx context.Context) (frame []byte, text bool, err error)
	Write(ctx context.Context, frame []byte, text bool) error
	Close()
}

// A Relay is what [Options.Dial] needs.
type Relay struct {
	Address string          // HOST:PORT
	Ticket  json.RawMessage // a relay.Ticket
	Self    int
	STUN    []string
	Signal  func(to int, data []byte) // passes data to another member's [Mesh.Signal]; it does not block
}

// A Mesh carries a member's packets, as a *udp.Mesh does.
type Mesh interface {
	netplay.Transport
	Online() bool
	Connect(member int)
	Signal(from int, data []byte)
	Close() error
}
