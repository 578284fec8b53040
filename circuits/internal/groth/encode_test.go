package groth

import (
	"bytes"
	"encoding/hex"
	"math/big"
	"slices"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bn254"
	"github.com/consensys/gnark-crypto/ecc/bn254/fp"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	groth16 "github.com/consensys/gnark/backend/groth16/bn254"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/internal/felts"
)

// knownKey has the generators times 2, 3, 4 and so on for its points.
func knownKey(t testing.TB) *groth16.VerifyingKey {
	g1, g2 := make([]bn254.G1Affine, 7), make([]bn254.G2Affine, 5)
	for i := range g1 {
		g1[i].ScalarMultiplicationBase(big.NewInt(int64(2 + i)))
	}
	for i := range g2 {
		g2[i].ScalarMultiplicationBase(big.NewInt(int64(9 + i)))
	}
	vk, err := newVerifyingKey(g1, g2)
	require.NoError(t, err)
	return vk
}

// Ledgers and the verifier on Starknet hold these hashes, so they must never change.
func TestHashVectors(t *testing.T) {
	vk := knownKey(t)
	hash, err := KeyHash(vk)
	require.NoError(t, err)
	require.Equal(t, "00ba31b857e89a330f1a7a6c6b102bfb05dc31fa0c6b5f7cb00c1b1cdd510ab9", hex.EncodeToString(hash[:]))

	got := felts.Challenge(&vk.G1.Alpha, []fr.Element{{}, fr.One(), fr.NewElement(1 << 63), *new(fr.Element).SetInt64(-1)})
	require.Equal(t, "06f2d725b87dbc9abff3d467820d3afa12db67d3e75514e69a49955c1d076841", hex.EncodeToString(got.Marshal()))
}

func TestKeyHashCoversEveryPoint(t *testing.T) {
	hashes := map[[32]byte]bool{}
	for changed := -1; changed < 12; changed++ {
		vk := knownKey(t)
		if commitment := &vk.CommitmentKeys[0]; changed >= 7 {
			q := []*bn254.G2Affine{&vk.G2.Beta, &vk.G2.Gamma, &vk.G2.Delta, &commitment.G, &commitment.GSigmaNeg}[changed-7]
			q.Double(q)
		} else if changed == 6 {
			vk.G1.Alpha.Neg(&vk.G1.Alpha)
		} else if changed >= 0 {
			vk.G1.K[changed].Neg(&vk.G1.K[changed])
		}
		hash, err := KeyHash(vk)
		require.NoError(t, err)
		hashes[hash] = true
	}
	require.Len(t, hashes, 13)
}

// outsideG2 is on the twist, but not in the subgroup.
func outsideG2(t *testing.T) bn254.G2Affine {
	q := bn254.MapToCurve2(&bn254.E2{A0: fp.One()})
	require.True(t, q.IsOnCurve())
	require.False(t, q.IsInSubGroup())
	return q
}

func TestWeakKeysAreRefused(t *testing.T) {
	require.NoError(t, CheckKey(knownKey(t)))
	for want, spoil := range map[string]func(*groth16.VerifyingKey){
		"gamma equals delta":   func(vk *groth16.VerifyingKey) { vk.G2.Gamma = vk.G2.Delta },
		"or its opposite":      func(vk *groth16.VerifyingKey) { vk.G2.Gamma.Neg(&vk.G2.Delta) },
		"sigma is 1":           func(vk *groth16.VerifyingKey) { vk.CommitmentKeys[0].GSigmaNeg.Neg(&vk.CommitmentKeys[0].G) },
		"3 public inputs":      func(vk *groth16.VerifyingKey) { vk.G1.K = vk.G1.K[1:] },
		"5 public inputs":      func(vk *groth16.VerifyingKey) { vk.G1.K = append(vk.G1.K, vk.G1.Alpha) },
		"0 commitments":        func(vk *groth16.VerifyingKey) { vk.CommitmentKeys = nil },
		"2 commitments":        func(vk *groth16.VerifyingKey) { vk.CommitmentKeys = slices.Repeat(vk.CommitmentKeys, 2) },
		"every public input":   func(vk *groth16.VerifyingKey) { vk.PublicAndCommitmentCommitted = [][]int{{1, 2, 4}} },
		"alpha is the point":   func(vk *groth16.VerifyingKey) { vk.G1.Alpha.SetInfinity() },
		"point 5 is the point": func(vk *groth16.VerifyingKey) { vk.G1.K[5].SetInfinity() },
		"delta is the point":   func(vk *groth16.VerifyingKey) { vk.G2.Delta.SetInfinity() },
		"point 0 is not on":    func(vk *groth16.VerifyingKey) { vk.G1.K[0].X.SetUint64(5) },
		"beta is not in":       func(vk *groth16.VerifyingKey) { vk.G2.Beta = outsideG2(t) },
	} {
		vk := knownKey(t)
		spoil(vk)
		require.ErrorContains(t, CheckKey(vk), want)
	}
}

func TestEncodingsRoundTrip(t *testing.T) {
	f := newFixture(t, 9)
	vk, err := DecodeKey(EncodeKey(f.vk))
	require.NoError(t, err)
	require.Equal(t, f.vk, vk)
	proof, err := DecodeProof(EncodeProof(f.proof))
	require.NoError(t, err)
	require.Equal(t, f.proof, proof)
}

func knownProof(t testing.TB) *groth16.Proof {
	vk := knownKey(t)
	return &groth16.Proof{Ar: vk.G1.K[0], Bs: vk.G2.Beta, Krs: vk.G1.K[1], Commitments: vk.G1.K[2:3], CommitmentPok: vk.G1.K[3]}
}

func TestMalformedProofsAreRefused(t *testing.T) {
	good := EncodeProof(knownProof(t))
	with := func(at int, patch []byte) []byte {
		data := slices.Clone(good)
		copy(data[at:], patch)
		return data
	}
	outside := outsideG2(t)
	alias := new(big.Int).SetBytes(good[32:64])
	for want, data := range map[string][]byte{
		"it has 0 bytes":   nil,
		"it has 383 bytes": good[:ProofSize-1],
		"it has 385 bytes": append(slices.Clone(good), 0),

		"A has a coordinate that is not below":    with(32, alias.Add(alias, fp.Modulus()).FillBytes(make([]byte, 32))),
		"C has a coordinate that is not below":    with(192, []byte{good[192] | 0x80}), // gnark's flag for a compressed point
		"B is not on the curve":                   with(100, []byte{^good[100]}),
		"B is not in the pairing's subgroup":      with(64, outside.Marshal()),
		"the commitment is the point at infinity": with(256, make([]byte, 64)),
		"the proof of knowledge is not on":        with(383, []byte{^good[383]}),
	} {
		_, err := DecodeProof(data)
		require.ErrorContains(t, err, want)
	}
}

func FuzzDecodeProof(f *testing.F) {
	f.Add(EncodeProof(knownProof(f)))
	f.Add(make([]byte, ProofSize))
	f.Add(bytes.Repeat([]byte{0xff}, ProofSize))
	vk := knownKey(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		if proof, err := DecodeProof(data); err == nil {
			require.Equal(t, data, EncodeProof(proof))
			require.Error(t, Verify(vk, proof, make([]fr.Element, PublicInputs)))
		}
	})
}

func FuzzDecodeKey(f *testing.F) {
	f.Add(EncodeKey(knownKey(f)))
	f.Add(make([]byte, KeySize))
	f.Fuzz(func(t *testing.T, data []byte) {
		if vk, err := DecodeKey(data); err == nil {
			require.Equal(t, data, EncodeKey(vk))
			_, err := KeyHash(vk)
			require.NoError(t, err)
		}
	})
}
