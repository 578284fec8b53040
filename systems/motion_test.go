package systems

import (
	"testing"

	"github.com/stretchr/testify/require"

	c "github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/sim"
)

var size = c.Size{W: 10, H: 20}

// terrain is 200 by 200, with one block that is both a wall and a stop.
func terrain() *c.Terrain {
	t, block := &c.Terrain{Width: 200, Height: 200}, sim.Box{X: 50, Y: 50, W: 100, H: 100}
	t.Walls.Add(block)
	t.Stops.Add(block)
	return t
}

func TestGravity(t *testing.T) {
	for from, want := range map[int32]int32{-9: -6, 8: 10, 50: 10} {
		v := c.Velocity{Y: from}
		Gravity(&v, c.Weight{Pull: 3, Terminal: 10})
		require.Equal(t, c.Velocity{Y: want}, v)
	}
}

func TestMove(t *testing.T) {
	p := c.Position{X: 1, Y: 2, Z: 3}
	Move(&p, c.Velocity{X: 10, Y: -20, Z: 30})
	require.Equal(t, c.Position{X: 11, Y: -18, Z: 33}, p)
}

func TestHalt(t *testing.T) {
	v := c.Velocity{X: 1, Y: 2, Z: 3}
	Halt(&v)
	require.Zero(t, v)
}

func TestConfine(t *testing.T) {
	for p, want := range map[c.Position]c.Position{{X: -1, Y: -1}: {}, {X: 999, Y: 999}: {X: 190, Y: 180}, {X: 5, Y: 6}: {X: 5, Y: 6}} {
		Confine(&p, size, terrain())
		require.Equal(t, want, p)
	}
}

func TestRandomMove(t *testing.T) {
	rand, seen := sim.Rand{State: 1}, map[c.Position]bool{}
	for range 200 {
		var p c.Position
		RandomMove(&p, c.RandomSpeed{Max: 1}, &rand)
		require.LessOrEqual(t, max(sim.Abs(p.X), sim.Abs(p.Y)), int32(1))
		seen[p] = true
	}
	require.Len(t, seen, 9)
}
