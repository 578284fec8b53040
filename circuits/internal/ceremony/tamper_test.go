package ceremony

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"hash/crc32"
	"os"
	"slices"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits/internal/groth"
)

// parts are a file's steps and points.
type parts struct {
	steps  [][]byte
	points []byte
}

func partsOf(t testing.TB, file []byte) (p parts) {
	f := must(read(t, file))
	var c chain
	for r := (stepReader{rest: f.steps}); len(r.rest) > 0; {
		before := len(c.steps)
		require.NoError(t, r.step(&c))
		p.steps = append(p.steps, slices.Clone(c.steps[before:]))
	}
	p.points = slices.Clone(file[len(file)-crc32.Size-int(f.size) : len(file)-crc32.Size])
	return p
}

// forge makes a file whose checksums are right, as anyone can.
func forge(steps [][]byte, points []byte) []byte {
	file := append(encodeHead(slices.Concat(steps...), int64(len(points))), points...)
	return binary.BigEndian.AppendUint32(file, crc32.Checksum(file, castagnoli))
}

func TestAccidentsAreCalledDamage(t *testing.T) {
	file := history()[1][1]
	for _, at := range []int{len(magic), frameSize - 4, frameSize - 1, frameSize + 3, 500, len(file) / 3, len(file) - 100, len(file) - 1} {
		_, err := read(t, file[:at])
		require.ErrorIs(t, err, errDamaged, "cut at %d, which the head alone shows", at)
		flipped := slices.Clone(file)
		flipped[at] ^= 16
		require.ErrorIs(t, verify(t, flipped), errDamaged, "flipped at %d", at)
	}
	_, err := read(t, append(slices.Clone(file), 0, 0))
	require.ErrorContains(t, err, "2 bytes after its end")
	require.ErrorContains(t, verify(t, nil), "cut short")
	require.ErrorContains(t, verify(t, []byte(`{"format": 1}`)), "not a ceremony's file")

	newer := encodeHead(nil, 0)
	newer[len(magic)+1]++
	sum := sha256.Sum256(newer[:len(newer)-sha256.Size])
	copy(newer[len(newer)-sha256.Size:], sum[:])
	require.ErrorIs(t, verify(t, newer), errNewer)
}

func TestEveryPartOfEveryStepIsBound(t *testing.T) {
	p := partsOf(t, history()[1][sealed])
	require.Equal(t, history()[1][sealed], forge(p.steps, p.points))
	for i, step := range p.steps {
		if step[0] == contribution && i%5 != 2 { // one of each phase
			continue
		}
		// Its kind, its first text or size, and a byte of each 32 after them.
		for at := 0; at < len(step); at += 2 + min(at, 1)*30 {
			step[at] ^= 1
			require.ErrorIs(t, verify(t, forge(p.steps, p.points)), errFalse, "step %d, byte %d", i, at)
			step[at] ^= 1
		}
	}
}

func TestMovedStepsAreRefused(t *testing.T) {
	for phase := range 2 {
		p, first := partsOf(t, history()[phase][3]), 5*phase+1
		before, one, two, three := p.steps[:first], p.steps[first], p.steps[first+1], p.steps[first+2]
		forked := must(must(read(t, history()[phase][1])).Contribute(t.Context(), newPath(t), tiny, "two", nil))
		fork := partsOf(t, must(os.ReadFile(forked.Path)))
		for name, bad := range map[string]struct {
			steps [][]byte
			want  string
		}{
			"swapped":          {[][]byte{two, one, three}, `contribution 1 ("two")`},
			"last two swapped": {[][]byte{one, three, two}, `contribution 2 ("three")`},
			"dropped":          {[][]byte{one, three}, `contribution 2 ("three")`},
			"repeated":         {[][]byte{one, two, three, two}, `contribution 4 ("two")`},
			"from a fork":      {[][]byte{one, fork.steps[first+1], three}, `contribution 3 ("three")`},
			"last dropped":     {[][]byte{one, two}, "contributions lead to"},
			"all dropped":      {nil, "contributions lead to"},
			"sealed too soon":  {[][]byte{appendText([]byte{seal}, string(beaconValue))}, "needs at least 2"},
			"seal not applied": {[][]byte{one, two, three, appendText([]byte{seal}, string(beaconValue))}, "contributions lead to"},
		} {
			err := verify(t, forge(slices.Concat(before, bad.steps), p.points))
			require.ErrorIs(t, err, errFalse, name)
			require.ErrorContains(t, err, bad.want, name)
		}
	}
}

func TestASecretOfOneIsRefused(t *testing.T) {
	for phase, names := range [][]string{{"tau", "alpha", "beta"}, {"delta", "sigma"}} {
		for i, name := range names {
			c, secrets := must(read(t, history()[phase][0])).clone(), make([]fr.Element, len(names))
			secrets[i].SetOne()
			require.ErrorContains(t, c.contribute("idle", secrets), "its "+name+" is 0 or 1")
		}
	}
}

// Package groth tests each list of points. This tests that no step skips its checks.
func TestNoStepBuildsOnFalsePoints(t *testing.T) {
	for phase := range 2 {
		p, at := partsOf(t, history()[phase][3]), 64*9
		if phase == 1 {
			at += int(groth.PowersSize(tiny.Bits))
		}
		copy(p.points[at:], p.points[:64]) // the generator
		f := must(read(t, forge(p.steps, p.points)))
		_, err := f.Contribute(t.Context(), newPath(t), tiny, "four", nil)
		require.ErrorIs(t, err, errFalse)
		_, err = f.Seal(t.Context(), newPath(t), tiny, beaconValue, nil)
		require.ErrorIs(t, err, errFalse)
		require.ErrorIs(t, verify(t, forge(p.steps, append(p.points, p.points[:64]...))), errFalse)
	}
	p := partsOf(t, history()[0][sealed])
	copy(p.points[64*9:], p.points[:64])
	_, err := must(read(t, forge(p.steps, p.points))).Begin(t.Context(), newPath(t), tiny, "beacon", nil)
	require.ErrorIs(t, err, errFalse)
}

func FuzzHead(f *testing.F) {
	for _, file := range [][]byte{history()[0][0], history()[0][1], history()[1][sealed]} {
		p := partsOf(f, file)
		f.Add(slices.Concat(p.steps...), uint32(len(p.points)))
		f.Add(encodeHead(slices.Concat(p.steps...), 0), uint32(0))
	}
	f.Fuzz(func(t *testing.T, data []byte, points uint32) {
		for _, head := range [][]byte{data, encodeHead(data, int64(points))} {
			if c, size, err := readHead(t.Context(), bytes.NewReader(head), int64(len(head))+int64(points)+crc32.Size); err == nil {
				require.True(t, bytes.HasPrefix(head, encodeHead(c.steps, size)))
			}
		}
	})
}

func FuzzPoints(f *testing.F) {
	p := partsOf(f, history()[1][1])
	f.Add(uint32(200), []byte{1})
	f.Add(uint32(len(p.points)-128), make([]byte, 128))
	f.Add(uint32(groth.PowersSize(tiny.Bits)), bytes.Repeat([]byte{0xff}, 64))
	f.Fuzz(func(t *testing.T, at uint32, patch []byte) {
		points := slices.Clone(p.points)
		copy(points[int(at)%len(points):], patch)
		require.Equal(t, bytes.Equal(points, p.points), verify(t, forge(p.steps, points)) == nil)
	})
}
