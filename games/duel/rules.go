package duel

import (
	c "github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

// Stage says whether the pickups have vanished. They are an array, so they cannot be removed.
type Stage struct{ Cleared bool }

// ClearStage makes the pickups vanish.
func ClearStage(s *Stage) { s.Cleared = true }

// Aim points a shot in one of eight directions, and away from a wall.
func Aim(t *c.Trigger, in c.Input, facing c.Facing, f c.Footing) {
	const straight, diagonal = 256, 181
	x, y := sim.Sign(int32(in.AimX)), sim.Sign(int32(in.AimY))
	if f.Wall != 0 {
		x = -f.Wall
	}
	switch {
	case x == 0 && y == 0:
		t.X, t.Y = straight*facing.Dir, 0
	case x == 0 || y == 0:
		t.X, t.Y = straight*x, straight*y
	default:
		t.X, t.Y = diagonal*x, diagonal*y
	}
}

// FittestWins ends the round: more lives wins, then more health, then player 0.
func FittestWins(r *world.Round, lives []c.Lives, health []c.Health) {
	r.Over, r.Winner = true, world.Seat(0)
	if lives[1].Left > lives[0].Left || lives[1] == lives[0] && health[1].Points > health[0].Points {
		r.Winner = world.Seat(1)
	}
}
