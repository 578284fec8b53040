package systems

import (
	c "github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/sim"
)

// Body returns the box that a body fills.
func Body(p c.Position, size c.Size) sim.Box {
	return sim.Box{X: p.X, Y: p.Y, W: size.W, H: size.H}
}

// Gravity speeds up a falling body, up to its terminal speed.
func Gravity(v *c.Velocity, w c.Weight) {
	v.Y = min(v.Y+w.Pull, w.Terminal)
}

// Move applies one tick of velocity.
func Move(p *c.Position, v c.Velocity) {
	p.X += v.X
	p.Y += v.Y
	p.Z += v.Z
}

// Halt stops a body.
func Halt(v *c.Velocity) { *v = c.Velocity{} }

// Confine keeps a body on the map.
func Confine(p *c.Position, size c.Size, t *c.Terrain) {
	p.X = sim.Clamp(p.X, 0, t.Width-size.W)
	p.Y = sim.Clamp(p.Y, 0, t.Height-size.H)
}

// RandomMove makes a body wander. Its two draws a tick are dear to prove.
func RandomMove(p *c.Position, speed c.RandomSpeed, rand *sim.Rand) {
	p.X += rand.Draw(-speed.Max, speed.Max)
	p.Y += rand.Draw(-speed.Max, speed.Max)
}
