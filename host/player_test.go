package host_test

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/coder/websocket"

	"github.com/tickproof/tickproof/host"
	"github.com/tickproof/tickproof/host/client"
	"github.com/tickproof/tickproof/host/internal/protocol"
	"github.com/tickproof/tickproof/netplay/udp"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// A player is a client on a goroutine of its own, whose socket a test can watch, filter and cut.
type player struct {
	f       *fixture
	options client.Options
	stride  int64                         // 2 wins a round of dash in three ticks
	onTick  func(round, tick int)         // before it gives its input
	mute    func(m protocol.Message) bool // the messages that it withholds
	leave   context.CancelFunc
	done    chan struct{}
	err     error
	socket  atomic.Pointer[websocket.Conn]

	mu      sync.Mutex
	heard   []protocol.Message
	files   map[string][]byte
	journal []byte
}

func (f *fixture) player(link string, changes ...func(*player)) *player {
	p := &player{f: f, files: map[string][]byte{}, done: make(chan struct{}), onTick: func(int, int) {}}
	p.options = client.Options{
		Link: link, Games: []world.Definition{f.options.Games[0].Circuit.Program().Game()}, Key: terms.NewPrivateKey(), Store: p, Connect: p.connect,
		Input: func(round, _ int, m world.Machine) func() ([]int64, error) {
			return func() ([]int64, error) {
				p.onTick(round, int(m.Round().Tick))
				return []int64{p.stride, 0}, nil
			}
		},
	}
	var ctx context.Context
	ctx, p.leave = context.WithCancel(f.Context())
	for _, change := range changes {
		change(p)
	}
	c, err := client.Join(ctx, p.options)
	f.NoError(err)
	go func() {
		defer close(p.done)
		p.err = c.Run(nil)
	}()
	f.Cleanup(func() { <-p.done })
	return p
}

// pair seats a winner and a loser.
func (f *fixture) pair(room host.Room, changesToLoser ...func(*player)) (winner, loser *player) {
	return f.player(room.Seats[0].Link, winning), f.player(room.Seats[1].Link, changesToLoser...)
}

func winning(p *player) { p.stride = 2 }

// withholds has a player keep back its messages of one kind, for as long as when says.
func withholds[M protocol.Message](when func(M) bool) func(*player) {
	return func(p *player) {
		p.mute = func(m protocol.Message) bool {
			if _, asks := m.(protocol.Ask); asks {
				return true
			}
			kind, is := m.(M)
			return is && when(kind)
		}
	}
}

func always[M any](M) bool { return true }

// A gate holds a player within a round until it is opened.
type gate struct {
	reached atomic.Bool
	open    func()
}

func (f *fixture) gate(atRound, atTick int) (*gate, func(*player)) {
	opened, open := context.WithCancel(f.Context())
	g := &gate{open: open}
	return g, func(p *player) {
		p.onTick = func(round, tick int) {
			if round == atRound && tick >= atTick {
				g.reached.Store(true)
				<-opened.Done()
			}
		}
	}
}

// relayed is a mesh that seeks no direct route, and counts the packets that reach it.
type relayed struct {
	*udp.Mesh
	received *atomic.Int64
}

func (relayed) Connect(int) {}

func (m relayed) Receive(buffer []byte) int {
	n := m.Mesh.Receive(buffer)
	if n > 0 {
		m.received.Add(1)
	}
	return n
}

func viaRelay(received *atomic.Int64) func(context.Context, client.Relay) (client.Mesh, error) {
	return func(ctx context.Context, to client.Relay) (client.Mesh, error) {
		options := udp.Options{Relay: to.Address, Self: to.Self, Signal: to.Signal}
		if err := json.Unmarshal(to.Ticket, &options.Ticket); err != nil {
			return nil, err
		}
		mesh, err := udp.Dial(ctx, options)
		return relayed{mesh, received}, err
	}
}

func (p *player) wait() error {
	p.f.Helper()
	p.f.until("the player is done", func() bool {
		select {
		case <-p.done:
			return true
		default:
			return false
		}
	})
	return p.err
}

// cut breaks the player's connection, as a network does.
func (p *player) cut() { _ = p.socket.Load().CloseNow() }

// heard returns the messages of one kind that a player has had so far.
func heard[M protocol.Message](p *player) (messages []M) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, m := range p.heard {
		if kind, is := m.(M); is {
			messages = append(messages, kind)
		}
	}
	return messages
}

// ending waits for a player to finish well, and returns the last that it was told.
func (p *player) ending() protocol.Ended {
	p.f.Helper()
	p.f.NoError(p.wait())
	return heard[protocol.Ended](p)[0]
}

func (p *player) kept() map[string][]byte {
	p.mu.Lock()
	defer p.mu.Unlock()
	return maps.Clone(p.files)
}

func (p *player) Keep(_ terms.MatchID, name string, data []byte) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.files[name] = data
	return nil
}

func (p *player) Remember(_ terms.MatchID, entry []byte) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.journal = append(p.journal, entry...)
	return nil
}

func (p *player) Recall(terms.MatchID) ([]byte, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.journal), nil
}

type tapped struct {
	p  *player
	ws *websocket.Conn
}

func (p *player) connect(ctx context.Context, url string) (client.Socket, error) {
	ws, _, err := websocket.Dial(ctx, url, nil)
	if err != nil {
		return nil, err
	}
	p.socket.Store(ws)
	return tapped{p, ws}, nil
}

func (t tapped) Close() { _ = t.ws.CloseNow() }

func (t tapped) Read(ctx context.Context) ([]byte, bool, error) {
	kind, frame, err := t.ws.Read(ctx)
	if m, undecoded := protocol.DecodeFromHost(frame); kind == websocket.MessageText && undecoded == nil {
		t.p.mu.Lock()
		defer t.p.mu.Unlock()
		t.p.heard = append(t.p.heard, m)
	}
	return frame, kind == websocket.MessageText, err
}

func (t tapped) Write(ctx context.Context, frame []byte, text bool) error {
	if !text {
		return t.ws.Write(ctx, websocket.MessageBinary, frame)
	}
	if m, err := protocol.DecodeFromMember(frame); err == nil && t.p.mute != nil && t.p.mute(m) {
		return nil
	}
	return t.ws.Write(ctx, websocket.MessageText, frame)
}
