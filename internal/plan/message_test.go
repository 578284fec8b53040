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
