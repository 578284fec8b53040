package auth

import (
	"crypto/ecdh"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func keyrings(t testing.TB, id [32]byte) (rings []*Keyring) {
	var secrets []*ecdh.PrivateKey
	var members [][32]byte
	for i := range byte(4) {
		key, err := ecdh.X25519().NewPrivateKey(slices.Repeat([]byte{i + 1}, 32))
		require.NoError(t, err)
		secrets, members = append(secrets, key), append(members, [32]byte(key.PublicKey().Bytes()))
	}
	for self, key := range secrets {
		ring, err := New(id, self, key, members)
		require.NoError(t, err)
		rings = append(rings, ring)
	}
	return rings
}

func opens(k *Keyring, packet []byte, from int, to uint16) bool {
	_, ok := k.Open(packet, from, to)
	return ok
}

func TestATagServesOneSenderRecipientAndRound(t *testing.T) {
	rings := keyrings(t, [32]byte{})
	packet := rings[1].Seal([]byte("body"), 0b1001)
	for _, m := range []int{0, 3} {
		body, ok := rings[m].Open(packet, 1, 0b1001)
		require.True(t, ok)
		require.Equal(t, "body", string(body))
	}
	require.False(t, opens(rings[2], packet, 1, 0b1001), "not a recipient")
	require.False(t, opens(rings[2], packet, 1, 0b1100), "another's tag")
	require.False(t, opens(rings[0], packet, 3, 0b1001), "another sender")
	require.False(t, opens(rings[1], packet, 0, 0b1010), "reflected")
	require.False(t, opens(keyrings(t, [32]byte{31: 1})[0], packet, 1, 0b1001), "another round")
	for i := range len("body") + TagSize {
		packet[i] ^= 1
		require.False(t, opens(rings[0], packet, 1, 0b1001), "byte %d", i)
		packet[i] ^= 1
	}
}

func TestAWindowTakesEachPacketOnce(t *testing.T) {
	var w Window
	for i, step := range []struct {
		epoch, sequence uint32
		want            Age
	}{
		{1, 5, Resumed}, {1, 5, Replayed}, {1, 7, Newest}, {1, 6, Late}, {1, 6, Replayed}, {1, 5, Replayed},
		{1, 70, Newest}, {1, 7, Replayed}, {1, 8, Late}, {1, 4, Replayed}, {0, 900, Replayed},
		{2, 1, Resumed}, {1, 71, Replayed}, {2, 1<<32 - 1, Newest}, {2, 1, Replayed},
	} {
		require.Equal(t, step.want, w.Take(step.epoch, uint64(step.sequence)), "step %d", i)
	}
}

func TestAWindowAcceptsEachRecentNumberOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var window Window
	seen, newest := map[uint64]bool{}, uint64(1000)
	require.Equal(t, Resumed, window.Take(0, newest))
	seen[newest] = true
	for range 20000 {
		sequence := newest - 80 + random.Uint64N(84)
		if random.IntN(200) == 0 {
			sequence = newest + random.Uint64N(200)
		}
		require.Equal(t, !seen[sequence] && sequence+64 > newest, window.Take(0, sequence) != Replayed)
		seen[sequence], newest = true, max(newest, sequence)
	}
}

func FuzzOpen(f *testing.F) {
	rings := keyrings(f, [32]byte{})
	f.Add(rings[1].Seal([]byte("body"), 1), uint8(1), uint16(1))
	f.Add([]byte{}, uint8(9), uint16(0xffff))
	f.Fuzz(func(t *testing.T, packet []byte, from uint8, to uint16) {
		if body, ok := rings[0].Open(packet, int(from), to); ok {
			require.Equal(t, "body", string(body))
			require.EqualValues(t, 1, from)
		}
	})
}
