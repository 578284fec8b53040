package plan_test

import (
	"fmt"
	"math"
	"reflect"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/internal/plan"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

type (
	Input struct {
		Push bool
		Aim  int8
	}
	Spot struct {
		X int32 `range:"0..9"`
		Y int32
	}
	Link struct{ To world.ID }
	Bump struct{ Force int32 }
	Fuse struct {
		Left uint8 `range:"1..5"`
	}
	Wind struct{ Speed uint64 }

	Player struct {
		Input `range:"Aim=-1..1"`
		Spot  `range:"X=2..3 Y=7" tick:"post"`
		Bump
	}
	Drone struct {
		Input
		Spot
		Link
	}
	Spark struct{ Fuse }
	State struct {
		Players [2]Player
		Sparks  world.Pool[Spark, [2]Spark]
		Drones  [1]Drone
		Round   world.Round `range:"Tick=0..99"`
		wind    Wind
		Rand    sim.Rand
	}
	Neighbour struct {
		world.Other
		Spot *Spot
	}
)

func everything(world.ID, *Spot, Wind, []Bump, Neighbour, *world.Spawner[Spark]) {}
func walk(*Spot)                                                                 {}
func look(Spot)                                                                  {}
func burn(*Fuse) world.Fate                                                      { return world.Keep }
func windy(*Wind) bool                                                           { return true }

func planOf[S any](steps ...world.Step) (*plan.Plan, error) {
	return plan.New(reflect.TypeFor[S](), reflect.TypeFor[Input](), steps)
}

func mustPlan(t *testing.T, steps ...world.Step) *plan.Plan {
	t.Helper()
	p, err := planOf[State](steps...)
	require.NoError(t, err)
	return p
}

func summarise(leaves []plan.Leaf) (lines []string) {
	for _, l := range leaves {
		role := [...]string{"variable", "constant", "event", "input", "random"}[l.Role]
		line := fmt.Sprintf("%s %s %d..%d", l.Path, role, l.Min, l.Max)
		if l.Posted {
			line += " posted"
		}
		lines = append(lines, line)
	}
	return lines
}

func TestLeaves(t *testing.T) {
	p := mustPlan(t, world.Each[Player](world.On[Bump]()))
	require.Equal(t, []string{
		"Players[1].Input.Push input 0..1",
		"Players[1].Input.Aim input -1..1",
		"Players[1].Spot.X variable 2..3 posted",
		"Players[1].Spot.Y variable 7..7 posted",
		"Players[1].Bump.Force event 0..0",
		"Sparks.Len variable 0..2",
		"Sparks[0].Fuse.Left variable 1..5",
		"Sparks[1].Fuse.Left variable 1..5",
		"Drones[0].Input.Push variable 0..1",
		"Drones[0].Input.Aim variable -128..127",
		"Drones[0].Spot.X variable 0..9",
		"Drones[0].Spot.Y constant -2147483648..2147483647",
		"Drones[0].Link.To variable 0..3",
		"Round.Tick variable 0..99",
		"Round.Players constant -2147483648..2147483647",
		"Round.Over variable 0..1",
		"Round.Winner variable 0..2",
		"wind.Speed constant 0..9223372036854775807",
		"Rand.State random 0..4294967295",
	}, summarise(p.Leaves[5:]))
	require.Equal(t, []string{"Push input 0..1", "Aim input -1..1"}, summarise(p.InputLeaves))
	require.Equal(t, unsafe.Offsetof(Input{}.Aim), p.InputLeaves[1].Offset)
	require.Equal(t, []int{1, 0, 3}, []int{p.Kinds[0].First, p.Kinds[1].First, p.Kinds[2].First})
}

func TestValuesAreCanonical(t *testing.T) {
	var s State
	s.Players[1] = Player{Input: Input{true, 1}, Spot: Spot{3, 7}}
	s.Sparks.Add(Spark{Fuse{4}})
	s.Drones[0].Aim, s.wind.Speed, s.Rand.State = -5, 1<<40, math.MaxUint32
	require.Equal(t, []int64{0, -1, 3, 7, 0, 1, 4, 1, 0, -5, 0, 0, 0, 0, 0, 0, 0, 1 << 40, math.MaxUint32},
		mustPlan(t).Values(unsafe.Pointer(&s))[5:])
}

func TestEveryWidthIsReadAndWritten(t *testing.T) {
	type widths struct {
		A int8
		B uint8
		C int16
		D uint16
		E int32
		F uint32
		G int64
		H uint64
		I bool
	}
	leaves, err := plan.Flatten(reflect.TypeFor[widths]())
	require.NoError(t, err)
	var low, high widths
	for _, l := range leaves {
		l.Set(unsafe.Pointer(&low), l.Min)
		l.Set(unsafe.Pointer(&high), l.Max)
		require.Equal(t, l.Min, l.Get(unsafe.Pointer(&low)))
		require.Equal(t, l.Max, l.Get(unsafe.Pointer(&high)))
	}
	require.Equal(t, widths{A: math.MinInt8, C: math.MinInt16, E: math.MinInt32, G: math.MinInt64}, low)
	require.Equal(t, widths{127, 255, 32767, 65535, math.MaxInt32, math.MaxUint32, math.MaxInt64, math.MaxInt64, true}, high)
}

func TestRangesReachIntoArraysAndStructs(t *testing.T) {
	type inner struct{ Spots [1]Spot }
	leaves, err := plan.Flatten(reflect.TypeFor[struct {
		Grid [1][2]int8 `range:"0..3"`
		In   inner      `range:"Spots.Y=-4..4"`
	}]())
	require.NoError(t, err)
	require.Equal(t, []string{
		"Grid[0][0] variable 0..3", "Grid[0][1] variable 0..3", "In.Spots[0].X variable 0..9", "In.Spots[0].Y variable -4..4",
	}, summarise(leaves))
}

func TestParametersAreMatchedByType(t *testing.T) {
	p := mustPlan(t, world.Each[Player](world.If(windy, sim.Rare, everything)))
	branch := p.Steps[0].(*plan.Pass).Steps[0].(*plan.If)
	require.Equal(t, plan.Rare{}, branch.Steps[0])
	call := branch.Steps[1].(*plan.Call)
	require.Equal(t, "plan_test.everything", call.Func.String())
	require.Equal(t, []*plan.Kind{p.Kinds[0], p.Kinds[2]}, call.Others)
	for i := range call.Args {
		call.Args[i].Type = nil
	}
	player, sparks := p.Kinds[0].Components, p.Kinds[1]
	require.Equal(t, []plan.Arg{
		{Source: plan.Self}, {Source: plan.Component, Field: player[1]}, {Source: plan.Resource, Field: p.Members[4]},
		{Source: plan.Column, Field: player[2]}, {Source: plan.View}, {Source: plan.Spawner, Pool: sparks, Spawned: sparks.Components},
	}, call.Args)
}

func TestALooseSystemRunsOverEveryKindThatHasItsComponents(t *testing.T) {
	var kinds []string
	for _, s := range mustPlan(t, walk, burn).Steps {
		kinds = append(kinds, s.(*plan.Pass).Kind.Name)
	}
	require.Equal(t, []string{"Players", "Drones", "Sparks"}, kinds)
}

func TestFingerprintFollowsTheDefinition(t *testing.T) {
	seen := map[string]bool{}
	for _, steps := range [][]world.Step{
		{}, {walk}, {look}, {walk, look}, {look, walk}, {world.Each[Player](walk)}, {world.Each[Drone](walk)},
		{world.If(windy, walk), look}, {world.If(windy, walk, look)}, {world.If(windy, sim.Rare, walk, look)},
		{world.On[Wind](walk, look)},
	} {
		fingerprint := mustPlan(t, steps...).Fingerprint()
		require.Equal(t, fingerprint, mustPlan(t, steps...).Fingerprint())
		require.False(t, seen[fingerprint])
		seen[fingerprint] = true
	}
	p := mustPlan(t)
	p.Leaves[2].Max++
	require.False(t, seen[p.Fingerprint()])
}

func FuzzRangeTag(f *testing.F) {
	for _, seed := range []string{"", "X=0..5 Y=1", "X=", "X.Y=3", "5", "X=9..1", "Y=-99999999999..0", "X=1 X=2", "X=Y=1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, ranges string) {
		tag := reflect.StructTag(fmt.Sprintf("range:%q", ranges))
		leaves, err := plan.Flatten(reflect.StructOf([]reflect.StructField{{Name: "At", Type: reflect.TypeFor[Spot](), Tag: tag}}))
		if err != nil {
			require.ErrorContains(t, err, "At")
			return
		}
		for _, l := range leaves {
			require.True(t, math.MinInt32 <= l.Min && l.Min <= l.Max && l.Max <= math.MaxInt32)
		}
	})
}
