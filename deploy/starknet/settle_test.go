//go:build full

package starknet_test

import (
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/starknet/internal/abi"
	"github.com/tickproof/tickproof/deploy/starknet/internal/crowd"
	"github.com/tickproof/tickproof/deploy/starknet/internal/crowd/circuit"
	"github.com/tickproof/tickproof/internal/devnet"
	"github.com/tickproof/tickproof/terms"
)

var crowdKeys struct {
	sync.Once
	*circuits.Keys
}

func keysOf(t *testing.T, program *circuits.Program) *circuits.Keys {
	t.Helper()
	c, err := program.Circuit(0)
	require.NoError(t, err)
	keys, err := circuits.KeyStore{Dir: t.TempDir()}.Keys(t.Context(), c, nil)
	require.NoError(t, err)
	return keys
}

func crowdSite(t *testing.T) *site {
	url := devnet.Shared(t).URL
	crowdKeys.Do(func() { crowdKeys.Keys = keysOf(t, circuit.Program) })
	return newSite(t, url, circuit.Program, crowdKeys.Keys)
}

// cheer returns the inputs of a round in which one of the players cheers.
func cheer(players, seat int) [][][]int64 {
	row := slices.Repeat([][]int64{{0}}, players)
	row[seat] = []int64{1}
	return slices.Repeat([][][]int64{row}, crowd.LastTick)
}

func TestALongRoundSettlesInSeveralTransactions(t *testing.T) {
	s := crowdSite(t)
	m, twin := s.draft(2, 2).start(), s.draft(2, 2).start()
	honest, invented := m.prove(0, cheer(2, 0), circuits.WithMaxTicks(1)), m.prove(0, cheer(2, 1), circuits.WithMaxTicks(9))
	s.Len(honest.Chunks, 18)
	start := abi.Waypoint{Instance: m.id.Instance, Seed: honest.Seed()}
	at := func(chunks int) abi.Waypoint { p := start; p.Chunks = chunks; return p }
	advance := func(from abi.Waypoint, chunks []circuits.ChunkProof) error {
		return s.invoke(m.id.Game, "advance", from.Advance(s.batch(chunks)))
	}
	finish := func(settlement deploy.Settlement, earlier, from int) error {
		return s.invoke(m.id.Game, "settle", abi.Settle(settlement, s.layout(), earlier, s.batch(settlement.Chunks[from:])))
	}

	// A stranger posts true proofs of other inputs, and of these inputs up to another cut.
	s.NoError(advance(start, invented.Chunks[:1]))
	s.NoError(advance(start, honest.Chunks[:1]))
	invented.SignedTranscript = honest.SignedTranscript
	s.reverts("transcript is not proven", finish(invented, 1, len(invented.Chunks)-1))

	s.reverts("chain is broken", finish(honest, 17, 17))
	s.reverts("chain is broken", finish(honest, 1, 17))
	s.reverts("chain is broken", advance(at(2), honest.Chunks[1:2]))
	s.reverts("chain has the wrong start", advance(start, honest.Chunks[1:2]))
	s.reverts("chain has the wrong end", advance(at(1), invented.Chunks[1:]))
	s.reverts("round is not the next", advance(abi.Waypoint{Instance: m.id.Instance, Round: 1}, honest.Chunks[:1]))
	s.reverts("chain is broken", advance(abi.Waypoint{Instance: m.id.Instance, Seed: start.Seed + 1, Chunks: 1}, honest.Chunks[1:2]))
	s.reverts("chain is broken", advance(abi.Waypoint{Instance: twin.id.Instance, Seed: start.Seed, Chunks: 1}, honest.Chunks[1:2]))
	leap := honest.Chunks[1]
	leap.To = honest.Chunks[16].To
	s.reverts("pairing check failed", advance(at(1), []circuits.ChunkProof{leap}))

	// Nothing is paid for a round that cannot settle.
	s.transactions()
	unsigned, broken := honest, honest
	unsigned.Players = nil
	broken.Chunks = slices.Clone(honest.Chunks)
	broken.Chunks[12].Groth16 = broken.Chunks[11].Groth16
	s.ErrorIs(s.ledger.Settle(t.Context(), unsigned), terms.ErrUnsigned)
	s.ErrorIs(s.ledger.Settle(t.Context(), broken), circuits.ErrFalseProof)
	s.Empty(s.transactions())

	// An earlier try got as far as its first transaction, and the round is posted.
	s.NoError(advance(start, honest.Chunks[:8]))
	s.NoError(s.ledger.Post(t.Context(), honest.SignedTranscript))
	_, before := s.events(s.ledger, "")
	honest.Secrets, honest.Players = nil, nil
	s.NoError(s.ledger.Settle(t.Context(), honest))
	s.Equal([]string{"post", "advance", "settle"}, s.transactions())
	s.Equal(18, m.state().Rounds[0].Chunks)
	events, _ := s.events(s.ledger, before)
	s.Equal(deploy.Advanced{Chunks: 16}, events[0].Change)
	s.reverts("round is settled", advance(start, honest.Chunks[:1]))
}

// The gas is at the old prices, which are the dearer.
func TestTheLargestSettlementFitsATransaction(t *testing.T) {
	s := crowdSite(t)
	layout := s.layout()
	s.Len(layout.Slots, abi.MaxSlots)
	s.Equal(abi.MaxWords, layout.Words)

	m := s.draft(terms.MaxSeats, 1).start()
	settlement := m.prove(0, cheer(terms.MaxSeats, 63), circuits.WithMaxTicks(5))
	s.Len(settlement.Chunks, 4)
	s.transactions()
	s.NoError(s.ledger.Settle(t.Context(), settlement))
	t.Log(s.sent[0].L2Gas, "L2 gas")
	s.Less(s.sent[0].L2Gas, uint64(1e9))
	s.Equal([]string{"settle"}, s.transactions())

	s.EqualValues(63, m.state().Winner)
	s.Len(m.state().Rounds[0].Signers.Seats, terms.MaxSeats)
	components, err := s.ledger.Components(t.Context(), m.id)
	s.NoError(err)
	s.Equal(s.registration.Game().Components(terms.MaxSeats, settlement.Posted), components)
	s.Equal(deploy.Component{Entity: 64, Name: "crowd.Voice", Values: []int64{-1 << 39, 1<<21 - 1, 1}}, components[63])

	longest := s.draft(terms.MaxSeats, terms.MaxRounds)
	s.NoError(s.ledger.Open(t.Context(), longest.terms))
	s.NoError(s.ledger.Join(t.Context(), longest.join(63)))
	s.Equal(longest.terms, longest.state().Terms)
}
