package verifier

import (
	"math/big"
	"slices"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bn254"
	"github.com/consensys/gnark-crypto/ecc/bn254/fp"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/internal/felts"
	"github.com/tickproof/tickproof/terms"
)

func raise(word []byte, by *big.Int) {
	n := new(big.Int).SetBytes(word)
	n.Add(n, by).FillBytes(word)
}

func TestATrueBatchPassesOnlyWithItsOwnHints(t *testing.T) {
	c, d := verifier(t), newTrapdoor()
	honest := d.batch(d.drafts(2)...)
	c.judges(t, accepted, honest)
	for name, test := range map[string]struct {
		want   string
		change func(*batch)
	}{
		"a wrong cut":          {falseProof, func(b *batch) { b.chain[70] = plusOne(b.chain[70]) }},
		"a wrong quotient":     {falseProof, func(b *batch) { b.quotient[5] = plusOne(b.quotient[5]) }},
		"a short chain":        {"malformed hints", func(b *batch) { b.chain = b.chain[7:] }},
		"a long chain":         {"malformed hints", func(b *batch) { b.chain = append(b.chain, b.chain[:7]...) }},
		"a ragged quotient":    {"malformed hints", func(b *batch) { b.quotient = b.quotient[1:] }},
		"tops beyond 32 bits":  {"malformed hints", func(b *batch) { b.chain[6] = felts.Number(1 << 32) }},
		"a half beyond a u128": {"malformed proof", func(b *batch) { b.proofs[0] = hash(nil) }},
	} {
		b := honest.clone()
		test.change(b)
		c.judges(t, test.want, b, name)
	}
}

func TestNumbersOutOfRangeAreRefusedNotReduced(t *testing.T) {
	c, d := verifier(t), newTrapdoor()
	key, claims := d.key(), d.prove(d.drafts(2)...)
	for i := range publicInputs {
		chunks := chunksOf(claims)
		s := &chunks[i%2].Statement
		raise([]*terms.Hash{&s.From, &s.To, &s.Transcript, &s.Result}[i][:], fr.Modulus())
		c.judges(t, "public input not below r", prepare(key, chunks), "input %d", i)
	}
	for i := range proofBytes / fp.Bytes {
		chunks := chunksOf(claims)
		raise(chunks[i%2].Groth16[i*fp.Bytes:][:fp.Bytes], fp.Modulus())
		c.judges(t, "coordinate not below p", encode(key, chunks), "coordinate %d", i)
	}
	chunks := chunksOf(claims)
	fp.Modulus().FillBytes(chunks[0].Groth16[:fp.Bytes])
	c.judges(t, "coordinate not below p", prepare(key, chunks), "p itself")
	chunks = chunksOf(claims)
	fr.Modulus().FillBytes(chunks[0].To[:])
	c.judges(t, "public input not below r", prepare(key, chunks), "r itself")
}

func TestPointsOutsideTheirGroupsAreRefused(t *testing.T) {
	c, d := verifier(t), newTrapdoor()
	key, honest := d.key(), d.prove(d.drafts(2)...)
	refuses := func(want string, change func(*claim), what ...any) {
		t.Helper()
		claims := slices.Clone(honest)
		change(&claims[1])
		c.judges(t, want, prepare(key, chunksOf(claims)), what...)
	}
	for i := range 4 {
		point := func(c *claim) *bn254.G1Affine { return []*bn254.G1Affine{&c.a, &c.c, &c.commitment, &c.knowledge}[i] }
		refuses("G1 point off the curve", func(c *claim) { point(c).Y.SetOne() }, "point %d", i)
		refuses("point at infinity", func(c *claim) { point(c).SetInfinity() }, "point %d", i)
	}
	refuses("point at infinity", func(c *claim) { c.b.SetInfinity() }, "B")
	refuses("G2 point off the curve", func(c *claim) { c.b.Y.A1.SetOne() })
	refuses("G2 point off the curve", func(c *claim) { c.b.Y.SetZero() }, "one that the loop cannot double")
	small := smallOrder(t)
	refuses("G2 point outside the subgroup", func(c *claim) { c.b.Add(&c.b, &small) })
	refuses("G2 point outside the subgroup", func(c *claim) { c.b = small }, "of small order")
}

func TestWrongCountsAreRefused(t *testing.T) {
	c, d := verifier(t), newTrapdoor()
	key, chunks := d.key(), chunksOf(d.prove(d.drafts(MaxBatch+1)...))
	c.judges(t, "need 1 to 8 statements", prepare(key, nil))
	c.judges(t, "need 1 to 8 statements", encode(key, chunks))

	b := encode(key, chunks[:2])
	b.statements = b.statements[:statementFelts]
	c.judges(t, "need one proof a statement", b, "a proof to spare")
	proofs := slices.Concat(chunks[0].Groth16, chunks[1].Groth16)
	for _, cut := range []int{0, proofBytes - fp.Bytes, proofBytes + 1} {
		recut := []circuits.ChunkProof{{Statement: chunks[0].Statement, Groth16: proofs[:cut]}, {Statement: chunks[1].Statement, Groth16: proofs[cut:]}}
		c.judges(t, "need one proof a statement", prepare(key, recut), "two proofs cut at byte %d", cut)
	}
}

func TestWrongAndWeakKeysAreRefused(t *testing.T) {
	c, d := verifier(t), newTrapdoor()
	honest := d.batch(d.drafts(1)...)
	other := *d
	other.delta = d.scalar()
	c.answers(t, "wrong key", c.verify(felts.FromJuno(hash(other.key())), honest.calldata()))

	for name, change := range map[string]func(*batch){
		"five inputs":          func(b *batch) { b.key[0] = felts.Number(5) },
		"an uncommitted input": func(b *batch) { b.key[1] = felts.Number(0b0111) },
		"no felts":             func(b *batch) { b.key = nil },
		"a group too few":      func(b *batch) { b.key = b.key[:len(b.key)-7] },
		"a group too many":     func(b *batch) { b.key = append(b.key, b.key[2:9]...) },
		"tops beyond 32 bits":  func(b *batch) { b.key[8] = felts.Number(1 << 32) },
	} {
		b := honest.clone()
		change(b)
		c.judges(t, "key of another shape", b, name)
	}

	for name, change := range map[string]func(*trapdoor){
		"gamma is delta":       func(d *trapdoor) { d.gamma = d.delta },
		"gamma is minus delta": func(d *trapdoor) { d.gamma = neg(d.delta) },
		"sigma is one":         func(d *trapdoor) { d.sigma = fr.One() },
		"sigma is minus one":   func(d *trapdoor) { d.sigma = neg(fr.One()) },
	} {
		weak := *d
		change(&weak)
		c.judges(t, "key lets anyone forge", weak.batch(weak.drafts(1)...), name)
	}
}

// Only the trapdoor can aim the inputs' sum at infinity. The contract names that, and does not go on.
func TestASumAtInfinityIsRefused(t *testing.T) {
	c, d := verifier(t), newTrapdoor()
	drafts := d.drafts(1)
	d.bases[0] = add(d.bases[0], neg(div(add(d.rest(drafts[0]), neg(mul(d.alpha, d.beta))), d.gamma)))
	c.judges(t, "degenerate sum of points", d.batch(drafts...))
}
