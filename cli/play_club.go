package cli

import (
	"context"
	"crypto/subtle"
	"errors"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tickproof/tickproof/host"
	"github.com/tickproof/tickproof/host/client"
	"github.com/tickproof/tickproof/internal/guard"
	"github.com/tickproof/tickproof/world"
)

// roomPoll is how often `play` looks at a room, to say how it went.
const roomPoll = 250 * time.Millisecond

// A club is the same people playing one match after another, with bots in the other seats.
type club struct {
	app    *app
	game   game
	spec   host.RoomSpec
	people int
	venue  *venue
	ctx    context.Context // of the command, which a request's is not
	group  *errgroup.Group

	mutex    sync.Mutex
	sittings []sitting // in order
}

// A sitting is one match's room, as it was made.
type sitting struct {
	host.Room
	links []string // by seat
}

// open makes the next room, and seats its bots.
func (c *club) open() (sitting, error) {
	room, err := c.venue.host.CreateRoom(c.ctx, c.spec)
	if err != nil {
		return sitting{}, err
	}
	s := sitting{Room: room}
	for seat, place := range room.Seats {
		if s.links = append(s.links, place.Link); seat >= c.people {
			c.group.Go(func() error { c.runBot(seat, place.Link); return nil })
		}
	}
	c.group.Go(func() error { c.follow(room.ID); return nil })
	c.sittings = append(c.sittings, s)
	return s, nil
}

// serve closes the last room before the host stops, as a later host would have no bots for it.
func (c *club) serve() error {
	serving, stop := context.WithCancel(context.WithoutCancel(c.ctx))
	defer stop()
	defer context.AfterFunc(c.ctx, func() {
		defer stop()
		c.mutex.Lock()
		defer c.mutex.Unlock()
		if id := c.sittings[len(c.sittings)-1].ID; c.inPlay(id) {
			_ = c.venue.host.CloseRoom(id) // if it stays, it expires
		}
	})()
	return c.venue.serve(serving)
}

func (c *club) inPlay(id string) bool {
	room, err := c.venue.host.Room(id)
	return err == nil && (room.State == host.Waiting || room.State == host.Playing)
}

// runBot plays a seat through the host's own listener, which a proxy or NAT may hide from links.
func (c *club) runBot(seat int, link string) {
	err := guard.Call(func() error {
		local := siteURL(c.venue.site.listener) + strings.TrimPrefix(link, c.venue.URL)
		bot, err := client.Join(c.ctx, client.Options{Link: local, Games: []world.Definition{c.game.Game()}})
		if err != nil {
			return err
		}
		return bot.Run(nil)
	})
	if err != nil && c.ctx.Err() == nil {
		c.app.progress.Say("the bot in seat %d has stopped: %v", seat, err)
	}
}

// follow says how a room's match goes, until it ends.
func (c *club) follow(id string) {
	for told, reason := 0, ""; ; {
		room, err := c.venue.host.Room(id)
		if err != nil {
			return
		}
		for ; told < len(room.Rounds) && room.Rounds[told].Settled; told++ {
			c.app.progress.Say("round %d: settled, %s", told, verdict(room.Rounds[told].Winner))
		}
		if room.Reason != reason {
			reason = room.Reason
			c.app.progress.Say("play has stopped: %s", reason)
		}
		if room.State == host.Ended {
			if room.Status != "" {
				c.app.progress.Say("%s; see %s", outcome(string(room.Status), room.Winner), matchPage(c.venue.URL, room.Match))
			}
			return
		}
		select {
		case <-c.ctx.Done():
			return
		case <-time.After(roomPoll):
		}
	}
}

// again returns a visitor's link to the latest room, which it makes if the last is played out.
func (c *club) again(_ context.Context, fragment string) (string, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	is := func(link string) bool {
		_, secret, _ := strings.Cut(link, "#")
		return subtle.ConstantTimeCompare([]byte(secret), []byte(fragment)) == 1
	}
	for i, s := range c.sittings {
		latest, isLatest := c.sittings[len(c.sittings)-1], i == len(c.sittings)-1
		if is(s.Spectate) && isLatest {
			return "", errors.New("the players have not started another match")
		} else if is(s.Spectate) {
			return latest.Spectate, nil
		}
		for seat, link := range s.links[:c.people] {
			if is(link) {
				return c.next(latest, isLatest, seat)
			}
		}
	}
	return "", errors.New("this link is of no match that was played here since the host started")
}

func (c *club) next(latest sitting, playedThere bool, seat int) (string, error) {
	if c.inPlay(latest.ID) {
		if playedThere {
			return "", errors.New("this match is not over yet")
		}
		return latest.links[seat], nil
	}
	s, err := c.open()
	if err != nil {
		return "", err
	}
	return s.links[seat], nil
}
