package host_test

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/embedded"
	"github.com/tickproof/tickproof/deploy/ledgertest"
	"github.com/tickproof/tickproof/host"
	"github.com/tickproof/tickproof/host/internal/protocol"
	"github.com/tickproof/tickproof/internal/testlog"
	"github.com/tickproof/tickproof/terms"
)

const (
	token    = "the-operators-own-token"
	patience = 2 * time.Minute // for what must happen
	glance   = 5 * time.Millisecond
)

// dash is a race of at most six ticks for two or three, which two rounds win.
var dash = sync.OnceValues(func() (host.Game, error) {
	program, keys, err := ledgertest.Game()
	if err != nil {
		return host.Game{}, err
	}
	circuit, err := program.Circuit(0)
	return host.Game{Circuit: circuit, Keys: keys}, err
})

// A fixture is a host that can be restarted at one address, and its ledger.
type fixture struct {
	*testing.T
	*require.Assertions
	options host.Options
	ledger  deploy.Ledger
	wire    *wire        // the host's way to the ledger
	ahead   atomic.Int64 // seconds by which the ledger's clock is
	log     testlog.Buffer
	open    func() (*host.Host, error)

	serving atomic.Pointer[host.Host]
	stop    func()
}

// newFixture starts a host that waits as long as it takes for secrets and signatures, unless it is changed.
func newFixture(t *testing.T, changes ...func(*fixture)) *fixture {
	t.Parallel()
	f := &fixture{T: t, Assertions: require.New(t)}
	game, err := dash()
	f.NoError(err)
	ledger, err := embedded.Open(t.Context(), filepath.Join(t.TempDir(), "ledger.db"),
		embedded.WithClock(func() time.Time { return time.Now().Add(time.Duration(f.ahead.Load()) * time.Second) }))
	f.NoError(err)
	t.Cleanup(func() { f.NoError(ledger.Close()) })
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if h := f.serving.Load(); h != nil {
			h.ServeHTTP(w, r)
		} else {
			w.WriteHeader(http.StatusBadGateway)
		}
	}))
	t.Cleanup(server.Close)
	f.ledger, f.options = ledger, host.Options{
		Games: []host.Game{game}, Dir: t.TempDir(), Token: token, Referee: terms.NewPrivateKey(), URL: server.URL,
		Poll: 50 * time.Millisecond, Limits: host.Limits{Secret: time.Hour, Grace: time.Hour, Hello: time.Hour},
		Log: slog.New(slog.NewTextHandler(&f.log, &slog.HandlerOptions{Level: slog.LevelDebug})),
	}
	f.open = func() (*host.Host, error) { return host.New(t.Context(), f.options) }
	for _, change := range changes {
		change(f)
	}
	f.wire = &wire{Ledger: f.ledger, sent: map[string]int{}}
	f.options.Ledger = f.wire
	f.start()
	t.Cleanup(func() {
		rooms := f.host().Rooms()
		f.stop()
		f.checkLog(rooms)
	})
	return f
}

func limits(change func(*host.Limits)) func(*fixture) {
	return func(f *fixture) { change(&f.options.Limits) }
}

// hasty has the host wait neither for a secret nor for a straggler's signature.
var hasty = limits(func(l *host.Limits) { l.Secret, l.Grace = 100*time.Millisecond, time.Millisecond })

func withRelay(f *fixture) {
	var err error
	f.options.Relay, err = net.ListenPacket("udp", "127.0.0.1:0")
	f.NoError(err)
}

func (f *fixture) start() {
	h, err := f.open()
	f.NoError(err)
	ctx, cancel := context.WithCancel(context.Background())
	ran := make(chan error, 1)
	go func() { ran <- h.Run(ctx) }()
	f.serving.Store(h)
	f.stop = sync.OnceFunc(func() {
		cancel()
		f.NoError(<-ran)
		f.NoError(h.Close())
	})
}

func (f *fixture) restart() {
	f.stop()
	f.start()
}

func (f *fixture) host() *host.Host { return f.serving.Load() }

// checkLog holds every test to the rule that no secret is logged.
func (f *fixture) checkLog(rooms []host.Room) {
	log := f.log.String()
	if f.Failed() {
		f.Log(log)
	}
	secrets := []string{token, f.options.Referee.Export()[2:]}
	for _, room := range rooms {
		for _, seat := range append(room.Seats, host.Seat{Link: room.Spectate}) {
			secrets = append(secrets, f.link(seat.Link).Ticket)
		}
	}
	for _, secret := range secrets {
		f.NotContains(log, secret)
	}
}

func (f *fixture) link(text string) protocol.Link {
	link, err := protocol.ParseLink(text)
	f.NoError(err)
	return link
}

// create makes a room for two, whose players get as long as it takes unless the spec says otherwise.
func (f *fixture) create(spec host.RoomSpec) host.Room {
	if spec.Players == 0 {
		spec.Players = 2
	}
	if spec.Timeout == 0 {
		spec.Timeout = 600
	}
	room, err := f.host().CreateRoom(f.Context(), spec)
	f.NoError(err)
	return room
}

func (f *fixture) until(what string, done func() bool) {
	f.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(glance) {
		f.True(time.Now().Before(deadline), "still waiting until %s", what)
	}
}

func (f *fixture) await(id, what string, done func(host.Room) bool) (room host.Room) {
	f.Helper()
	f.until(what, func() bool {
		var err error
		room, err = f.host().Room(id)
		f.NoError(err)
		return done(room)
	})
	return room
}

func (f *fixture) reach(id string, state host.State) host.Room {
	f.Helper()
	return f.await(id, "the room is "+string(state), func(r host.Room) bool { return r.State == state })
}

func (f *fixture) match(room host.Room) deploy.Match {
	match, err := f.ledger.Match(f.Context(), room.Match)
	f.NoError(err)
	return match
}

// end waits for a room to end, and returns its match as the ledger has it.
func (f *fixture) end(id string) (host.Room, deploy.Match) {
	f.Helper()
	room := f.reach(id, host.Ended)
	match := f.match(room)
	f.Equal(match.Status, room.Status)
	f.Equal(match.Winner, room.Winner)
	return room, match
}

func (f *fixture) pass(d time.Duration) { f.ahead.Add(int64(d / time.Second)) }

var errDown = errors.New("the node does not answer")

// A wire counts what a host sends to a ledger, and lets a test stand in between.
type wire struct {
	deploy.Ledger
	down  atomic.Bool
	looks atomic.Int64 // at its clock

	mu     sync.Mutex
	sent   map[string]int
	meddle func(message string, send func() error) error
}

func (w *wire) count(message string) int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.sent[message]
}

func (w *wire) intercept(meddle func(message string, send func() error) error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.meddle = meddle
}

// block has one kind of message fail.
func (w *wire) block(blocked string) {
	w.intercept(func(message string, send func() error) error {
		if message == blocked {
			return errDown
		}
		return send()
	})
}

func (w *wire) carry(message string, send func() error) error {
	if w.down.Load() {
		return errDown
	}
	w.mu.Lock()
	w.sent[message]++
	meddle := w.meddle
	w.mu.Unlock()
	if meddle != nil {
		return meddle(message, send)
	}
	return send()
}

func (w *wire) Now(ctx context.Context) (int64, error) {
	if w.looks.Add(1); w.down.Load() {
		return 0, errDown
	}
	return w.Ledger.Now(ctx)
}

func (w *wire) Open(ctx context.Context, t terms.Terms) error {
	return w.carry("open", func() error { return w.Ledger.Open(ctx, t) })
}

func (w *wire) Join(ctx context.Context, join terms.Join) error {
	return w.carry("join", func() error { return w.Ledger.Join(ctx, join) })
}

func (w *wire) Ask(ctx context.Context, ask terms.Ask) error {
	return w.carry("ask", func() error { return w.Ledger.Ask(ctx, ask) })
}

func (w *wire) Post(ctx context.Context, signed terms.SignedTranscript) error {
	return w.carry("post", func() error { return w.Ledger.Post(ctx, signed) })
}

func (w *wire) Settle(ctx context.Context, s deploy.Settlement) error {
	return w.carry("settle", func() error { return w.Ledger.Settle(ctx, s) })
}
