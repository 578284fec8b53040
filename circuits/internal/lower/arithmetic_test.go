package lower

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits/internal/ir"
	"github.com/tickproof/tickproof/circuits/internal/program"
)

func TestDivisionRoundsAsGoDoes(t *testing.T) {
	for _, dividends := range []ir.Range{ir.Between(-9, 8), ir.Between(-9, 0), ir.Between(-1, 9)} {
		for _, divisors := range []ir.Range{ir.Between(3, 3), ir.Between(-2, -2), ir.Between(1, 4), ir.Between(-4, -2)} {
			t.Run(fmt.Sprint(dividends, " by ", divisors), func(t *testing.T) {
				gadget{
					limb: 3, inputs: []ir.Range{dividends, divisors},
					build: func(g *ir.Graph, in []*ir.Value) []*ir.Value {
						quotient, remainder := g.Div(in[0], g.Refine(in[1]))
						return []*ir.Value{quotient, remainder}
					},
					want: func(in []int64) []int64 { return []int64{in[0] / in[1], in[0] % in[1]} },
				}.requireExact(t)
			})
		}
	}
}

// The sign's test is the quotient's only bound, whichever of the two is asked for first and whoever else takes the test in.
func TestAQuotientIsBoundedByTheTestOfItsSign(t *testing.T) {
	used := gadget{
		limb: 3, inputs: []ir.Range{ir.Between(-20, 20)},
		build: func(g *ir.Graph, in []*ir.Value) []*ir.Value {
			third, _ := g.FloorDiv(in[0], ir.Int(3))
			quarter, _ := g.FloorDiv(in[0], ir.Int(4))
			return []*ir.Value{g.AtLeast(third, ir.Int(0)), third, g.Min(ir.Int(0), quarter)}
		},
		want: func(in []int64) []int64 {
			return []int64{pick(in[0] >= 0, 1, 0), (in[0]+21)/3 - 7, min(0, in[0]>>2)}
		},
	}.requireExact(t)
	require.Equal(t, 2, used[program.Sign])
}

// table[i] − i is one number in the constraints, though its interval is wider.
func TestADivisorThatCancelsToAConstantStillBoundsItsRemainder(t *testing.T) {
	gadget{
		limb: 3, inputs: []ir.Range{ir.Between(0, 12), ir.Between(0, 2)},
		build: func(g *ir.Graph, in []*ir.Value) []*ir.Value {
			entry := g.Pick(g.OneHot(in[1], ir.Between(0, 2)), numbers(4, 5, 6))
			quotient, _ := g.Div(in[0], ir.Sub(entry, in[1]))
			return []*ir.Value{quotient}
		},
		want: func(in []int64) []int64 { return []int64{in[0] / 4} },
	}.requireExact(t)
}

func TestAnExtremeIsTheRightArm(t *testing.T) {
	for name, c := range map[string]struct {
		build func(g *ir.Graph, a, b *ir.Value) *ir.Value
		want  func(a, b int64) int64
	}{
		"min": {(*ir.Graph).Min, func(a, b int64) int64 { return min(a, b) }},
		"max": {(*ir.Graph).Max, func(a, b int64) int64 { return max(a, b) }},
		"a if a < b": {
			func(g *ir.Graph, a, b *ir.Value) *ir.Value { return g.Select(ir.Not(g.AtLeast(a, b)), a, b) },
			func(a, b int64) int64 { return min(a, b) },
		},
		"a if a > b": {
			func(g *ir.Graph, a, b *ir.Value) *ir.Value { return g.Select(g.AtLeast(a, ir.Add(b, ir.Int(1))), a, b) },
			func(a, b int64) int64 { return max(a, b) },
		},
	} {
		t.Run(name, func(t *testing.T) {
			used := gadget{
				limb: 3, inputs: []ir.Range{ir.Between(-3, 3), ir.Between(-4, 4)},
				build: func(g *ir.Graph, in []*ir.Value) []*ir.Value { return []*ir.Value{c.build(g, in[0], in[1])} },
				want:  func(in []int64) []int64 { return []int64{c.want(in[0], in[1])} },
			}.requireExact(t)
			require.Equal(t, map[program.Op]int{program.Least: 1}, used)
		})
	}
}

func TestASelectThatIsNearlyAnExtremeKeepsItsComparison(t *testing.T) {
	for _, margin := range []int64{-1, 2} {
		used := gadget{
			limb: 3, inputs: []ir.Range{ir.Between(-2, 2), ir.Between(-3, 3)},
			build: func(g *ir.Graph, in []*ir.Value) []*ir.Value {
				return []*ir.Value{g.Select(g.AtLeast(in[0], ir.Add(in[1], ir.Int(margin))), in[0], in[1])}
			},
			want: func(in []int64) []int64 { return []int64{pick(in[0] >= in[1]+margin, in[0], in[1])} },
		}.requireExact(t)
		require.Zero(t, used[program.Least])
	}
}
