package client

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/host/internal/protocol"
	"github.com/tickproof/tickproof/terms"
)

func TestTermsThatAreRefused(t *testing.T) {
	for want, change := range map[string]func(*protocol.Offer){
		"round 2: the start hash":   func(o *protocol.Offer) { o.Terms.Starts[2] = terms.Hash{31: 1} },
		"round 1: the start hash":   func(o *protocol.Offer) { o.Setups[1] = json.RawMessage(`{"ticks": 3}`) },
		"round 0: ":                 func(o *protocol.Offer) { o.Setups[0] = json.RawMessage(`[]`) },
		"1s to give a secret":       func(o *protocol.Offer) { o.Terms.Deadlines.Secret = 1 },
		"59s to prove":              func(o *protocol.Offer) { o.Terms.Deadlines.Prove = 59 },
		"8784h0m0s to play":         func(o *protocol.Offer) { o.Terms.Deadlines.Play = terms.MaxPeriod },
		"could start more than 24h": func(o *protocol.Offer) { o.Terms.Deadlines.JoinBy = time.Now().Add(2 * protocol.MaxJoin).Unix() },
		"another key or account":    func(o *protocol.Offer) { o.Terms.Seats[0].Account = chain },
		"seat has another key":      func(o *protocol.Offer) { o.Terms.Seats[0], o.Terms.Seats[1] = o.Terms.Seats[1], o.Terms.Seats[0] },
		"3 seats, but the room": func(o *protocol.Offer) {
			o.Terms.Seats = append(o.Terms.Seats, terms.Seat{Key: terms.NewPrivateKey().Public()})
		},
		"seat 1 has the referee's k": func(o *protocol.Offer) { o.Terms.Referee = o.Terms.Seats[1].Key },
	} {
		t.Run(want, func(t *testing.T) {
			s := newStage(t)
			s.start()
			s.admit()
			change(&s.offer)
			s.say(s.offer)
			require.ErrorIs(t, s.quits(), ErrTerms)
			assert.ErrorContains(t, s.err, want)
			assert.Empty(t, s.shelf.files)
		})
	}
}

func TestLiesThatStopAPlayer(t *testing.T) {
	stranger := terms.NewPrivateKey()
	roster := func(change func(*stage, *protocol.Roster)) func(*stage) {
		return func(s *stage) {
			r := s.roster()
			change(s, &r)
			s.say(r)
		}
	}
	signed := func(change func(*terms.SignedTranscript)) func(*stage) {
		return func(s *stage) {
			s.say(s.roster())
			m := s.signed(0, terms.Hash{1}, s.referee, s.rival)
			change(&m.Transcript)
			s.say(m, protocol.Call{Round: 1})
		}
	}
	for want, lie := range map[string]func(*stage){
		"the netplay key of seat 1": roster(func(_ *stage, r *protocol.Roster) { r.Seats[1].Netplay.Key = r.Host.Key }),
		"the referee's netplay key": roster(func(s *stage, r *protocol.Roster) {
			r.Host = protocol.Certify(chain, s.offer.Terms.ID(), s.rival, r.Host.Key)
		}),
		"seat 1: the signature": roster(func(_ *stage, r *protocol.Roster) { r.Seats[1].Join.Commitments[0] = chain }),
		"commitments of seat 1 have changed": roster(func(s *stage, r *protocol.Roster) {
			s.say(*r)
			join := &r.Seats[1].Join
			join.Commitments[0] = chain
			join.Signature = s.rival.Sign(terms.SeatMessage(chain, join.Match, 1, join.Commitments))
		}),
		"a second match": func(s *stage) {
			s.offer.Terms.Nonce = chain
			s.say(s.offer)
		},
		"round 0, seat 1: the secret is not the committed one": func(s *stage) {
			begin := s.begin(0)
			begin.Secrets[1] = s.begin(1).Secrets[1]
			s.say(s.roster(), begin)
		},
		"player 1: the signature":    signed(func(m *terms.SignedTranscript) { m.Players[1] = stranger.Sign(m.Message(chain)) }),
		"player 0: the signature":    signed(func(m *terms.SignedTranscript) { m.Players[0] = m.Players[1] }),
		"the referee: the signature": signed(func(m *terms.SignedTranscript) { m.Referee = m.Players[1] }),
		"of another match":           signed(func(m *terms.SignedTranscript) { m.Match.Instance = chain }),
		"a second transcript": func(s *stage) {
			s.say(s.roster(), s.signed(0, terms.Hash{1}, s.referee, s.rival), s.signed(0, terms.Hash{2}, s.referee, s.rival))
		},
		"won round 0 in 20 ticks": func(s *stage) {
			s.say(s.roster())
			s.win(0)
			s.say(protocol.Settled{Round: 0, Winner: 1, Ticks: ticks})
		},
		"player 1 won a match that player 0 won": func(s *stage) {
			s.say(s.roster())
			s.win(0)
			s.win(1)
			s.say(protocol.Ended{Status: protocol.Decided, Winner: 1})
		},
		"round 3 of a match of 3": func(s *stage) { s.say(s.roster(), protocol.Call{Round: 3}) },
		"before a roster":         func(s *stage) { s.say(protocol.Call{}) },
		"out of turn":             func(s *stage) { s.say(protocol.Challenge{Chain: chain}) },
		"settings have changed":   func(s *stage) { s.welcome.Member = 1; s.say(s.welcome) },
		"not a lobby message":     func(s *stage) { s.pipe.down <- frame{[]byte("\x1b[2J"), true} },
	} {
		t.Run(want, func(t *testing.T) {
			s := newStage(t).refereed()
			s.start()
			s.agree()
			lie(s)
			require.ErrorIs(t, s.quits(), ErrDishonest)
			assert.ErrorContains(t, s.err, want)
			assert.NotContains(t, s.err.Error(), "\x1b")
		})
	}
}

func TestASecretIsKeptUntilItsRound(t *testing.T) {
	s := newStage(t)
	s.open()
	demand := func(n int) {
		for _, m := range []protocol.Message{protocol.Call{Round: n}, protocol.Stall{Round: n}} {
			s.say(m)
			s.quiet()
		}
	}
	demand(1)
	hash := s.play(0, 1).Transcript
	demand(1)
	s.say(s.signed(0, hash, s.options.Key))
	demand(1)

	s.say(protocol.Call{Round: 2}, s.signed(0, hash, s.options.Key, s.rival))
	demand(2)
	s.say(protocol.Stall{Round: 1})
	ask := expect[protocol.Ask](s).Ask
	require.NoError(t, ask.CheckSignature(chain, s.offer.Terms))
	assert.Equal(t, s.begin(1).Secrets[0], ask.Secret)

	s.win(1) // which decides the match, whoever the host says has won
	demand(2)
	assert.Equal(t, Settling, s.client.Status().Phase)
}

func TestASignedRoundIsNotPlayedAgain(t *testing.T) {
	s := newStage(t)
	s.open()
	first := s.play(0, 1)
	kept := s.shelf.files["round-0.json"]

	again := s.begin(0)
	again.Spectators = []terms.Hash{terms.Hash(netplayKey(3).Public())}
	s.say(again)
	assert.Equal(t, first, expect[protocol.Signature](s))
	assert.Equal(t, Signing, s.client.Status().Phase)

	// After a reload the round is played out, in case the rival needs this player's input.
	s.others = nil
	s.open()
	s.cast(0, 3)
	s.say(s.begin(0))
	assert.Equal(t, first.Transcript, expect[protocol.Signature](s).Transcript)
	require.ErrorIs(t, s.quits(), ErrDishonest)
	assert.ErrorContains(t, s.err, "signs only one transcript")
	assert.Equal(t, kept, s.shelf.files["round-0.json"])
}

func TestOnlyTheFirstOfTwoClientsWithOneKeySigns(t *testing.T) {
	s := newStage(t)
	s.options.Pledge = func(terms.MatchID, int, terms.Hash) error { // the other gets in at the last moment
		s.shelf.journal = appendSigned(s.shelf.journal, 0, result{hash: terms.Hash{1}})
		return nil
	}
	s.open()
	s.cast(0, 1)
	s.say(s.begin(0))
	assert.ErrorContains(t, s.quits(), "signs only one transcript")
	assert.NotContains(t, s.shelf.files, "round-0.signature-0.json")
}

func TestARefereeWhoSignsOtherInputsIsReported(t *testing.T) {
	s := newStage(t).refereed()
	s.open()
	s.play(0, 1)
	s.say(s.signed(0, terms.Hash{1}, s.referee, s.rival))
	s.quiet()
	r := s.client.Status().Rounds[0]
	assert.Contains(t, r.Problem, "signed other inputs")
	assert.False(t, r.Seen)
	s.play(1, 1) // to walk away would be to forfeit
}

func TestSignaturesOfOtherInputsDoNotReplaceThoseThatSettle(t *testing.T) {
	s := newStage(t)
	s.open()
	s.win(0)
	s.quiet()
	kept := s.shelf.files["round-0.signature-1.json"]
	require.NotEmpty(t, kept)

	s.others = nil
	s.open()
	s.say(s.signed(0, terms.Hash{1}, s.rival))
	expect[protocol.Signature](s)
	assert.Equal(t, string(kept), string(s.shelf.files["round-0.signature-1.json"]))
}
