package webpage_test

import (
	"context"
	"fmt"
	"log/slog"
	"math"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/deploy/embedded"
	"github.com/tickproof/tickproof/deploy/ledgertest"
	starter "github.com/tickproof/tickproof/examples/starter/game"
	startercircuit "github.com/tickproof/tickproof/examples/starter/game/circuit"
	"github.com/tickproof/tickproof/host"
	"github.com/tickproof/tickproof/host/client"
	"github.com/tickproof/tickproof/host/webpage"
	"github.com/tickproof/tickproof/indexer"
	"github.com/tickproof/tickproof/internal/browser"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// An offering is some games with their keys and their page.
type offering struct {
	games  []host.Game
	rules  []world.Definition
	module *webpage.Module
}

// tiny has the starter, and a race that has no Draw and lies in an internal package.
var tiny = sync.OnceValues(func() (*offering, error) {
	dash, keys, err := ledgertest.Game()
	if err != nil {
		return nil, err
	}
	o := &offering{rules: []world.Definition{&starter.Game, dash.Game()}, games: []host.Game{{}, {Keys: keys}}}
	if o.games[1].Circuit, err = dash.Circuit(0); err != nil {
		return nil, err
	}
	if o.games[0], err = withKeys(startercircuit.Program, 13); err != nil {
		return nil, err
	}
	o.module, err = webpage.Build(context.Background(), o.rules...)
	return o, err
})

func withKeys(program *circuits.Program, bits int) (game host.Game, err error) {
	if game.Circuit, err = program.Circuit(bits); err != nil {
		return game, err
	}
	dir, err := os.MkdirTemp("", "webpage")
	if err != nil {
		return game, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	game.Keys, err = circuits.KeyStore{Dir: dir}.Keys(context.Background(), game.Circuit, nil)
	return game, err
}

func tinyOffering(t *testing.T) *offering {
	o, err := tiny()
	require.NoError(t, err)
	return o
}

// A site is a host with its page and its dashboard, over plain HTTP and under a name that is not localhost.
type site struct {
	*testing.T
	*host.Host
	rules []world.Definition
	url   string
	stop  func()
}

func newSite(t *testing.T, o *offering, options webpage.Options) *site {
	ledger, err := embedded.Open(t.Context(), filepath.Join(t.TempDir(), "ledger.db"))
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, ledger.Close()) })
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	s := &site{T: t, rules: o.rules, url: fmt.Sprintf("http://%s:%d", browser.LAN, listener.Addr().(*net.TCPAddr).Port)}

	dir, log := t.TempDir(), slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn}))
	settings := host.Options{
		Ledger: ledger, Games: o.games, Dir: dir, URL: s.url, Referee: terms.NewPrivateKey(), Log: log,
		Page: o.module.Handler(options), Limits: host.Limits{Secret: time.Hour, Grace: time.Hour, Hello: time.Hour},
	}
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	if options.Dashboard != "" {
		index, err := indexer.Open(ctx, ledger, indexer.Options{
			DB: filepath.Join(t.TempDir(), "index.db"), Games: o.rules, Transcripts: dir, Poll: 50 * time.Millisecond, Log: log,
		})
		require.NoError(t, err)
		t.Cleanup(func() { assert.NoError(t, index.Close()) })
		running.Go(func() { assert.NoError(t, index.Run(ctx)) })
		settings.Site = index
	}
	s.Host, err = host.New(ctx, settings)
	require.NoError(t, err)
	running.Go(func() { assert.NoError(t, s.Serve(ctx, listener)) })
	s.stop = sync.OnceFunc(func() {
		cancel()
		running.Wait()
		assert.NoError(t, s.Close())
	})
	t.Cleanup(s.stop)
	return s
}

// create makes a room with one round, whose players get as long as they take.
func (s *site) create(spec host.RoomSpec, setup string) host.Room {
	spec.Players, spec.Timeout, spec.Rounds = 2, 600, max(spec.Rounds, 1)
	if setup != "" {
		spec.Setups = append(spec.Setups, []byte(setup))
	}
	room, err := s.CreateRoom(s.Context(), spec)
	require.NoError(s, err)
	return room
}

// awaitEnd gives a room's proofs longer than a page's wait would, as they are slow on a busy machine.
func (s *site) awaitEnd(id string) (room host.Room) {
	s.Helper()
	require.EventuallyWithT(s, func(t *assert.CollectT) {
		var err error
		room, err = s.Room(id)
		require.NoError(t, err)
		require.Equal(t, host.Ended, room.State, "signed rounds: %+v", room.Rounds)
	}, 5*time.Minute, 20*time.Millisecond)
	return room
}

// transcript reads a round from the host's folder.
func (s *site) transcript(id string, round int) *sim.Transcript {
	room, err := s.Room(id)
	require.NoError(s, err)
	transcript, err := sim.ReadTranscript(filepath.Join(room.Folder, fmt.Sprintf("round-%d.json", round)))
	require.NoError(s, err)
	return transcript
}

// rival seats a native player who does nothing, and only up to the tick that it is allowed. In lockstep, that holds the page there too.
func (s *site) rival(link string, allowed int64) *atomic.Int64 {
	ctx, cancel := context.WithCancel(context.Background())
	c, err := client.Join(ctx, client.Options{
		Link: strings.Replace(link, browser.LAN, "127.0.0.1", 1), Games: s.rules,
		Input: func(int, int, world.Machine) func() ([]int64, error) {
			return func() ([]int64, error) { return make([]int64, 4), nil }
		},
	})
	require.NoError(s, err)
	limit := new(atomic.Int64)
	limit.Store(allowed)
	var running sync.WaitGroup
	running.Go(func() {
		defer c.Close()
		for ; ctx.Err() == nil; time.Sleep(2 * time.Millisecond) {
			if int64(c.Status().Session.Frame) < limit.Load() && c.Update(time.Now()) != nil {
				return
			}
		}
	})
	s.Cleanup(func() { cancel(); running.Wait() })
	return limit
}

const toTheEnd = math.MaxInt64

// reach waits until the page has played a tick.
func reach(page *browser.Page, tick int) {
	page.Wait(fmt.Sprintf(`document.querySelector('[data-phase="playing"]').dataset.tick >= %d`, tick))
}

// clickScene clicks a place in a scene, of which the page shows a box.
func clickScene(page *browser.Page, view sim.Box, x, y float64, options ...chromedp.MouseOption) {
	box := browser.Eval[struct{ X, Y, Width, Height float64 }](page, `document.querySelector("canvas").getBoundingClientRect().toJSON()`)
	scale := min(box.Width/float64(view.W), box.Height/float64(view.H))
	x, y = x-float64(view.X+view.W/2), y-float64(view.Y+view.H/2)
	page.ClickAt(box.X+box.Width/2+scale*x, box.Y+box.Height/2+scale*y, options...)
}
