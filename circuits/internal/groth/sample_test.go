package groth

import (
	"math/rand/v2"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	groth16 "github.com/consensys/gnark/backend/groth16/bn254"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits/internal/r1cs"
)

// sample returns a solved system of nearly 2^bits constraints, made up like a game's. About 43% are
// lookups, most of them range checks of skewed values. About 8% give other full-size wires: hashes,
// and inverses of small numbers. The rest are products of numbers that are tiny or zero.
func sample(bits int) (*r1cs.System, []fr.Element) {
	random := rand.New(rand.NewPCG(1, uint64(bits)))
	limb := min(14, bits-5)
	b := r1cs.NewBuilder(PublicInputs, limb)
	given := map[uint32]fr.Element{}
	input := func(value fr.Element) r1cs.Expr {
		w := b.Wires(1)
		given[w] = value
		return r1cs.Wire(w)
	}
	number := func(n int) r1cs.Expr { return input(*new(fr.Element).SetInt64(int64(n))) }
	skewed := func() int { return random.IntN(1 << random.IntN(limb+1)) }

	hash, late := number(1), 1<<limb+220 // late counts the constraints that Finish will add
	for step := 0; b.Len()+late < 1<<bits-250; step++ {
		x, flag := number(skewed()), number(random.IntN(2))
		b.Constrain(flag, flag, flag)
		chosen := b.Product(flag, x, nil)
		b.Constrain(flag, x.Minus(chosen), nil)
		b.InTable(x)
		b.InTable(chosen)
		b.InTable(r1cs.Int(0).Minus(b.Product(flag.Minus(r1cs.Int(1)), x, nil)))
		late += 3
		switch step % 3 {
		case 0:
			next := x.Plus(r1cs.Int(1))
			value := given[x[0].Wire]
			b.Constrain(input(*value.Add(&value, new(fr.Element).SetOne()).Inverse(&value)), next, r1cs.Int(1))
		case 1:
			b.Lookup(0, flag, x)
			b.Lookup(0, r1cs.Int(0).Minus(flag), x.Plus(flag).Minus(r1cs.Int(1)))
			late += 2
		}
		if step%640 == 0 {
			hash = b.Compress(hash, x)
		}
	}
	for i := range PublicInputs {
		b.Publish(i, hash.Plus(r1cs.Int(i)))
	}
	s := b.Finish()
	wires := make([]fr.Element, s.Wires)
	for w, value := range given {
		wires[w] = value
	}
	s.Solve(wires)
	return s, wires
}

// A fixture is a sample with its keys and a proof.
type fixture struct {
	system *r1cs.System
	wires  []fr.Element
	public []fr.Element
	pk     *ProvingKey
	vk     *groth16.VerifyingKey
	proof  *groth16.Proof
}

func newFixture(t testing.TB, bits int) fixture {
	system, wires := sample(bits)
	return fixtureOf(t, system, wires)
}

func fixtureOf(t testing.TB, system *r1cs.System, wires []fr.Element) fixture {
	t.Helper()
	var err error
	f := fixture{system: system, wires: wires}
	f.public = f.wires[1 : 1+PublicInputs]
	f.pk, f.vk, err = Setup(t.Context(), f.system, nil)
	require.NoError(t, err)
	f.proof, err = Prove(t.Context(), f.system, f.pk, f.wires)
	require.NoError(t, err)
	return f
}
