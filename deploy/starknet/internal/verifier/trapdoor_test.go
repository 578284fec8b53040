package verifier

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/NethermindEth/juno/core/felt"
	"github.com/consensys/gnark-crypto/ecc/bn254"
	"github.com/consensys/gnark-crypto/ecc/bn254/fp"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr/pedersen"
	groth16 "github.com/consensys/gnark/backend/groth16/bn254"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/internal/felts"
	"github.com/tickproof/tickproof/terms"
)

// A trapdoor is the logarithms of a key. It proves any statement, with any error in either equation.
type trapdoor struct {
	random                              *rand.ChaCha8
	alpha, beta, gamma, delta, g, sigma fr.Element
	bases                               [publicInputs + 2]fr.Element
}

func newTrapdoor() *trapdoor {
	d := &trapdoor{random: rand.NewChaCha8([32]byte{})}
	for _, e := range []*fr.Element{&d.alpha, &d.beta, &d.gamma, &d.delta, &d.g, &d.sigma} {
		*e = d.scalar()
	}
	for i := range d.bases {
		d.bases[i] = d.scalar()
	}
	return d
}

func (d *trapdoor) scalar() (e fr.Element) {
	var data [fr.Bytes]byte
	_, _ = d.random.Read(data[:]) // never fails
	return *e.SetBytes(data[:])
}

func add(a, b fr.Element) fr.Element { return *a.Add(&a, &b) }
func mul(a, b fr.Element) fr.Element { return *a.Mul(&a, &b) }
func div(a, b fr.Element) fr.Element { return *a.Div(&a, &b) }
func neg(a fr.Element) fr.Element    { return *a.Neg(&a) }

func g1(k fr.Element) (a bn254.G1Affine) { return *a.ScalarMultiplicationBase(k.BigInt(new(big.Int))) }
func g2(k fr.Element) (q bn254.G2Affine) { return *q.ScalarMultiplicationBase(k.BigInt(new(big.Int))) }

func (d *trapdoor) key() []*felt.Felt {
	var vk groth16.VerifyingKey
	vk.G1.Alpha, vk.G2.Beta, vk.G2.Gamma, vk.G2.Delta = g1(d.alpha), g2(d.beta), g2(d.gamma), g2(d.delta)
	vk.CommitmentKeys = []pedersen.VerifyingKey{{G: g2(d.g), GSigmaNeg: g2(neg(mul(d.sigma, d.g)))}}
	for _, base := range d.bases {
		vk.G1.K = append(vk.G1.K, g1(base))
	}
	key, err := felts.Key(&vk)
	if err != nil {
		panic(err)
	}
	return key
}

// A draft is the free choices of a proof. Its errors are the logarithms of what each equation misses by.
type draft struct {
	a, b, commitment          fr.Element
	public                    [publicInputs]fr.Element
	mainError, knowledgeError fr.Element
}

func (d *trapdoor) drafts(n int) (drafts []draft) {
	for range n {
		drafts = append(drafts, draft{
			a: d.scalar(), b: d.scalar(), commitment: d.scalar(),
			public: [...]fr.Element{d.scalar(), d.scalar(), d.scalar(), d.scalar()},
		})
	}
	return drafts
}

// rest returns what a·b must equal, but for C's part.
func (d *trapdoor) rest(f draft) fr.Element {
	c := claim{commitment: g1(f.commitment), public: f.public}
	inputs := add(d.bases[0], f.commitment)
	for i, wire := range c.wires() {
		inputs = add(inputs, mul(wire, d.bases[i+1]))
	}
	return add(add(mul(d.alpha, d.beta), mul(inputs, d.gamma)), f.mainError)
}

// withC changes a draft's A so that its C has this logarithm.
func (d *trapdoor) withC(f draft, c fr.Element) draft {
	f.a = div(add(d.rest(f), mul(c, d.delta)), f.b)
	return f
}

func (d *trapdoor) prove(drafts ...draft) (claims []claim) {
	for _, f := range drafts {
		claims = append(claims, claim{
			a: g1(f.a), b: g2(f.b), c: g1(div(add(mul(f.a, f.b), neg(d.rest(f))), d.delta)),
			commitment: g1(f.commitment), knowledge: g1(add(mul(d.sigma, f.commitment), div(f.knowledgeError, d.g))),
			public: f.public,
		})
	}
	return claims
}

func (d *trapdoor) batch(drafts ...draft) *batch {
	return prepare(d.key(), chunksOf(d.prove(drafts...)))
}

func chunksOf(claims []claim) (chunks []circuits.ChunkProof) {
	for _, c := range claims {
		chunk := circuits.ChunkProof{Statement: terms.Statement{
			From: c.public[0].Bytes(), To: c.public[1].Bytes(), Transcript: c.public[2].Bytes(), Result: c.public[3].Bytes(),
		}}
		for _, coordinate := range c.coordinates() {
			chunk.Groth16 = append(chunk.Groth16, coordinate.Marshal()...)
		}
		chunks = append(chunks, chunk)
	}
	return chunks
}

// holds asks gnark-crypto whether claims pass under weights of our choice.
func (d *trapdoor) holds(t *testing.T, claims []claim, w weighting) bool {
	k := readKey(d.key())
	as, qs := []bn254.G1Affine{g1(neg(d.alpha))}, []bn254.G2Affine{g2(d.beta)}
	for _, p := range k.fold(claims, w) {
		as, qs = append(as, p.a), append(qs, p.q)
	}
	ok, err := bn254.PairingCheck(as, qs)
	require.NoError(t, err)
	return ok
}

// smallOrder returns a point of order 10069, the least prime in the twist's cofactor.
func smallOrder(t *testing.T) bn254.G2Affine {
	// gnark-crypto's own multiplication is right only inside G2.
	multiply := func(q bn254.G2Affine, k *big.Int) (sum bn254.G2Affine) {
		for i := k.BitLen() - 1; i >= 0; i-- {
			if sum.Double(&sum); k.Bit(i) == 1 {
				sum.Add(&sum, &q)
			}
		}
		return sum
	}
	prime, k := big.NewInt(10069), new(big.Int).Lsh(fp.Modulus(), 1)
	k.Sub(k, fr.Modulus()).Mul(k, fr.Modulus()).Div(k, prime)
	q := multiply(bn254.MapToCurve2(&bn254.E2{A0: fp.NewElement(7)}), k)
	zero := multiply(q, prime)
	require.True(t, q.IsOnCurve() && !q.IsInfinity() && zero.IsInfinity())
	return q
}

func (b *batch) clone() *batch {
	return &batch{slices.Clone(b.statements), slices.Clone(b.key), slices.Clone(b.proofs), slices.Clone(b.chain), slices.Clone(b.quotient)}
}

// point is the last challenge, at which the contract evaluates the identity.
func (b *batch) point() *felt.Felt { return hashPair(b.mix(b.seed()), hash(b.quotient)) }

func plusOne(f *felt.Felt) *felt.Felt { return new(felt.Felt).Add(f, felts.Number(1)) }
