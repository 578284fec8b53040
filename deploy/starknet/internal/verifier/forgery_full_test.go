//go:build full

package verifier

import (
	"math/big"
	"slices"
	"testing"

	"github.com/NethermindEth/juno/core/felt"
	"github.com/consensys/gnark-crypto/ecc/bn254/fp"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy/starknet/internal/verifier/arith"
	"github.com/tickproof/tickproof/internal/felts"
)

// foils takes false claims that pass under some weights. The contract must refuse them, with hints
// for its own weights and with hints for those.
func (c contract) foils(t *testing.T, d *trapdoor, drafts []draft, w weighting, what ...any) {
	t.Helper()
	claims := d.prove(drafts...)
	require.True(t, d.holds(t, claims, w), what...)
	b, k := d.batch(drafts...), readKey(d.key())
	c.judges(t, falseProof, b, what...)
	b.hint(b.seed(), k.fixed, k.fold(claims, w))
	c.judges(t, falseProof, b, what...)
}

func TestAnErrorInOneEquationCannotCancelOneInTheOther(t *testing.T) {
	c, d := verifier(t), newTrapdoor()
	for _, n := range []int{1, 2} {
		drafts := d.drafts(n)
		drafts[n-1].mainError = d.scalar()
		drafts[n-1].knowledgeError = neg(drafts[n-1].mainError)
		w := weights(d.batch(drafts...).seed(), n)
		w.rho = fr.One()
		c.foils(t, d, drafts, w, "%d proofs", n)
	}
}

func TestErrorsTunedToEarlierWeightsFail(t *testing.T) {
	c, d := verifier(t), newTrapdoor()
	honest, e := d.drafts(3), d.scalar()
	w := weights(d.batch(honest...).seed(), len(honest))
	for name, tune := range map[string]func(f []draft){
		"main equations": func(f []draft) { f[0].mainError, f[2].mainError = div(e, w.claims[0]), neg(div(e, w.claims[2])) },
		"proofs of knowledge": func(f []draft) {
			f[1].knowledgeError, f[2].knowledgeError = div(e, w.claims[1]), neg(div(e, w.claims[2]))
		},
		"one of each": func(f []draft) { f[1].mainError, f[1].knowledgeError = e, neg(div(e, w.rho)) },
	} {
		drafts := slices.Clone(honest)
		tune(drafts)
		c.foils(t, d, drafts, w, name)
	}
}

func TestEqualAndOppositeErrorsFail(t *testing.T) {
	c, d := verifier(t), newTrapdoor()
	e := d.scalar()
	for _, errs := range [][]fr.Element{{e, e, e}, {{}, e, neg(e)}} {
		drafts := d.drafts(len(errs))
		for i := range drafts {
			drafts[i].mainError = errs[i]
		}
		c.judges(t, falseProof, d.batch(drafts...))
	}
}

func TestAQuotientSolvedForAnEarlierPointFails(t *testing.T) {
	c, d := verifier(t), newTrapdoor()
	drafts := d.drafts(1)
	drafts[0].mainError = d.scalar()
	b, k := d.batch(drafts...), readKey(d.key())
	seed := b.seed()
	products, err := lines(k.fold(d.prove(drafts...), weights(seed, 1)))
	require.NoError(t, err)
	quotient, remainder := mixed(b.mix(seed), k.fixed, felts.Unpack(b.chain), products).DivMod(modulus)
	require.NotEmpty(t, remainder)

	for name, point := range map[string]*felt.Felt{
		"of the best quotient": b.point(), "of no quotient": hashPair(b.mix(seed), hash(nil)), "the mix": b.mix(seed),
	} {
		z := *new(fp.Element).SetBigInt(point.BigInt(new(big.Int)))
		at := func(a arith.Poly) arith.V {
			_, value := a.DivMod(arith.X.Sub(arith.Poly{z}).(arith.Poly))
			return value
		}
		forged := b.clone()
		forged.quotient = packOdd(quotient.Add(at(remainder).Mul(at(modulus).Mul(arith.Poly{z}).Inv()).Mul(arith.X)).(arith.Poly))
		require.NoError(t, closes(forged, k, d.prove(drafts...), point), name)
		c.judges(t, falseProof, forged, name)
	}
}

func TestABadProofFailsAtEveryPlaceInABatch(t *testing.T) {
	c, d := verifier(t), newTrapdoor()
	honest, small := d.drafts(MaxBatch), smallOrder(t)
	c.judges(t, accepted, d.batch(honest...))
	for i := range honest {
		drafts := slices.Clone(honest)
		drafts[i].knowledgeError = fr.One()
		c.judges(t, falseProof, d.batch(drafts...), "the proof of knowledge at %d", i)

		drafts = slices.Clone(honest)
		drafts[i].mainError = fr.One()
		c.judges(t, falseProof, d.batch(drafts...), "the main equation at %d", i)

		claims := d.prove(honest...)
		claims[i].b.Add(&claims[i].b, &small)
		c.judges(t, "G2 point outside the subgroup", prepare(d.key(), chunksOf(claims)), "B at %d", i)
	}
}
