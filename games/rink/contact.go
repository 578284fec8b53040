package rink

import (
	c "github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/systems"
	"github.com/tickproof/tickproof/world"
)

// How near a skater's centre something must come. Each ball lies within the boxes that
// the library's systems test, so those systems add nothing to the geometry.
const (
	hitReach   = bodySide / 2
	sweepReach = 24 * unit
	catchReach = 30 * unit
)

// exposed is a skater as the broad phase sees it. It writes nothing, so a snowball's row is short.
type exposed struct {
	world.Other
	Position c.Position
	Health   c.Health
}

// Goal is the score that ends a round, a resource.
type Goal struct{ Points int32 }

// within reports whether two points are nearer than reach. A ball takes one comparison, where a box takes six.
// Bodies are all of one size, so their corners are as far apart as their centres.
func within(a, b c.Position, reach int64) bool {
	x, y, z := int64(a.X-b.X), int64(a.Y-b.Y), int64(a.Z-b.Z)
	return x*x+y*y+z*z < reach*reach
}

// centre returns the middle of a body, at its height.
func centre(p c.Position) c.Position {
	return c.Position{X: p.X + bodySide/2, Y: p.Y + bodySide/2, Z: p.Z}
}

func senseSnowball(impact *c.Impact, b c.Bullet, p c.Position, t exposed) {
	if t.ID != b.Owner && !t.Health.Invincible && within(p, centre(t.Position), hitReach) {
		impact.Sensed = true
	}
}

func senseSweeper(impact *c.Impact, p c.Position, t exposed) {
	if !t.Health.Invincible && within(p, t.Position, sweepReach) {
		impact.Sensed = true
	}
}

func senseDrone(impact *c.Impact, p c.Position, crate c.Crate, t exposed) {
	if crate.Wait == 0 && within(p, t.Position, catchReach) {
		impact.Sensed = true
	}
}

// splat is the library's Hit, except that a snowball can pass above or below a skater.
func splat(b c.Bullet, p c.Position, arsenal *c.Arsenal, t systems.Target) world.Fate {
	if !within(p, centre(t.Position), hitReach) {
		return world.Keep
	}
	return systems.Hit(b, p, arsenal, t)
}

// sweep trips a skater, and nobody scores.
func sweep(p c.Position, t systems.Target) {
	if systems.Vulnerable(*t.Health) && within(p, t.Position, sweepReach) {
		systems.Hurt(t.Health, t.Death, fullHealth, world.None)
	}
}

// catch is the library's Collect, for a skater who hops high enough.
func catch(w *c.Weapon, p c.Position, size c.Size, arsenal *c.Arsenal, from systems.Supply) {
	if within(p, from.Position, catchReach) {
		systems.Collect(w, p, size, arsenal, from)
	}
}

// getUp puts a fallen skater back in play.
func getUp(h *c.Health) { *h = c.Health{Points: fullHealth, Invincible: true, Grace: grace} }

func goalReached(goal Goal, scores []c.Score) bool { return best(scores) >= goal.Points }

// drawOnTie takes the win away if the top score is shared.
func drawOnTie(r *world.Round, scores []c.Score) {
	top, leaders := best(scores), 0
	for _, s := range scores {
		if s.Points == top {
			leaders++
		}
	}
	if leaders > 1 {
		r.Winner = world.None
	}
}

func best(scores []c.Score) (top int32) {
	for _, s := range scores {
		top = max(top, s.Points)
	}
	return top
}
