package room

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/tickproof/tickproof/host/internal/protocol"
	"github.com/tickproof/tickproof/host/internal/socket"
	"github.com/tickproof/tickproof/internal/guard"
	"github.com/tickproof/tickproof/internal/matchdir"
	"github.com/tickproof/tickproof/internal/matchdir/matchfile"
	"github.com/tickproof/tickproof/internal/record"
	"github.com/tickproof/tickproof/netplay"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// hear takes a member's message. One that is only early or late is passed over; an error ends the socket.
func (r *Room) hear(from int, m protocol.Message) error {
	seated := from < r.self()
	switch m := m.(type) {
	case protocol.Signal:
		if to := r.members[m.Member]; to.conn != nil && to.udp && r.members[from].udp && m.Member != from {
			to.conn.Offer(protocol.Signal{Member: from, Data: m.Data})
		}
		return nil
	case protocol.Quit:
		if _, accepted := r.record.Accepts[from]; seated && r.record.Terms != nil && !accepted {
			r.stop(fmt.Sprintf("player %d did not accept the terms: %.200q", from, m.Reason))
		}
		r.members[from].conn.End()
		return nil
	}
	if !seated {
		return errors.New("a spectator has no say in the match")
	}
	switch m := m.(type) {
	case protocol.Accept:
		return r.takeAccept(from, m)
	case protocol.Secret:
		return r.takeSecret(from, m.Round, m.Secret)
	case protocol.Ask:
		return r.takeAsk(from, m.Ask)
	case protocol.Signature:
		return r.takeSignature(from, m)
	}
	return errors.New("a socket takes one hello")
}

// offer fixes the terms, given the ledger's time.
func (r *Room) offer(now int64) error {
	draft := terms.Terms{
		Game: r.game.Address, Key: r.game.Key, Seats: r.record.Seats, Referee: r.record.Referee, Deadlines: r.record.Periods,
	}
	draft.Deadlines.JoinBy += now
	var agreed terms.Terms
	if err := guard.Call(func() (err error) {
		agreed, err = terms.New(r.game.Rules, r.record.Setups, draft)
		return err
	}); err != nil {
		r.fail("the terms could not be made", err)
		return nil
	}
	var referee terms.PrivateKey
	if !agreed.Referee.IsZero() {
		referee = r.house.Referee
	}
	if err := r.save(func(next *Record) {
		next.Terms, next.Match = &agreed, agreed.ID()
		next.Host = protocol.Certify(r.chain, next.Match, referee, terms.Hash(r.netplayKey().Public()))
	}); err != nil {
		return err
	}
	r.tell(r.offered())
	return nil
}

func (r *Room) netplayKey() netplay.PrivateKey { return netplay.KeyFrom(r.record.derive("netplay", 0)) }

func (r *Room) takeAccept(seat int, accept protocol.Accept) error {
	if _, accepted := r.record.Accepts[seat]; accepted || r.record.Terms == nil || r.record.Stopped != "" {
		return nil
	}
	if err := accept.Check(r.chain, *r.record.Terms, seat); err != nil {
		return err
	}
	if accept.Netplay.Key != r.members[seat].netplay {
		return errors.New("accept: the netplay key is not that of the hello")
	}
	var err error
	if len(r.record.Accepts) == len(r.record.Seats)-1 {
		err = r.makeFolder()
	}
	if err == nil {
		err = r.save(func(next *Record) { next.Accepts[seat] = accept })
	}
	if err != nil {
		r.report(err)
		return errUnwritten
	}
	r.nudge()
	return nil
}

// makeFolder takes one that is there already, as a player on the same machine may have made it.
func (r *Room) makeFolder() error {
	dir := r.folder()
	if err := synced(r.house.Dir, os.MkdirAll(string(dir), 0o755)); err != nil {
		return err
	}
	invitation := matchdir.Invitation{Chain: r.chain.String(), Match: r.record.Match, ChunkBits: r.game.ChunkBits, Setups: r.record.Setups}
	return synced(string(dir), record.Write(dir.InvitationFile(), matchfile.MatchKind, invitation, 0o644))
}

func (r *Room) offered() protocol.Offer {
	return protocol.Offer{Terms: *r.record.Terms, Setups: r.record.Setups, ChunkBits: r.game.ChunkBits}
}

func (r *Room) roster() protocol.Roster {
	roster := protocol.Roster{Host: r.record.Host}
	for seat := range r.record.Seats {
		roster.Seats = append(roster.Seats, r.record.Accepts[seat])
	}
	return roster
}

func (r *Room) settled(round int) protocol.Settled {
	result := r.record.Settled[round]
	return protocol.Settled{Round: round, Winner: result.Winner, Ticks: result.Ticks}
}

func (r *Room) signed(n *round) protocol.Signed {
	result, signed := r.record.Played[n.Round], n.SignedTranscript
	signed.Players = slices.Clone(signed.Players)
	return protocol.Signed{Transcript: signed, Winner: result.Winner, Ticks: result.Ticks}
}

func (r *Room) tell(m protocol.Message) {
	for _, member := range r.members {
		if member.conn != nil {
			member.conn.Send(m)
		}
	}
}

// retell tells a member who has just come in all that the others have been told and that still counts.
func (r *Room) retell(conn *socket.Conn) {
	if r.record.Terms != nil {
		conn.Send(r.offered())
	}
	if r.record.Started {
		conn.Send(r.roster())
	}
	for _, n := range r.rounds {
		if n == r.current() && r.last == nil && n.Round >= len(r.record.Settled) {
			conn.Send(protocol.Call{Round: n.Round})
			if n.begin != nil {
				conn.Send(*n.begin)
			} else if n.stalled && r.record.Stopped == "" {
				conn.Send(protocol.Stall{Round: n.Round})
			}
		}
		if n.agreed {
			conn.Send(r.signed(n))
		}
		if n.Round < len(r.record.Settled) {
			conn.Send(r.settled(n.Round))
		}
	}
	if r.last != nil {
		conn.Send(*r.last)
		conn.End()
	}
}

// closed is what members are told when play has stopped and the ledger has not ended the match.
func (r *Room) closed() protocol.Ended {
	return protocol.Ended{Status: protocol.Closed, Winner: world.Nobody, Reason: r.record.Stopped}
}
