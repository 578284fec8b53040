package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/tickproof/tickproof/host/internal/protocol"
	"github.com/tickproof/tickproof/netplay"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// A Client is one member of a room. It is for one goroutine at a time.
type Client struct {
	options Options
	link    protocol.Link
	ctx     context.Context
	stop    context.CancelFunc
	events  chan func() error
	hungUp  chan struct{}
	err     error

	line     *line // nil between lines
	admitted bool  // on that line
	route    route

	challenges  int
	chain       terms.Felt
	netplayKey  netplay.PrivateKey
	welcome     protocol.Welcome
	game        world.Definition // nil until the first welcome
	description *world.Description
	lobby       protocol.Lobby

	offer  *protocol.Offer
	match  terms.MatchID
	accept *protocol.Accept // once the offer is vetted
	ready  bool             // the player has let it be sent
	roster *protocol.Roster
	rounds []round // one for each of the terms'
	call   call
	play   *play // the latest round that this member took part in
	ended  *protocol.Ended
}

// CheckLink returns [ErrBadLink] for text that is no link. Its errors do not quote the text.
func CheckLink(link string) error {
	if _, err := protocol.ParseLink(link); err != nil {
		return fmt.Errorf("%w: %w", ErrBadLink, err)
	}
	return nil
}

// Join starts to enter a room, and does not wait. The client lasts until the room ends, the
// context ends or it is closed, and reconnects by itself.
func Join(ctx context.Context, options Options) (*Client, error) {
	link, err := protocol.ParseLink(options.Link)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%w: %w", ErrBadLink, err)
	case len(options.Games) == 0:
		return nil, errors.New("a client needs Options.Games")
	case options.Account.IsZero() != (options.Vouch == nil):
		return nil, errors.New("a client needs both Options.Account and Options.Vouch, or neither")
	}
	if options.Key.Public().IsZero() {
		options.Key = terms.NewPrivateKey()
	}
	if options.Input == nil {
		options.Input = Bot
	}
	if options.Store == nil {
		options.Store = forgetful{}
	}
	if options.Connect == nil {
		options.Connect = connect
	}
	options.Patience = cmp.Or(options.Patience, 2*time.Minute)

	c := &Client{options: options, link: link, events: make(chan func() error, queuedEvents), hungUp: make(chan struct{})}
	c.route.wanted = options.Dial != nil
	c.ctx, c.stop = context.WithCancel(ctx)
	go c.stayConnected()
	return c, nil
}

// Update does all that is due: it answers the host, plays the ticks up to now, and signs a round
// that is over. It waits for no network. Call it on every frame, with a time that never goes back.
// An error is final, and every later call returns it. Once the room has ended it does nothing.
func (c *Client) Update(now time.Time) error {
	if c.err != nil || c.ended != nil {
		return c.err
	}
	if c.err = c.update(now); c.err != nil && c.ctx.Err() == nil {
		c.say(protocol.Quit{Reason: quitReason(c.err)})
	}
	if c.err != nil || c.ended != nil {
		c.leave()
	}
	return c.err
}

func (c *Client) update(now time.Time) error {
	if err := c.ctx.Err(); err != nil {
		return fmt.Errorf("%w: %w", ErrClosed, err)
	}
	// The session goes first, so that it has used the packets that came before a message.
	if err := c.advance(now); err != nil {
		return err
	}
	for range len(c.events) {
		if err := (<-c.events)(); err != nil || c.ended != nil {
			return err
		}
	}
	c.answerCall(now)
	return c.acceptIfReady()
}

// quitReason tells the host what is the host's business, and nothing of this machine's files.
func quitReason(err error) string {
	if errors.Is(err, ErrDishonest) || errors.Is(err, ErrOtherGame) || errors.Is(err, errRound) {
		return printable(err.Error())
	} else if errors.Is(err, ErrTerms) {
		return ErrTerms.Error()
	}
	return "the player's program stopped with an error"
}

// runInterval is half a tick at 60 Hz.
const runInterval = 8 * time.Millisecond

// Run calls Update by the system's clock until the room ends, and then closes the client.
// Unless each is nil, it is called after every update.
func (c *Client) Run(each func(Status)) error {
	defer c.Close()
	clock := time.NewTicker(runInterval)
	defer clock.Stop()
	for ; ; <-clock.C {
		if err := c.Update(time.Now()); err != nil {
			return err
		}
		if each != nil {
			each(c.Status())
		}
		if c.ended != nil {
			return nil
		}
	}
}

// Close leaves the room, to which the same key can come back. It waits up to a second for the
// socket to close, so a page must not call it from an event handler.
func (c *Client) Close() {
	if c.leave(); c.err == nil && c.ended == nil {
		c.err = ErrClosed
	}
	<-c.hungUp
}

func (c *Client) leave() {
	c.stop()
	c.route.lastUDP = c.route.lastUDP || c.route.mesh != nil
	c.route.closeMesh()
	c.line, c.admitted = nil, false
}

// Machine returns the latest round as this member sees it, which is partly predicted, or nil
// before the first. The caller must not change it, and must ask again after each update.
func (c *Client) Machine() world.Machine {
	if c.play == nil {
		return nil
	}
	return c.play.session.State()
}

func (c *Client) seated() bool { return c.game != nil && c.welcome.Member < c.welcome.Settings.Seats }

// say sends a message if it can. On a new line the host asks again for whatever it lacks.
func (c *Client) say(m protocol.Message) {
	if c.admitted {
		c.line.say(m)
	}
}

func dishonest(format string, args ...any) error {
	return fmt.Errorf("%w: %w", ErrDishonest, fmt.Errorf(format, args...))
}

// printable makes another's words safe to show on a terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, fmt.Sprintf("%.400s", text))
}
