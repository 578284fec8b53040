package systems

import (
	"testing"

	"github.com/stretchr/testify/require"

	c "github.com/tickproof/tickproof/components"
)

var (
	left  = c.Input{Buttons: c.Buttons{Left: true}}
	right = c.Input{Buttons: c.Buttons{Right: true}}
	both  = c.Input{Buttons: c.Buttons{Left: true, Right: true}}
	jump  = c.Input{Buttons: c.Buttons{Jump: true}}
)

func TestRun(t *testing.T) {
	for _, tc := range []struct {
		in         c.Input
		from, want int32
	}{{right, 0, 4}, {right, 8, 10}, {right, 20, 16}, {left, 0, -4}, {both, 5, 2}, {c.Input{}, -2, 0}} {
		v := c.Velocity{X: tc.from}
		Run(&v, tc.in, c.Legs{Speed: 10, Gain: 4, Brake: 3})
		require.Equal(t, tc.want, v.X, tc)
	}
}

func TestJump(t *testing.T) {
	for name, tc := range map[string]struct {
		held              bool
		left, wall, after int32
		want              c.Velocity
	}{
		"a new press":    {left: 2, after: 1, want: c.Velocity{Y: -9}},
		"off a wall":     {left: 1, wall: 1, want: c.Velocity{X: -5, Y: -7}},
		"a held button":  {held: true, left: 2, after: 2},
		"with none left": {},
	} {
		v, f := c.Velocity{}, c.Footing{Wall: tc.wall}
		j := c.Jumps{Left: tc.left, Speed: 9, WallSpeed: 7, WallPush: 5}
		Jump(&v, &j, &f, jump, c.LastButtons{Jump: tc.held})
		require.Equal(t, []any{tc.want, tc.after, c.Footing{}}, []any{v, j.Left, f}, name)
	}
}

func TestFace(t *testing.T) {
	f := c.Facing{Dir: 1}
	Face(&f, c.Input{AimX: -128})
	Face(&f, c.Input{})
	require.EqualValues(t, -1, f.Dir)
}

func TestWallDrag(t *testing.T) {
	for wall, want := range map[int32]int32{0: 9, -1: 2} {
		v := c.Velocity{Y: 9}
		WallDrag(&v, c.Footing{Wall: wall, SlideSpeed: 2})
		require.Equal(t, want, v.Y)
	}
}

func TestCollide(t *testing.T) {
	for name, tc := range map[string]struct {
		from, want c.Position
		v          c.Velocity
		grounded   bool
	}{
		"onto the top":         {c.Position{X: 90, Y: 33}, c.Position{X: 90, Y: 30}, c.Velocity{X: 1}, true},
		"below the bottom":     {c.Position{X: 90, Y: 147}, c.Position{X: 90, Y: 150}, c.Velocity{X: 1}, false},
		"to the left":          {c.Position{X: 43, Y: 90}, c.Position{X: 40, Y: 90}, c.Velocity{Y: 1}, false},
		"to the right":         {c.Position{X: 147, Y: 90}, c.Position{X: 150, Y: 90}, c.Velocity{Y: 1}, false},
		"the top wins a tie":   {c.Position{X: 43, Y: 33}, c.Position{X: 43, Y: 30}, c.Velocity{X: 1}, true},
		"touching is harmless": {c.Position{X: 90, Y: 30}, c.Position{X: 90, Y: 30}, c.Velocity{X: 1, Y: 1}, false},
	} {
		p, v, f := tc.from, c.Velocity{X: 1, Y: 1}, c.Footing{Grounded: true}
		Collide(&p, &v, &f, size, terrain())
		require.Equal(t, []any{tc.want, tc.v, tc.grounded}, []any{p, v, f.Grounded}, name)
	}
}

func TestLand(t *testing.T) {
	for y, want := range map[int32][]any{-1: {0, false}, 0: {5, false}, 180: {5, false}, 181: {0, true}} {
		v, f := c.Velocity{Y: 5}, c.Footing{}
		Land(&v, &f, c.Position{Y: y}, size, terrain())
		require.Equal(t, want, []any{int(v.Y), f.Grounded}, y)
	}
}

func TestCling(t *testing.T) {
	for name, tc := range map[string]struct {
		x, y, fall int32
		in         c.Input
		want       int32
	}{
		"the left edge":       {0, 90, 1, left, -1},
		"the right edge":      {190, 90, 1, right, 1},
		"a wall's left side":  {42, 90, 1, right, 1},
		"a wall's right side": {150, 90, 1, left, -1},
		"too deep":            {43, 90, 1, right, 0},
		"not touching":        {39, 90, 1, right, 0},
		"only at the corner":  {40, 30, 1, right, 0},
		"pressing away":       {40, 90, 1, left, 0},
		"not falling":         {40, 90, 0, right, 0},
	} {
		f := c.Footing{Wall: 1, Reach: 2}
		Cling(&f, c.Position{X: tc.x, Y: tc.y}, c.Velocity{Y: tc.fall}, size, tc.in, terrain())
		require.Equal(t, tc.want, f.Wall, name)
	}
}

func TestSlide(t *testing.T) {
	v, facing := c.Velocity{X: 3}, c.Facing{Dir: 1}
	Slide(&v, &facing, c.Footing{})
	require.Equal(t, []int32{3, 1}, []int32{v.X, facing.Dir})
	Slide(&v, &facing, c.Footing{Wall: -1})
	require.Equal(t, []int32{0, -1}, []int32{v.X, facing.Dir})
}

func TestRefillJumps(t *testing.T) {
	for f, want := range map[c.Footing]int32{{Grounded: true}: 3, {Wall: 1}: 1, {}: 0} {
		j := c.Jumps{Count: 3}
		RefillJumps(&j, f)
		require.Equal(t, want, j.Left)
	}
}

func TestRememberButtons(t *testing.T) {
	last := c.LastButtons{Left: true}
	RememberButtons(&last, jump)
	require.Equal(t, c.LastButtons{Jump: true}, last)
}
