package world

import "github.com/tickproof/tickproof/sim"

// A Scene is one frame for the viewer, in the game's own units.
type Scene struct {
	View   sim.Box
	Shapes []Shape
}

// A Shape is a box, or a dot if the box is empty.
type Shape struct {
	Box          sim.Box
	Color, Label string
}

// Add draws a shape over the earlier ones.
func (s *Scene) Add(box sim.Box, color, label string) {
	s.Shapes = append(s.Shapes, Shape{box, color, label})
}
