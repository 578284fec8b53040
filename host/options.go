package host

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/host/internal/protocol"
	"github.com/tickproof/tickproof/prover"
	"github.com/tickproof/tickproof/terms"
)

// MinToken is the length of the shortest [Options.Token].
const MinToken = 16

// A Game is one that a host offers.
type Game struct {
	Circuit *circuits.Circuit

	// Keys have the host prove the game's rounds itself, on all cores but one, which it leaves to play.
	Keys *circuits.Keys

	// Key stands in for Keys if workers elsewhere do the proving.
	Key *circuits.VerifyingKey

	Address terms.Felt // on the ledger; if it is zero, [New] registers the game
}

// Options say what a host offers and where. Ledger, Games, Dir and URL are required.
type Options struct {
	Ledger deploy.Ledger
	Games  []Game

	// Dir keeps the rooms, and a folder for each match that an indexer can take transcripts from.
	// One host uses it at a time.
	Dir string

	// Queue proves and settles the rounds. The host runs [prover.Queue.Settle] on it, and does not close it.
	// By default it has one of its own, in Dir.
	Queue *prover.Queue

	// Token admits a caller to the rooms API over HTTP. Without one that API is off.
	Token string

	// Referee signs the rounds that the host referees. Without one it referees none.
	Referee terms.PrivateKey

	// URL is where players reach the host, such as https://play.example.org. Links start with it.
	URL string

	// Relay is the UDP socket for native players, which [Host.Run] closes. Without one, all use WebSocket.
	Relay net.PacketConn

	// RelayAddress is the HOST:PORT at which players reach Relay. By default it is URL's host and Relay's port.
	RelayAddress string

	// STUN lists servers, as HOST:PORT, that tell players their public address. The relay does that too.
	STUN []string

	// Page serves what is under /play/, and sees each path without /play.
	Page http.Handler

	// Site serves every path that is not the host's, as an indexer does.
	Site http.Handler

	// Hosts are names besides URL's that [Host.Serve] answers to on loopback, as behind a proxy.
	Hosts []string

	// Poll is the longest time between looks at a match on the ledger. By default it is five seconds.
	Poll time.Duration

	Limits Limits

	// Log is told how rooms go, and never a ticket, token or key. By default it is [slog.Default].
	Log *slog.Logger
}

// Limits bound what rooms and visitors can take of a host. Each zero value takes the default given here.
type Limits struct {
	Rooms       int // that have not ended: 256
	Connections int // that [Host.Serve] holds at once: 4,096
	Visitors    int // sockets to one room that have yet to show a ticket, of which the oldest makes way: 32
	Messages    int // lobby messages a second from one member, and four times as many at once: 20
	Packets     int // game packets a second from one member, and as many at once: 600

	Hello  time.Duration // for a socket to show its ticket: 10 seconds
	Wait   time.Duration // for a room's players to come and accept the terms: 30 minutes
	Secret time.Duration // for a round's secrets to come, before the others may ask on the ledger: 20 seconds
	Grace  time.Duration // for the last signatures to come, once there are enough: 3 seconds
	Keep   time.Duration // for which a room that has ended can still be read: 1 hour
}

func (l *Limits) complete() error {
	if min(l.Rooms, l.Connections, l.Visitors, l.Messages, l.Packets) < 0 || min(l.Hello, l.Wait, l.Secret, l.Grace, l.Keep) < 0 {
		return errors.New("one of the host's Options.Limits is negative; give 0 for the default")
	}
	*l = Limits{
		Rooms: cmp.Or(l.Rooms, 256), Connections: cmp.Or(l.Connections, 4096), Visitors: cmp.Or(l.Visitors, 32),
		Messages: cmp.Or(l.Messages, 20), Packets: cmp.Or(l.Packets, 600),
		Hello: cmp.Or(l.Hello, 10*time.Second), Wait: cmp.Or(l.Wait, 30*time.Minute), Secret: cmp.Or(l.Secret, 20*time.Second),
		Grace: cmp.Or(l.Grace, 3*time.Second), Keep: cmp.Or(l.Keep, time.Hour),
	}
	return nil
}

func (o *Options) complete() error {
	switch {
	case o.Ledger == nil || len(o.Games) == 0 || o.Dir == "":
		return errors.New("a host needs Options.Ledger, Games, Dir and URL")
	case o.Token != "" && (len(o.Token) < MinToken || strings.ContainsFunc(o.Token, func(r rune) bool { return r <= ' ' || r > '~' })):
		return fmt.Errorf("the host's token needs at least %d printable ASCII characters, and no space", MinToken)
	case len(o.STUN) > protocol.MaxSTUN:
		return fmt.Errorf("the host is given %d STUN servers; give %d at most", len(o.STUN), protocol.MaxSTUN)
	case o.Poll < 0:
		return errors.New("the host's Options.Poll is negative; give 0 for the default")
	}
	o.Poll, o.Log = cmp.Or(o.Poll, 5*time.Second), cmp.Or(o.Log, slog.Default())
	o.URL = strings.TrimRight(o.URL, "/")
	public, err := url.Parse(o.URL)
	if err != nil || public.Scheme != "http" && public.Scheme != "https" || public.Hostname() == "" || public.User != nil || strings.ContainsAny(o.URL, "?#") {
		return errors.New("the host's URL must say where players reach it, such as http://127.0.0.1:8080 or https://play.example.org")
	}
	if o.Relay != nil && o.RelayAddress == "" {
		_, port, _ := net.SplitHostPort(o.Relay.LocalAddr().String()) // checked below
		o.RelayAddress = net.JoinHostPort(public.Hostname(), port)
	}
	if name, port, err := net.SplitHostPort(o.RelayAddress); o.Relay != nil && (err != nil || name == "" || port == "") {
		return fmt.Errorf("the relay's address is %.80q; want the HOST:PORT at which players reach it", o.RelayAddress)
	}
	return o.Limits.complete()
}
