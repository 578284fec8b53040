package verifier

import (
	"math/big"
	"slices"

	"github.com/NethermindEth/juno/core/felt"
	"github.com/consensys/gnark-crypto/ecc/bn254"
	"github.com/consensys/gnark-crypto/ecc/bn254/fp"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/internal/felts"
	"github.com/tickproof/tickproof/terms"
)

const (
	publicInputs = 4
	proofBytes   = 12 * fp.Bytes
)

// A key is what [felts.Key] writes.
type key struct {
	fixed []fp.Element      // the Miller value of (−α, β), as [felts.Torus] gives it
	g2    [4]bn254.G2Affine // −γ, −δ, −σG and G
	bases [publicInputs + 2]bn254.G1Affine
}

func readKey(encoded []*felt.Felt) (k key) {
	e := felts.Unpack(encoded[2:])
	k.fixed, e = e[:felts.Group], e[felts.Group:]
	for i := range k.g2 {
		k.g2[i], e = bn254.G2Affine{X: bn254.E2{A0: e[0], A1: e[1]}, Y: bn254.E2{A0: e[2], A1: e[3]}}, e[4:]
	}
	for i := range k.bases {
		k.bases[i], e = bn254.G1Affine{X: e[0], Y: e[1]}, e[2:]
	}
	return k
}

// A claim is a proof with its public inputs.
type claim struct {
	a, c, commitment, knowledge bn254.G1Affine
	b                           bn254.G2Affine
	public                      [publicInputs]fr.Element
}

// coordinates lists them in the order of a proof's bytes.
func (c *claim) coordinates() []*fp.Element {
	return []*fp.Element{
		&c.a.X, &c.a.Y, &c.b.X.A1, &c.b.X.A0, &c.b.Y.A1, &c.b.Y.A0, &c.c.X, &c.c.Y,
		&c.commitment.X, &c.commitment.Y, &c.knowledge.X, &c.knowledge.Y,
	}
}

// readClaim reduces each number, so that the hints would serve a contract that forgot a range
// check. It reports whether there are five points to compute with.
func readClaim(chunk circuits.ChunkProof) (c claim, ok bool) {
	if len(chunk.Groth16) != proofBytes {
		return c, false
	}
	for i, coordinate := range c.coordinates() {
		coordinate.SetBytes(chunk.Groth16[i*fp.Bytes:][:fp.Bytes])
	}
	for i, input := range []terms.Hash{chunk.From, chunk.To, chunk.Transcript, chunk.Result} {
		c.public[i].SetBytes(input[:])
	}
	bad := func(a bn254.G1Affine) bool { return a.IsInfinity() || !a.IsOnCurve() }
	return c, !slices.ContainsFunc([]bn254.G1Affine{c.a, c.c, c.commitment, c.knowledge}, bad) &&
		!c.b.IsInfinity() && c.b.IsOnCurve()
}

// wires returns the scalars of the key's points after the constant one.
func (c *claim) wires() []fr.Element {
	return append(c.public[:], felts.Challenge(&c.commitment, c.public[:]))
}

type pair struct {
	a bn254.G1Affine
	q bn254.G2Affine
}

func times(a bn254.G1Affine, k fr.Element) *bn254.G1Affine {
	return a.ScalarMultiplication(&a, k.BigInt(new(big.Int)))
}

// fold returns pairs whose product with the key's fixed value is one if every claim is true.
func (k *key) fold(claims []claim, w weighting) (pairs []pair) {
	var c, commitment, knowledge bn254.G1Affine
	var wires [publicInputs + 1]fr.Element
	for i, claim := range claims {
		weight := w.claims[i]
		pairs = append(pairs, pair{*times(claim.a, weight), claim.b})
		c.Add(&c, times(claim.c, weight))
		commitment.Add(&commitment, times(claim.commitment, weight))
		knowledge.Add(&knowledge, times(claim.knowledge, weight))
		for j, wire := range claim.wires() {
			wires[j].Add(&wires[j], wire.Mul(&wire, &weight))
		}
	}
	inputs := *new(bn254.G1Affine).Add(&k.bases[0], &commitment)
	for j, wire := range wires {
		inputs.Add(&inputs, times(k.bases[j+1], wire))
	}
	for i, a := range []bn254.G1Affine{inputs, c, *times(commitment, w.rho), *times(knowledge, w.rho)} {
		pairs = append(pairs, pair{a, k.g2[i]})
	}
	return pairs
}
