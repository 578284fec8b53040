package client

import (
	"context"
	"encoding/json"
	"io"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/host/internal/protocol"
	"github.com/tickproof/tickproof/netplay"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

type Bid struct {
	Size int32 `range:"0..3"`
}

type Pile struct {
	Total int32 `range:"0..1000"`
}

type Bidder struct {
	Bid
	Pile
}

type Clock struct{ Ticks int32 }

type Auction struct {
	Players [2]Bidder
	Round   world.Round `range:"Tick=0..255"`
	Clock   Clock
}

type Length struct {
	Ticks int32 `range:"1..200"`
}

const ticks = 20

// auction is won by whoever has bid more.
var auction = world.Game[Auction, Length, Bid]{
	Name: "auction", Wins: 2, Setups: []Length{{ticks}},
	Start: func(s *Auction, l *Length) { s.Clock.Ticks = l.Ticks },
	Tick:  []world.Step{raise, hammer},
}

func raise(pile *Pile, bid Bid) { pile.Total += bid.Size }

func hammer(round *world.Round, clock Clock, piles []Pile) {
	if round.Over = round.Tick >= clock.Ticks; round.Over && piles[0].Total > piles[1].Total {
		round.Winner = world.Seat(0)
	} else if round.Over {
		round.Winner = world.Seat(1)
	}
}

func bids(size int64) func(int, int, world.Machine) func() ([]int64, error) {
	return func(int, int, world.Machine) func() ([]int64, error) {
		return func() ([]int64, error) { return []int64{size}, nil }
	}
}

type frame struct {
	data []byte
	text bool
}

// A pipe is a socket whose other end a test holds.
type pipe struct {
	down, up chan frame
	open     context.Context
	close    context.CancelFunc
}

func (p *pipe) Read(ctx context.Context) ([]byte, bool, error) {
	select {
	case f := <-p.down:
		return f.data, f.text, nil
	case <-p.open.Done():
	case <-ctx.Done():
	}
	return nil, false, io.EOF
}

func (p *pipe) Write(_ context.Context, data []byte, text bool) error {
	p.up <- frame{data, text}
	return nil
}

func (p *pipe) Close() { p.close() }

// A shelf is a store that outlasts its clients.
type shelf struct {
	files   map[string][]byte
	journal []byte
	broken  error
}

func (s *shelf) Keep(_ terms.MatchID, name string, data []byte) error {
	s.files[name] = data
	return s.broken
}

func (s *shelf) Remember(_ terms.MatchID, entry []byte) error {
	s.journal = append(s.journal, entry...)
	return s.broken
}

func (s *shelf) Recall(terms.MatchID) ([]byte, error) { return s.journal, nil }

var chain = terms.NewFelt(1)

// A stage is a host that says what a test tells it to. The client has seat 0, and the stage plays
// the rival in seat 1 and any referee. Its clock moves only as it steps.
type stage struct {
	*testing.T
	options        Options
	shelf          *shelf
	rival, referee terms.PrivateKey
	offer          protocol.Offer
	welcome        protocol.Welcome

	client *Client
	err    error // the client's
	now    time.Time
	pipes  chan *pipe
	pipe   *pipe
	heard  []protocol.Message // and not yet expected
	hello  protocol.Hello
	accept protocol.Accept

	others  []*other
	epoch   uint32
	packets int // from the client
}

// An other is a member that the stage plays.
type other struct {
	*netplay.Session[world.Machine]
	stage *stage
	self  int
	bid   int64
	inbox netplay.Inbox
}

func (o *other) Receive(buffer []byte) int { return o.inbox.Receive(buffer) }

func (o *other) Send(to netplay.Set, packet []byte) error {
	if to.Has(o.stage.welcome.Member) {
		select {
		case o.stage.pipe.down <- frame{append([]byte{}, packet...), false}:
		default:
		}
	}
	o.stage.deliver(to, packet)
	return nil
}

func (s *stage) deliver(to netplay.Set, packet []byte) {
	for _, o := range s.others {
		if to.Has(o.self) {
			o.inbox.Put(packet)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newStage(t *testing.T) *stage {
	t.Parallel()
	s := &stage{T: t, shelf: &shelf{files: map[string][]byte{}}, rival: terms.NewPrivateKey(), now: time.Unix(0, 0)}
	s.options = Options{Link: "http://host.test/play/#room.ticket", Games: []world.Definition{&auction}, Key: terms.NewPrivateKey(), Input: bids(2), Store: s.shelf}
	s.welcome = protocol.Welcome{
		Game: auction.Name, Fingerprint: must(auction.Describe()).Fingerprint, Settings: protocol.Settings{Seats: 2, TimeoutMS: protocol.MaxTimeoutMS},
	}
	setups := must(terms.Setups(&auction, 3))
	s.offer = protocol.Offer{Setups: setups, ChunkBits: 17, Terms: must(terms.New(&auction, setups, terms.Terms{
		Game: chain, Seats: []terms.Seat{{Key: s.options.Key.Public()}, {Key: s.rival.Public()}}, Deadlines: terms.DefaultDeadlines(time.Now().Unix()),
	}))}
	return s
}

func (s *stage) refereed() *stage {
	s.referee = terms.NewPrivateKey()
	s.offer.Terms.Referee = s.referee.Public()
	return s
}

// start runs a new client in place of any old one, as after a reload.
func (s *stage) start() {
	if s.client != nil {
		s.client.Close()
	}
	pipes, options := make(chan *pipe, 16), s.options
	options.Connect = func(ctx context.Context, _ string) (Socket, error) {
		p := &pipe{down: make(chan frame, 1024), up: make(chan frame, 1<<14)}
		p.open, p.close = context.WithCancel(context.WithoutCancel(ctx))
		pipes <- p
		return p, nil
	}
	s.client, s.pipes, s.err = must(Join(s.Context(), options)), pipes, nil
	s.Cleanup(s.client.Close)
}

// admit takes the client's next socket.
func (s *stage) admit() {
	s.until(func() bool { return len(s.pipes) > 0 })
	s.pipe, s.heard = <-s.pipes, nil
	challenge := protocol.Challenge{Chain: chain, Nonce: terms.RandomFelt()}
	s.say(challenge)
	s.hello = expect[protocol.Hello](s)
	require.NoError(s, s.hello.Check(challenge, "room"))
	s.say(s.welcome)
}

// agree takes the client's next socket as far as the offer's acceptance.
func (s *stage) agree() {
	s.admit()
	s.say(s.offer)
	s.accept = expect[protocol.Accept](s)
	require.NoError(s, s.accept.Check(chain, s.offer.Terms, 0))
}

// open starts a client, and takes it to the start of the match.
func (s *stage) open() {
	s.start()
	s.agree()
	s.say(s.roster())
}

func netplayKey(member int) netplay.PrivateKey { return netplay.KeyFrom([32]byte{1: byte(member + 1)}) }

func (s *stage) roster() protocol.Roster {
	rival := must(protocol.NewAccept(chain, s.offer.Terms, s.rival, terms.Hash(netplayKey(1).Public())))
	return protocol.Roster{
		Seats: []protocol.Accept{s.accept, rival}, Host: protocol.Certify(chain, s.offer.Terms.ID(), s.referee, terms.Hash(netplayKey(2).Public())),
	}
}

func (s *stage) begin(n int) protocol.Begin {
	id := s.offer.Terms.ID()
	return protocol.Begin{Round: n, Secrets: []terms.Secret{s.options.Key.Secret(chain, id, n), s.rival.Secret(chain, id, n)}}
}

// cast starts the others' sessions of a round afresh.
func (s *stage) cast(n int, rivalBids int64) {
	s.others, s.epoch = nil, s.epoch+1
	members := []netplay.Member{{Key: netplay.PublicKey(s.accept.Netplay.Key)}, {Key: netplayKey(1).Public()}, {Role: netplay.Spectator, Key: netplayKey(2).Public()}}
	if !s.offer.Terms.Referee.IsZero() {
		members[2].Role = netplay.Referee
	}
	for self := 1; self <= 2; self++ {
		s.join(n, members, self, rivalBids)
	}
}

func (s *stage) join(n int, members []netplay.Member, self int, bid int64) {
	machine := must(auction.Boot(s.offer.Setups[n], 2, terms.Seed(s.begin(n).Secrets)))
	o := &other{stage: s, self: self, bid: bid}
	o.Session = must(netplay.New(must(netplay.World(&auction, machine)), netplay.Options{
		ID: protocol.SessionID(chain, s.offer.Terms.ID(), n), Members: members, Self: self, Key: netplayKey(self), Timeout: time.Hour, Epoch: s.epoch,
	}, o))
	s.others = append(s.others, o)
}

// play takes a round from its call to the client's signature.
func (s *stage) play(n int, rivalBids int64) protocol.Signature {
	s.say(protocol.Call{Round: n})
	require.Equal(s, protocol.Secret{Round: n, Secret: s.begin(n).Secrets[0]}, expect[protocol.Secret](s))
	s.cast(n, rivalBids)
	s.say(s.begin(n))
	return expect[protocol.Signature](s)
}

// signed returns a round's hash with the signatures of some keys.
func (s *stage) signed(n int, hash terms.Hash, keys ...terms.PrivateKey) protocol.Signed {
	signed := terms.SignedTranscript{Match: s.offer.Terms.ID(), Round: n, Secrets: s.begin(n).Secrets, Transcript: hash}
	for _, key := range keys {
		require.NoError(s, signed.Sign(chain, s.offer.Terms, key))
	}
	return protocol.Signed{Transcript: signed, Winner: 1, Ticks: ticks}
}

// win has the client win a round that both players sign.
func (s *stage) win(n int) {
	s.say(s.signed(n, s.play(n, 1).Transcript, s.options.Key, s.rival))
}

func (s *stage) say(messages ...protocol.Message) {
	for _, m := range messages {
		s.pipe.down <- frame{must(protocol.Encode(m)), true}
	}
}

func (s *stage) step() {
	s.now = s.now.Add(8 * time.Millisecond)
	s.err = s.client.Update(s.now)
	time.Sleep(50 * time.Microsecond) // for the client's goroutines
	for s.pipe != nil && len(s.pipe.up) > 0 {
		if f := <-s.pipe.up; f.text {
			s.heard = append(s.heard, must(protocol.DecodeFromMember(f.data)))
		} else {
			to, packet, err := protocol.SplitPacket(f.data)
			require.NoError(s, err)
			s.deliver(to, packet)
			s.packets++
		}
	}
	for _, o := range s.others {
		_ = o.Update(s.now, func(_ world.Machine, values []int64) { values[0] = o.bid }) // a test looks at what it needs
	}
}

func (s *stage) until(done func() bool) {
	s.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); s.step() {
		require.True(s, time.Now().Before(deadline), "phase %s, error %v", s.client.phase(), s.err)
	}
}

// expect requires that the client's next message is of a kind.
func expect[M protocol.Message](s *stage) M {
	s.Helper()
	s.until(func() bool { return len(s.heard) > 0 })
	m, ok := s.heard[0].(M)
	require.True(s, ok, "want %T, got %#v", m, s.heard[0])
	s.heard = s.heard[1:]
	return m
}

// quiet requires that the client has nothing to say to what it was told. A repeated offer, which it
// answers, shows that it has read all that; a second one, that it has also acted on it.
func (s *stage) quiet() {
	s.Helper()
	for range 2 {
		s.say(s.offer)
		expect[protocol.Accept](s)
		s.now = s.now.Add(2 * catchUp)
	}
}

// quits requires that the client's next message is its last, and returns why.
func (s *stage) quits() error {
	s.Helper()
	expect[protocol.Quit](s)
	require.Error(s, s.err)
	return s.err
}

func (s *stage) rows(file string) [][][]int64 {
	var transcript struct{ Inputs [][][]int64 }
	require.NoError(s, json.Unmarshal(s.shelf.files[file], &transcript))
	return transcript.Inputs
}
