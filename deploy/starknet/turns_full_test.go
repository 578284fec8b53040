//go:build full

package starknet_test

import (
	"context"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/starknet"
	"github.com/tickproof/tickproof/deploy/starknet/internal/node"
	starter "github.com/tickproof/tickproof/examples/starter/game/circuit"
	"github.com/tickproof/tickproof/internal/devnet"
	"github.com/tickproof/tickproof/terms"
)

func starterSite(t *testing.T, url string) *turnSite {
	t.Helper()
	registration, err := starknet.OnChain(starter.Program)
	require.NoError(t, err)
	return newTurnSite(t, url, starter.Program.Game(), registration)
}

// commands returns a seeded turn of the starter, in which both players act.
func commands(random *rand.Rand) (row [][]int64) {
	for range 2 {
		row = append(row, []int64{1 + random.Int64N(2), 0, random.Int64N(2), random.Int64N(1 << 32)})
	}
	return row
}

func TestTheStarterPlaysOnChainAsItDoesNatively(t *testing.T) {
	s := starterSite(t, devnet.Shared(t).URL)
	m := s.draft(2, 1).start().begin(0)
	native, random := m.agree(), rand.New(rand.NewPCG(8, 0))
	for tick := 0; !native.Round().Over; tick++ {
		row := commands(random)
		if tick%7 == 3 {
			row[tick%2] = nil
		}
		native = m.play(row...)
	}
	match := m.state()
	s.Equal(deploy.Decided, match.Status)
	s.Equal(native.Round().Result(), match.Winner)
	s.GreaterOrEqual(match.Winner, 0, "the inputs are meant to give a winner")
	s.Equal(24, match.Rounds[0].Ticks)

	transcript, err := s.ledger.Transcript(t.Context(), m.id, 0, s.game, nil)
	s.NoError(err)
	s.Equal([]int64{0, 0, 0, 0}, transcript.Inputs[3][1], "a missing command is Wait")
	c, err := starter.Program.Circuit(14)
	s.NoError(err)
	store := circuits.KeyStore{Dir: t.TempDir()}
	keys, err := store.Keys(t.Context(), c, nil)
	s.NoError(err)
	proof, err := keys.Prove(t.Context(), transcript, nil)
	s.NoError(err)
	settlement := deploy.NewSettlement(terms.SignedTranscript{Transcript: proof.Outcome.Transcript}, proof)
	s.NoError(settlement.Verify(s.registration.Description, keys.VerifyingKey(), m.terms.Starts[0], match.Rounds[0].Seed))
	s.Equal(match.Winner, proof.Outcome.Winner)
	components, err := s.ledger.Components(t.Context(), m.id)
	s.NoError(err)
	s.Equal(s.registration.Game().Components(2, proof.Outcome.Posted), components)
}

func TestAMatchOnChainIsDecided(t *testing.T) {
	s := librarySite(t, devnet.Shared(t).URL, drift)
	short := slices.Repeat([]json.RawMessage{json.RawMessage(`{"turns": 2}`)}, 3)
	table, err := deploy.OpenTurnTable(t.Context(), s.ledger, drift, s.registration, deploy.TableOptions{Setups: short})
	s.NoError(err)
	id := table.Match().Terms.ID()
	outcome := func() []terms.Felt {
		answer, err := s.node.Call(t.Context(), node.Call{To: id.Game, Function: "outcome", Data: []terms.Felt{id.Instance}})
		s.NoError(err)
		return answer
	}
	felts := func(numbers ...uint64) (felts []terms.Felt) {
		for _, n := range numbers {
			felts = append(felts, terms.NewFelt(n))
		}
		return felts
	}
	for !table.Match().Over() {
		s.Equal(felts(2, 1), outcome()[:2], "Playing, with no winner")
		deal, err := table.Begin(t.Context())
		s.NoError(err)
		for over := false; !over; {
			over, err = table.Step(t.Context(), [][]int64{{1, 1, 0}, {-1, 2, 0}, {3, 1, 0}})
			s.NoError(err)
		}
		transcript, err := s.ledger.Transcript(t.Context(), id, deal.Round, drift, deal.Setup)
		s.NoError(err)
		s.Equal(deal.Seed, transcript.Seed)
	}
	s.Len(table.Match().Rounds, 2)
	answer := outcome()
	s.Equal(felts(3, 0, 2), answer[:3], "Decided, for seat 2")
	s.Equal(felts(3, 0, 0, 2), answer[len(answer)-4:], "the wins")

	_, err = table.Begin(t.Context())
	s.ErrorIs(err, deploy.ErrMatchOver)
	s.refused(deploy.ErrSettled, "round is settled", s.ledger.Step(t.Context(), terms.Turn{Match: id, Round: 1, Tick: 1}))
}

func TestTwoGamesShareOneMovementContract(t *testing.T) {
	url := devnet.Shared(t).URL
	one, other := librarySite(t, url, drift), librarySite(t, url, comets)
	named := func(contracts []starknet.Contract, name string) terms.Felt {
		return contracts[slices.IndexFunc(contracts, func(c starknet.Contract) bool { return c.Name == name })].Address
	}
	require.Equal(t, named(one.deployment.Systems, "systems.Move"), named(other.deployment.Systems, "systems.Move"))
	require.Equal(t, named(one.deployment.Components, "components.Position"), named(other.deployment.Components, "components.Position"))
	require.Equal(t, one.deployment.Middleware, other.deployment.Middleware)

	// Entities 4 and 5 have a Position in both: rocks that stay, and comets that move.
	patient := func(m *match) { m.terms.Deadlines.Play *= 24 }
	a, b := one.draft(3, 1, patient).start().begin(0), other.draft(3, 1).start().begin(0)
	cursor := other.head()
	a.play([]int64{1, 1, 0}, []int64{-2, 2, 0}, []int64{3, 1, 0})
	b.agree()
	b.play(nil, []int64{-5, 0}, []int64{-3, 0})
	a.agree()
	a.play([]int64{1, 1, 0}, []int64{-2, 2, 0}, []int64{3, 1, 0})
	b.play([]int64{-4, 0}, nil, []int64{-3, 0})
	a.agree()
	other.EqualValues(1, b.state().Winner, "seat 0 cannot credit itself")

	var filled [][]int64
	for _, event := range b.changes(cursor) {
		if input, ok := event.Change.(deploy.Submitted); ok && input.Missing {
			filled = append(filled, input.Values)
		}
	}
	other.Equal([][]int64{{-2, 1}, {-5, 1}}, filled)
}

func TestARoundBeginsOnlyAsAgreed(t *testing.T) {
	s := librarySite(t, devnet.Shared(t).URL, drift)
	m := s.draft(2, 2)
	begin := func(change func(*deploy.Opening)) error {
		opening := m.opening(0)
		change(&opening)
		return s.ledger.Begin(t.Context(), opening)
	}
	s.NoError(s.ledger.Open(t.Context(), m.terms))
	s.refused(deploy.ErrNotStarted, "match has an empty seat", begin(func(*deploy.Opening) {}))
	m.start()
	cursor := s.head()
	s.refused(deploy.ErrWrongRound, "round is not the next", s.ledger.Begin(t.Context(), m.opening(1)))
	s.refused(terms.ErrWrongSecret, "secret is not committed", begin(func(o *deploy.Opening) { o.Secrets[1] = o.Secrets[0] }))
	s.ErrorIs(begin(func(o *deploy.Opening) { o.Secrets = nil }), deploy.ErrNoSecret)
	s.refused(deploy.ErrNotBegun, "round has not begun", s.ledger.Step(t.Context(), terms.Turn{Match: m.id}))
	const x, y, z = 3, 4, 5 // of the first player
	for _, change := range []func(values []int64){
		func(v []int64) { v[x]++ },
		func(v []int64) { v[z]++ },
		func(v []int64) { v[x], v[y] = v[x]+32, v[y]-1 }, // packs as the true ones do
	} {
		s.refused(terms.ErrOtherStart, "start is not the agreed one", begin(func(o *deploy.Opening) { change(o.Values) }))
	}
	_, err := deploy.NewOpening(drift, m.terms, 0, json.RawMessage(`{"turns": 9}`), nil)
	s.ErrorIs(err, terms.ErrOtherStart)
	s.Empty(m.changes(cursor))

	// The start hash leaves out the inputs and the random stream, and nothing covers the setup.
	ask, err := m.players[0].Ask(s.ledger.Chain(), m.terms, 0)
	s.NoError(err)
	s.NoError(s.ledger.Ask(t.Context(), ask))
	s.NoError(s.ledger.Give(t.Context(), terms.Reveal{Match: m.id, Seat: 1, Secret: m.unsigned(0).Secrets[1]}))
	s.NoError(begin(func(o *deploy.Opening) {
		o.Secrets, o.Setup, o.Values[0] = nil, []byte("\xff"), 3
		o.Values[len(o.Values)-4] = 77
	}))
	s.Equal("Rand.State", s.registration.Description.Fields[len(s.registration.Description.Fields)-4].Path)
	cursor = s.head()
	m.begin(0)
	s.NoError(s.ledger.Ask(t.Context(), ask))
	s.Empty(m.changes(cursor))
	m.play(nil, nil)

	m.begin(0).played.Inputs = [][][]int64{{nil, nil}}
	m.agree()
	transcript, err := s.ledger.Transcript(t.Context(), m.id, 0, drift, nil)
	s.NoError(err)
	s.Len(transcript.Inputs, 1)
}

func TestAMatchWhoseRoundNeverBeginsEnds(t *testing.T) {
	s := librarySite(t, devnet.Shared(t).URL, drift)
	withheld, idle := s.draft(2, 1).start(), s.draft(2, 1).start()
	ask, err := withheld.players[1].Ask(s.ledger.Chain(), withheld.terms, 0)
	s.NoError(err)
	s.NoError(s.ledger.Ask(t.Context(), ask))
	idle.wait(idle.terms.Deadlines.Play + idle.terms.Deadlines.Prove)

	s.NoError(s.ledger.Forfeit(t.Context(), withheld.id))
	s.EqualValues(1, withheld.state().Winner)
	s.refused(deploy.ErrTooLate, "deadline has passed", s.ledger.Begin(t.Context(), idle.opening(0)))
	s.NoError(s.ledger.Abandon(t.Context(), idle.id))
}

func TestAStepThatIsOnlyPreConfirmedIsWaitedFor(t *testing.T) {
	slow := newSlowNode(t)
	s := librarySite(t, slow.url, drift)
	slow.site = s.site
	m := s.draft(2, 1).start().begin(0)
	m.wait(m.terms.Deadlines.Play)
	slow.interrupt(func(ctx context.Context) error { return s.ledger.Step(ctx, m.at()) })
	s.Zero(m.turn().Tick)
	ledger, mined := slow.another("starknet_estimateFee", 3)
	s.ErrorIs(ledger.Step(t.Context(), m.at()), deploy.ErrStepped)
	s.True(mined.Load())
	s.Equal(1, m.turn().Tick)
}
