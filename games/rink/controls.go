package rink

import (
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/systems"
	"github.com/tickproof/tickproof/world"
)

var help = []world.Hint{
	{Keys: "W A S D or arrows", Does: "skate"},
	{Keys: "Space", Does: "hop"},
	{Keys: "Click", Does: "throw at the pointer"},
	{Keys: "F or J", Does: "throw the way you skate"},
	{Keys: "E, K or right click", Does: "brake, and scoop snow when you have none"},
}

// A person has keys to steer and a pointer to aim, but the skater has one stick. So a throw borrows the stick for its moment.
type person struct {
	seat    int
	heading Input // the stick when it was last off centre
}

func newControls(seat int) world.Controls[State, Input] {
	p := &person{seat: seat}
	return world.Controls[State, Input]{Help: help, Read: p.input, Draw: p.mark}
}

func (p *person) input(s *State, pad world.Pad) Input {
	in := Input{
		X: 127 * world.Axis[int8](pad.Down("KeyA", "ArrowLeft"), pad.Down("KeyD", "ArrowRight")),
		Y: 127 * world.Axis[int8](pad.Down("KeyW", "ArrowUp"), pad.Down("KeyS", "ArrowDown")),
	}
	if in != (Input{}) {
		p.heading = in
	}
	if pad.Down("KeyF", "KeyJ", world.MouseLeft) && systems.Ready(s.Skaters[p.seat].Weapon) {
		in = p.aim(s, pad)
		in.Throw = true
	}
	in.Hop, in.Brake = pad.Down("Space"), pad.Down("KeyE", "KeyK", world.MouseRight)
	return in
}

func (p *person) aim(s *State, pad world.Pad) Input {
	const chest = 16 * unit // a skater is drawn standing, so what is clicked is this far above its place on the ice
	const far = 4096 * unit
	from := centre(s.Skaters[p.seat].Position)
	switch at, over := pad.Target(); {
	case over && pad.Down(world.MouseLeft):
		return toward(sim.Clamp(at.X, -far, far)-from.X, sim.Clamp(at.Y, -far, far)+chest-from.Y)
	case p.heading != Input{}:
		return p.heading
	}
	return toward(s.Terrain.Width/2-from.X, s.Terrain.Height/2-from.Y)
}

// mark shows which skater is the person's, and names it while the round is young.
func (p *person) mark(s *State, _ world.Pad, scene *world.Scene) {
	tag := standing(s.Skaters[p.seat].Position, "", "")
	tag.Shadow = 0
	f := scene.Add(tag)
	f.Polygon(colors[p.seat], -6, -60, 6, -60, 0, -52)
	if s.Round.Tick < 2*ticksPerSecond {
		f.Text(colors[p.seat], 0, -68, 12, "YOU")
	}
}
