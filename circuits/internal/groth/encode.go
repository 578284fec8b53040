package groth

import (
	"errors"
	"fmt"
	"slices"

	"github.com/consensys/gnark-crypto/ecc/bn254"
	"github.com/consensys/gnark-crypto/ecc/bn254/fp"
	groth16 "github.com/consensys/gnark/backend/groth16/bn254"
)

// PublicInputs is the number of public inputs of every key that can be stored.
const PublicInputs = 4

// The lengths of the encodings. Nothing in one gives a length, so nothing in one can ask for memory.
const (
	ProofSize = 4*g1Size + g2Size
	KeySize   = (PublicInputs+3)*g1Size + 5*g2Size

	g1Size = 2 * fp.Bytes
	g2Size = 4 * fp.Bytes
)

// EncodeProof returns A, B, C, the commitment and its proof of knowledge, uncompressed.
func EncodeProof(p *groth16.Proof) []byte {
	return slices.Concat(p.Ar.Marshal(), p.Bs.Marshal(), p.Krs.Marshal(), p.Commitments[0].Marshal(), p.CommitmentPok.Marshal())
}

// DecodeProof reads what [EncodeProof] writes. Every point must be a finite point of its group.
func DecodeProof(data []byte) (*groth16.Proof, error) {
	if len(data) != ProofSize {
		return nil, fmt.Errorf("it has %d bytes, not %d", len(data), ProofSize)
	}
	d := decoder{rest: data}
	p := &groth16.Proof{
		Ar: d.g1("A"), Bs: d.g2("B"), Krs: d.g1("C"),
		Commitments: []bn254.G1Affine{d.g1("the commitment")}, CommitmentPok: d.g1("the proof of knowledge"),
	}
	if d.err != nil {
		return nil, d.err
	}
	return p, nil
}

// CheckKey refuses a key that is not of our shape, or with which anyone could forge a proof.
func CheckKey(vk *groth16.VerifyingKey) error {
	if len(vk.CommitmentKeys) != 1 || len(vk.PublicAndCommitmentCommitted) != 1 {
		return fmt.Errorf("the key has %d commitments, not 1", len(vk.CommitmentKeys))
	}
	if public := len(vk.G1.K) - 2; public != PublicInputs {
		return fmt.Errorf("the key has %d public inputs, not %d", public, PublicInputs)
	}
	if !slices.Equal(vk.PublicAndCommitmentCommitted[0], []int{1, 2, 3, 4}) {
		return errors.New("the key's commitment does not cover every public input")
	}
	_, err := DecodeKey(EncodeKey(vk))
	return err
}

// EncodeKey returns α, the inputs' points, β, γ, δ, G and −σG, uncompressed.
// The key has passed [CheckKey].
func EncodeKey(vk *groth16.VerifyingKey) []byte {
	data := vk.G1.Alpha.Marshal()
	for i := range vk.G1.K {
		data = append(data, vk.G1.K[i].Marshal()...)
	}
	commitment := &vk.CommitmentKeys[0]
	return slices.Concat(data, vk.G2.Beta.Marshal(), vk.G2.Gamma.Marshal(), vk.G2.Delta.Marshal(),
		commitment.G.Marshal(), commitment.GSigmaNeg.Marshal())
}

// DecodeKey reads what [EncodeKey] writes, and refuses what [CheckKey] does.
func DecodeKey(data []byte) (*groth16.VerifyingKey, error) {
	if len(data) != KeySize {
		return nil, fmt.Errorf("its points take %d bytes, not the %d of a key with %d public inputs and one commitment",
			len(data), KeySize, PublicInputs)
	}
	d := decoder{rest: data}
	g1 := []bn254.G1Affine{d.g1("alpha")}
	for i := range PublicInputs + 2 {
		g1 = append(g1, d.g1(fmt.Sprintf("input point %d", i)))
	}
	beta, gamma, delta, g, gSigma := d.g2("beta"), d.g2("gamma"), d.g2("delta"), d.g2("G"), d.g2("sigma G")
	switch {
	case d.err != nil:
		return nil, d.err
	case gamma.X == delta.X:
		return nil, errors.New("gamma equals delta or its opposite, which lets anyone forge a proof")
	case g.X == gSigma.X:
		return nil, errors.New("sigma is 1 or -1, which lets anyone forge a commitment")
	}
	return newVerifyingKey(g1, []bn254.G2Affine{beta, gamma, delta, g, gSigma})
}

// A decoder reads points as plain coordinates, with no flag bits, and keeps its first error.
type decoder struct {
	rest []byte
	err  error
}

type point interface {
	IsInfinity() bool
	IsOnCurve() bool
	IsInSubGroup() bool
}

func (d *decoder) g1(name string) (p bn254.G1Affine) {
	d.read(name, &p, &p.X, &p.Y)
	return p
}

func (d *decoder) g2(name string) (p bn254.G2Affine) {
	d.read(name, &p, &p.X.A1, &p.X.A0, &p.Y.A1, &p.Y.A0)
	return p
}

func (d *decoder) read(name string, p point, coordinates ...*fp.Element) {
	if d.err != nil {
		return
	}
	for _, c := range coordinates {
		if c.SetBytesCanonical(d.rest[:fp.Bytes]) != nil {
			d.err = fmt.Errorf("%s has a coordinate that is not below the field's modulus", name)
			return
		}
		d.rest = d.rest[fp.Bytes:]
	}
	switch {
	case p.IsInfinity():
		d.err = fmt.Errorf("%s is the point at infinity", name)
	case !p.IsOnCurve():
		d.err = fmt.Errorf("%s is not on the curve", name)
	case !p.IsInSubGroup():
		d.err = fmt.Errorf("%s is not in the pairing's subgroup", name)
	}
}
