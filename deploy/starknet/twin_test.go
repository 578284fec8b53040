//go:build full

package starknet_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/embedded"
	"github.com/tickproof/tickproof/internal/devnet"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/terms"
)

// A twin is one ledger's copy of a match.
type twin struct {
	*match
	ledger deploy.Ledger
	terms  terms.Terms
}

// A move is a message that both twins get. It may be out of turn, late or short of signatures.
type move struct {
	kind        string
	round, seat int
	signers     []terms.PrivateKey
}

var kindsOfMove = []string{"join", "ask", "ask", "give", "give", "post", "post", "settle", "settle", "forfeit", "abandon", "wait", "wait"}

// The conformance suite has the orders of messages that someone thought of. This tries others.
func TestBothLedgersAnswerRandomMessagesAlike(t *testing.T) {
	s := dashSite(t, devnet.Start(t).URL)
	var waited time.Duration
	local, err := embedded.Open(t.Context(), filepath.Join(t.TempDir(), "ledger.db"),
		embedded.WithClock(func() time.Time { return time.Now().Add(waited) }))
	s.NoError(err)
	t.Cleanup(func() { s.NoError(local.Close()) })

	random, endings := rand.New(rand.NewPCG(1, 2)), map[deploy.Status]int{}
	for number := range 8 {
		m, referee := s.draft(2+number%2, 3), terms.NewPrivateKey()
		m.terms.Referee = referee.Public()
		twins := [2]twin{m.on(s.ledger), m.on(local)}
		var history []string
		for state, after := twins[1].standing(), 0; after < 4; state = twins[1].standing() {
			mv := move{kindsOfMove[random.IntN(len(kindsOfMove))], len(state.Rounds), random.IntN(len(m.players)), nil}
			if state.Over() {
				after++
			} else if state.Status == deploy.Joining && random.IntN(4) > 0 {
				mv.kind = "join"
			}
			if random.IntN(8) == 0 || mv.round == len(m.setups) {
				mv.round = random.IntN(len(m.setups))
			}
			mv.signers = slices.DeleteFunc(append(slices.Clone(m.players), referee), func(terms.PrivateKey) bool { return random.IntN(4) == 0 })
			history = append(history, fmt.Sprintf("%s by %d in round %d, %d signers", mv.kind, mv.seat, mv.round, len(mv.signers)))
			if mv.kind == "wait" {
				wait := time.Duration(1+random.IntN(3)) * time.Hour
				waited += wait
				s.NoError(s.node.Advance(t.Context(), wait))
				continue
			}
			s.ErrorIs(twins[0].send(mv), refusalIn(twins[1].send(mv)), history)
			s.Equal(twins[1].standing(), twins[0].standing(), history)
		}
		endings[twins[1].standing().Status]++
	}
	s.Len(endings, 3, "a match must end in every way: %v", endings)
}

// refusalIn returns the error that the others wrap.
func refusalIn(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}

// on opens a copy of the match. Time passes in whole hours, so no message comes near a deadline.
func (m *match) on(ledger deploy.Ledger) twin {
	const hour, spare = 3600, 600
	now, err := ledger.Now(m.Context())
	m.NoError(err)
	w := twin{m, ledger, m.terms}
	w.terms.Deadlines = terms.Deadlines{JoinBy: now + 4*hour + spare, Play: 3*hour + spare, Prove: 2*hour + spare, Secret: hour + spare}
	w.terms.Game, err = ledger.Register(m.Context(), m.registration)
	m.NoError(err)
	m.NoError(ledger.Open(m.Context(), w.terms))
	return w
}

func (w twin) send(mv move) error {
	ctx, chain, id := w.Context(), w.ledger.Chain(), w.terms.ID()
	ask, err := w.players[mv.seat].Ask(chain, w.terms, mv.round)
	w.NoError(err)
	switch mv.kind {
	case "join":
		join, err := w.players[mv.seat].Join(chain, w.terms)
		w.NoError(err)
		return w.ledger.Join(ctx, join)
	case "ask":
		return w.ledger.Ask(ctx, ask)
	case "give":
		return w.ledger.Give(ctx, ask.Reveal)
	case "forfeit":
		return w.ledger.Forfeit(ctx, id)
	case "abandon":
		return w.ledger.Abandon(ctx, id)
	}

	signed, row := terms.SignedTranscript{Match: id, Round: mv.round}, [][]int64{}
	for _, player := range w.players {
		signed.Secrets, row = append(signed.Secrets, player.Secret(chain, id, mv.round)), append(row, []int64{0, 0})
	}
	row[mv.seat][0] = 2 // which wins
	played := &sim.Transcript{Game: w.registration.Description.Name, Setup: w.setups[mv.round], Seed: signed.Seed(), Inputs: [][][]int64{row, row, row}}
	proof, err := w.keys.Prove(ctx, played, nil)
	w.NoError(err)
	signed.Transcript = proof.Outcome.Transcript
	for _, key := range mv.signers {
		w.NoError(signed.Sign(chain, w.terms, key))
	}
	if mv.kind == "post" {
		return w.ledger.Post(ctx, signed)
	}
	return w.ledger.Settle(ctx, deploy.NewSettlement(signed, proof))
}

// standing returns the match without what follows from the chain id, and with its times in minutes from now, rounded.
func (w twin) standing() deploy.Match {
	state, err := w.ledger.Match(w.Context(), w.terms.ID())
	w.NoError(err)
	now, err := w.ledger.Now(w.Context())
	w.NoError(err)
	for _, at := range []*int64{&state.Deadline, &state.SecretsDue} {
		if *at != 0 {
			*at = int64((time.Duration(*at-now) * time.Second).Round(10 * time.Minute).Minutes())
		}
	}
	state.Terms = terms.Terms{}
	for i, seat := range state.Seats {
		clear(seat.Commitments)
		if seat.Secret != nil {
			state.Seats[i].Secret = new(terms.Secret)
		}
	}
	for i := range state.Rounds {
		state.Rounds[i].Seed, state.Rounds[i].Time = 0, 0
	}
	if state.Posting != nil {
		state.Posting.Seed = 0
	}
	return state
}
