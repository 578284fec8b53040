package lower

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits/internal/ir"
	"github.com/tickproof/tickproof/circuits/internal/program"
	"github.com/tickproof/tickproof/internal/digest"
)

func TestAConjunctionHoldsOnlyIfAllItsPartsDo(t *testing.T) {
	used := gadget{
		limb: 3, inputs: []ir.Range{ir.Between(0, 1), ir.Between(0, 3), ir.Between(-4, 1), ir.Between(-2, 1), ir.Between(-1, 2)},
		build: func(g *ir.Graph, in []*ir.Value) []*ir.Value {
			all := in[0]
			for _, x := range in[1:4] {
				all = g.And(all, g.Equal(x, ir.Int(0)))
			}
			return []*ir.Value{g.Select(g.And(all, ir.Not(g.Equal(in[4], ir.Int(0)))), in[4], ir.Int(9))}
		},
		want: func(in []int64) []int64 {
			return []int64{pick(in[0] == 1 && in[1] == 0 && in[2] == 0 && in[3] == 0 && in[4] != 0, in[4], 9)}
		},
	}.requireExact(t)
	require.Equal(t, 2, used[program.IsZero], "one test for what must be zero, and one for what must not")
}

func TestAWindowHoldsOnlyBetweenItsEnds(t *testing.T) {
	for _, width := range []int64{1, 3, 8, 11} {
		used := gadget{
			limb: 3, inputs: []ir.Range{ir.Between(-9, 16), ir.Between(0, 1)},
			build: func(g *ir.Graph, in []*ir.Value) []*ir.Value {
				inside := g.And(g.AtLeast(in[0], ir.Int(-2)), ir.Not(g.AtLeast(in[0], ir.Int(width-2))))
				return []*ir.Value{g.And(in[1], inside)}
			},
			want: func(in []int64) []int64 { return []int64{pick(-2 <= in[0] && in[0] < width-2, in[1], 0)} },
		}.requireExact(t)
		require.Equal(t, []int{1, 0}, []int{used[program.Quotient], used[program.Sign]})
	}
}

func TestMergedSumsOfWidePartsStayInsideAWord(t *testing.T) {
	var parts []bounded
	for w := 1; w <= 12; w++ {
		parts = append(parts, bounded{wire(w), ir.Integers(64, w%3 != 0)})
	}
	seen := 0
	for _, sum := range merged(parts) {
		most := new(big.Int)
		for _, signed := range []bool{false, true} {
			for i, part := range parts {
				if scale := sum[i+1]; scale != nil && (part.in.Lo.Sign() < 0) == signed {
					require.True(t, !signed || scale.Cmp(most) > 0, "part %d could cancel earlier ones", i)
					most.Add(most, new(big.Int).Lsh(scale, uint(part.in.Bits())))
					seen++
				}
			}
		}
		require.LessOrEqual(t, most.BitLen(), digest.WordBits+1)
	}
	require.Equal(t, len(parts), seen)
}
