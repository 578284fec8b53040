package lower

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits/internal/ir"
	"github.com/tickproof/tickproof/circuits/internal/program"
)

func TestExactlyAcceptsItsRangeAndNoOtherElement(t *testing.T) {
	for _, c := range []struct {
		limb        int
		size, prime int64
		sets, rungs int
	}{
		{3, 1, 251, 0, 0}, {3, 2, 251, 0, 0}, {3, 5, 251, 0, 0}, {3, 8, 251, 0, 0},
		{3, 9, 251, 0, 0}, {3, 24, 251, 0, 0}, {3, 63, 251, 0, 0}, {3, 64, 251, 0, 0},
		{7, 3, 509, 1, 0}, {7, 4, 509, 1, 0}, {7, 5, 509, 0, 0},
		{6, 65, 509, 1, 1}, {6, 128, 509, 1, 1}, {6, 129, 509, 1, 1}, {6, 191, 509, 1, 1},
	} {
		t.Run(fmt.Sprintf("%d values, limb %d", c.size, c.limb), func(t *testing.T) {
			e, r := bare(c.limb), ir.Between(-3, c.size-4)
			x := e.input()
			e.exactly(x, r)
			require.Equal(t, []int{c.sets, c.rungs}, []int{len(e.program.Sets), steps(e.template)[program.Rung]})

			var want [][]int64
			everyPoint([]ir.Range{r}, func(n []int64) { want = append(want, n) })
			require.ElementsMatch(t, want, newSolver(e.program, e.template, c.prime).results(nil, sums([]expr{x})))
		})
	}
}
