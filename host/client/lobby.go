package client

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/tickproof/tickproof/host/internal/protocol"
	"github.com/tickproof/tickproof/netplay"
	"github.com/tickproof/tickproof/terms"
)

// hear handles one of the host's messages, any of which may be a repeat.
func (c *Client) hear(frame []byte) error {
	message, err := protocol.DecodeFromHost(frame)
	if errors.Is(err, protocol.ErrVersion) {
		return err
	} else if err != nil {
		return dishonest("%s", printable(err.Error()))
	}
	switch m := message.(type) {
	case protocol.Challenge:
		return c.challenged(m)
	case protocol.Welcome:
		return c.welcomed(m)
	case protocol.Refused:
		return c.refused(m)
	case protocol.Ended:
		return c.end(m)
	}
	if !c.admitted {
		return dishonest("%T came before a welcome", message)
	}
	switch m := message.(type) {
	case protocol.Lobby:
		c.lobby = m
		c.reachOthers()
	case protocol.Signal:
		if c.seated() && m.Member < c.welcome.Settings.Seats {
			c.route.signal(m)
		}
	case protocol.Offer:
		return c.offered(m)
	case protocol.Roster:
		return c.rostered(m)
	default:
		return c.hearOfRound(message)
	}
	return nil
}

func (c *Client) challenged(m protocol.Challenge) error {
	if c.admitted || c.game != nil && m.Chain != c.chain {
		return dishonest("a challenge came out of turn, or for another chain")
	}
	// The link counts, so that one key can both play in a room and watch it.
	seed := c.options.Key.NetplaySeed(m.Chain)
	c.chain, c.netplayKey = m.Chain, netplay.KeyFrom(sha256.Sum256(append(seed[:], c.link.Room+"."+c.link.Ticket...)))
	c.challenges++
	c.line.say(protocol.NewHello(m, c.link.Room, c.options.Key, protocol.Hello{
		Ticket: c.link.Ticket, Account: c.options.Account, Netplay: c.ownKey(), UDP: c.route.wanted,
	}))
	return nil
}

func (c *Client) ownKey() terms.Hash { return terms.Hash(c.netplayKey.Public()) }

func (c *Client) welcomed(m protocol.Welcome) error {
	c.line.welcomed.Store(true)
	c.admitted = true // so that the host hears of a refusal
	old := c.welcome
	switch moved := m.Member != old.Member && min(m.Member, old.Member) < old.Settings.Seats; {
	case c.challenges == 0:
		return dishonest("a welcome came before a challenge")
	case c.game == nil:
		if err := c.findGame(m); err != nil {
			return err
		}
	case moved || m.Game != old.Game || m.Fingerprint != old.Fingerprint || m.Settings != old.Settings:
		return dishonest("the seat, the game or the settings have changed")
	}
	c.welcome = m
	for n := range c.rounds {
		c.rounds[n].sent = false
	}
	c.dial(m)
	return nil
}

func (c *Client) findGame(m protocol.Welcome) error {
	for _, game := range c.options.Games {
		switch description, err := game.Describe(); {
		case err != nil:
			return err
		case description.Name != m.Game:
		case description.Fingerprint != m.Fingerprint:
			return fmt.Errorf("%w: the host has another version of %s; use the same", ErrOtherGame, m.Game)
		default:
			c.game, c.description = game, description
			return nil
		}
	}
	return fmt.Errorf("%w: it is for %.40q; use that game's program", ErrOtherGame, m.Game)
}

var refusals = map[string]error{
	protocol.BadLink: ErrBadLink, protocol.SeatTaken: ErrSeatTaken, protocol.RoomFull: ErrRoomFull, protocol.Replaced: ErrReplaced,
}

func (c *Client) refused(m protocol.Refused) error {
	if c.admitted = false; m.Retry {
		c.line.cut()
		return nil
	}
	return fmt.Errorf("%w: %s", cmp.Or(refusals[m.Code], ErrRefused), printable(m.Reason))
}

func (c *Client) end(m protocol.Ended) error {
	if winner, decided, seen := c.decision(); m.Status == protocol.Decided && decided && seen && m.Winner != winner {
		return dishonest("it says that %v won a match that %v won", m.Winner, winner)
	}
	m.Reason = printable(m.Reason)
	c.ended = &m
	return nil
}
