package host

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/host/internal/protocol"
	"github.com/tickproof/tickproof/host/internal/room"
	"github.com/tickproof/tickproof/netplay/relay"
)

// ErrInUse refuses a Dir that another host has.
var ErrInUse = errors.New("another host is using this folder: stop that one, or give this one another")

var errStopped = errors.New("the host has stopped")

// A Host keeps rooms, and serves them over HTTP. It is safe for concurrent use.
type Host struct {
	options Options
	games   []room.Game
	house   *room.House
	lock    *flock.Flock
	routes  *http.ServeMux

	creating sync.Mutex // held while a room is counted and written, and taken before mu
	running  sync.WaitGroup

	mu      sync.Mutex
	rooms   map[string]*room.Room
	run     context.Context // nil until Run
	cancel  context.CancelFunc
	stopped bool // set under both locks
}

// New checks the games against the ledger, and takes up the rooms that an earlier host left in Dir.
// Nothing more is sent to the ledger until [Host.Run] or [Host.Serve].
func New(ctx context.Context, options Options) (*Host, error) {
	if err := options.complete(); err != nil {
		return nil, err
	}
	var games []room.Game
	for i, g := range options.Games {
		if g.Circuit == nil || g.Keys == nil && g.Key == nil {
			return nil, fmt.Errorf("the host's game %d needs a Circuit and Keys, or a Key if workers elsewhere prove it", i)
		}
		if find(games, g.Circuit.Name()) >= 0 {
			return nil, fmt.Errorf("%s: the host is given it twice", g.Circuit.Name())
		}
		game, err := g.register(ctx, options.Ledger)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", g.Circuit.Name(), err)
		}
		games = append(games, game)
	}
	return open(ctx, options, games)
}

func (g Game) register(ctx context.Context, ledger deploy.Ledger) (room.Game, error) {
	program, key := g.Circuit.Program(), g.Key
	if g.Keys != nil {
		key = g.Keys.VerifyingKey()
	}
	if key.Circuit() != g.Circuit.Hash() {
		return room.Game{}, errors.New("its keys are for another circuit, or another size of chunk")
	}
	registration, err := deploy.NewRegistration(program, key)
	switch {
	case err != nil:
	case registration.Description.Seats < protocol.MinSeats || registration.Description.MinPlayers > protocol.MaxSeats:
		err = fmt.Errorf("a host seats %d to %d players, and the game takes none of those numbers", protocol.MinSeats, protocol.MaxSeats)
	case g.Address.IsZero():
		g.Address, err = ledger.Register(ctx, registration)
	default:
		err = ledger.CheckGame(ctx, g.Address, registration)
	}
	return room.Game{
		Rules: program.Game(), Description: registration.Description, Address: g.Address, Key: key.Hash(), Circuit: g.Circuit, ChunkBits: g.Circuit.Bits(),
	}, err
}

func find(games []room.Game, name string) int {
	return slices.IndexFunc(games, func(g room.Game) bool { return strings.EqualFold(g.Description.Name, name) })
}

func open(ctx context.Context, o Options, games []room.Game) (*Host, error) {
	h := &Host{options: o, games: games, rooms: map[string]*room.Room{}, house: &room.House{
		Ledger: o.Ledger, Queue: o.Queue, Dir: o.Dir, Referee: o.Referee, Relay: relay.New(relay.Options{Rate: o.Limits.Packets}), Log: o.Log,
		Messages: o.Limits.Messages, Visitors: o.Limits.Visitors,
		Poll: o.Poll, Hello: o.Limits.Hello, Wait: o.Limits.Wait, Secret: o.Limits.Secret, Grace: o.Limits.Grace, Keep: o.Limits.Keep,
	}}
	if o.Relay != nil {
		h.house.UDP = &protocol.UDP{Relay: o.RelayAddress, STUN: o.STUN}
	}
	if err := h.route(); err != nil {
		return nil, err
	}
	if err := h.claim(); err != nil {
		return nil, err
	}
	if err := h.openQueue(ctx); err != nil {
		return nil, errors.Join(err, h.Close())
	}
	if err := h.restore(); err != nil {
		return nil, errors.Join(err, h.Close())
	}
	return h, nil
}

// claim keeps a second host out of Dir, as it could referee a round again.
func (h *Host) claim() error {
	if err := os.MkdirAll(h.options.Dir, 0o755); err != nil {
		return err
	}
	if err := os.MkdirAll(h.house.Folder(), 0o700); err != nil {
		return err
	}
	h.lock = flock.New(filepath.Join(h.house.Folder(), "lock"))
	locked, err := h.lock.TryLock()
	if err == nil && !locked {
		err = fmt.Errorf("%s: %w", h.options.Dir, ErrInUse)
	}
	return err
}

func (h *Host) restore() error {
	records, err := room.Load(h.house)
	for _, record := range records {
		i := slices.IndexFunc(h.games, func(g room.Game) bool { return g.Address == record.Address })
		switch {
		case i >= 0 && record.Chain == h.options.Ledger.Chain():
			h.rooms[record.ID] = room.Restore(h.house, h.games[i], record)
		case record.End == nil:
			h.options.Log.Warn("a room is left as it is, since it is of another ledger, game or key; a host that has those will take it up",
				"room", record.ID, "game", record.Game, "address", record.Address)
		}
	}
	return err
}

// Run runs the rooms, the queue and the relay until the context ends, and then returns nil. It ends no match:
// the next host on the same Dir goes on with them. A host runs once.
func (h *Host) Run(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	h.mu.Lock()
	if h.run != nil || h.stopped {
		h.mu.Unlock()
		return errors.New("a host runs only once: make another with New")
	}
	group, ctx := errgroup.WithContext(ctx)
	h.run, h.cancel = ctx, cancel
	h.work(ctx, group)
	for id, r := range h.rooms {
		h.start(id, r)
	}
	h.mu.Unlock()

	if h.options.Relay != nil {
		group.Go(func() error {
			defer cancel()
			return h.house.Relay.Serve(ctx, h.options.Relay)
		})
	}
	<-ctx.Done()
	h.stop()
	return group.Wait()
}

// start needs h.mu.
func (h *Host) start(id string, r *room.Room) {
	h.running.Go(func() {
		r.Run(h.run)
		h.mu.Lock()
		defer h.mu.Unlock()
		if h.run.Err() == nil {
			delete(h.rooms, id)
		}
	})
}

func (h *Host) stop() {
	h.creating.Lock()
	h.mu.Lock()
	if h.stopped = true; h.cancel != nil {
		h.cancel()
	}
	h.mu.Unlock()
	h.creating.Unlock()
	for _, r := range h.list() {
		r.Shut()
	}
	h.running.Wait()
}

// Close stops the rooms if they are still running, and frees Dir. It does not close the ledger.
func (h *Host) Close() error {
	h.stop()
	return errors.Join(h.closeQueue(), h.lock.Unlock())
}
