package msm

import (
	"context"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
)

// Sum returns Σ scalars[i]·points[i].
func (g *Group[P]) Sum(ctx context.Context, points []P, scalars []fr.Element) (sum P, err error) {
	if _, err := g.multiExp(&sum, points, scalars, ecc.MultiExpConfig{}); err != nil {
		return sum, err
	}
	return sum, ctx.Err()
}

// SumOf returns Σ values[picks[i]]·points[i].
func (g *Group[P]) SumOf(ctx context.Context, points []P, picks []uint32, values []fr.Element) (P, error) {
	scalars := make([]fr.Element, len(picks))
	for i, at := range picks {
		scalars[i] = values[at]
	}
	return g.Sum(ctx, points, scalars)
}
