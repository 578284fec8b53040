package starknet_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/ledgertest"
	"github.com/tickproof/tickproof/deploy/starknet"
	"github.com/tickproof/tickproof/deploy/starknet/internal/abi"
	"github.com/tickproof/tickproof/deploy/starknet/internal/node"
	"github.com/tickproof/tickproof/deploy/starknet/internal/verifier"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// A site is a game deployed on a node, with a way to send what the ledger would not.
type site struct {
	*testing.T
	*require.Assertions
	url      string
	ledger   *starknet.Ledger
	node     *node.Node
	accounts []node.Account
	sent     []starknet.Receipt // by the ledger; only for tests that use it from one goroutine

	program      *circuits.Program
	keys         *circuits.Keys
	registration deploy.Registration
	deployment   starknet.Deployment
}

func newSite(t *testing.T, url string, program *circuits.Program, keys *circuits.Keys) *site {
	t.Helper()
	s := connect(t, url)
	s.program, s.keys = program, keys
	registration, err := deploy.NewRegistration(program, keys.VerifyingKey())
	s.NoError(err)
	s.deploy(registration)
	return s
}

func connect(t *testing.T, url string) *site {
	t.Helper()
	s := &site{T: t, Assertions: require.New(t), url: url, node: dialNode(t, url)}
	s.ledger = dial(t, url, starknet.Options{Sent: func(r starknet.Receipt) { s.sent = append(s.sent, r) }})
	var err error
	s.accounts, err = s.node.Predeployed(t.Context())
	s.NoError(err)
	return s
}

func (s *site) deploy(registration deploy.Registration) {
	s.Helper()
	deployment, err := s.ledger.Deploy(s.Context(), registration)
	s.NoError(err)
	s.registration, s.deployment = registration, deployment
}

// dashSite has the conformance suite's game.
func dashSite(t *testing.T, url string) *site {
	t.Helper()
	program, keys, err := ledgertest.Game()
	require.NoError(t, err)
	return newSite(t, url, program, keys)
}

// transactions returns what the ledger has sent since it was last called.
func (s *site) transactions() (sent []string) {
	for _, receipt := range s.sent {
		sent = append(sent, receipt.What)
	}
	s.sent = nil
	return sent
}

func (s *site) invoke(to terms.Felt, function string, data []terms.Felt) error {
	_, err := s.node.Sender(s.accounts[1]).Invoke(s.Context(), node.Call{To: to, Function: function, Data: data})
	return err
}

func (s *site) reverts(reason string, err error) {
	s.Helper()
	var revert *node.Revert
	s.ErrorAs(err, &revert)
	s.Equal(reason, revert.Reason)
}

func addressesOf(contracts []starknet.Contract) (addresses []terms.Felt) {
	for _, c := range contracts {
		addresses = append(addresses, c.Address)
	}
	return addresses
}

func (s *site) layout() abi.Layout {
	layout, err := abi.NewLayout(s.registration.Description, addressesOf(s.deployment.Components))
	s.NoError(err)
	return layout
}

func (s *site) batch(chunks []circuits.ChunkProof) []terms.Felt {
	batch, err := verifier.Batch(s.keys.VerifyingKey(), chunks)
	s.NoError(err)
	return batch
}

// A match is its terms and its players' keys.
type match struct {
	*site
	terms   terms.Terms
	id      terms.MatchID
	setups  []json.RawMessage
	players []terms.PrivateKey
}

func (s *site) draft(players, rounds int, changes ...func(*match)) *match {
	s.Helper()
	return s.draftOf(s.program.Game(), players, rounds, changes...)
}

func (s *site) draftOf(game world.Definition, players, rounds int, changes ...func(*match)) *match {
	s.Helper()
	now, err := s.ledger.Now(s.Context())
	s.NoError(err)
	m := &match{site: s, terms: terms.Terms{
		Game: s.deployment.Game.Address, Key: s.registration.Game().Key, Deadlines: terms.DefaultDeadlines(now),
	}}
	for seat := range players {
		m.players = append(m.players, terms.NewPrivateKey())
		m.terms.Seats = append(m.terms.Seats, terms.Seat{Key: m.players[seat].Public()})
	}
	m.setups, err = terms.Setups(game, rounds)
	s.NoError(err)
	for _, change := range changes {
		change(m)
	}
	m.terms, err = terms.New(game, m.setups, m.terms)
	s.NoError(err)
	m.id = m.terms.ID()
	return m
}

func (m *match) join(seat int) terms.Join {
	join, err := m.players[seat].Join(m.ledger.Chain(), m.terms)
	m.NoError(err)
	for _, account := range m.accounts {
		if account.Address == m.terms.Seats[seat].Account {
			signature := account.Key.SignAs(account.Address, terms.VouchMessage(m.ledger.Chain(), m.id, m.players[seat].Public()))
			join.Voucher = []terms.Felt{signature.R, signature.S}
		}
	}
	return join
}

func (m *match) start() *match {
	m.Helper()
	m.NoError(m.ledger.Open(m.Context(), m.terms))
	for seat := range m.players {
		m.NoError(m.ledger.Join(m.Context(), m.join(seat)))
	}
	return m
}

func (m *match) state() deploy.Match {
	m.Helper()
	state, err := m.ledger.Match(m.Context(), m.id)
	m.NoError(err)
	return state
}

func (m *match) unsigned(round int) terms.SignedTranscript {
	signed := terms.SignedTranscript{Match: m.id, Round: round}
	for _, player := range m.players {
		signed.Secrets = append(signed.Secrets, player.Secret(m.ledger.Chain(), m.id, round))
	}
	return signed
}

// prove plays a round from its true seed, and has everybody sign it.
func (m *match) prove(round int, inputs [][][]int64, options ...circuits.ProveOption) deploy.Settlement {
	m.Helper()
	signed := m.unsigned(round)
	transcript := &sim.Transcript{Game: m.registration.Description.Name, Setup: m.setups[round], Seed: signed.Seed(), Inputs: inputs}
	proof, err := m.keys.Prove(m.Context(), transcript, nil, options...)
	m.NoError(err)
	signed.Transcript = proof.Outcome.Transcript
	for _, player := range m.players {
		m.NoError(signed.Sign(m.ledger.Chain(), m.terms, player))
	}
	return deploy.NewSettlement(signed, proof)
}

// dashWin returns the inputs with which one of two runners wins.
func dashWin(seat int) [][][]int64 {
	row := [][]int64{{0, 0}, {0, 0}}
	row[seat][0] = 2
	return [][][]int64{row, row, row}
}
