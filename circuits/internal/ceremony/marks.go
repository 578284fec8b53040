package ceremony

import (
	"fmt"
	"slices"

	"github.com/consensys/gnark-crypto/ecc/bn254"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/consensys/gnark-crypto/ecc/bn254/mpcsetup"
)

// marks are a generator times each of a phase's secrets so far. They fix every other point of the
// phase, so a chain keeps only these of each contribution, and all points only of its last.
type marks struct {
	g1 []bn254.G1Affine // τ, α and β, in the first phase
	g2 []bn254.G2Affine // δ and σ, in the second
}

type point interface {
	Marshal() []byte
	Unmarshal([]byte) error
	IsInfinity() bool
}

func newMarks(second bool) marks {
	_, _, g1, g2 := bn254.Generators()
	if second {
		return marks{g2: []bn254.G2Affine{g2, g2}}
	}
	return marks{g1: []bn254.G1Affine{g1, g1, g1}}
}

func (m marks) clone() marks { return marks{slices.Clone(m.g1), slices.Clone(m.g2)} }

func (m marks) points() (points []point) {
	for i := range m.g1 {
		points = append(points, &m.g1[i])
	}
	for i := range m.g2 {
		points = append(points, &m.g2[i])
	}
	return points
}

func (m marks) secretName(i int) string {
	if m.g2 != nil {
		return []string{"delta", "sigma"}[i]
	}
	return []string{"tau", "alpha", "beta"}[i]
}

// multiply multiplies each mark by its secret, and returns proofs of knowing them.
func (m marks) multiply(secrets []fr.Element, challenge []byte) (proofs []mpcsetup.UpdateProof) {
	for i, p := range m.points() {
		proofs = append(proofs, mpcsetup.UpdateValues(&secrets[i], challenge, byte(i), p))
	}
	return proofs
}

// verify checks that whoever answered the challenge knew the secrets that lead to next, whose points are in their groups.
func (m marks) verify(next marks, proofs []mpcsetup.UpdateProof, challenge []byte) error {
	before := m.points()
	for i, after := range next.points() {
		if after.IsInfinity() || slices.Equal(after.Marshal(), before[i].Marshal()) {
			return fmt.Errorf("its %s is 0 or 1", m.secretName(i))
		}
		if err := proofs[i].Verify(challenge, byte(i), mpcsetup.ValueUpdate{Previous: before[i], Next: after}); err != nil {
			return fmt.Errorf("its %s does not follow from the steps before it, so a step was altered, moved, dropped or taken from a fork: %w",
				m.secretName(i), err)
		}
	}
	return nil
}
