package plan_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/world"
)

type (
	burning struct {
		world.Other
		Fuse Fuse
	}
	aliasing struct {
		world.Other
		Before Spot
		After  *Spot
	}
)

func whole(*State)      {}
func entity(*Spark)     {}
func entities([]Player) {}
func count([]Fuse)      {}

func kindle(*world.Pool[Spark, [4]Spark]) {}

func drift(*Spot, Absent)   {}
func collide(Fuse, burning) {}
func singe(*Bump, burning)  {}
func swap(*Spot, *Spot)     {}
func gust(Wind, *Wind)      {}
func compare(Spot, Spot)    {}
func shove(Bump, aliasing)  {}

func TestMessagesSayWhereWhatAndWhatToDo(t *testing.T) {
	source, err := os.ReadFile("message_test.go")
	require.NoError(t, err)
	const oneByOne = "; take the components that it needs, one by one, and it runs for each entity that has them"
	const alias = ", which alias one value; keep one pointer, and copy from it to remember the old value"
	for _, c := range []struct {
		step     world.Step
		at, want string
	}{
		{drift, "func drift", "drift needs Absent, which Players lacks; add it there, or to the state as a resource"},
		{collide, "func collide", "collide pairs an entity of the pool Sparks with one of the pool Sparks, which alone has the components of burning, " +
			"and a second entity cannot be in a pool; make Sparks an array, with a flag for the entities in play"},
		{singe, "func singe", "singe takes burning, whose components only the pool Sparks has, and a second entity cannot be in a pool; " +
			"turn the pair around: run the system over Sparks, with a view of Players"},
		{whole, "func whole", "whole takes the whole state, State; take the components and resources that it needs, one by one"},
		{entity, "func entity", "entity takes Spark, a whole entity of Sparks" + oneByOne},
		{entities, "func entities", "entities takes Player, a whole entity of Players" + oneByOne},
		{kindle, "func kindle", "kindle takes the pool Sparks; to add to it take a *world.Spawner[Spark], and to visit its entities take their components"},
		{count, "func count", "count needs every player's Fuse, which Players lacks; a slice holds only the players', " +
			"so to count or compare other entities, run a system over them that keeps the result in a resource"},
		{swap, "func swap", "swap takes Spot twice, as *Spot and *Spot" + alias},
		{gust, "func gust", "gust takes Wind twice, as Wind and *Wind" + alias},
		{compare, "func compare", "compare takes Spot twice; keep one"},
		{shove, "func shove", "shove takes aliasing, which has Spot twice, as Spot and *Spot" + alias},
		{world.On[Absent](), "{world.On", "world.On[Absent] needs Absent, which State lacks; add it to a kind as a component, or to the state as a resource"},
		{world.Each[Absent](), "{world.Each", "world.Each[Absent]: State has no array or pool of them; add one, or name another kind"},
	} {
		before, _, _ := strings.Cut(string(source), c.at)
		err := refusal[State](c.step)
		require.Error(t, err)
		path, message, _ := strings.Cut(strings.ReplaceAll(err.Error(), "plan_test.", ""), ": ")
		require.Equal(t, fmt.Sprint("message_test.go:", 1+strings.Count(before, "\n")), filepath.Base(path), message)
		require.Equal(t, c.want, message)
	}
}

func TestEveryRefusalIsListedOnce(t *testing.T) {
	type (
		Age   int8
		Trail struct {
			Steps [2]struct{ X, Y int8 }
			Left  int8 `range:"0..9"`
		}
		mote struct {
			Trail
			Age
			Bump // an event, though the step that says so is refused
		}
		state struct {
			Players [2]seat
			Motes   world.Pool[mote, [4]mote]
			Round   world.Round
			Speed   float32
		}
	)
	err := refusal[state](swap, world.If(compare, world.On[Bump]()), world.Each[mote](variadic, swap, 7))
	lines := strings.Split(err.Error(), "\n")
	want := []string{
		`Motes[0].Trail: a pool's entities have no constants, so each integer needs a range; give it a tag such as range:"Steps.X=0..99 Steps.Y=0..99"`,
		`Motes[0].Age: a pool's entities have no constants, so each integer needs a range; give it a tag such as range:"0..99"`,
		"Speed: a float32", "swap takes", "compare is not a condition", "variadic is variadic", "a int is not a step",
	}
	require.Len(t, lines, len(want), err)
	for i := range want {
		require.Contains(t, lines[i], want[i])
	}

	err = refusal[State](0, "", 0.0, int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0))
	require.Regexp(t, `^(.*not a step.*\n){10}and 2 more$`, err)
}
