package client

import (
	"fmt"

	"github.com/tickproof/tickproof/host/internal/protocol"
	"github.com/tickproof/tickproof/internal/matchdir/matchfile"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// conclude keeps the round that this member's session has finished, and has a player sign it.
func (c *Client) conclude(n int, rows [][]int64, end world.Round) error {
	r, seats := &c.rounds[n], len(c.roster.Seats)
	hash, err := terms.TranscriptHash(c.description, rows)
	if err != nil {
		return err
	}
	own := result{end.Result(), len(rows), hash}
	if int(own.winner) >= seats { // as a ledger settles a faulty game's round
		own.winner = world.Nobody
	}
	earlier, signed := r.signatures[matchfile.Signer(c.welcome.Member)]
	if r.own != nil && r.own.hash != hash || signed && earlier.Transcript != hash {
		return errSecondTranscript(n)
	}
	transcript, err := c.game.Record(c.offer.Setups[n], seats, terms.Seed(r.secrets), rows)
	if err != nil {
		return err
	}
	data, err := transcript.Encode()
	if err != nil {
		return err
	}
	// The pledge comes between two looks at the journal, so that the file is of the round that is
	// signed, and so that only the first of two clients with one key signs.
	if err := c.checkPledge(n, hash); err != nil {
		return err
	}
	if err := c.keep(matchfile.File{Name: matchfile.TranscriptName(n), Data: data}, nil); err != nil {
		return err
	}
	if err := c.pledge(n, own); err != nil {
		return err
	}
	r.own = &own
	return c.sendSignature(n)
}

func errSecondTranscript(n int) error {
	return dishonest("round %d was played again with other inputs, and a player signs only one transcript of it", n)
}

func (c *Client) checkPledge(n int, hash terms.Hash) error {
	if !c.seated() {
		return nil
	}
	remembered, err := c.recall()
	if first, signed := remembered.signed[n]; signed && first.hash != hash {
		return errSecondTranscript(n)
	}
	return err
}

func (c *Client) pledge(n int, own result) error {
	if !c.seated() || c.rounds[n].own != nil {
		return nil
	}
	if c.options.Pledge != nil {
		if err := c.options.Pledge(c.match, n, own.hash); err != nil {
			return fmt.Errorf("round %d: %w", n, err)
		}
	}
	if err := c.options.Store.Remember(c.match, appendSigned(nil, n, own)); err != nil {
		return err
	}
	return c.checkPledge(n, own.hash)
}

// sendSignature signs the hash that the player has pledged, if any, once on each line.
func (c *Client) sendSignature(n int) error {
	r, self := &c.rounds[n], matchfile.Signer(c.welcome.Member)
	if !c.seated() || r.own == nil || r.sent {
		return nil
	}
	s, signed := r.signatures[self]
	if !signed {
		s = matchfile.Signature{Match: c.match, Round: n, Seed: terms.Seed(r.secrets), Transcript: r.own.hash}
		s.Signature = c.options.Key.Sign(terms.TranscriptMessage(c.chain, c.match, n, s.Seed, s.Transcript))
		if err := c.keepSignature(r, self, s); err != nil {
			return err
		}
	}
	c.say(protocol.Signature{Round: n, Transcript: s.Transcript, Signature: s.Signature})
	r.sent = true
	return nil
}

func (c *Client) keepSignature(r *round, by matchfile.Signer, s matchfile.Signature) error {
	if r.signatures == nil {
		r.signatures = map[matchfile.Signer]matchfile.Signature{}
	}
	r.signatures[by] = s
	return c.keep(matchfile.OfSignature(by, s))
}

// signed checks and keeps the signatures that the host has collected.
func (c *Client) signed(r *round, m protocol.Signed) error {
	s, t, n := m.Transcript, c.offer.Terms, m.Transcript.Round
	if s.Match != c.match || r.agreed != nil && r.agreed.hash != s.Transcript {
		return dishonest("the signatures of round %d are of another match, or of a second transcript", n)
	}
	if err := c.reveal(n, s.Secrets); err != nil {
		return err
	}
	players, referee := 0, s.Referee != terms.Signature{}
	for seat, signature := range s.Players {
		if signature == (terms.Signature{}) {
			continue
		}
		if err := c.take(r, s, matchfile.Signer(seat), t.Seats[seat].Key, signature); err != nil {
			return err
		}
		players++
	}
	if referee {
		if err := c.take(r, s, matchfile.Referee, t.Referee, s.Referee); err != nil {
			return err
		}
	}
	if players == len(t.Seats) || referee && players > 0 {
		r.agreed = &result{m.Winner, m.Ticks, s.Transcript}
	}
	if self := c.welcome.Member; self < len(s.Players) && s.Players[self] != (terms.Signature{}) {
		return nil
	}
	return c.sendSignature(n)
}

// take checks one signature, and keeps it unless it is known already or is of other inputs than were played here.
func (c *Client) take(r *round, s terms.SignedTranscript, by matchfile.Signer, key terms.PublicKey, signature terms.Signature) error {
	file := matchfile.Signature{Match: c.match, Round: s.Round, Seed: s.Seed(), Transcript: s.Transcript, Signature: signature}
	if r.signatures[by] == file {
		return nil
	}
	if key.IsZero() || !key.Verify(s.Message(c.chain), signature) {
		return dishonest("round %d, %v: %w", s.Round, by, terms.ErrBadSignature)
	}
	if r.own != nil && r.own.hash != s.Transcript {
		return nil // it would replace one that fits the folder's transcript
	}
	return c.keepSignature(r, by, file)
}
