package client

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/host/internal/protocol"
	"github.com/tickproof/tickproof/internal/matchdir"
	"github.com/tickproof/tickproof/netplay"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

func TestAMatchLeavesAFolderThatCanSettle(t *testing.T) {
	s := newStage(t)
	s.open()
	signature := s.play(0, 1)
	assert.ElementsMatch(t, []string{"match.json", "round-0.secret-0.json", "round-0.secret-1.json", "round-0.json", "round-0.signature-0.json"},
		slices.Collect(maps.Keys(s.shelf.files)))
	assert.Equal(t, slices.Repeat([][][]int64{{{2}, {1}}}, ticks), s.rows("round-0.json"))
	s.say(s.signed(0, signature.Transcript, s.options.Key, s.rival), protocol.Settled{Ticks: ticks})
	s.win(1)
	s.say(protocol.Ended{Status: protocol.Decided, Reason: "a\x1b[2Jb"})
	s.until(func() bool { return s.client.Status().Phase == Ended })
	require.NoError(t, s.err)
	status := s.client.Status()
	assert.Equal(t, []Round{{Over: true, Ticks: ticks, Seen: true, Signed: true, Settled: true}, {Over: true, Ticks: ticks, Seen: true, Signed: true}}, status.Rounds)
	assert.Equal(t, "a [2Jb", status.Reason)

	dir, match := matchdir.Dir(t.TempDir()), deploy.Match{Terms: s.offer.Terms}
	for name, data := range s.shelf.files {
		require.NoError(t, os.WriteFile(filepath.Join(string(dir), name), data, 0o644))
	}
	for _, seat := range s.roster().Seats {
		match.Seats = append(match.Seats, deploy.Seat{Commitments: seat.Join.Commitments})
	}
	assert.Equal(t, s.offer.Terms.ID(), must(dir.Invitation()).Match)
	agreed, enough := dir.Round(chain, match).Agreed()
	assert.True(t, enough)
	assert.Equal(t, signature.Transcript, agreed.Transcript)
}

// halfway plays round 0 until the client has given half of its input.
func (s *stage) halfway() {
	s.open()
	s.cast(0, 1)
	s.say(s.begin(0))
	s.until(func() bool { return s.client.play != nil && s.client.play.given >= ticks/2 })
}

func TestAReloadResumesTheRound(t *testing.T) {
	for name, refereed := range map[string]bool{"alone": false, "refereed": true} {
		t.Run(name, func(t *testing.T) {
			s := newStage(t)
			if refereed {
				s.refereed()
			}
			s.halfway()
			given := s.client.play.given
			s.options.Input, s.options.Ready = bids(3), func() bool { return false }
			s.open()
			s.say(s.begin(0))
			signature := expect[protocol.Signature](s)
			want := slices.Concat(slices.Repeat([][][]int64{{{2}, {1}}}, given), slices.Repeat([][][]int64{{{3}, {1}}}, ticks-given))
			assert.Equal(t, want, s.rows("round-0.json"))
			s.until(s.others[0].Finished)
			assert.Equal(t, signature.Transcript, must(terms.TranscriptHash(must(auction.Describe()), s.others[0].Rows())))
		})
	}
}

func TestALostSocketIsReplaced(t *testing.T) {
	s := newStage(t)
	s.halfway()
	session, others := s.client.play.session, s.others
	s.others = nil
	s.pipe.Close()
	s.until(func() bool { return !s.client.Status().Connected })
	s.agree()
	s.others = others
	s.say(s.roster(), s.begin(0))
	first := expect[protocol.Signature](s)
	assert.Same(t, session, s.client.play.session)

	s.say(protocol.Refused{Reason: "restarting", Retry: true})
	s.agree()
	s.say(s.roster(), s.signed(0, first.Transcript, s.rival))
	assert.Equal(t, first, expect[protocol.Signature](s))
}

func TestNothingLeavesThatTheStoreLacks(t *testing.T) {
	full := errors.New("/home/ann: the disk is full")
	t.Run("input", func(t *testing.T) {
		s := newStage(t)
		s.open()
		s.say(s.begin(0))
		s.until(func() bool { return s.client.Machine() != nil })
		s.shelf.broken = full
		assert.NotContains(t, expect[protocol.Quit](s).Reason, "ann")
		require.ErrorIs(t, s.err, full)
		assert.Zero(t, s.packets)
	})
	t.Run("signature", func(t *testing.T) {
		s := newStage(t)
		s.options.Pledge = func(terms.MatchID, int, terms.Hash) error { s.shelf.broken = full; return nil }
		s.halfway()
		assert.ErrorIs(t, s.quits(), full)
	})
}

func TestIllegalInputStopsThePlayer(t *testing.T) {
	s := newStage(t)
	s.options.Input = bids(4)
	s.open()
	s.cast(0, 1)
	s.say(s.begin(0))
	assert.ErrorContains(t, s.quits(), "input for frame 0")
	assert.Empty(t, must(parseJournal(s.shelf.journal)).played)
}

func TestWithoutARefereeARivalWhoLeavesEndsTheMatch(t *testing.T) {
	s := newStage(t)
	s.welcome.Settings.TimeoutMS = 200
	s.open()
	s.say(s.begin(0))
	assert.ErrorIs(t, s.quits(), netplay.ErrAbandoned)
}

func TestAPlayerWhoMissedARoundPlaysTheNext(t *testing.T) {
	s := newStage(t).refereed()
	s.open()
	s.say(s.begin(0), s.signed(0, terms.Hash{1}, s.referee, s.rival))
	s.play(1, 1)
	assert.Equal(t, []Round{{Over: true, Winner: 1, Ticks: ticks, Signed: true}, {Over: true, Ticks: ticks, Seen: true}}, s.client.Status().Rounds)
}

func TestTheCallerHasTheLastWordOnTerms(t *testing.T) {
	s := newStage(t)
	ready, account, vetted := false, terms.NewPrivateKey(), make(chan Offer, 2)
	s.options.Account, s.offer.Terms.Seats[0].Account = account.Public().Felt, account.Public().Felt
	s.options.Vouch = func(_ context.Context, m terms.Message) ([]terms.Felt, error) {
		signature := account.Sign(m)
		return []terms.Felt{signature.R, signature.S}, nil
	}
	s.options.Vet = func(_ context.Context, offer Offer) error { vetted <- offer; return nil }
	s.options.Ready = func() bool { return ready }
	s.start()
	s.admit()
	s.say(s.offer)
	s.until(func() bool { return s.client.accept != nil })
	assert.Equal(t, s.offer.Terms, (<-vetted).Terms)
	assert.False(t, s.client.Status().Accepted)
	ready = true
	voucher := expect[protocol.Accept](s).Join.Voucher
	assert.True(t, account.Public().Verify(terms.VouchMessage(chain, s.offer.Terms.ID(), s.options.Key.Public()), terms.Signature{R: voucher[0], S: voucher[1]}))

	s.options.Vet = func(context.Context, Offer) error { return deploy.ErrOtherGame }
	s.start()
	s.admit()
	s.say(s.offer)
	require.ErrorIs(t, s.quits(), ErrTerms)
	assert.ErrorIs(t, s.err, deploy.ErrOtherGame)
}

func TestASpectatorFollowsAndSignsNothing(t *testing.T) {
	s := newStage(t).refereed()
	s.accept = must(protocol.NewAccept(chain, s.offer.Terms, s.options.Key, terms.Hash(netplayKey(0).Public())))
	s.welcome.Member = 3
	s.start()
	s.admit()
	s.say(s.offer, s.roster(), protocol.Call{}, s.begin(0), s.signed(0, terms.Hash{1}, s.referee, s.rival)) // it came too late for this one
	begin := s.begin(1)
	begin.Spectators = []terms.Hash{s.hello.Netplay}
	members := []netplay.Member{
		{Key: netplayKey(0).Public()}, {Key: netplayKey(1).Public()},
		{Role: netplay.Referee, Key: netplayKey(2).Public()}, {Role: netplay.Spectator, Key: netplay.PublicKey(s.hello.Netplay)},
	}
	for self := range 3 {
		s.join(1, members, self, int64(self))
	}
	s.say(protocol.Call{Round: 1}, begin)
	s.until(func() bool { return s.client.Status().Phase == Signing })
	assert.Equal(t, Round{Over: true, Winner: 1, Ticks: ticks, Seen: true}, s.client.Status().Rounds[1])
	assert.Contains(t, s.shelf.files, "round-1.json")
	assert.Empty(t, s.shelf.journal)
	assert.Empty(t, s.heard)
}

// A deadMesh carries nothing.
type deadMesh struct {
	offline, closed atomic.Bool
	sent            int
	connected       []int
	signals         []string
}

func (m *deadMesh) Send(netplay.Set, []byte) error { m.sent++; return nil }
func (m *deadMesh) Receive([]byte) int             { return 0 }
func (m *deadMesh) Online() bool                   { return !m.offline.Load() }
func (m *deadMesh) Connect(member int)             { m.connected = append(m.connected, member) }
func (m *deadMesh) Signal(_ int, data []byte)      { m.signals = append(m.signals, string(data)) }
func (m *deadMesh) Close() error                   { m.closed.Store(true); return nil }

func TestPacketsTakeTheSocketWhenUDPFails(t *testing.T) {
	relay := &protocol.UDP{Relay: "127.0.0.1:1", Ticket: []byte(`"ticket"`)}
	fallsBack := func(s *stage) {
		s.welcome.UDP = nil
		s.agree()
		assert.False(s, s.hello.UDP)
		s.say(s.roster())
		s.win(0)
	}
	t.Run("from the start", func(t *testing.T) {
		s := newStage(t)
		s.welcome.UDP, s.options.Dial = relay, func(context.Context, Relay) (Mesh, error) { return nil, os.ErrDeadlineExceeded }
		s.start()
		s.admit()
		assert.True(t, s.hello.UDP)
		fallsBack(s)
	})
	t.Run("in a round", func(t *testing.T) {
		s, mesh := newStage(t), &deadMesh{}
		s.welcome.UDP, s.options.Dial = relay, func(_ context.Context, r Relay) (Mesh, error) {
			r.Signal(1, []byte("up"))
			return mesh, nil
		}
		s.start()
		s.admit()
		s.say(protocol.Lobby{UDP: 0b1011}, protocol.Signal{Member: 1, Data: []byte("down")}, protocol.Signal{Member: 3, Data: []byte("spectator")})
		assert.Equal(t, protocol.Signal{Member: 1, Data: []byte("up")}, expect[protocol.Signal](s))
		s.say(s.offer)
		s.accept = expect[protocol.Accept](s)
		s.say(s.roster(), s.begin(0))
		s.until(func() bool { return mesh.sent > 0 })
		assert.Equal(t, []int{1}, mesh.connected)
		assert.Equal(t, []string{"down"}, mesh.signals)
		mesh.offline.Store(true)
		fallsBack(s)
		s.until(mesh.closed.Load)
	})
}

func TestRefusalsOverARealSocket(t *testing.T) {
	run := func(site string) error {
		return must(Join(t.Context(), Options{Link: site + "/play/#room.hush", Games: []world.Definition{&auction}, Patience: time.Millisecond})).Run(nil)
	}
	challenge, welcome := protocol.Challenge{Chain: chain}, protocol.Welcome{Game: auction.Name, Settings: protocol.Settings{Seats: 2}}
	for want, script := range map[error][]protocol.Message{
		ErrBadLink:     {protocol.Refused{Code: protocol.BadLink}},
		ErrReplaced:    {challenge, protocol.Refused{Code: protocol.Replaced}},
		ErrRefused:     {protocol.Refused{Code: "new"}},
		ErrOtherGame:   {challenge, welcome},
		ErrDishonest:   {welcome},
		ErrUnreachable: {challenge, protocol.Refused{Retry: true}},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			assert.Equal(t, "/rooms/room/socket", r.URL.Path)
			conn := must(websocket.Accept(w, r, nil))
			var err error
			for _, m := range script {
				err = errors.Join(err, conn.Write(r.Context(), websocket.MessageText, must(protocol.Encode(m))))
			}
			for err == nil {
				_, _, err = conn.Read(r.Context())
			}
		}))
		assert.ErrorIs(t, run(server.URL), want)
		server.Close()
	}
	site := httptest.NewServer(http.NotFoundHandler())
	defer site.Close()
	err := run(site.URL)
	require.ErrorIs(t, err, ErrUnreachable)
	assert.NotContains(t, err.Error(), "hush")
}
