package lower

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits/internal/ir"
)

func TestACellIsApartOnlyBeyondASide(t *testing.T) {
	e := bare(3)
	need, cell := e.input(), []expr{e.input(), e.input(), e.input(), e.input()}
	e.apart(need, cell, []expr{number(1), number(2), number(2), number(2)}, 3)
	s, side := newSolver(e.program, e.template, 61), ir.Between(0, 3)
	everyPoint([]ir.Range{ir.Between(-1, 1), side, side, side, side}, func(in []int64) {
		beyond := in[2] < 1 || in[1] > 2 || in[4] < 2 || in[3] > 2
		require.Equal(t, in[0] == 0 || beyond, s.results(in, nil) != nil, "need and cell %v", in)
	})
}
