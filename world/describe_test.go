package world_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/world"
)

func TestComponentsAreListedOnceInTheOrderOfTheState(t *testing.T) {
	d, err := yard(noteOther, noteSeats, throw, popEven, world.On[Bark](noteBark)).Describe()
	require.NoError(t, err)
	var names []string
	for _, c := range d.Components {
		names = append(names, c.Name)
	}
	require.Equal(t, []string{
		"world_test.Input", "world_test.Place", "world_test.Air", "world.Round", "world_test.Notes", "world_test.Bark", "sim.Rand",
	}, names)
	for _, k := range d.Kinds {
		require.Subset(t, names, k.Components)
	}
	for _, f := range d.Fields {
		require.Contains(t, append(names, "world.Pool"), f.Component)
	}
	for _, s := range d.Systems {
		require.Subset(t, names, s.Reads)
		require.Subset(t, names, s.Writes)
	}
}

func TestTypeFor(t *testing.T) {
	type trail [2]struct{ By world.ID }
	step := world.Type{Name: "struct { By world.ID }", Members: []world.Member{{Name: "By", Type: world.Type{Name: "int32"}}}}
	require.Equal(t, world.Type{
		Name: "world_test.trail", Members: []world.Member{{Name: "Value", Type: world.Type{Name: "array", Len: 2, Element: &step}}},
	}, world.TypeFor[trail]())
}

func TestTwoTypesOfOneNameAreRefused(t *testing.T) {
	type outer = Air
	type Air struct{ Thin bool }
	type state struct {
		Players [1]Runner
		Round   world.Round
		Inside  outer
		Outside Air
	}
	_, err := (&world.Game[state, struct{}, Input]{Name: "airs"}).Describe()
	require.ErrorContains(t, err, "airs: two types are called world_test.Air, in ")
	require.ErrorContains(t, err, "rename one")
}
