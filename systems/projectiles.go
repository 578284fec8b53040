package systems

import (
	c "github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

// Hitbox is where a body that can be hurt is. It is smaller than a Target, and so quicker to pass.
type Hitbox struct {
	world.Other
	Position c.Position
	Size     c.Size
	Death    c.Death // only to leave out bodies that cannot die
}

// Age takes a tick off a lifetime.
func Age(life *c.Lifetime) { life.Left-- }

// Crash spends a projectile that has reached something that stops it.
func Crash(life *c.Lifetime, p c.Position, t *c.Terrain) {
	if t.Stops.Touch(Body(p, c.Size{})) {
		life.Left = 0
	}
}

// Fizzle removes a spent projectile that has no splash.
func Fizzle(life c.Lifetime, b c.Bullet, arsenal *c.Arsenal) world.Fate {
	if Spent(life) && arsenal.Models[b.Model].Radius == 0 {
		return world.Remove
	}
	return world.Keep
}

// Spent is the condition of having no lifetime left.
func Spent(life c.Lifetime) bool { return life.Left == 0 }

// Vanish removes an entity.
func Vanish() world.Fate { return world.Remove }

// Splash hurts a body near the projectile, the less the farther it is. It spares the owner.
func Splash(b c.Bullet, p c.Position, arsenal *c.Arsenal, t Target) {
	w := arsenal.Models[b.Model]
	distance := sim.Abs(t.Position.X+t.Size.W/2-p.X) + sim.Abs(t.Position.Y+t.Size.H/2-p.Y)
	if distance < w.Radius && t.ID != b.Owner && Vulnerable(*t.Health) {
		// The radius is positive here; max says so to the prover, which sees the whole arsenal.
		Hurt(t.Health, t.Death, w.Splash-w.Splash*distance/max(w.Radius, 1), b.Owner)
	}
}

// Hit hurts the body that a projectile is in, and removes the projectile. It spares the owner.
func Hit(b c.Bullet, p c.Position, arsenal *c.Arsenal, t Target) world.Fate {
	if !strikes(b, p, t.ID, Body(t.Position, t.Size)) || !Vulnerable(*t.Health) {
		return world.Keep
	}
	Hurt(t.Health, t.Death, arsenal.Models[b.Model].Damage, b.Owner)
	return world.Remove
}

// Sense raises Impact for a projectile that is spent or may hit, so that on other
// ticks a game can skip its further passes over the pool.
func Sense(impact *c.Impact, life c.Lifetime, b c.Bullet, p c.Position, t Hitbox) {
	if Spent(life) || strikes(b, p, t.ID, Body(t.Position, t.Size)) {
		impact.Sensed = true
	}
}

func strikes(b c.Bullet, p c.Position, id world.ID, body sim.Box) bool {
	return id != b.Owner && body.Touches(Body(p, c.Size{}))
}
