package keyfile

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits/internal/groth"
	"github.com/tickproof/tickproof/circuits/internal/r1cs"
)

func newSystem(limb int) *r1cs.System {
	b := r1cs.NewBuilder(groth.PublicInputs, limb)
	for i := range groth.PublicInputs {
		b.Publish(i, r1cs.Int(i))
	}
	return b.Finish()
}

var label = Label{Game: "tag", Bits: 8, Circuit: [32]byte{1, 31: 2}, Ceremony: Ceremony{[32]byte{3, 31: 4}, [2]int{300, 2}}}

type pair struct {
	system    *r1cs.System
	verifying Verifying
	pk        *groth.ProvingKey
	proving   []byte
}

func newPair(t testing.TB) pair {
	system := newSystem(1)
	pk, vk, err := groth.Setup(t.Context(), system, nil)
	require.NoError(t, err)
	v, err := NewVerifying(label, vk)
	require.NoError(t, err)
	var file bytes.Buffer
	require.NoError(t, WriteProving(t.Context(), &file, v, pk, nil))
	return pair{system, v, pk, file.Bytes()}
}

func load(ctx context.Context, file io.Reader, s *r1cs.System) (*groth.ProvingKey, error) {
	p, err := OpenProving(file)
	if err != nil {
		return nil, err
	}
	return p.Load(ctx, s, nil)
}

func scan(file []byte) error {
	p, err := OpenProving(bytes.NewReader(file))
	if err != nil {
		return err
	}
	return p.Scan(context.Background())
}

func readVerifying(file []byte) error {
	_, err := ReadVerifying(bytes.NewReader(file))
	return err
}

// reseal returns the file with the checksum of its head made right, as anyone can.
func reseal(k kind, file []byte) []byte {
	file = slices.Clone(file)
	if start := len(k.magic()) + 4; len(file) >= start {
		if end := start + int(binary.BigEndian.Uint16(file[start-2:])); end <= len(file) {
			sum := sha256.Sum256(file[:end])
			copy(file[end:], sum[:])
		}
	}
	return file
}

func TestRoundTrip(t *testing.T) {
	p := newPair(t)
	v, err := ReadVerifying(bytes.NewReader(p.verifying.Encode()))
	require.NoError(t, err)
	require.Equal(t, p.verifying, v)

	file, err := OpenProving(iotest.HalfReader(bytes.NewReader(p.proving)))
	require.NoError(t, err)
	require.Equal(t, label, file.Label)
	require.Equal(t, v.Hash, file.Key)
	var done, total int64
	pk, err := file.Load(t.Context(), p.system, func(d, of int64) { done, total = d, of })
	require.NoError(t, err)
	require.Equal(t, p.pk, pk)
	require.Equal(t, []int64{pk.Size(), pk.Size()}, []int64{done, total})
	require.NoError(t, scan(p.proving))
}

func TestAnyNameMakesALabel(t *testing.T) {
	key := newPair(t).verifying.Key
	for name, want := range map[string]string{
		"düel ../x": "düel ../x", "a\nb\x1b[2J": "a b [2J", strings.Repeat("é", 200): strings.Repeat("é", 127), "": "",
	} {
		made, err := NewVerifying(Label{Game: name}, key)
		require.NoError(t, err)
		read, err := ReadVerifying(bytes.NewReader(made.Encode()))
		require.NoError(t, err)
		require.Equal(t, Label{Game: want}, read.Label)
	}
}

func TestEveryDamageIsNoticed(t *testing.T) {
	p := newPair(t)
	loadProving := func(file []byte) error { _, err := load(t.Context(), bytes.NewReader(file), p.system); return err }
	for name, c := range map[string]struct {
		file []byte
		read func([]byte) error
	}{"verifying": {p.verifying.Encode(), readVerifying}, "load": {p.proving, loadProving}, "scan": {p.proving, scan}} {
		for at := range c.file {
			if at > 1300 && at < len(c.file)-10 && at%499 != 0 {
				continue
			}
			require.ErrorIs(t, c.read(c.file[:at]), ErrDamaged, "%s, cut at %d", name, at)
			flipped := slices.Clone(c.file)
			flipped[at] ^= 1 << (at % 8)
			require.ErrorIs(t, c.read(flipped), ErrDamaged, "%s, flipped at %d", name, at)
		}
		require.ErrorContains(t, c.read(nil), "it is empty")
		require.ErrorContains(t, c.read(append(slices.Clone(c.file), 0)), "after its end")
	}
	require.ErrorContains(t, readVerifying(p.proving), "does not start as a verifying key")
	require.ErrorContains(t, scan(p.verifying.Encode()), "does not start as a proving key")
}

func TestPointsBelongToTheirHeadAndSystem(t *testing.T) {
	p, other := newPair(t), newPair(t)
	head := len(p.proving) - int(p.pk.Size()) - 4
	require.ErrorIs(t, scan(slices.Concat(p.proving[:head], other.proving[head:])), ErrDamaged)
	for _, limb := range []int{0, 2} {
		_, err := load(t.Context(), bytes.NewReader(p.proving), newSystem(limb))
		require.ErrorIs(t, err, ErrDamaged)
	}
}

func TestNewerVersionsAreRefused(t *testing.T) {
	p := newPair(t)
	newer := func(k kind, file []byte) []byte {
		binary.BigEndian.PutUint16(file[len(k.magic()):], version+1)
		return reseal(k, file)
	}
	for _, err := range []error{readVerifying(newer(verifyingKind, p.verifying.Encode())), scan(newer(provingKind, p.proving))} {
		require.ErrorIs(t, err, ErrNewer)
		require.ErrorContains(t, err, "it has version 2, and this program reads up to 1")
	}
}

func TestAWeakKeyIsRefusedThoughSealed(t *testing.T) {
	v := newPair(t).verifying
	v.Key.G2.Gamma = v.Key.G2.Delta
	require.ErrorContains(t, readVerifying(v.Encode()), "gamma equals delta")
	_, err := NewVerifying(label, v.Key)
	require.ErrorContains(t, err, "gamma equals delta")
}

func TestOtherTroubleIsNotCalledDamage(t *testing.T) {
	p := newPair(t)
	disk := errors.New("input/output error")
	for _, at := range []int{0, 40, 1000, len(p.proving) - 1, len(p.proving)} {
		_, err := load(t.Context(), io.MultiReader(bytes.NewReader(p.proving[:at]), iotest.ErrReader(disk)), p.system)
		require.Equal(t, disk, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := load(ctx, bytes.NewReader(p.proving), p.system)
	require.Equal(t, context.Canceled, err)
	require.Equal(t, context.Canceled, WriteProving(ctx, io.Discard, p.verifying, p.pk, nil))
}

func FuzzReadVerifying(f *testing.F) {
	f.Add(newPair(f).verifying.Encode())
	f.Add(verifyingKind.head(Label{}, nil))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, file := range [][]byte{data, reseal(verifyingKind, data)} {
			if v, err := ReadVerifying(bytes.NewReader(file)); err == nil {
				require.Equal(t, file, v.Encode())
			} else {
				require.True(t, errors.Is(err, ErrDamaged) || errors.Is(err, ErrNewer), err)
			}
		}
	})
}

func FuzzOpenBoth(f *testing.F) {
	p, other := newPair(f), newPair(f)
	f.Add(p.verifying.Encode(), p.proving)
	f.Add(p.verifying.Encode(), other.proving)
	f.Add(p.verifying.Encode(), []byte{})
	f.Fuzz(func(t *testing.T, first, second []byte) {
		v, proving, err := OpenBoth(bytes.NewReader(slices.Concat(reseal(verifyingKind, first), reseal(provingKind, second))))
		if err == nil {
			require.Equal(t, v.Hash, proving.Key)
		} else {
			require.True(t, errors.Is(err, ErrDamaged) || errors.Is(err, ErrNewer), err)
		}
	})
}

func FuzzProving(f *testing.F) {
	p := newPair(f)
	f.Add(p.proving)
	f.Add(provingKind.head(label, make([]byte, 40)))
	f.Add(provingKind.head(label, bytes.Repeat([]byte{0x7f}, 40)))
	f.Fuzz(func(t *testing.T, data []byte) {
		file := reseal(provingKind, data)
		if _, err := load(t.Context(), bytes.NewReader(file), p.system); err == nil {
			require.NoError(t, scan(file))
		} else {
			require.True(t, errors.Is(err, ErrDamaged) || errors.Is(err, ErrNewer), err)
		}
	})
}
