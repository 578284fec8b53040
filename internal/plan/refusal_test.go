package plan_test

import (
	"reflect"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/internal/plan"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

type (
	seat struct{ Input }
	// with is the smallest state, with one more field.
	with[T any] struct {
		Players [1]seat
		Round   world.Round
		More    T
	}
	pool[K any] = with[world.Pool[K, [2]K]]
)

func refusal[S any](steps ...world.Step) error {
	_, err := planOf[S](steps...)
	return err
}

// tagged is the refusal of a state whose last field has a type and a tag.
func tagged[T any](tag reflect.StructTag, steps ...world.Step) error {
	fields := reflect.VisibleFields(reflect.TypeFor[with[T]]())
	if fields[2].Tag = tag; fields[2].Type == fields[1].Type {
		fields = append(fields[:1], fields[2])
	}
	_, err := plan.New(reflect.StructOf(fields), reflect.TypeFor[Input](), steps)
	return err
}

func TestRefusedStates(t *testing.T) {
	type (
		twice struct {
			A, B Spot
		}
		postedInput struct {
			Players [1]struct {
				Input `tick:"post"`
			}
			Round world.Round
		}
		postedSpark struct {
			Fuse `tick:"post"`
		}
		twoWinds struct {
			Players [1]seat
			A, B    Wind
		}
	)
	_, bareInput := plan.New(reflect.TypeFor[State](), reflect.TypeFor[int32](), nil)
	for want, err := range map[string]error{
		"the state is a int; make it a struct":                     refusal[int](),
		"the input is a bare int32":                                bareInput,
		"must be the players":                                      refusal[struct{ Things [1]Spark }](),
		"has no world.Round":                                       refusal[struct{ Players [1]seat }](),
		"More: a float64 cannot be proved; use a fixed-point":      refusal[with[float64]](),
		"More: a *int32 cannot be proved; hold the value itself":   refusal[with[*int32]](),
		"More: a []int32 cannot be proved; use an array":           refusal[with[[]int32]](),
		"More: a map[int]int cannot be proved; use an array":       refusal[with[map[int]int]](),
		"More.Name: a string cannot be proved; use an integer":     refusal[with[struct{ Name string }]](),
		"More: a func() cannot be proved":                          refusal[with[func()]](),
		"More._: a blank field":                                    refusal[with[struct{ _ int8 }]](),
		"More: an array or pool of the state holds entities":       refusal[with[[3]int8]](),
		"More has room for no entity":                              refusal[with[[0]Spark]](),
		"More.A and More.B are both a plan_test.Spot":              refusal[with[[1]twice]](),
		"A and B are both a plan_test.Wind":                        refusal[twoWinds](),
		"both a component of Players and the resource More":        refusal[with[Input]](),
		"More: a parameter of type world.ID is an entity's own":    refusal[with[world.ID]](),
		"More.P: a world.Pool must be a field of the state":        refusal[with[struct{ P world.Pool[Spark, [2]Spark] }]](),
		"More[0].Spot: a pool's entities have no constants":        refusal[pool[struct{ Spot }]](),
		"More[0].Fuse.Left: a pool's entities come and go":         refusal[pool[postedSpark]](),
		"Players[0].Input.Push: events, inputs and the random":     refusal[postedInput](),
		"More.Force: events, inputs and the random":                tagged[Bump](`tick:"post"`, world.On[Bump]()),
		"More.State: events, inputs and the random":                tagged[sim.Rand](`tick:"post"`),
		"More: an array or pool of entities takes no tag":          tagged[world.Pool[Spark, [2]Spark]](`tick:"post"`),
		`More: the tag tick:"posted" is unknown`:                   tagged[Wind](`tick:"posted"`),
		"More: the tag range:0..5 is malformed":                    tagged[int8](`range:0..5`),
		`More: "0-5" is not a range`:                               tagged[int8](`range:"0-5"`),
		`More: "5..0" is not a range`:                              tagged[int8](`range:"5..0"`),
		"More: the range 0..200 does not fit a int8":               tagged[int8](`range:"0..200"`),
		"More.Speed: the range -1..1 does not fit a uint64":        tagged[Wind](`range:"Speed=-1..1"`),
		"More: a bool takes no range":                              tagged[bool](`range:"0..1"`),
		`More: the range "Z=1" names no field of plan_test.Spot`:   tagged[Spot](`range:"Z=1"`),
		`More: the range "0..1" names no field`:                    tagged[Spot](`range:"0..1"`),
		"gives a field two ranges":                                 tagged[Spot](`range:"X=1 X=2"`),
		"More.State: the random stream takes no range":             tagged[sim.Rand](`range:"State=0..9"`),
		"More.Players: of a world.Round, only Tick takes a range":  tagged[world.Round](`range:"Players=1..2"`),
		"More.To: the range 0..9 does not fit a world.ID, which h": tagged[Link](`range:"To=0..9"`),
	} {
		require.ErrorContains(t, err, want)
	}
}

type (
	Absent   struct{}
	Stranger struct {
		world.Other
		Absent Absent
	}
	Blank struct {
		world.Other
		_ Spot
	}
	Anyone struct{ world.Other }
	Ember  struct{ Fuse }
)

func (Wind) blow(*Spot) {}

func generic[T any](*T)                                        {}
func variadic(...Spot)                                         {}
func needsAbsent(*Spot, Absent)                                {}
func needsApart(*Spot, Fuse)                                   {}
func needsColumn([]Link)                                       {}
func writesID(*world.ID)                                       {}
func returnsBool(*Spot) bool                                   { return true }
func removesSpot(*Spot) world.Fate                             { return world.Remove }
func seesOnly(Neighbour)                                       {}
func seesAbsent(Spot, Stranger)                                {}
func seesBlank(Spot, Blank)                                    {}
func seesTwo(Spot, Neighbour, Anyone)                          {}
func seesByPointer(Spot, *Neighbour)                           {}
func asksOther(Neighbour) bool                                 { return true }
func asksToSpawn(*world.Spawner[Spark]) bool                   { return true }
func spawns(*world.Spawner[Spark])                             {}
func spawnsByValue(world.Spawner[Spark])                       {}
func spawnsPointer(*world.Spawner[struct{ *Fuse }])            {}
func spawnsNumber(*world.Spawner[int8])                        {}
func spawnsDrone(*world.Spawner[Drone])                        {}
func spawnsTwice(*world.Spawner[Spark], *world.Spawner[Ember]) {}

func TestRefusedSteps(t *testing.T) {
	type twoPools struct {
		Players [1]seat
		Round   world.Round
		A, B    world.Pool[Spark, [2]Spark]
	}
	require.ErrorContains(t, refusal[twoPools](spawns), "fits both A and B")

	for want, step := range map[string]world.Step{
		`refusal_test.go:\d+: plan_test.needsAbsent needs plan_test.Absent, which Players lacks`: needsAbsent,
		`plan_test.go:\d+: plan_test.walk needs plan_test.Spot, which Sparks lacks`:              world.Each[Spark](walk),

		`needsApart needs an entity with .*: Players lacks plan_test.Fuse`: needsApart,
		`needsColumn needs every player's plan_test.Link`:                  needsColumn,
		`returnsBool needs the component plan_test.Spot, but no entity`:    world.If(returnsBool),
		`world.On\[plan_test.Bump\] needs the component`:                   world.On[Bump](),
		`world.On\[plan_test.Absent\] needs plan_test.Absent, which`:       world.On[Absent](),
		`world.On\[world.Round\]: that cannot be an event`:                 world.On[world.Round](),
		`world.Each\[plan_test.Absent\]: .* has no array or pool`:          world.Each[Absent](),
		`world.Each\[plan_test.Drone\] is inside a pass over Players`:      world.Each[Player](world.Each[Drone]()),
		`a int is not a step`:                           7,
		`a <nil> is not a step`:                         nil,
		`a step is a nil func\(\)`:                      (func())(nil),
		`TestRefusedSteps.func\d+ is a closure`:         func(*Spot) {},
		`Wind.blow is a closure, a method`:              Wind.blow,
		`Wind.blow-fm is a closure, a method`:           Wind{}.blow,
		`is a closure, a method or a generic function`:  generic[Spot],
		`variadic is variadic`:                          variadic,
		`writesID takes \*world.ID`:                     world.Each[Player](writesID),
		`returnsBool returns bool; a system returns`:    returnsBool,
		`removesSpot returns a world.Fate, but only`:    removesSpot,
		`walk is not a condition`:                       world.If(walk),
		`asksOther is a condition.* cannot take`:        world.Each[Player](world.If(asksOther)),
		`asksToSpawn is a condition.* cannot take`:      world.If(asksToSpawn),
		`seesOnly takes a second entity.* has no first`: seesOnly,
		`seesAbsent .* no array has its components`:     seesAbsent,
		`seesBlank .* is blank; name it`:                seesBlank,
		`seesTwo takes two views`:                       seesTwo,
		`seesByPointer .* take a view by value`:         seesByPointer,
		`spawns spawns into Sparks while it runs over`:  world.Each[Spark](spawns),
		`spawnsByValue takes a world.Spawner by value`:  spawnsByValue,
		`spawnsPointer .* which has a pointer`:          spawnsPointer,
		`spawnsNumber spawns int8; spawn a struct`:      spawnsNumber,
		`spawnsDrone .* Sparks lacks plan_test.Input`:   spawnsDrone,
		`spawnsTwice takes two spawners for Sparks`:     spawnsTwice,
	} {
		require.Regexp(t, want, refusal[State](step))
	}
}
