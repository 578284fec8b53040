package client

import (
	"slices"
	"time"

	"github.com/tickproof/tickproof/host/internal/protocol"
	"github.com/tickproof/tickproof/internal/matchdir/matchfile"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// catchUp is how long a player holds back a secret to finish the round before, which others have signed.
const catchUp = 3 * time.Second

// A round is what a member knows of one.
type round struct {
	secrets    []terms.Secret // checked against the commitments
	own        *result        // as this member's session finished it; a player has pledged its hash
	sent       bool           // the player's signature, on this line
	signatures map[matchfile.Signer]matchfile.Signature
	agreed     *result // the hash has enough signatures; the rest is the host's word
	progress   protocol.Progress
	settled    bool
	problem    string
}

// result returns the round's, and whether this member saw it for itself.
func (r *round) result() (_ *result, seen bool) {
	if r.own != nil && (r.agreed == nil || r.agreed.hash == r.own.hash) {
		return r.own, true
	}
	return r.agreed, false
}

// A call is the host's latest demand for a secret.
type call struct {
	round         int
	secret, ask   bool      // what is yet to be sent
	finishingFrom time.Time // when the player began to hold it back
}

func (c *Client) hearOfRound(message protocol.Message) error {
	if c.roster == nil {
		return dishonest("%T came before a roster", message)
	}
	var n int
	var handle func(*round) error
	switch m := message.(type) {
	case protocol.Call:
		n, handle = m.Round, func(*round) error { c.call = call{round: n, secret: true}; return nil }
	case protocol.Stall:
		n, handle = m.Round, func(*round) error {
			c.call = call{round: n, secret: c.call.secret && c.call.round == n, ask: true}
			return nil
		}
	case protocol.Begin:
		n, handle = m.Round, func(*round) error { return c.begin(m) }
	case protocol.Signed:
		n, handle = m.Transcript.Round, func(r *round) error { return c.signed(r, m) }
	case protocol.Progress:
		n, handle = m.Round, func(r *round) error { r.progress = m; return nil }
	case protocol.Settled:
		n, handle = m.Round, func(r *round) error { return r.settle(m) }
	}
	if n >= len(c.rounds) {
		return dishonest("it names round %d of a match of %d", n, len(c.rounds))
	}
	return handle(&c.rounds[n])
}

// answerCall reveals a secret once its round is the next to be played. A call for any other waits.
func (c *Client) answerCall(now time.Time) {
	n := c.call.round
	if !c.call.secret && !c.call.ask || !c.seated() || n != c.current() {
		return
	}
	if _, decided, _ := c.decision(); decided {
		return
	}
	if c.playing() && c.play.round < n && c.rounds[c.play.round].own == nil {
		if c.call.finishingFrom.IsZero() {
			c.call.finishingFrom = now
		}
		if now.Sub(c.call.finishingFrom) < catchUp {
			return
		}
	}
	if c.call.secret {
		c.say(protocol.Secret{Round: n, Secret: c.options.Key.Secret(c.chain, c.match, n)})
	}
	if c.call.ask {
		ask, _ := c.options.Key.Ask(c.chain, c.offer.Terms, n) // the key has a seat
		c.say(protocol.Ask{Ask: ask})
	}
	c.call = call{}
}

// current returns the first round that lacks enough signatures.
func (c *Client) current() (n int) {
	for n < len(c.rounds) && c.rounds[n].agreed != nil {
		n++
	}
	return n
}

// decision returns how the signed rounds decide the match, and whether this member saw them all for itself.
func (c *Client) decision() (winner world.Winner, decided, seen bool) {
	if c.offer == nil {
		return world.Nobody, false, false
	}
	var winners []world.Winner
	seen = true
	for n := range c.current() {
		r, own := c.rounds[n].result()
		winners, seen = append(winners, r.winner), seen && own
	}
	winner, decided = world.MatchWinner(winners, c.description.Wins, len(c.rounds))
	return winner, decided, seen
}

// reveal checks a round's secrets, and keeps them.
func (c *Client) reveal(n int, secrets []terms.Secret) error {
	if slices.Equal(secrets, c.rounds[n].secrets) {
		return nil
	}
	if len(secrets) != len(c.roster.Seats) {
		return dishonest("round %d has %d secrets for %d seats", n, len(secrets), len(c.roster.Seats))
	}
	for seat, secret := range secrets {
		reveal := terms.Reveal{Match: c.match, Round: n, Seat: seat, Secret: secret}
		if err := reveal.Check(c.roster.Seats[seat].Join.Commitments); err != nil {
			return dishonest("%w", err)
		}
		if err := c.keep(matchfile.OfSecret(reveal)); err != nil {
			return err
		}
	}
	c.rounds[n].secrets = secrets
	return nil
}

func (r *round) settle(m protocol.Settled) error {
	if own, seen := r.result(); seen && (own.winner != m.Winner || own.ticks != m.Ticks) {
		return dishonest("it says that %v won round %d in %d ticks, but %v won in %d", m.Winner, m.Round, m.Ticks, own.winner, own.ticks)
	}
	r.settled = true
	return nil
}
