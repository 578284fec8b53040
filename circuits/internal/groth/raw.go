package groth

import (
	"encoding/binary"
	"io"
	"slices"

	"github.com/consensys/gnark-crypto/ecc/bn254"
	"github.com/consensys/gnark-crypto/ecc/bn254/fp"

	"github.com/tickproof/tickproof/circuits/internal/huge"
	"github.com/tickproof/tickproof/circuits/internal/r1cs"
)

// Size returns the number of bytes that [ProvingKey.Write] writes.
func (pk *ProvingKey) Size() int64 {
	size := int64(g1Size + g2Size*(1+len(pk.b)))
	for _, points := range pk.inG1() {
		size += g1Size * int64(len(*points))
	}
	return size
}

// Write writes the key's points as they lie in memory: little-endian limbs in Montgomery form.
// It writes no lengths, which follow from the system.
func (pk *ProvingKey) Write(w io.Writer) error {
	if err := writePoints(w, []bn254.G1Affine{pk.alpha}, appendG1); err != nil {
		return err
	}
	for _, points := range pk.inG1() {
		if err := writePoints(w, *points, appendG1); err != nil {
			return err
		}
	}
	if err := writePoints(w, []bn254.G2Affine{pk.beta}, appendG2); err != nil {
		return err
	}
	return writePoints(w, pk.b, appendG2)
}

// ReadProvingKey reads what [ProvingKey.Write] wrote for the same system.
// It does not check the points: [ProvingKey.Check] does.
func ReadProvingKey(r io.Reader, s *r1cs.System) (*ProvingKey, error) {
	pk := &ProvingKey{layout: newLayout(s), domain: newDomain(s)}
	alpha, err := readPoints(r, 1, g1Size, setG1)
	if err != nil {
		return nil, err
	}
	for i, count := range []int{len(pk.inA), len(pk.inK), s.Len(), len(s.Committed), len(s.Committed)} {
		if *pk.inG1()[i], err = readPoints(r, count, g1Size, setG1); err != nil {
			return nil, err
		}
	}
	g2, err := readPoints(r, 1+len(pk.inB), g2Size, setG2)
	if err != nil {
		return nil, err
	}
	pk.alpha, pk.beta, pk.b = alpha[0], g2[0], g2[1:]
	return pk, nil
}

// pointsAtOnce keeps the buffer between a file and the key within a core's cache.
const pointsAtOnce = 1 << 12

func writePoints[P any](w io.Writer, points []P, appendPoint func([]byte, *P) []byte) error {
	var buffer []byte
	for some := range slices.Chunk(points, pointsAtOnce) {
		buffer = buffer[:0]
		for i := range some {
			buffer = appendPoint(buffer, &some[i])
		}
		if _, err := w.Write(buffer); err != nil {
			return err
		}
	}
	return nil
}

func readPoints[P any](r io.Reader, count, size int, set func(*P, []byte)) ([]P, error) {
	points, buffer := huge.Make[P](count), make([]byte, min(count, pointsAtOnce)*size)
	for some := range slices.Chunk(points, pointsAtOnce) {
		if _, err := io.ReadFull(r, buffer[:len(some)*size]); err != nil {
			return nil, err
		}
		for i := range some {
			set(&some[i], buffer[i*size:])
		}
	}
	return points, nil
}

func appendG1(b []byte, p *bn254.G1Affine) []byte { return appendLimbs(b, &p.X, &p.Y) }
func appendG2(b []byte, p *bn254.G2Affine) []byte {
	return appendLimbs(b, &p.X.A0, &p.X.A1, &p.Y.A0, &p.Y.A1)
}

func setG1(p *bn254.G1Affine, b []byte) { setLimbs(b, &p.X, &p.Y) }
func setG2(p *bn254.G2Affine, b []byte) { setLimbs(b, &p.X.A0, &p.X.A1, &p.Y.A0, &p.Y.A1) }

func appendLimbs(b []byte, coordinates ...*fp.Element) []byte {
	for _, c := range coordinates {
		for _, limb := range c {
			b = binary.LittleEndian.AppendUint64(b, limb)
		}
	}
	return b
}

func setLimbs(b []byte, coordinates ...*fp.Element) {
	for _, c := range coordinates {
		for i := range c {
			c[i], b = binary.LittleEndian.Uint64(b), b[8:]
		}
	}
}
