package client

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tickproof/tickproof/host/internal/protocol"
	"github.com/tickproof/tickproof/netplay"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// explain is how long a session that has stopped goes on telling the others why.
const explain = time.Second

// errRound wraps the error of a session without which the match cannot go on.
var errRound = errors.New("the round cannot be signed")

// A play is this member's session of one round.
type play struct {
	round    int
	epoch    uint32
	members  []netplay.Member
	session  *netplay.Session[world.Machine]
	input    func(world.Machine, []int64) // nil for a spectator
	given    int                          // inputs so far
	entries  []byte                       // for the journal
	inputErr error
	finished bool
	err      error // that stopped the session
	stopped  time.Time
}

func (c *Client) playing() bool { return c.play != nil && !c.play.finished && c.play.err == nil }

// begin starts a round's session, unless that round is behind this member or is going well.
func (c *Client) begin(m protocol.Begin) error {
	n, self := m.Round, c.welcome.Member
	if err := c.reveal(n, m.Secrets); err != nil {
		return err
	}
	c.rounds[n].sent = false
	if err := c.sendSignature(n); err != nil {
		return err
	}
	options := c.welcome.Settings.Session(c.chain, c.offer.Terms, *c.roster, m)
	members := options.Members
	if self >= len(members) || members[self].Key != c.netplayKey.Public() { // a spectator who came too late for it
		return nil
	}
	if p := c.play; n < c.current() || p != nil && (n < p.round ||
		n == p.round && (p.finished || slices.Equal(members, p.members) && !errors.Is(p.err, netplay.ErrAbandoned))) {
		return nil
	}
	return c.start(n, options)
}

// resumption returns the epoch of this member's last session, its round and what it played there.
func (c *Client) resumption() (last journal, err error) {
	if c.seated() {
		last, err = c.recall()
	} else { // a spectator has no journal, and a clock serves as well
		last.epoch = uint32(time.Now().UnixMilli() / 100)
	}
	if p := c.play; p != nil && p.epoch >= last.epoch {
		last.epoch, last.round, last.played = p.epoch, p.round, p.session.Played()
	}
	return last, err
}

func (c *Client) start(n int, options netplay.Options) error {
	last, err := c.resumption()
	if err != nil || n < last.round {
		return err
	}
	options.Self, options.Key, options.Epoch = c.welcome.Member, c.netplayKey, last.epoch+1
	if n == last.round {
		options.Played = last.played
	}
	machine, err := c.game.Boot(c.offer.Setups[n], c.welcome.Settings.Seats, terms.Seed(c.rounds[n].secrets))
	if err != nil {
		return err
	}
	game, err := netplay.World(c.game, machine)
	if err != nil {
		return err
	}
	p := &play{round: n, epoch: options.Epoch, members: options.Members, given: len(options.Played)}
	if p.session, err = netplay.New(game, options, &c.route); err != nil {
		return fmt.Errorf("round %d: %w", n, err)
	}
	if c.seated() {
		p.entries = appendBegin(nil, p.epoch, n)
		p.input = p.journaled(c.options.Input(n, options.Self, p.session.State()))
	}
	c.play, c.rounds[n].problem = p, ""
	return nil
}

// journaled makes a session's input function of a player's.
func (p *play) journaled(read func() ([]int64, error)) func(world.Machine, []int64) {
	return func(_ world.Machine, values []int64) {
		given, err := read()
		if err == nil && len(given) != len(values) {
			err = fmt.Errorf("it has %d values; want %d", len(given), len(values))
		}
		if err != nil && p.inputErr == nil {
			p.inputErr = fmt.Errorf("round %d, tick %d: this player's input: %w", p.round, p.given, err)
		}
		copy(values, given)
		p.entries = appendInput(p.entries, p.epoch, p.given, values)
		p.given++
	}
}

// advance updates the session, even one that is finished, as others may need its packets.
func (c *Client) advance(now time.Time) error {
	p := c.play
	if p == nil {
		return nil
	}
	err := p.session.Update(now, p.input)
	switch {
	case p.inputErr != nil:
		return p.inputErr
	case err != nil && !endsRound(err):
		return fmt.Errorf("round %d: %w", p.round, err)
	case len(p.entries) > 0:
		if err := c.options.Store.Remember(c.match, p.entries); err != nil {
			return err
		}
		p.entries = p.entries[:0]
	}
	c.release()
	if p.session.Finished() && !p.finished {
		p.finished = true
		return c.conclude(p.round, p.session.Rows(), p.session.State().Round())
	}
	if err != nil && p.err == nil {
		p.err, p.stopped, c.rounds[p.round].problem = err, now, err.Error()
	}
	// With a referee the others may sign the round, and this player can then play the next.
	if p.err != nil && c.seated() && c.offer.Terms.Referee.IsZero() && c.rounds[p.round].own == nil && now.Sub(p.stopped) >= explain {
		return fmt.Errorf("round %d: %w: %w", p.round, errRound, p.err)
	}
	return nil
}

// endsRound tells a session's end from this player's own illegal input.
func endsRound(err error) bool {
	_, desync := errors.AsType[*netplay.DesyncError](err)
	_, equivocation := errors.AsType[*netplay.EquivocationError](err)
	return desync || equivocation || errors.Is(err, netplay.ErrAbandoned) || errors.Is(err, netplay.ErrEndless) || errors.Is(err, netplay.ErrForgotten)
}
