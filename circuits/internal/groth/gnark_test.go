package groth

import (
	"math/big"
	"math/bits"
	"slices"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bn254"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	groth16 "github.com/consensys/gnark/backend/groth16/bn254"
	"github.com/consensys/gnark/constraint"
	cs "github.com/consensys/gnark/constraint/bn254"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits/internal/r1cs"
)

// This derives our proving key from gnark's, with no secret. So it gives away nothing that gnark's does not.
func TestOurKeyFollowsFromGnarks(t *testing.T) {
	system, wires := sample(9)
	var theirs groth16.ProvingKey
	var vk groth16.VerifyingKey
	require.NoError(t, groth16.Setup(forGnark(t, system), &theirs, &vk))
	require.NoError(t, CheckKey(&vk))

	pk := derive(system, &theirs)
	require.NoError(t, pk.Check(t.Context(), &vk))
	proof, err := Prove(t.Context(), system, pk, wires)
	require.NoError(t, err)
	require.NoError(t, gnarkVerify(&vk, proof, wires[1:1+PublicInputs]))
}

func BenchmarkGnarkSetup(b *testing.B) {
	system, _ := benchSystem(b)
	theirs := forGnark(b, system)
	for b.Loop() {
		require.NoError(b, groth16.Setup(theirs, new(groth16.ProvingKey), new(groth16.VerifyingKey)))
	}
}

// forGnark returns the system in a form that gnark can make keys for, though not solve.
func forGnark(t testing.TB, s *r1cs.System) *cs.R1CS {
	theirs := cs.NewR1CS(s.Len())
	commitment := constraint.Groth16Commitment{CommitmentIndex: int(s.Challenge), NbPublicCommitted: s.Public}
	for w := range s.Wires {
		if w > s.Public {
			theirs.AddSecretVariable("")
		} else if theirs.AddPublicVariable(""); w > 0 {
			commitment.PublicAndCommitmentCommitted = append(commitment.PublicAndCommitmentCommitted, w)
		}
	}
	for _, w := range s.Committed {
		commitment.PrivateCommitted = append(commitment.PrivateCommitted, int(w))
	}
	require.NoError(t, theirs.AddCommitment(commitment))
	side := func(terms []r1cs.Term) (e constraint.LinearExpression) {
		for _, term := range terms {
			e = append(e, theirs.MakeTerm(theirs.FromInterface(s.Coeffs[term.Coeff]), int(term.Wire)))
		}
		return e
	}
	blueprint := theirs.AddBlueprint(&constraint.BlueprintGenericR1C{})
	for i := range s.Len() {
		a, b, c := s.Constraint(i)
		theirs.AddR1C(constraint.R1C{L: side(a), R: side(b), O: side(c)}, blueprint)
	}
	return theirs
}

func derive(s *r1cs.System, theirs *groth16.ProvingKey) *ProvingKey {
	pk := &ProvingKey{
		layout: newLayout(s), domain: newDomain(s), alpha: theirs.G1.Alpha, beta: theirs.G2.Beta,
		basis: theirs.CommitmentKeys[0].Basis, basisSigma: theirs.CommitmentKeys[0].BasisExpSigma,
	}
	pk.a = pick(byWire(theirs.G1.A, theirs.InfinityA), pk.inA)
	pk.b = pick(byWire(theirs.G2.B, theirs.InfinityB), pk.inB)

	// gnark's Z is in bit-reversed order, and its last point, which T drops, is left out.
	n := int(pk.domain.Cardinality)
	overN := pk.domain.CardinalityInv
	powers, thetaPowers := make([]bn254.G1Affine, n), make([]bn254.G1Affine, n)
	for at, point := range theirs.G1.Z {
		j := int(bits.Reverse64(uint64(at)) >> (64 - bits.TrailingZeros(uint(n))))
		powers[j] = times(point, *new(fr.Element).Square(&overN))
		thetaPowers[j] = times(powers[j], *new(fr.Element).SetInt64(int64(-j)))
	}
	pk.z = transform(powers, pk.domain.GeneratorInv)[:s.Len()]
	shift := transform(thetaPowers, pk.domain.GeneratorInv)

	absent := make([]bool, s.Wires)
	for w, private := range pk.private {
		absent[w] = !private
	}
	k := byWire(theirs.G1.K, absent)
	for i := range s.Len() {
		_, _, c := s.Constraint(i)
		for _, t := range c {
			share := times(shift[i], s.Coeffs[t.Coeff])
			k[t.Wire].Add(&k[t.Wire], &share)
		}
	}
	pk.k = pick(k, pk.inK)
	return pk
}

func times(p bn254.G1Affine, k fr.Element) bn254.G1Affine {
	return *p.ScalarMultiplication(&p, k.BigInt(new(big.Int)))
}

// transform is the FFT of points: its i'th is Σ rootⁱʲ·points[j].
func transform(points []bn254.G1Affine, root fr.Element) []bn254.G1Affine {
	if len(points) == 1 {
		return points
	}
	var halves [2][]bn254.G1Affine
	for j, p := range points {
		halves[j%2] = append(halves[j%2], p)
	}
	square, power := *new(fr.Element).Square(&root), fr.One()
	even, odd := transform(halves[0], square), transform(halves[1], square)
	for i := range even {
		turned := times(odd[i], power)
		odd[i].Sub(&even[i], &turned)
		even[i].Add(&even[i], &turned)
		power.Mul(&power, &root)
	}
	return slices.Concat(even, odd)
}

func byWire[P any](points []P, absent []bool) []P {
	all := make([]P, len(absent))
	for w := range all {
		if !absent[w] {
			all[w], points = points[0], points[1:]
		}
	}
	return all
}
