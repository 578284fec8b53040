package rink

import (
	c "github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/systems"
	"github.com/tickproof/tickproof/world"
)

const (
	hopSpeed = 240 * unit // per second
	pull     = 15 * unit  // what gravity takes off that in a tick

	patrolTicks     = 90
	lowestWaypoint  = 40 * unit
	highestWaypoint = 72 * unit
)

// Waypoint is where the drone is flying to.
type Waypoint c.Position

// steer turns the stick into thrust. On the ice, a skater glides unless braking. In the air, nothing slows it.
func steer(t *c.Thrust, on *c.Surface, p c.Position, in Input) {
	t.X, t.Y = int32(in.X), int32(in.Y)
	onIce := p.Z == 0
	*on = c.Surface{Walking: onIce, Sliding: onIce && !in.Brake}
}

// hop leaves the ice, or falls back toward it.
func hop(v *c.Velocity, on c.Surface, in Input) {
	switch {
	case !on.Walking:
		v.Z -= pull
	case in.Hop:
		v.Z = hopSpeed
	}
}

// meetRink stops a skater's motion into the boards and the ice.
func meetRink(p *c.Position, v *c.Velocity, size c.Size, t *c.Terrain) {
	if p.X == 0 || p.X == t.Width-size.W {
		v.X = 0
	}
	if p.Y == 0 || p.Y == t.Height-size.H {
		v.Y = 0
	}
	if p.Z <= 0 {
		p.Z, v.Z = 0, 0
	}
}

// patrol steers the drone toward its waypoint, and now and then picks another.
func patrol(t *c.Thrust, to *Waypoint, p c.Position, r world.Round, terrain *c.Terrain, rand *sim.Rand) {
	if r.Tick%patrolTicks == 1 {
		sim.Rare()
		to.X = rand.Draw(0, terrain.Width-bodySide)
		to.Y = rand.Draw(0, terrain.Height-bodySide)
		to.Z = rand.Draw(lowestWaypoint, highestWaypoint)
	}
	t.X, t.Y, t.Z = stick(to.X-p.X), stick(to.Y-p.Y), stick(to.Z-p.Z)
}

// stick is the command for a distance: full at 32 units or more.
func stick(distance int32) int32 { return sim.Clamp(distance>>(scale-2), -127, 127) }

// scoop packs new snowballs for a skater who has none and brakes on the ice.
func scoop(w *c.Weapon, on c.Surface, in Input, arsenal *c.Arsenal) {
	if w.Ammo == 0 && on.Walking && in.Brake {
		w.Model, w.Ammo = snowball, arsenal.Models[snowball].Ammo
	}
}

// windUp starts a throw, which needs a direction.
func windUp(t *c.Trigger, w c.Weapon, in Input) {
	t.Pulled = in.Throw && systems.Ready(w) && (in.X != 0 || in.Y != 0)
}

// aim points a throw along the stick.
func aim(t *c.Trigger, in Input) {
	x, y := int32(in.X)*unit, int32(in.Y)*unit
	length := max(sim.Length(x, y, 0), unit)
	// No axis is longer than the whole; Clamp says so to the prover, which sees only ranges.
	t.X = sim.Clamp(sim.MulDiv(x, unit, length), -unit, unit)
	t.Y = sim.Clamp(sim.MulDiv(y, unit, length), -unit, unit)
}
