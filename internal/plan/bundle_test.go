package plan_test

import (
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/internal/plan"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

// BundledState is State with its fields in bundles, some of them two deep.
type (
	Placed struct {
		world.Bundle
		Input
		Spot
	}
	Sturdy struct {
		Placed `range:"Input.Aim=-1..1 Spot.X=2..3"`
		Bump
	}
	Hovering struct {
		Placed
		Link
	}
	Sky struct {
		world.Bundle
		Sparks world.Pool[Spark, [2]Spark]
		Drones [1]Hovering
	}
	Field struct {
		Sky
		Round world.Round `range:"Tick=0..99"`
		wind  Wind
	}
	BundledState struct {
		Players [2]struct {
			Sturdy `range:"Placed.Spot.Y=7"`
		}
		Field
		Rand sim.Rand
	}
)

func TestABundlesFieldsCountAsItsOwners(t *testing.T) {
	flat := mustPlan(t, world.Each[Player](world.On[Bump](everything)), burn, world.If(windy, walk))
	bundled, err := planOf[BundledState](world.Each[Sturdy](world.On[Bump](everything)), burn, world.If(windy, walk))
	require.NoError(t, err)
	for i := range flat.Leaves {
		require.Equal(t, flat.Leaves[i].Offset, bundled.Leaves[i].Offset, flat.Leaves[i].Path)
		flat.Leaves[i].Posted = false
	}
	var s BundledState
	s.wind.Speed = 9
	require.EqualValues(t, 9, bundled.Leaves[len(bundled.Leaves)-2].Get(unsafe.Pointer(&s)))
	require.Equal(t, summarise(flat.Leaves), summarise(bundled.Leaves))
	require.Equal(t, flat.Fingerprint(), bundled.Fingerprint())
}

func TestATagOnABundleReachesAllItsFields(t *testing.T) {
	type (
		scores struct {
			world.Bundle
			Fuse
			Link
		}
		state struct {
			Players [1]struct {
				Input
				scores `tick:"post"`
			}
			Round world.Round
		}
	)
	p, err := planOf[state]()
	require.NoError(t, err)
	require.Equal(t, []string{"Players[0].Fuse.Left variable 1..5 posted", "Players[0].Link.To variable 0..1 posted"}, summarise(p.Leaves[2:4]))
}

func TestEachTakesEveryKindThatEmbedsABundle(t *testing.T) {
	p, err := planOf[BundledState](world.Each[Placed](walk), world.Each[Sturdy](walk), world.Each[Hovering](walk))
	require.NoError(t, err)
	var kinds []string
	for _, s := range p.Steps {
		kinds = append(kinds, s.(*plan.Pass).Kind.Name)
	}
	require.Equal(t, []string{"Players", "Drones", "Players", "Drones"}, kinds)
}

func TestAListOfStepsIsAStep(t *testing.T) {
	require.Equal(t,
		mustPlan(t, walk, look, burn, world.Each[Drone](look, walk)).Fingerprint(),
		mustPlan(t, walk, []world.Step{look, []world.Step{burn}}, world.Each[Drone]([]world.Step{look, walk})).Fingerprint())
}

type (
	bundledView struct {
		world.Other
		Placed
	}
	spotted struct{ Spot }
)

func takesBundle(*Placed)          {}
func seesBundle(Bump, bundledView) {}

func TestRefusedBundles(t *testing.T) {
	type (
		named    struct{ Base Placed }
		shadowed struct {
			Placed
			Spot Link
		}
		doubled struct {
			Placed
			Home Spot
		}
		mistagged struct {
			Placed `range:"Link.To=1"`
		}
		unmarked struct {
			Players [1]struct{ seat }
			Round   world.Round
		}
	)
	for want, err := range map[string]error{
		"More.Base is a plan_test.Placed, a bundle, whose fields count only if it is embedded; remove the field's name": refusal[with[[1]named]](),

		"More is a plan_test.Sky, a bundle, whose fields count only if it is embedded": refusal[with[Sky]](),
		"plan_test.shadowed has two fields named Spot, counting those of its bundles":  refusal[with[[1]shadowed]](),
		"More.Spot and More.Home are both a plan_test.Spot":                            refusal[with[[1]doubled]](),
		`More[0].Placed: the range "Link.To=1" names no field of plan_test.Placed`:     refusal[with[[1]mistagged]](),
		"(the one inside plan_test.seat counts only if that type embeds world.Bundle)": refusal[unmarked](),
		"(the one inside plan_test.spotted counts only if that type embeds world.Bund": refusal[with[[1]struct{ spotted }]](walk),
		"that is a component; name a kind, or embed world.Bundle in it":                refusal[with[[1]struct{ spotted }]](world.Each[spotted]()),
		"takesBundle takes plan_test.Placed, which is a bundle; take those of its":     refusal[BundledState](world.Each[Placed](takesBundle)),
		"seesBundle takes plan_test.bundledView, a view that embeds a bundle; list":    refusal[BundledState](seesBundle),
	} {
		require.ErrorContains(t, err, want)
	}
}
