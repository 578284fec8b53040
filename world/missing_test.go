package world_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/world"
)

type narrowMove struct {
	Aim  int32 `range:"-300..300"`
	Fire bool
}

type wideMove struct {
	Aim  int64
	Fire bool
}

type moveState[I any] struct {
	Players [1]struct{ Move I }
	Round   world.Round
}

func missingRule[I any](rule func(I) I) ([]*int64, error) {
	game := world.Game[moveState[I], struct{}, I]{Name: "moves", Missing: rule}
	schedule, err := game.Schedule()
	return schedule.Missing, err
}

func TestAMissingRuleBecomesData(t *testing.T) {
	for _, c := range []struct {
		rule func(wideMove) wideMove
		want []*int64
	}{
		{nil, []*int64{nil, nil}},
		{func(last wideMove) wideMove { return last }, []*int64{nil, nil}},
		{func(wideMove) wideMove { return wideMove{-7, true} }, []*int64{new(int64(-7)), new(int64(1))}},
		{func(last wideMove) wideMove { return wideMove{Aim: last.Aim} }, []*int64{nil, new(int64(0))}},
	} {
		got, err := missingRule(c.rule)
		require.NoError(t, err)
		require.Equal(t, c.want, got)
	}
}

func TestAnyOtherMissingRuleIsRefused(t *testing.T) {
	for _, rare := range []int64{math.MinInt64, -3, 200, math.MaxInt64} {
		_, err := missingRule(func(last wideMove) wideMove { return wideMove{Fire: last.Aim == rare} })
		require.ErrorIs(t, err, world.ErrMissingRule, rare)
		require.ErrorContains(t, err, "for Fire it does neither")
	}
	_, err := missingRule(func(last narrowMove) narrowMove {
		if last == (narrowMove{123, true}) {
			last.Aim = 0
		}
		return last
	})
	require.ErrorContains(t, err, "for Aim it does neither")
	_, err = missingRule(func(narrowMove) narrowMove { return narrowMove{Aim: 301} })
	require.ErrorContains(t, err, "aim 301 is outside -300..300")
}
