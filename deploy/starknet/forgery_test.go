//go:build full

package starknet_test

import (
	"math/big"
	"slices"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bn254"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/starknet"
	"github.com/tickproof/tickproof/deploy/starknet/internal/abi"
	"github.com/tickproof/tickproof/internal/devnet"
	"github.com/tickproof/tickproof/internal/felts"
	"github.com/tickproof/tickproof/terms"
)

// These forgeries are beyond the conformance suite: most are calldata that the ledger would not write.

// rerandomised returns another proof of the same statement: (A/k, kB) pairs as (A, B) does.
func (s *site) rerandomised(chunk circuits.ChunkProof) circuits.ChunkProof {
	var a bn254.G1Affine
	var b bn254.G2Affine
	s.NoError(a.Unmarshal(chunk.Groth16[:64]))
	s.NoError(b.Unmarshal(chunk.Groth16[64:192]))
	k := big.NewInt(12345)
	a.ScalarMultiplication(&a, new(big.Int).ModInverse(k, fr.Modulus()))
	chunk.Groth16 = slices.Concat(a.Marshal(), b.ScalarMultiplication(&b, k).Marshal(), chunk.Groth16[192:])
	s.NoError(s.keys.VerifyingKey().Verify(chunk))
	return chunk
}

func TestARerandomisedProofSettlesNoRoundAgain(t *testing.T) {
	s := dashSite(t, devnet.Shared(t).URL)
	m := s.draft(2, 3).start()
	settlement := m.prove(0, dashWin(0), circuits.WithMaxTicks(3))
	s.NoError(s.ledger.Settle(t.Context(), settlement))

	settlement.Chunks[0] = s.rerandomised(settlement.Chunks[0])
	err := s.ledger.Settle(t.Context(), settlement)
	s.ErrorIs(err, deploy.ErrSettled)
	s.reverts("round is settled", err)
	s.Equal(1, m.state().Seats[0].Wins)
}

func TestTheVerifiersRefusalsReachTheSubmitter(t *testing.T) {
	s := dashSite(t, devnet.Shared(t).URL)
	m := s.draft(2, 1).start()
	honest := m.prove(0, dashWin(0), circuits.WithMaxTicks(2))
	s.Len(honest.Chunks, 2)

	for reason, change := range map[string]func(chunks []circuits.ChunkProof){
		"public input not below r": func(c []circuits.ChunkProof) {
			new(big.Int).Add(new(big.Int).SetBytes(c[0].Result[:]), fr.Modulus()).FillBytes(c[0].Result[:])
		},
		"G1 point off the curve": func(c []circuits.ChunkProof) { c[1].Groth16[63] ^= 1 },
		"G2 point off the curve": func(c []circuits.ChunkProof) { c[1].Groth16[191] ^= 1 },
		"G2 point outside the subgroup": func(c []circuits.ChunkProof) {
			var seed bn254.E2
			outside := bn254.MapToCurve2(seed.SetString("1", "2"))
			s.True(outside.IsOnCurve() && !outside.IsInSubGroup())
			copy(c[1].Groth16[64:], outside.Marshal())
		},
	} {
		forged := honest
		forged.Chunks = slices.Clone(honest.Chunks)
		forged.Chunks[1].Groth16 = slices.Clone(forged.Chunks[1].Groth16)
		change(forged.Chunks)
		err := s.ledger.Settle(t.Context(), forged)
		s.ErrorIs(err, circuits.ErrFalseProof)
		s.reverts(reason, err)
		s.NotContains(err.Error(), "\n")
	}

	calldata := abi.Settle(honest, s.layout(), 0, s.batch(honest.Chunks))
	calldata[len(calldata)-2] = terms.NewFelt(1) // in the quotient, which is a hint
	s.reverts("pairing check failed", s.invoke(m.id.Game, "settle", calldata))
	s.NoError(s.ledger.Settle(t.Context(), honest))
}

func TestTheSubmitterChoosesNeitherTheLayoutNorTheGame(t *testing.T) {
	s := dashSite(t, devnet.Shared(t).URL)
	m := s.draft(2, 1).start()
	honest := m.prove(0, dashWin(0))
	layout := s.layout()
	layout.Slots[0].Entity, layout.Slots[1].Entity = layout.Slots[1].Entity, layout.Slots[0].Entity
	s.reverts("layout is of another game", s.invoke(m.id.Game, "settle", abi.Settle(honest, layout, 0, s.batch(honest.Chunks))))

	for reason, change := range map[string]func(*terms.Terms){
		"terms: another game":          func(t *terms.Terms) { t.Game = s.accounts[0].Address },
		"terms: start hash too large":  func(t *terms.Terms) { t.Starts = []terms.Hash{terms.Hash(fr.Modulus().Bytes())} },
		"terms: key not on the curve":  func(t *terms.Terms) { t.Referee.Felt = terms.NewFelt(5) },
		"terms: deadline out of range": func(t *terms.Terms) { t.Deadlines.Play = terms.MaxPeriod + 1 },
		"terms: wrong number of rounds": func(t *terms.Terms) {
			t.Starts = make([]terms.Hash, terms.MaxRounds+1)
		},
	} {
		changed := m.terms
		change(&changed)
		calldata, err := abi.Open(changed)
		s.NoError(err)
		s.reverts(reason, s.invoke(m.id.Game, "open", calldata))
	}
}

func TestNobodyElseWritesAGamesComponents(t *testing.T) {
	s := dashSite(t, devnet.Shared(t).URL)
	m := s.draft(2, 1).start()
	s.NoError(s.ledger.Settle(t.Context(), m.prove(0, dashWin(0))))
	before, err := s.ledger.Components(t.Context(), m.id)
	s.NoError(err)

	slot := s.layout().Slots[0]
	s.reverts("not your game", s.invoke(slot.Contract, "set", append(slot.Get(m.id), terms.NewFelt(1), terms.NewFelt(1))))
	own := terms.MatchID{Game: s.accounts[1].Address, Instance: m.id.Instance}
	s.NoError(s.invoke(slot.Contract, "set", append(slot.Get(own), terms.NewFelt(1), terms.NewFelt(1))))
	after, err := s.ledger.Components(t.Context(), m.id)
	s.NoError(err)
	s.Equal(before, after)
}

func TestBothSignsOfASignatureCount(t *testing.T) {
	s := dashSite(t, devnet.Shared(t).URL)
	m := s.draft(2, 1)
	s.NoError(s.ledger.Open(t.Context(), m.terms))
	join := m.join(0)
	order, _ := new(big.Int).SetString("800000000000010ffffffffffffffffb781126dcae7b2321e66a241adc64d2f", 16)
	negated := terms.Hash(join.Signature.S.Bytes())
	order.Sub(order, new(big.Int).SetBytes(negated[:])).FillBytes(negated[:])
	var err error
	join.Signature.S, err = negated.Felt()
	s.NoError(err)
	s.NoError(join.Check(s.ledger.Chain(), m.terms))
	s.NoError(s.ledger.Join(t.Context(), join))
}

func TestAnAddressWithNoAccountVouchesForNobody(t *testing.T) {
	s := dashSite(t, devnet.Shared(t).URL)
	m := s.draft(2, 1, func(m *match) {
		m.terms.Seats[0].Account, m.terms.Seats[1].Account = terms.RandomFelt(), s.deployment.Verifier.Address
	})
	s.NoError(s.ledger.Open(t.Context(), m.terms))
	for seat := range m.players {
		s.ErrorIs(s.ledger.Join(t.Context(), m.join(seat)), deploy.ErrNotVouched)
	}
}

func TestAnAccountThatCallsBackUndoesNothing(t *testing.T) {
	s := dashSite(t, devnet.Shared(t).URL)
	hostile := s.deployFile("testdata/account.class.gz")
	m := s.draft(2, 1, func(m *match) { m.terms.Seats[0].Account = hostile })
	s.NoError(s.ledger.Open(t.Context(), m.terms))

	// While it is asked about seat 0, the account takes seat 1.
	join, inner := m.join(0), abi.Join(m.join(1))
	join.Voucher = append([]terms.Felt{m.id.Game, felts.Selector("join"), terms.NewFelt(uint64(len(inner)))}, inner...)
	s.NoError(s.ledger.Join(t.Context(), join))
	s.Equal(deploy.Playing, m.state().Status)
	s.NotNil(m.state().Seats[1].Commitments)
}

func TestAJoinThatWouldTakeTooMuchGasIsNotSent(t *testing.T) {
	d := devnet.Shared(t)
	s := dashSite(t, d.URL)
	m := s.draft(2, 1)
	s.NoError(s.ledger.Open(t.Context(), m.terms))

	greedy := func(_ *devnet.Request, next func() *devnet.Reply) *devnet.Reply {
		reply := next()
		reply.Result.([]any)[0].(map[string]any)["l2_gas_consumed"] = "0x20000000"
		return reply
	}
	ledger := dial(t, d.Proxy(t, devnet.On("starknet_estimateFee", greedy)), starknet.Options{})
	s.ErrorContains(ledger.Join(t.Context(), m.join(0)), "over the limit of 200000000")
	s.Nil(m.state().Seats[0].Commitments)
}
