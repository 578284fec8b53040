package world_test

import (
	"fmt"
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

func requireRule[I any](t *testing.T, rule func(I) I, want ...*int64) {
	t.Helper()
	got, err := missingRule(rule)
	require.NoError(t, err)
	require.Equal(t, want, got)
}

func TestAMissingRuleBecomesData(t *testing.T) {
	requireRule(t, func(last narrowMove) narrowMove { return last }, nil, nil)
	requireRule(t, func(narrowMove) narrowMove { return narrowMove{-7, true} }, new(int64(-7)), new(int64(1)))
	requireRule(t, func(last narrowMove) narrowMove { return narrowMove{Aim: last.Aim} }, nil, new(int64(0)))

	requireRule[wideMove](t, nil, nil, nil)
	requireRule(t, world.Always(wideMove{math.MinInt64, false}), new(int64(math.MinInt64)), new(int64(0)))
	requireRule(t, world.Always(wideMove{math.MaxInt64, true}), new(int64(math.MaxInt64)), new(int64(1)))
}

func TestAnyOtherMissingRuleIsRefused(t *testing.T) {
	_, err := missingRule(func(last narrowMove) narrowMove {
		if last == (narrowMove{123, true}) {
			last.Aim = 0
		}
		return last
	})
	require.ErrorIs(t, err, world.ErrMissingRule)
	require.ErrorContains(t, err, "for Aim it does neither")
	_, err = missingRule(world.Always(narrowMove{Aim: 301}))
	require.ErrorContains(t, err, "aim 301 is outside -300..300")
}

func TestARuleThatCannotBeTriedOnEveryInputIsRefused(t *testing.T) {
	_, err := missingRule(func(last wideMove) wideMove { return wideMove{Fire: last.Aim == 123_456_789} })
	require.ErrorIs(t, err, world.ErrMissingRule)
	require.ErrorContains(t, err, "there are over 262144; make it world.Always(input)")
}

func ExampleAlways() {
	type Move struct{ Aim int64 }
	missing := world.Always(Move{Aim: -1}) // for a Game's Missing
	fmt.Println(missing(Move{Aim: 90}))
	// Output: {-1}
}
