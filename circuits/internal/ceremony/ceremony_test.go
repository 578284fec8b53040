package ceremony

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits/internal/groth"
	"github.com/tickproof/tickproof/circuits/internal/r1cs"
)

var beaconValue = bytes.Repeat([]byte{0xab}, 32)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// tinyCircuit publishes four multiples of wire 5.
func tinyCircuit(game string, factor int) Circuit {
	b := r1cs.NewBuilder(groth.PublicInputs, 1)
	x := r1cs.Wire(b.Wires(1))
	b.InTable(x)
	for i := range groth.PublicInputs {
		b.Publish(i, b.Product(x, r1cs.Int(factor+i), nil))
	}
	s := b.Finish()
	return Circuit{game, 8, s.Hash(), s}
}

var tiny = tinyCircuit("tiny", 2)

// history has the files of a ceremony of three: each phase's start, its contributions and its seal.
// The first phase is larger than the second needs.
var history = sync.OnceValue(func() (files [2][][]byte) {
	ctx, dir := context.Background(), must(os.MkdirTemp("", "ceremony"))
	defer func() { _ = os.RemoveAll(dir) }()
	var f *File
	for p := range files {
		path := func(step string) string { return filepath.Join(dir, strings.Repeat(step, p+1)) }
		keep := func(next *File, err error) {
			f, files[p] = next, append(files[p], must(os.ReadFile(must(next, err).Path)))
		}
		if p == 0 {
			keep(Start(ctx, path("start"), 9, "the first beacon", nil))
		} else {
			keep(f.Begin(ctx, path("start"), tiny, "the second beacon", nil))
		}
		for _, name := range []string{"one", "two", "three"} {
			keep(f.Contribute(ctx, path(name), tiny, name, nil))
		}
		keep(f.Seal(ctx, path("sealed"), tiny, beaconValue, nil))
	}
	return files
})

const sealed = 4

func newPath(t testing.TB) string { return filepath.Join(t.TempDir(), "file") }

func read(t testing.TB, data []byte) (*File, error) {
	path := newPath(t)
	require.NoError(t, os.WriteFile(path, data, 0o600))
	return Read(t.Context(), path)
}

func verify(t testing.TB, data []byte) error {
	f, err := read(t, data)
	if err == nil {
		_, _, err = f.Verify(t.Context(), tiny, nil)
	}
	return err
}

func requireProves(t *testing.T, f *File, c Circuit) {
	pk, vk, err := f.Verify(t.Context(), c, nil)
	require.NoError(t, err)
	wires := make([]fr.Element, c.System.Wires)
	wires[5].SetOne()
	c.System.Solve(wires)
	proof, public := must(groth.Prove(t.Context(), c.System, pk, wires)), wires[1:1+groth.PublicInputs]
	require.NoError(t, groth.Verify(vk, proof, public), "which is gnark's verifier")
	public[0].SetZero()
	require.Error(t, groth.Verify(vk, proof, public))
}

func TestACeremonyOfThreeMakesKeys(t *testing.T) {
	last := must(read(t, history()[1][sealed]))
	requireProves(t, last, tiny)
	for p, phase := range last.Phases {
		require.Equal(t, must(read(t, history()[p][0])).Hash(), phase.Start)
		require.Len(t, phase.Contributions, 3)
		for i, name := range []string{"one", "two", "three"} {
			require.Equal(t, Contribution{name, must(read(t, history()[p][1+i])).Hash()}, phase.Contributions[i])
		}
	}
	pk, vk, err := must(read(t, history()[1][3])).Verify(t.Context(), tiny, nil)
	require.NoError(t, err)
	require.True(t, pk == nil && vk == nil, "there are no keys before the seal")
}

func TestASecondGameReusesTheFirstPhase(t *testing.T) {
	other, finished := tinyCircuit("other", 7), must(read(t, history()[1][sealed]))
	f := must(finished.Begin(t.Context(), newPath(t), other, "a third beacon", nil))
	require.Equal(t, finished.Phases[0], f.Phases[0])
	for range MinContributions {
		f = must(f.Contribute(t.Context(), newPath(t), other, "four", nil))
	}
	f = must(f.Seal(t.Context(), newPath(t), other, beaconValue, nil))
	requireProves(t, must(Read(t.Context(), f.Path)), other)

	_, _, err := f.Verify(t.Context(), tiny, nil)
	require.ErrorContains(t, err, "it is for another circuit")
	_, _, err = f.Verify(t.Context(), Circuit{}, nil)
	require.ErrorContains(t, err, `needs the circuit of "other"`)
}

func TestStepsOutOfTurnAreRefused(t *testing.T) {
	ctx, dir := t.Context(), t.TempDir()
	out, large := filepath.Join(dir, "out"), tiny
	large.Bits = 9
	at := func(phase, step int) *File { return must(read(t, history()[phase][step])) }
	failure := func(_ *File, err error) error { return err }
	for want, err := range map[string]error{
		"phase 1 needs at least 2 contributions before it is sealed, and has 0": failure(at(0, 0).Seal(ctx, out, tiny, beaconValue, nil)),
		"phase 2 needs at least 2 contributions before it is sealed, and has 1": failure(at(1, 1).Seal(ctx, out, tiny, beaconValue, nil)),
		"has 16 to 128 bytes, not 4":   failure(at(0, 3).Seal(ctx, out, tiny, beaconValue[:4], nil)),
		"phase 1 is already sealed":    failure(at(0, sealed).Contribute(ctx, out, tiny, "late", nil)),
		"phase 2 is already sealed":    failure(at(1, sealed).Seal(ctx, out, tiny, beaconValue, nil)),
		"not sealed yet":               failure(at(0, 3).Begin(ctx, out, tiny, "b", nil)),
		"serves at most 2^8":           failure(at(1, 0).Begin(ctx, out, large, "b", nil)),
		"outside the limit":            failure(Start(ctx, out, maxBits+1, "b", nil)),
		"the beacon's name must be":    failure(Start(ctx, out, 8, " ", nil)),
		`UTF-8, not "a\x1b[2J"`:        failure(at(0, 0).Contribute(ctx, out, tiny, "a\x1b[2J", nil)),
		`1 to 255 bytes of UTF-8, not`: failure(at(0, 0).Contribute(ctx, out, tiny, strings.Repeat("a", 256), nil)),
		"cannot write in its folder":   failure(Start(ctx, filepath.Join(out, "below"), 8, "b", nil)),
		"not a regular file":           failure(Read(ctx, dir)),
	} {
		require.ErrorContains(t, err, want)
	}
	require.Empty(t, must(os.ReadDir(dir)))

	f := at(0, 1)
	require.ErrorIs(t, failure(f.Contribute(ctx, f.Path, tiny, "two", nil)), fs.ErrExist)
	require.Equal(t, history()[0][1], must(os.ReadFile(f.Path)))
	require.NoError(t, os.WriteFile(f.Path, history()[0][2], 0o600))
	require.ErrorContains(t, failure(f.Contribute(ctx, out, tiny, "two", nil)), "it changed while")
}

func TestACancelledStepLeavesNothing(t *testing.T) {
	for stage, from := range map[string]int{
		"reading the file": 1, "verifying phase 1": 1, "verifying phase 2": 1, "contributing": 1, "writing the file": 1, "preparing phase 2": 0,
	} {
		ctx, cancel := context.WithCancel(t.Context())
		f, out := must(read(t, history()[1][from])), newPath(t)
		step := f.Contribute
		if from == 0 {
			step = f.Begin
		}
		_, err := step(ctx, out, tiny, "name", func(now string, _, _ int) {
			if now == stage {
				cancel()
			}
		})
		cancel()
		require.ErrorIs(t, err, context.Canceled, stage)
		require.Empty(t, must(os.ReadDir(filepath.Dir(out))), stage)
	}
}
