package duel

import (
	c "github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

var help = []world.Hint{
	{Keys: "A D or ← →", Does: "run; press them in turn to shake off a rider"},
	{Keys: "W, ↑ or Space", Does: "jump; again in the air or off a wall"},
	{Keys: "Click", Does: "shoot at the pointer, once you have picked up a weapon"},
	{Keys: "F or J", Does: "shoot the way you face"},
	{Keys: "E or I", Does: "aim up"},
	{Keys: "S, K or ↓", Does: "aim down"},
}

// A person aims with whichever was used last, so that a mouse left lying on the scene does not turn the bird.
type person struct {
	seat     int
	pointer  world.Point
	pointing bool
}

func newControls(seat int) world.Controls[State, c.Input] {
	p := &person{seat: seat}
	return world.Controls[State, c.Input]{Help: help, Read: p.input, Draw: p.mark}
}

func (p *person) input(s *State, pad world.Pad) (in c.Input) {
	in.Left, in.Right = pad.Down("KeyA", "ArrowLeft"), pad.Down("KeyD", "ArrowRight")
	in.Jump = pad.Down("KeyW", "ArrowUp", "Space")
	up, down := pad.Down("KeyE", "KeyI"), pad.Down("KeyS", "KeyK", "ArrowDown")
	key, click := pad.Down("KeyF", "KeyJ"), pad.Down(world.MouseLeft)
	in.Shoot = key || click

	at, over := pad.Target()
	p.pointing = over && !key && !up && !down && (p.pointing || click || at != p.pointer)
	p.pointer = at
	if p.pointing {
		me := &s.Players[p.seat]
		in.AimX, in.AimY = eightWays(centre(me.Position, me.Size), at)
	} else {
		in.AimX, in.AimY = world.Axis[int8](in.Left, in.Right), world.Axis[int8](up, down)
	}
	return in
}

// eightWays returns the nearest direction in which a shot can go. Each is good for 22.5 degrees either way, a slope of about 5 in 12.
func eightWays(from point, to world.Point) (x, y int8) {
	dx, dy := int64(to.X)-int64(from.x), int64(to.Y)-int64(from.y)
	across, along := max(dx, -dx), max(dy, -dy)
	if 12*across > 5*along {
		x = world.Axis[int8](dx < 0, dx > 0)
	}
	if 12*along > 5*across {
		y = world.Axis[int8](dy < 0, dy > 0)
	}
	return x, y
}

// mark shows which bird is the person's, and names it while the round is young.
func (p *person) mark(s *State, _ world.Pad, scene *world.Scene) {
	const namedFor = 180 // ticks
	me := &s.Players[p.seat]
	at := centre(me.Position, me.Size)
	f := scene.Add(world.Figure{X: at.x, Y: sim.Clamp(at.y-42*px, 20*px, s.Terrain.Height), Unit: px})
	f.Polygon(plumages[p.seat].light, -5, -4, 5, -4, 0, 3)
	if s.Round.Tick < namedFor {
		f.Text(white, 0, -13, 13, "YOU")
	}
}
