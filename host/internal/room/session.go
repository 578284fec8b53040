package room

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/tickproof/tickproof/internal/guard"
	"github.com/tickproof/tickproof/netplay"
	"github.com/tickproof/tickproof/netplay/relay"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// updatePeriod serves a game of any rate: a session steps all the ticks that are due.
const updatePeriod = time.Second / 60

// lastUpdates let the others learn why a session has stopped.
const lastUpdates = 30

// played is a round as the host's own session assembled it.
type played struct {
	Result
	file []byte
}

// A tap is the host's own place at the relay.
type tap struct {
	netplay.Inbox
	room *relay.Room
	self int
}

func (t *tap) Send(to netplay.Set, packet []byte) error {
	t.room.Send(t.self, to, packet)
	return nil
}

// play joins a round as its referee, or else to watch. The session outlasts the round, as a slower
// member needs it to finish, and ends with the next round's start.
func (r *Room) play(n *round) {
	r.leave()
	settings := r.record.Settings
	options := settings.Session(r.chain, *r.record.Terms, r.roster(), *n.begin)
	options.Self, options.Key = r.self(), r.netplayKey()

	transport := &tap{room: r.relay, self: r.self()}
	detach := r.relay.Attach(r.self(), func(packet []byte) { transport.Put(packet) })
	ctx, leave := context.WithCancel(r.running)
	r.leave = leave
	deal := deal{r.game, r.log.With("round", n.Round), r.record.Setups[n.Round], settings.Seats, n.Seed(), &feed{}}
	running, queued := r.running, r.queued(n)
	r.playing.Go(func() { deal.feed.run(running, ctx.Done(), r.house.Queue, queued, deal) })
	r.playing.Go(func() {
		defer detach()
		err := guard.Call(func() error {
			return deal.play(ctx, options, transport, func(p *played) { r.update(func() { n.played = p }) })
		})
		r.update(func() {
			if err != nil && ctx.Err() == nil && !n.finished && n.played == nil {
				r.fail(fmt.Sprintf("round %d broke off%s", n.Round, explain(err)), err)
			}
		})
	})
}

// explain returns what members may be told of a session's error.
func explain(err error) string {
	if errors.Is(err, netplay.ErrAbandoned) {
		return ", as a player left and did not come back in time"
	}
	return ""
}

// A deal is what a round starts from.
type deal struct {
	game    Game
	log     *slog.Logger
	setup   []byte
	players int
	seed    uint32
	feed    *feed
}

// play runs a session until the context ends, and calls finish once if the round ends.
func (d deal) play(ctx context.Context, options netplay.Options, transport netplay.Transport, finish func(*played)) error {
	start, err := d.game.Rules.Boot(d.setup, d.players, d.seed)
	if err != nil {
		return err
	}
	game, err := netplay.World(d.game.Rules, start)
	if err != nil {
		return err
	}
	session, err := netplay.New(game, options, transport)
	if err != nil {
		return err
	}
	clock := time.NewTicker(updatePeriod)
	defer clock.Stop()
	for over, logged, fed := false, 0, 0; ctx.Err() == nil; <-clock.C {
		err := session.Update(time.Now(), nil)
		for events := session.Events(); logged < len(events); logged++ {
			d.log.Info(events[logged].String())
		}
		if err != nil {
			for i := 0; i < lastUpdates && !errors.Is(err, netplay.ErrAbandoned); i++ {
				_ = session.Update(<-clock.C, nil) // the same error
			}
			return err
		}
		if over {
			continue
		}
		rows := session.RowsFrom(fed)
		fed, over = fed+len(rows), session.Finished()
		if d.feed.put(rows, over); over {
			p, err := d.transcribe(session.Rows())
			if err != nil {
				return err
			}
			finish(p)
		}
	}
	return nil
}

// transcribe takes the result from a replay of the very file that is to be signed and proved.
func (d deal) transcribe(rows [][]int64) (*played, error) {
	transcript, err := d.game.Rules.Record(d.setup, d.players, d.seed, rows)
	if err != nil {
		return nil, err
	}
	machine, err := world.Replay(d.game.Rules, transcript, nil)
	if err != nil {
		return nil, err
	}
	if !machine.Round().Over {
		return nil, errors.New("its inputs do not end the round when they are replayed, so the game is not deterministic")
	}
	p := &played{Result: Result{Winner: machine.Round().Result(), Ticks: len(rows)}}
	if int(p.Winner) >= d.players { // as a ledger settles a faulty game's round
		p.Winner = world.Nobody
	}
	if p.Transcript, err = terms.TranscriptHash(d.game.Description, rows); err != nil {
		return nil, err
	}
	p.file, err = transcript.Encode()
	return p, err
}
