package calc

import (
	"github.com/tickproof/tickproof/circuits/internal/testgames/calc/scales"
	"github.com/tickproof/tickproof/sim"
)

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

func escaping(in In) *int32 {
	if n := in.Small; n < 5 {
		return &n
	}
	return &in.Small
}

// Escapes are variables that outlive the branch that made them, and what it knew of them.
func Escapes(in In, out *Out) {
	list, at := []int32{7}, escaping(in)
	if in.Small < 3 {
		list = []int32{in.Small}
	}
	sim.Rare()
	out.V[0], out.V[1], out.V[2] = int64(list[0]), int64(*at), int64(min(in.Small, 15))
}

// Nearest moves a pointer in each turn of a long loop.
func Nearest(in In, out *Out) {
	var list [24]uint8
	for i := range list {
		list[i] = in.U8 * uint8(i*37+1)
	}
	best := &list[0]
	for i := range list {
		if list[i] == in.Tiny {
			continue
		}
		if list[i] < *best {
			best = &list[i]
		}
	}
	out.V[0] = int64(*best)
}

var primes = []int32{2, 3, 5}

func named(seen **int32) (result int32) {
	*seen = &result
	return 5
}

func boxed[T any](v T) T {
	type box struct {
		v    T
		self *box
	}
	b := box{v: v}
	b.self = &b
	return b.self.v
}

// Corners are the fine print of the language.
func Corners(in In, out *Out) {
	var room [3]int32
	list := room[:0]
	for _, n := range primes {
		if in.Small%n == 0 {
			list = list[:len(list)+1]
			list[len(list)-1] = n
		}
	}
	i, order := 0, [3]int32{}
	for i, order[i] = range room {
		out.V[0] = int64(order[0])
	}
	var seen *int32
	named(&seen)
	type padded struct{ n, _ int32 }
	if (padded{1, in.Small}) == (padded{1, 2}) && scales.Half.Mul(4, 4) == 8 {
		out.V[1] = int64(len(list))
	}
	out.V[2], out.V[3], out.V[4] = int64(order[1]), int64(*seen), int64(boxed(point{in.Small, 1}).X)
}

var (
	route = []point{{1, 2}, {3, 4}, {5, 6}}
	lines = [][]int32{{1}, {2, 3}}
)

func (p *point) width() int32 { return 2 * p.X }

func length(path []point) (total int32) {
	for i := range path {
		step := &path[i]
		total += step.width()
	}
	return total
}

// SharedTables are only read, though through slices and pointers.
func SharedTables(in In, out *Out) {
	out.V[0], out.V[1] = int64(length(route[1:])), int64(route[in.Tiny].width())<<2.0
	for _, line := range lines {
		out.V[2] = int64(line[len(line)-1]) + int64(cap(line))
	}
}

// Builtins are copy, which may overlap, clear, cap and new.
func Builtins(in In, out *Out) {
	list := [5]int64{1, 2, 3, 4, in.I64}
	moved := copy(list[1:], list[:2+in.Tiny])
	clear(list[:in.U8%3])
	count, first := new(int), new(list[1])
	*count = moved + cap(list[2:3])
	out.V = [6]int64{list[0], *first, list[2], list[3], list[4], int64(*count)}
}
