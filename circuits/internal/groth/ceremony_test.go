package groth

import (
	"bytes"
	"crypto/sha256"
	"io"
	"math/bits"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bn254"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/consensys/gnark-crypto/ecc/bn254/mpcsetup"
	groth16 "github.com/consensys/gnark/backend/groth16/bn254"
	gnark "github.com/consensys/gnark/backend/groth16/bn254/mpcsetup"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits/internal/r1cs"
)

// sealSecrets returns those by which gnark's Seal is about to multiply a phase.
func sealSecrets(t testing.TB, phase io.WriterTo, domain string, count int) []fr.Element {
	hash := sha256.New()
	_, err := phase.WriteTo(hash)
	require.NoError(t, err)
	return mpcsetup.BeaconContributions(hash.Sum(nil), []byte(domain), nil, count)
}

func TestACeremonyMakesWhatGnarksDoes(t *testing.T) {
	system, wires := sample(9)
	first, powers := gnark.NewPhase1(1<<9), NewPowers(9)
	secrets := sealSecrets(t, first, "Groth16 MPC Setup - Phase 1", 3)
	commons := first.Seal(nil)
	require.NoError(t, powers.Multiply(t.Context(), &secrets[0], &secrets[1], &secrets[2], nil))
	require.Equal(t, &Powers{commons.G1.Tau, commons.G1.AlphaTau, commons.G1.BetaTau, commons.G2.Tau, commons.G2.Beta}, powers)

	pair, err := NewPair(t.Context(), system, powers, nil)
	require.NoError(t, err)
	known, err := KnownPair(t.Context(), system, secrets[0], secrets[1], secrets[2])
	require.NoError(t, err)
	require.Equal(t, known, pair)

	var second gnark.Phase2
	evaluations := second.Initialize(forGnark(t, system), &commons)
	secrets = sealSecrets(t, &second, "Groth16 MPC Setup - Phase2", 2)
	theirProving, theirVerifying := second.Seal(&commons, &evaluations, nil)
	require.NoError(t, pair.Multiply(t.Context(), &secrets[0], &secrets[1], nil))
	require.Equal(t, derive(system, theirProving.(*groth16.ProvingKey)), pair.Proving)
	delta, sigma := second.Parameters.G2.Delta, second.Parameters.G2.Sigma[0]
	vk, err := pair.VerifyingKey(delta, sigma)
	require.NoError(t, err)
	require.Equal(t, EncodeKey(theirVerifying.(*groth16.VerifyingKey)), EncodeKey(vk))

	require.NoError(t, CheckKey(vk))
	require.NoError(t, pair.Check(t.Context(), system, powers, delta, sigma, nil))
	proof, err := Prove(t.Context(), system, pair.Proving, wires)
	require.NoError(t, err)
	require.NoError(t, gnarkVerify(theirVerifying.(*groth16.VerifyingKey), proof, wires[1:1+PublicInputs]))
}

func knownPowers(t testing.TB, bits int) (*Powers, []fr.Element) {
	powers, secrets := NewPowers(bits), mpcsetup.BeaconContributions(nil, []byte("test"), nil, 5)
	require.NoError(t, powers.Multiply(t.Context(), &secrets[0], &secrets[1], &secrets[2], nil))
	return powers, secrets
}

// unreduce adds the modulus to a coordinate's limbs, which leaves it the same number.
func unreduce(p *bn254.G1Affine) {
	carry := uint64(1)
	for i := range p.X {
		p.X[i], carry = bits.Add64(p.X[i], largest[i], carry)
	}
}

func TestFalsePowersAreRefused(t *testing.T) {
	good, _ := knownPowers(t, 4)
	var file bytes.Buffer
	require.NoError(t, good.Write(&file))
	require.EqualValues(t, file.Len(), PowersSize(4))
	check := func(change func(*Powers)) error {
		p, err := ReadPowers(bytes.NewReader(file.Bytes()), 4)
		require.NoError(t, err)
		change(p)
		return p.Check(t.Context(), good.Tau[1], good.Alpha[0], good.Beta[0], nil)
	}
	require.NoError(t, check(func(*Powers) {}))
	require.NoError(t, check(func(p *Powers) { *p = *p.Cut(3) }))

	for i := range 4<<4 - 1 {
		require.Error(t, check(func(p *Powers) { point := &p.Tau[:cap(p.Tau)][i]; point.Add(point, &generator1) }), "point %d of G1", i)
	}
	for i := range good.Tau2 {
		require.Error(t, check(func(p *Powers) { p.Tau2[i].Add(&p.Tau2[i], &generator2) }), "point %d of G2", i)
	}
	for want, change := range map[string]func(*Powers){
		"beta differs":      func(p *Powers) { p.Beta2 = generator2 },
		"not those that":    func(p *Powers) { *p = *NewPowers(4) },
		"not powers":        func(p *Powers) { clear(p.Alpha[1:]) },
		"pairing mismatch":  func(p *Powers) { p.Tau[20], p.Tau[21] = p.Tau[21], p.Tau[20] },
		"not on the curve":  func(p *Powers) { p.Beta[3].Y.SetOne() },
		"point is not on":   func(p *Powers) { unreduce(&p.Tau[7]) },
		"subgroup":          func(p *Powers) { outside := outsideG2(t); p.Tau2[9].Add(&p.Tau2[9], &outside) },
		"at the generators": func(p *Powers) { clear(p.Tau2) },
	} {
		require.ErrorContains(t, check(change), want)
	}
}

func TestFalsePairsAreRefused(t *testing.T) {
	b := r1cs.NewBuilder(PublicInputs, 1)
	x := r1cs.Wire(b.Wires(1))
	b.InTable(x)
	for i := range PublicInputs {
		b.Publish(i, b.Product(x, x.Plus(r1cs.Int(i)), nil))
	}
	system := b.Finish()
	powers, secrets := knownPowers(t, 9) // more than it needs
	good, err := KnownPair(t.Context(), system, secrets[0], secrets[1], secrets[2])
	require.NoError(t, err)
	require.NoError(t, good.Multiply(t.Context(), &secrets[3], &secrets[4], nil))
	delta, sigma := generator2, generator2
	require.NoError(t, scaleG2(t.Context(), &delta, &secrets[3]))
	require.NoError(t, scaleG2(t.Context(), &sigma, &secrets[4]))
	var file bytes.Buffer
	require.NoError(t, good.Write(&file))
	require.Equal(t, []int64{int64(file.Len()), int64(file.Len())}, []int64{good.Size(), PairSize(system)})
	check := func(change func(*Pair, *ProvingKey)) error {
		k, err := ReadPair(bytes.NewReader(file.Bytes()), system)
		require.NoError(t, err)
		change(k, k.Proving)
		return k.Check(t.Context(), system, powers, delta, sigma, nil)
	}
	require.NoError(t, check(func(*Pair, *ProvingKey) {}))

	for list, want := range []string{"A points", "K, Z", "K, Z", "commitment points", "sigma points"} {
		require.ErrorContains(t, check(func(_ *Pair, pk *ProvingKey) { (*pk.inG1()[list])[0] = generator1 }), want)
		require.ErrorContains(t, check(func(_ *Pair, pk *ProvingKey) { p := *pk.inG1()[list]; p[len(p)-1].SetInfinity() }), want)
	}
	one := fr.One()
	for want, change := range map[string]func(*Pair, *ProvingKey){
		"alpha":            func(_ *Pair, pk *ProvingKey) { pk.alpha = generator1 },
		"beta":             func(_ *Pair, pk *ProvingKey) { pk.beta = generator2 },
		"B points":         func(_ *Pair, pk *ProvingKey) { pk.b[0], pk.b[1] = pk.b[1], pk.b[0] },
		"subgroup":         func(_ *Pair, pk *ProvingKey) { pk.b[2] = outsideG2(t) },
		"not on the curve": func(k *Pair, _ *ProvingKey) { unreduce(&k.inputs[1]) },
		"input":            func(k *Pair, _ *ProvingKey) { k.inputs[1], k.inputs[2] = k.inputs[2], k.inputs[1] },
		"K, Z":             func(k *Pair, _ *ProvingKey) { require.NoError(t, k.Multiply(t.Context(), &secrets[0], &one, nil)) },
		"sigma points":     func(k *Pair, _ *ProvingKey) { require.NoError(t, k.Multiply(t.Context(), &one, &secrets[0], nil)) },
		// A public wire has two points in one equation. Here their sum is right.
		"or commitment": func(k *Pair, pk *ProvingKey) {
			moved := times(generator1, secrets[3])
			require.EqualValues(t, 1, pk.inK[1])
			pk.k[1].Add(&pk.k[1], &generator1)
			k.inputs[1].Sub(&k.inputs[1], &moved)
		},
	} {
		require.ErrorContains(t, check(change), want)
	}
}

// BenchmarkCeremony times each slow step, and the two slowest as gnark does them.
func BenchmarkCeremony(b *testing.B) {
	system, _ := sample(*benchBits)
	powers, secrets := knownPowers(b, *benchBits)
	var commons gnark.SrsCommons
	commons.G1.Tau, commons.G1.AlphaTau, commons.G1.BetaTau, commons.G2.Tau = powers.Tau, powers.Alpha, powers.Beta, powers.Tau2
	pair, err := KnownPair(b.Context(), system, secrets[0], secrets[1], secrets[2])
	require.NoError(b, err)
	run := func(name string, step func() error) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				require.NoError(b, step())
			}
		})
	}
	run("CheckPowers", func() error { return powers.Check(b.Context(), powers.Tau[1], powers.Alpha[0], powers.Beta[0], nil) })
	run("CheckPair", func() error { return pair.Check(b.Context(), system, powers, generator2, generator2, nil) })
	run("NewPair", func() error { _, err := NewPair(b.Context(), system, powers, nil); return err })
	run("GnarkInitialize", func() error { new(gnark.Phase2).Initialize(forGnark(b, system), &commons); return nil })
	run("MultiplyPair", func() error { return pair.Multiply(b.Context(), &secrets[3], &secrets[4], nil) })
	run("MultiplyPowers", func() error { return powers.Multiply(b.Context(), &secrets[0], &secrets[1], &secrets[2], nil) })
	run("GnarkContribute", func() error { gnark.NewPhase1(1 << *benchBits).Contribute(); return nil })
}
