package netplay_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/netplay"
	"github.com/tickproof/tickproof/netplay/internal/wire"
)

func TestASetHoldsOnlyMembers(t *testing.T) {
	set := netplay.Set(0).With(15).With(0).With(3).With(16).With(-1).Without(3).Without(99)
	require.Equal(t, []int{0, 15}, slices.Collect(set.All()))
	require.True(t, set.Has(15))
	require.False(t, set.Has(3) || set.Has(16) || set.Has(-1))
}

func TestAnInboxKeepsTheNewestPacketsInOrder(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	var inbox netplay.Inbox
	var want [][]byte
	held, buffer := 0, make([]byte, netplay.MaxPacket)
	for range 5000 {
		if random.Uint64()%5 < 3 {
			packet := make([]byte, 1+random.Uint64()%netplay.MaxPacket)
			_, _ = random.Read(packet[1:]) // with no version, all have one sender
			inbox.Put(packet)
			want = append(want, packet)
			for held += 2 + len(packet); held > 32<<10; want = want[1:] {
				held -= 2 + len(want[0])
			}
		} else if n := inbox.Receive(buffer); len(want) == 0 {
			require.Zero(t, n)
		} else {
			require.Equal(t, want[0], buffer[:n])
			held, want = held-2-n, want[1:]
		}
	}
}

func TestAFullInboxDropsTheOldestPacketOfWhoeverHasMost(t *testing.T) {
	var inbox netplay.Inbox
	for i := range byte(100) {
		inbox.Put([]byte{wire.Version, 0, i, 0})
		inbox.Put((&[netplay.MaxPacket]byte{wire.Version, 1, i})[:])
	}
	var got [2][]byte
	for buffer := make([]byte, netplay.MaxPacket); inbox.Receive(buffer) > 0; {
		got[buffer[1]] = append(got[buffer[1]], buffer[2])
	}
	require.Len(t, got[0], 100)
	require.True(t, slices.IsSorted(got[0]))
	require.Equal(t, got[0][100-26:], got[1])
}

func TestAnInboxSurvivesPacketsAndBuffersOfTheWrongSize(t *testing.T) {
	var inbox netplay.Inbox
	inbox.Put(nil)
	inbox.Put(make([]byte, netplay.MaxPacket+1))
	inbox.Put([]byte("first"))
	inbox.Put([]byte("two"))
	buffer := make([]byte, 3)
	require.Equal(t, "fir", string(buffer[:inbox.Receive(buffer)]))
	require.Equal(t, "two", string(buffer[:inbox.Receive(buffer)]))
	require.Zero(t, inbox.Receive(buffer))
}

func TestAnInboxTakesPacketsFromManyGoroutines(t *testing.T) {
	var inbox netplay.Inbox
	var writers sync.WaitGroup
	for i := range byte(8) {
		writers.Go(func() {
			for range 100 {
				inbox.Put(bytes.Repeat([]byte{i}, 20))
			}
		})
	}
	buffer := make([]byte, netplay.MaxPacket)
	for count := 0; count < 800; {
		if n := inbox.Receive(buffer); n > 0 {
			require.Equal(t, bytes.Repeat(buffer[:1], 20), buffer[:n])
			count++
		}
	}
	writers.Wait()
}

func TestAnInboxDoesNotAllocate(t *testing.T) {
	inbox, buffer := new(netplay.Inbox), make([]byte, netplay.MaxPacket)
	require.Zero(t, testing.AllocsPerRun(100, func() {
		inbox.Put(buffer)
		inbox.Put(buffer)
		inbox.Receive(buffer)
	}))
}
