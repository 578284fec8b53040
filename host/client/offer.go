package client

import (
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/tickproof/tickproof/host/internal/protocol"
	"github.com/tickproof/tickproof/internal/matchdir/matchfile"
	"github.com/tickproof/tickproof/terms"
)

func (c *Client) offered(m protocol.Offer) error {
	if c.offer != nil {
		if !reflect.DeepEqual(m, *c.offer) {
			return dishonest("it offered a second match")
		}
		c.sendAccept()
		return nil
	}
	if err := c.checkOffer(m); err != nil {
		return fmt.Errorf("%w: %w", ErrTerms, err)
	}
	c.offer, c.match, c.rounds = &m, m.Terms.ID(), make([]round, len(m.Setups))
	if c.seated() {
		remembered, err := c.recall()
		if err != nil {
			return err
		}
		c.ready = remembered.accepted
		for n := range c.rounds {
			if r, signed := remembered.signed[n]; signed {
				c.rounds[n].own = &r
			}
		}
	}
	if c.options.Vet == nil && c.options.Vouch == nil {
		return c.vetted(nil)
	}
	go c.vet(Offer{c.chain, c.game, m.Terms, m.Setups, m.ChunkBits}, c.seated())
	return nil
}

func (c *Client) checkOffer(m protocol.Offer) error {
	t := m.Terms
	if err := t.Validate(); err != nil {
		return err
	}
	if len(t.Seats) != c.welcome.Settings.Seats {
		return fmt.Errorf("they have %d seats, but the room has %d", len(t.Seats), c.welcome.Settings.Seats)
	}
	if err := t.CheckStarts(c.game, m.Setups); err != nil || !c.seated() {
		return err
	}
	if t.Seats[c.welcome.Member] != (terms.Seat{Key: c.options.Key.Public(), Account: c.options.Account}) {
		return errors.New("this player's seat has another key or account")
	}
	return checkDeadlines(t.Deadlines, time.Now())
}

func checkDeadlines(d terms.Deadlines, now time.Time) error {
	if d.JoinBy > now.Add(protocol.MaxJoin).Unix() {
		return fmt.Errorf("the match could start more than %v from now; if the host means no harm, check both clocks", protocol.MaxJoin)
	}
	for i, seconds := range []int64{d.Play, d.Prove, d.Secret} {
		if period := time.Duration(seconds) * time.Second; period < protocol.MinPeriod || period > protocol.MaxPeriod {
			task := [...]string{"play a round", "prove a round", "give a secret"}[i]
			return fmt.Errorf("they give %v to %s: want %v to %v", period, task, protocol.MinPeriod, protocol.MaxPeriod)
		}
	}
	return nil
}

// vet runs the caller's checks, which may be slow, away from Update.
func (c *Client) vet(offer Offer, seated bool) {
	var voucher []terms.Felt
	var err error
	if c.options.Vet != nil {
		if err = c.options.Vet(c.ctx, offer); err != nil {
			err = fmt.Errorf("%w: %w", ErrTerms, err)
		}
	}
	if err == nil && seated && c.options.Vouch != nil {
		voucher, err = c.options.Vouch(c.ctx, terms.VouchMessage(offer.Chain, offer.Terms.ID(), c.options.Key.Public()))
	}
	c.post(func() error {
		if err != nil {
			return err
		}
		return c.vetted(voucher)
	})
}

// vetted starts the match's folder, and prepares to take the seat.
func (c *Client) vetted(voucher []terms.Felt) error {
	invitation := matchfile.Invitation{Chain: c.chain.String(), Match: c.match, ChunkBits: c.offer.ChunkBits, Setups: c.offer.Setups}
	if err := c.keep(matchfile.OfInvitation(invitation)); err != nil || !c.seated() {
		return err
	}
	accept, err := protocol.NewAccept(c.chain, c.offer.Terms, c.options.Key, c.ownKey())
	if err != nil {
		return err
	}
	accept.Join.Voucher, c.accept = voucher, &accept
	c.sendAccept()
	return nil
}

func (c *Client) acceptIfReady() error {
	if c.accept == nil || c.ready || c.options.Ready != nil && !c.options.Ready() {
		return nil
	}
	if err := c.options.Store.Remember(c.match, appendAccepted(nil)); err != nil {
		return err
	}
	c.ready = true
	c.sendAccept()
	return nil
}

func (c *Client) sendAccept() {
	if c.accept != nil && c.ready {
		c.say(*c.accept)
	}
}

// rostered takes the members' keys. A roster with this player's own signature shows that it
// accepted the terms, if need be before a restart.
func (c *Client) rostered(m protocol.Roster) error {
	if c.offer == nil {
		return dishonest("a roster came before an offer")
	}
	if c.roster != nil && reflect.DeepEqual(m, *c.roster) {
		return nil
	}
	if err := m.Check(c.chain, c.offer.Terms); err != nil {
		return dishonest("the roster: %w", err)
	}
	if c.seated() && m.Seats[c.welcome.Member].Netplay.Key != c.ownKey() {
		return dishonest("this player joined the match by another link")
	}
	for seat := range m.Seats {
		if c.roster != nil && !reflect.DeepEqual(m.Seats[seat].Join.Commitments, c.roster.Seats[seat].Join.Commitments) {
			return dishonest("the commitments of seat %d have changed", seat)
		}
	}
	c.roster = &m
	return nil
}

func (c *Client) keep(file matchfile.File, err error) error {
	if err != nil {
		return err
	}
	return c.options.Store.Keep(c.match, file.Name, file.Data)
}

func (c *Client) recall() (journal, error) {
	text, err := c.options.Store.Recall(c.match)
	if err != nil {
		return journal{}, err
	}
	return parseJournal(text)
}
