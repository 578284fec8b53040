package world

// A Shape is one stroke of a [Figure], whose methods make it. What they return
// is for styling the shape at once: it is good until the figure's next shape.
type Shape struct {
	Kind  string  `json:"kind"`           // "box", "circle", "polygon", "line" or "text"
	At    []int32 `json:"at"`             // its numbers, in the order of the method that made it
	Color string  `json:"color,omitzero"` // with none it is not painted, but can still be clicked

	Bottom string `json:"bottom,omitzero"` // see [Shape.Blend]
	Radius int32  `json:"radius,omitzero"` // see [Shape.Round]
	Stroke int32  `json:"stroke,omitzero"` // see [Shape.Outline]
	Text   string `json:"text,omitzero"`
	Align  string `json:"align,omitzero"` // see [Shape.Left] and [Shape.Right]
}

func (f *Figure) add(shape Shape) *Shape {
	f.Shapes = append(f.Shapes, shape)
	return &f.Shapes[len(f.Shapes)-1]
}

// Box draws a rectangle from its top left corner.
func (f *Figure) Box(color string, x, y, w, h int32) *Shape {
	return f.add(Shape{Kind: "box", At: []int32{x, y, w, h}, Color: color})
}

// Circle draws a disc around a point.
func (f *Figure) Circle(color string, x, y, radius int32) *Shape {
	return f.add(Shape{Kind: "circle", At: []int32{x, y, radius}, Color: color})
}

// Polygon fills the corners x, y, x, y and so on.
func (f *Figure) Polygon(color string, corners ...int32) *Shape {
	return f.add(Shape{Kind: "polygon", At: append([]int32{}, corners...), Color: color})
}

// Line joins the points x, y, x, y and so on. Its ends are round.
func (f *Figure) Line(color string, width int32, points ...int32) *Shape {
	return f.add(Shape{Kind: "line", At: append([]int32{}, points...), Color: color, Stroke: width})
}

// Text writes one line of plain text, centred on a point. It stays level however the figure is aimed.
func (f *Figure) Text(color string, x, y, size int32, text string) *Shape {
	return f.add(Shape{Kind: "text", At: []int32{x, y, size}, Color: color, Text: text})
}

// Bar draws a gauge, filled from the left by value out of full.
func (f *Figure) Bar(color string, x, y, w, h, value, full int32) {
	f.Box("#00000066", x, y, w, h).Round(h / 2)
	if value > 0 && full > 0 {
		filled := (int64(w)*int64(min(value, full)) + int64(full) - 1) / int64(full) // rounded up, so that the last point shows
		f.Box(color, x, y, int32(filled), h).Round(h / 2)
	}
}

// Round rounds a box's corners.
func (s *Shape) Round(radius int32) *Shape {
	s.Radius = radius
	return s
}

// Outline draws only the shape's edge, with a line of that width.
func (s *Shape) Outline(width int32) *Shape {
	s.Stroke = width
	return s
}

// Blend shades the shape from its own colour at the top to another at the bottom.
func (s *Shape) Blend(bottom string) *Shape {
	s.Bottom = bottom
	return s
}

// Left puts a text's left end at its point.
func (s *Shape) Left() *Shape {
	s.Align = "left"
	return s
}

// Right puts a text's right end at its point.
func (s *Shape) Right() *Shape {
	s.Align = "right"
	return s
}
