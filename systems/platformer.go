package systems

import (
	c "github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/sim"
)

// Run steers a body left and right, and brakes when it is not steered.
func Run(v *c.Velocity, in c.Input, legs c.Legs) {
	want, rate := int32(0), legs.Brake
	if in.Left != in.Right {
		want, rate = legs.Speed, legs.Gain
		if in.Left {
			want = -want
		}
	}
	v.X = sim.Clamp(want, v.X-rate, v.X+rate)
}

// Jump spends a jump on a new press, and kicks off the wall if there is one.
func Jump(v *c.Velocity, j *c.Jumps, f *c.Footing, in c.Input, last c.LastButtons) {
	if !in.Jump || last.Jump || j.Left == 0 {
		return
	}
	j.Left--
	v.Y = -j.Speed
	if f.Wall != 0 {
		v.X, v.Y = -j.WallPush*f.Wall, -j.WallSpeed
		f.Wall = 0
	}
}

// Face turns a body toward its aim.
func Face(f *c.Facing, in c.Input) {
	if in.AimX != 0 {
		f.Dir = sim.Sign(int32(in.AimX))
	}
}

// WallDrag slows a body that slides down a wall.
func WallDrag(v *c.Velocity, f c.Footing) {
	if f.Wall != 0 {
		v.Y = min(v.Y, f.SlideSpeed)
	}
}

// Collide pushes a body out of each wall in turn, by the shortest way.
func Collide(p *c.Position, v *c.Velocity, f *c.Footing, size c.Size, t *c.Terrain) {
	f.Grounded = false
	var wall sim.Cursor
	for t.Walls.Next(&wall, Body(*p, size)) {
		top, bottom := p.Y+size.H-wall.Y, wall.Bottom()-p.Y
		left, right := p.X+size.W-wall.X, wall.Right()-p.X
		switch min(top, bottom, left, right) {
		case 0: // only touching
		case top:
			p.Y, v.Y, f.Grounded = wall.Y-size.H, 0, true
		case bottom:
			p.Y, v.Y = wall.Bottom(), 0
		case left:
			p.X, v.X = wall.X-size.W, 0
		default:
			p.X, v.X = wall.Right(), 0
		}
	}
}

// Land stops a body that has passed the map's top or bottom. Confine then moves it back.
func Land(v *c.Velocity, f *c.Footing, p c.Position, size c.Size, t *c.Terrain) {
	if p.Y < 0 {
		v.Y = 0
	}
	if p.Y > t.Height-size.H {
		v.Y, f.Grounded = 0, true
	}
}

// Cling finds the wall or map edge that a falling body presses against.
func Cling(f *c.Footing, p c.Position, v c.Velocity, size c.Size, in c.Input, t *c.Terrain) {
	f.Wall = 0
	if !f.Grounded && v.Y > 0 {
		f.Wall = pressedSide(Body(p, size), f.Reach, in.Buttons, t)
	}
}

func pressedSide(body sim.Box, reach int32, held c.Buttons, t *c.Terrain) int32 {
	if held.Left && body.X == 0 {
		return -1
	}
	if held.Right && body.Right() == t.Width {
		return 1
	}
	var wall sim.Cursor
	for t.Walls.Next(&wall, body) {
		beside := body.Y != wall.Bottom() && body.Bottom() != wall.Y
		if beside && held.Right && body.Right()-wall.X <= reach {
			return 1
		}
		if beside && held.Left && wall.Right()-body.X <= reach {
			return -1
		}
	}
	return 0
}

// Slide holds a body against its wall.
func Slide(v *c.Velocity, facing *c.Facing, f c.Footing) {
	if f.Wall != 0 {
		v.X, facing.Dir = 0, f.Wall
	}
}

// RefillJumps gives back every jump on the ground, and a last one on a wall.
func RefillJumps(j *c.Jumps, f c.Footing) {
	if f.Grounded {
		j.Left = j.Count
	} else if f.Wall != 0 && j.Left == 0 {
		j.Left = 1
	}
}

// RememberButtons lets the next tick tell a new press from a held button.
func RememberButtons(last *c.LastButtons, in c.Input) { *last = c.LastButtons(in.Buttons) }
