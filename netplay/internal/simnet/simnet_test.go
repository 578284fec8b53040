package simnet

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestConditionsBefallPacketsAsTheSeedSays(t *testing.T) {
	carry := func(seed uint64) (got []int) {
		n := New(seed, 2, Conditions{Delay: 200 * time.Millisecond, Jitter: 50 * time.Millisecond, Loss: 0.3, Duplicate: 0.1, Reorder: 0.1})
		buffer := make([]byte, 2)
		for i := range 2100 {
			if i < 2000 {
				require.NoError(t, n.Port(0).Send(0b10, []byte{byte(i >> 8), byte(i)}))
			}
			for n.Advance(10 * time.Millisecond); n.Port(1).Receive(buffer) > 0; {
				sent := int(buffer[0])<<8 | int(buffer[1])
				require.InDelta(t, 30, i+1-sent, 15, "from 150 to 450 ms")
				got = append(got, sent)
			}
		}
		require.Error(t, n.Port(0).Send(0b10, make([]byte, 1201)))
		return got
	}
	got := carry(1)
	require.Equal(t, got, carry(1))
	require.NotEqual(t, got, carry(2))
	require.False(t, slices.IsSorted(got))
	distinct := len(slices.Compact(slices.Sorted(slices.Values(got))))
	require.InDelta(t, 1400, distinct, 70)
	require.InDelta(t, 140, len(got)-distinct, 40)
}
