//nolint:gocritic,gofmt,ineffassign,revive,staticcheck,unconvert // odd code is what is tested
package torture

import (
	"math"

	"github.com/tickproof/tickproof/deploy/internal/torture/units"
)

// Loot has fields that are named as the variables in Cairo's derived code are.
type Loot struct {
	Serialized, Output, Lhs, Rhs int8
	Single                       [1]bool
}

// LootDrop is named as the impl of a derived trait is, and so are the next two.
type LootDrop struct{ Loot Loot }

type (
	bagCopy struct{ bag }
	bag     struct{ n int8 }
)

func ordered[T integer]() bool { return T(1) < T(2) && -T(1) < T(0) }

func keys[T ~[2]int8](rows [2]T, i uint8) (n int) {
	for range rows[i] {
		n++
	}
	return n
}

func constructor(data, gas int8) int8 { return data - gas }

// Corners are names that Cairo makes for itself, another package's constants, and operands that Go may not evaluate.
func Corners(which Case, in In, loot *Loot, drop *LootDrop, out *Out) {
	grid := [2][2]int8{{1, in.Tiny}, {3, 4}}
	switch which % 8 {
	case 0:
		var spare bagCopy
		if spare.n = constructor(loot.Output, loot.Serialized); *loot != drop.Loot && spare != (bagCopy{}) {
			*loot, drop.Loot = drop.Loot, *loot
		}
	case 1:
		_ = math.MaxInt8
		out.V[0], out.V[1] = int64(units.Dozen.Of(in.A)), int64((units.Dozen + 1).Of(in.B))
	case 2:
		if ordered[int64]() && !ordered[uint8]() {
			out.V[1] = 1
		}
	case 3:
		for i := range grid[in.I%4] {
			out.V[0] += int64(i)
		}
		for i, _ := range grid[in.J%4] {
			out.V[1] += int64(i)
		}
		out.V[2] = int64(len(grid[in.Tiny]))
	case 4:
		for range [2]int32{in.A / in.B} {
			out.V[0]++
		}
		for range -3 {
			out.V[1]++
		}
		out.V[2] = int64(keys(grid, in.I%3))
	case 5:
		n := in.A
		out.V[0] = int64(before(n, &n)) + int64(after(&n, n))
		out.V[1] = int64(named(n))
		grid[in.I%2], grid[0][1] = grid[1], grid[in.I%2][0]
		out.V[2] = int64(grid[0][0]) + 1000*int64(grid[0][1]) + int64(grid[1][1])<<20
	case 6:
		var small uint8 = 1 << (1 << (in.I % 4)) >> 1
		out.V[0], out.V[1] = int64(small), int64(grid[1<<(in.J%2)-1][0])
		if !!in.P == (1<<in.I == 2<<in.J) {
			out.V[2] = int64(-7 % int8(in.I|1))
		}
	default:
	turns:
		for i := int32(0); i < 6; bump(&i) {
			switch p := &grid[i%2][in.I%2]; {
			case i == 1:
				for {
					if i++; in.P {
						continue turns
					}
					break
				}
				fallthrough
			case *p == 3:
				if *p++; in.Q {
					break
				}
				continue
			}
			out.V[0] = out.V[0]*7 + int64(i) + int64(grid[1][0])
		}
	}
}

func before(old int32, n *int32) int32 { return bump(n) * old }
func after(n *int32, old int32) int32  { return bump(n) ^ old }

func named(n int32) (result int32) {
	p := &result
	if *p = n; n%2 == 0 {
		result := 3
		*p += int32(result)
	}
	return bump(p) + 1
}
