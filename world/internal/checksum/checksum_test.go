package checksum_test

import (
	"reflect"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/internal/plan"
	"github.com/tickproof/tickproof/world"
	"github.com/tickproof/tickproof/world/internal/checksum"
)

type (
	input  struct{ Go bool }
	padded struct {
		Small int8  `range:"-9..9"`
		Large int64 `range:"-9..9"`
	}
	player struct {
		Input  input
		Padded padded
	}
	ball  struct{ Padded padded }
	state struct {
		Players [2]player
		Balls   world.Pool[ball, [4]ball]
		Round   world.Round
		Spare   world.Pool[ball, [2]ball]
	}
)

func sample(t *testing.T) (*plan.Plan, *state) {
	p, err := plan.New(reflect.TypeFor[state](), reflect.TypeFor[input](), nil)
	require.NoError(t, err)
	s := &state{Round: world.Round{Tick: 7, Players: 2}}
	s.Players[1].Padded = padded{-1, -2}
	s.Balls.Add(ball{padded{1, 2}})
	s.Balls.Add(ball{padded{3, 4}})
	s.Spare.Add(ball{padded{5, 6}})
	return p, s
}

// Each byte is changed in turn, padding and empty slots too.
func TestTheSumChangesJustWhenTheHashedValuesDo(t *testing.T) {
	p, s := sample(t)
	at, summer := unsafe.Pointer(s), checksum.New(p)
	sum, values, seen := summer.Sum(at), p.Values(at), map[bool]int{}
	bytes := unsafe.Slice((*byte)(at), unsafe.Sizeof(*s))
	for i := range bytes {
		bytes[i] ^= 1
		if s.Balls.Room() >= 0 && s.Spare.Room() >= 0 {
			same := reflect.DeepEqual(values, p.Values(at))
			require.Equal(t, same, summer.Sum(at) == sum, "byte %d", i)
			seen[same]++
		}
		bytes[i] ^= 1
	}
	require.Len(t, seen, 2)
}

func TestTheOrderOfAPoolCounts(t *testing.T) {
	p, s := sample(t)
	summer := checksum.New(p)
	before := summer.Sum(unsafe.Pointer(s))
	*s.Balls.At(0), *s.Balls.At(1) = *s.Balls.At(1), *s.Balls.At(0)
	require.NotEqual(t, before, summer.Sum(unsafe.Pointer(s)))
}

// Peers compare sums across builds and architectures, so a change here is a change of protocol.
func TestTheSumIsPinned(t *testing.T) {
	p, s := sample(t)
	require.Equal(t, uint64(0xef7a64811a34de3b), checksum.New(p).Sum(unsafe.Pointer(s)))
}
