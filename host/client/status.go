package client

import (
	"github.com/tickproof/tickproof/netplay"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// A Phase is what a member is doing or waiting for.
type Phase string

// A member goes through Dealing, Playing and Signing in each round.
const (
	Connecting Phase = "connecting" // for the first time
	Waiting    Phase = "waiting"    // for every seat to be present
	Agreeing   Phase = "agreeing"   // for all to accept the terms, and for the ledger to start the match
	Dealing    Phase = "dealing"    // for a round's secrets; or a spectator, for the next round
	Playing    Phase = "playing"
	Signing    Phase = "signing"  // the round is over for this member, but lacks signatures
	Settling   Phase = "settling" // the signed rounds decide the match, which the ledger has yet to end
	Ended      Phase = "ended"
)

// A Status is a room as a member sees it.
type Status struct {
	Phase     Phase
	Connected bool // it is false while the client reconnects
	UDP       bool // packets take a mesh, and not the WebSocket

	// These are known from the first welcome on.
	Game    string
	Seats   int
	Seat    int         // -1 for a spectator
	Present netplay.Set // the seats, then the host, then spectators

	// These are known from the offer on.
	Match      terms.MatchID
	Refereed   bool
	Accepted   bool    // by this player
	RoundLimit int     // the most rounds that the match can have
	Round      int     // that [Client.Machine] shows
	Rounds     []Round // up to the latest that has begun

	Session netplay.Status  // of that round
	Events  []netplay.Event // the same; the caller must not change them

	// These are the host's word once the room has ended. While it is Settling, Winner is the signed rounds'.
	Outcome string // "decided", "forfeited", "abandoned", or "closed" if the ledger has not ended the match
	Winner  world.Winner
	Reason  string
}

// A Round is how far one round has come.
type Round struct {
	Over    bool         `json:"over"`
	Winner  world.Winner `json:"winner"`
	Ticks   int          `json:"ticks"`
	Seen    bool         `json:"seen"`    // the result is this member's own, and not the host's word
	Signed  bool         `json:"signed"`  // this member has checked enough signatures to settle it
	Proved  int          `json:"-"`       // chunks so far
	Chunks  int          `json:"-"`       // in all, or 0 before proving starts
	Settled bool         `json:"settled"` // by the host's word
	Problem string       `json:"problem,omitempty"`
}

// Status returns the room as it was at the last update.
func (c *Client) Status() Status {
	s := Status{
		Phase: c.phase(), Connected: c.admitted, UDP: c.route.mesh != nil || c.route.lastUDP, Game: c.welcome.Game, Seats: c.welcome.Settings.Seats, Seat: -1,
		Present: c.lobby.Present, Match: c.match, Refereed: c.offer != nil && !c.offer.Terms.Referee.IsZero(), Accepted: c.ready,
		RoundLimit: len(c.rounds),
	}
	if c.seated() {
		s.Seat = c.welcome.Member
	}
	begun := len(c.rounds)
	for begun > 0 && c.rounds[begun-1].secrets == nil {
		begun--
	}
	for n := range begun {
		s.Rounds = append(s.Rounds, c.rounds[n].status())
	}
	if p := c.play; p != nil {
		s.Round, s.Session, s.Events = p.round, p.session.Status(), p.session.Events()
	}
	if s.Winner, _, _ = c.decision(); c.ended != nil {
		s.Outcome, s.Winner, s.Reason = c.ended.Status, c.ended.Winner, c.ended.Reason
	}
	return s
}

func (r *round) status() Round {
	s := Round{Winner: world.Nobody, Signed: r.agreed != nil, Proved: r.progress.Done, Chunks: r.progress.Total, Settled: r.settled, Problem: r.problem}
	if result, seen := r.result(); result != nil {
		s.Over, s.Winner, s.Ticks, s.Seen = true, result.winner, result.ticks, seen
	}
	if r.own != nil && !s.Seen {
		s.Problem = "the referee and another player have signed other inputs than were played here"
	}
	return s
}

func (c *Client) phase() Phase {
	switch _, decided, _ := c.decision(); {
	case c.ended != nil:
		return Ended
	case c.game == nil:
		return Connecting
	case c.offer == nil:
		return Waiting
	case c.roster == nil:
		return Agreeing
	case decided:
		return Settling
	case c.play == nil || c.play.round < c.current():
		return Dealing
	case c.playing():
		return Playing
	default:
		return Signing
	}
}
