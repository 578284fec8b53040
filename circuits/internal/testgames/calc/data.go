package calc

type (
	point struct{ X, Y int32 }
	shape struct {
		point
		Name    string
		Corners [3]point
	}
	stack[T any] struct {
		items [4]T
		n     uint8
	}
)

var shapes = [3]shape{{Name: "dot"}, 2: {point{1, 2}, "wedge", [3]point{1: {Y: -7}, {4, 5}}}}

func (p point) sum() int32     { return p.X + p.Y }
func (p *point) move(by int32) { p.X += by }

func (s *stack[T]) push(item T) {
	s.items[s.n] = item
	s.n++
}

func largest[T ~int8 | ~int32](first T, rest ...T) T {
	for _, n := range rest {
		first = max(first, n)
	}
	return first
}

// Tables are read and written at variable indices.
func Tables(in In, out *Out) {
	s := shapes[in.Tiny]
	s.Corners[in.U8%3].move(in.Small)
	s.move(3)
	out.V[0], out.V[1] = int64(s.Corners[in.U16%3].sum()), int64(s.sum())
	if s.Corners == shapes[2].Corners || s.point == (point{3, 0}) {
		out.V[in.U32%4+2] = out.V[in.U8&1]
	}
}

func either(first bool, a, b *point) *point {
	if first {
		return a
	}
	return b
}

// Pointers may be chosen at run time, and may alias.
func Pointers(in In, out *Out) {
	a, b := point{1, 2}, point{in.Small, 4}
	p, q := either(in.P, &a, &b), either(in.Q, &a, &b)
	p.X *= 5
	q.X, q.Y = p.Y, p.X
	out.V = [6]int64{int64(a.X), int64(a.Y), int64(b.X), int64(b.Y)}
}

// Copies are made where Go makes them.
func Copies(in In, out *Out) {
	list := [3]int32{1, 2, in.Small}
	for i, n := range list {
		list[(i+1)%3] += n
	}
	for i, n := range &list {
		list[(i+1)%3] += n
	}
	var turns [2]*int
	for i := 0; i < len(turns); i++ {
		turns[i] = &i
	}
	out.V = [6]int64{int64(list[0]), int64(list[1]), int64(list[2]), int64(*turns[0]), int64(*turns[1])}
}

// Generics are compiled for each use.
func Generics(in In, out *Out) {
	var points stack[point]
	if in.P {
		points.push(point{X: in.Small})
	}
	points.push(point{Y: int32(in.I16)})
	out.V[0], out.V[1] = int64(points.items[points.n-1].Y), int64(points.items[0].X)
	out.V[2], out.V[3] = int64(largest(in.I8, -3, int8(in.Tiny))), int64(largest(in.I32))
}
