package verifier

import (
	"maps"
	"math/big"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/NethermindEth/juno/core/felt"
	"github.com/consensys/gnark-crypto/ecc/bn254"
	"github.com/consensys/gnark-crypto/ecc/bn254/fp"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/deploy/starknet/internal/verifier/arith"
	"github.com/tickproof/tickproof/deploy/starknet/internal/verifier/formulas"
	"github.com/tickproof/tickproof/internal/felts"
)

const contracts = "../../../contracts/"

// closes runs the contract's last identity natively, at a point of our choice.
func closes(b *batch, k key, claims []claim, point *felt.Felt) error {
	constant := func(f *felt.Felt) []arith.V { return []arith.V{arith.X.Const(f.BigInt(new(big.Int)))} }
	seed := b.seed()
	zs := formulas.Powers.Body([][]arith.V{constant(point)})[0]
	products := formulas.Seeds.Body([][]arith.V{zs, arith.Fp(k.fixed...), arith.Fp(felts.Unpack(b.chain)...)})[0]
	for _, p := range k.fold(claims, weights(seed, len(claims))) {
		out, err := formulas.Lines.Run(arith.Fp(p.a.X, p.a.Y), arith.Fp(p.q.X.A0, p.q.X.A1, p.q.Y.A0, p.q.Y.A1), zs, products)
		if err != nil {
			return err
		}
		products = out[1]
	}
	q := arith.Fp(fp.Element{})
	for group := range slices.Chunk(felts.Unpack(b.quotient), felts.Group) {
		q = formulas.Horner.Body([][]arith.V{q, zs[1:], arith.Fp(group...)})[0]
	}
	_, err := formulas.Close.Run(zs, constant(b.mix(seed)), q, products)
	return err
}

func TestHintsCloseTheIdentityExactlyWhenThePairingsHold(t *testing.T) {
	d := newTrapdoor()
	for _, n := range []int{1, 3, MaxBatch} {
		drafts := d.drafts(n)
		for _, honest := range []bool{true, false} {
			b, claims := d.batch(drafts...), d.prove(drafts...)
			require.Equal(t, honest, d.holds(t, claims, weights(b.seed(), n)))
			require.Equal(t, honest, closes(b, readKey(b.key), claims, b.point()) == nil, "%d proofs", n)
			drafts[n-1].knowledgeError = fr.One()
		}
	}
}

func TestLinesGiveGnarksPairing(t *testing.T) {
	d := newTrapdoor()
	a, q := g1(d.scalar()), g2(d.scalar())
	products, err := lines([]pair{{a, q}})
	require.NoError(t, err)
	miller, _ := loop(*new(bn254.GT).SetOne(), products)
	want, err := bn254.Pair([]bn254.G1Affine{a}, []bn254.G2Affine{q})
	require.NoError(t, err)
	require.Equal(t, want, bn254.FinalExponentiation(&miller))
}

func TestEveryFeltChangesEveryLaterChallenge(t *testing.T) {
	d := newTrapdoor()
	b := d.batch(d.drafts(3)...)
	challenges := func() []any {
		seed := b.seed()
		w, mix := weights(seed, 3), b.mix(seed)
		return []any{w.claims[0], w.claims[1], w.claims[2], w.rho, *mix, *hashPair(mix, hash(b.quotient))}
	}
	before := challenges()
	for _, part := range []struct {
		name  string
		span  []*felt.Felt
		first int
	}{{"key", b.key, 0}, {"statements", b.statements, 0}, {"proofs", b.proofs, 0}, {"chain", b.chain, 4}, {"quotient", b.quotient, 5}} {
		for i, f := range part.span {
			part.span[i] = plusOne(f)
			for j, after := range challenges() {
				require.Equal(t, j >= part.first, after != before[j], "felt %d of the %s, challenge %d", i, part.name, j)
			}
			part.span[i] = f
		}
	}
}

// These are the facts that docs/verifier.md rests on.
func TestNumberTheory(t *testing.T) {
	p, r, one := fp.Modulus(), fr.Modulus(), big.NewInt(1)
	n := func() *big.Int { return new(big.Int) }

	lambda, h := exponents()
	torus := n().Mul(h, r)
	require.Equal(t, r, n().GCD(nil, nil, lambda, torus), "the λ-th powers are the r-th powers")
	require.Equal(t, one, n().GCD(nil, nil, lambda, h), "every r-th power has a witness")

	// With ψ² = trace·ψ − p, the loop's endomorphism is a + bψ, of degree a² + ab·trace + b²p.
	trace := n().Sub(n().Add(p, one), r)
	a := n().Sub(n().Add(formulas.Loop, p), n().Mul(trace, p))
	b := n().Sub(n().Add(one, n().Mul(trace, trace)), n().Add(trace, p))
	degree := n().Add(n().Mul(a, n().Add(a, n().Mul(b, trace))), n().Mul(n().Mul(b, b), p))
	cofactor := n().Sub(n().Lsh(p, 1), r)
	require.Equal(t, r, n().GCD(nil, nil, degree, n().Mul(r, cofactor)), "the loop's end tests membership of G2")
	require.NotZero(t, n().Mod(cofactor, r).Sign(), "G2 is the twist's only subgroup of order r")

	// If a + b·Lambda is zero then r divides a² − ab + b², which is too small unless both are zero.
	root := formulas.Lambda
	require.Zero(t, n().Mod(n().Add(n().Mul(root, n().Add(root, one)), one), r).Sign(), "distinct halves give distinct weights")
}

func TestIsRefusalKnowsEveryPanicAndTheDocListsIt(t *testing.T) {
	files, err := filepath.Glob(contracts + "verifier/src/*.cairo")
	require.NoError(t, err)
	doc, err := os.ReadFile("../../../../docs/verifier.md")
	require.NoError(t, err)
	found := map[string]bool{}
	for _, file := range append(files, contracts+"verifier/circuits/src/lib.cairo") {
		source, err := os.ReadFile(file)
		require.NoError(t, err)
		code := regexp.MustCompile(`//.*`).ReplaceAllString(string(source), "")
		require.NotContains(t, code, ".unwrap()", file)
		for _, match := range regexp.MustCompile(`'([^']*)'`).FindAllStringSubmatch(code, -1) {
			found[match[1]] = true
		}
	}
	require.ElementsMatch(t, refusals, slices.Collect(maps.Keys(found)))
	for reason := range found {
		require.True(t, IsRefusal(reason))
		require.Contains(t, string(doc), "| `"+reason+"` |")
	}
	require.False(t, IsRefusal("Out of gas"))
}

func TestBatchRefusesAnEmptyKeyAndTooManyChunks(t *testing.T) {
	for _, key := range []*circuits.VerifyingKey{nil, {}} {
		_, err := Batch(key, nil)
		require.ErrorContains(t, err, "the verifying key is empty")
	}
	_, err := Batch(nil, make([]circuits.ChunkProof, MaxBatch+1))
	require.EqualError(t, err, "a batch holds 8 proofs at most, not 9")
}

func FuzzPrepare(f *testing.F) {
	d := newTrapdoor()
	key, chunk := d.key(), chunksOf(d.prove(d.drafts(1)...))[0]
	for _, proof := range [][]byte{chunk.Groth16, nil, make([]byte, proofBytes), slices.Repeat([]byte{0xff}, proofBytes)} {
		f.Add(proof, chunk.From[:])
	}
	f.Add(chunk.Groth16, slices.Repeat([]byte{0xff}, fr.Bytes))
	f.Fuzz(func(t *testing.T, proof, from []byte) {
		chunk := circuits.ChunkProof{Statement: chunk.Statement, Groth16: proof}
		copy(chunk.From[:], from)
		calldata := prepare(key, []circuits.ChunkProof{chunk}).calldata()
		low, high := chunk.From.Split()
		require.Equal(t, low, calldata[1])
		require.Equal(t, high, calldata[2])
	})
}

func BenchmarkPrepare(b *testing.B) {
	d := newTrapdoor()
	key, chunks := d.key(), chunksOf(d.prove(d.drafts(3)...))
	for b.Loop() {
		prepare(key, chunks)
	}
}
