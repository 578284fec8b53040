package torture

import "github.com/tickproof/tickproof/world"

type (
	point struct{ X, Y int32 }
	place point
	shape struct {
		point
		Corners [3]point
	}
	row          [3]int16
	stack[T any] struct {
		items [4]T
		n     uint8
	}
)

// Board has arrays in arrays, in structs, and longer than a Cairo tuple.
type Board struct {
	Grid   [2]row
	Shapes [2]shape
	Long   [17]uint8
}

var (
	shapes = [3]shape{2: {point{1, 2}, [3]point{1: {Y: -7}, {4, 5}}}}
	route  = []point{{1, 2}, {3, 4}, {5, 6}}
	cubes  = makeCubes()
	blank  row
)

func makeCubes() (table [5]int32) {
	for i := range table {
		table[i] = int32(i * i * i)
	}
	return table
}

func (p point) sum() int32     { return p.X + p.Y }
func (p *point) move(by int32) { p.X += by }
func (r *row) rotate()         { r[0], r[1], r[2] = r[1], r[2], r[0] }

func (s *stack[T]) push(item T) {
	s.items[s.n] = item
	s.n++
}

func swap(a, b *int32) { *a, *b = *b, *a }

func step(i *uint8, cell *int16) {
	*i++
	*cell += int16(*i)
}

func double(list []uint8) {
	for i := range list {
		list[i] *= 2
	}
}

// Memory is pointers and slices into all of those.
func Memory(which Case, in In, board *Board, out *Out) {
	switch which % 7 {
	case 0: // a pointer keeps its place, and sees other writes to it
		i := in.I % 4
		p, q := &board.Grid[in.J%2][i], &board.Grid[in.I%2][in.J%3]
		i = 0
		*p += 5
		*q *= 2
		board.Grid[1][i]--
		out.V[0] = int64(*p)
	case 1:
		s := &board.Shapes[in.I%2]
		corner := &s.Corners[in.J%3]
		corner.move(in.A)
		s.move(corner.sum())
		s.Corners[0].Y = corner.X
		*s = shape{*corner, s.Corners}
	case 2:
		swap(&board.Shapes[0].X, &board.Shapes[1].Corners[in.I%3].Y)
		swap(&board.Shapes[in.J%2].X, &board.Shapes[in.I%2].Y)
		board.Grid[in.I%2].rotate()
		i := in.J % 3
		step(&i, &board.Grid[0][i%3&in.I])
	case 3:
		part := board.Long[in.I%8 : in.J%20]
		double(part[1:])
		part[0] = uint8(len(part))
		board.Long[in.I%8]++
		out.V[0] = int64(part[0])
	case 4:
		out.V[0] = int64(copy(board.Long[1:in.J%9], board.Long[:in.I%9]))
		clear(board.Grid[in.I%2][in.J%4:])
	case 5: // an address is checked even if it is never used
		_ = &board.Long[in.Tiny]
		fresh, other := new(point), &point{Y: in.B}
		fresh.move(other.sum())
		(&point{}).move(1)
		out.V[0] = int64(fresh.X)
	default:
		before := *board
		board.Long[in.I%17] = in.J % 2
		if before == *board || before.Grid[0] != board.Grid[1] && in.P {
			out.V[0] = 1
		}
	}
}

func largest[T integer](first T, rest ...T) T {
	for _, n := range rest {
		first = max(first, n)
	}
	return first
}

func length(path []point) (total int32) {
	for i := range path {
		at := &path[i]
		total += at.sum()
	}
	return total
}

// Values are tables, literals, conversions and generics.
func Values(which Case, in In, out *Out) {
	switch which % 4 {
	case 0:
		s := shapes[in.I%4]
		s.Corners[in.J%3].move(in.A)
		out.V[0], out.V[1] = int64(s.Corners[in.I%3].sum()), int64(cubes[in.J%5])+int64(blank[1])
		if s.Corners == shapes[2].Corners || s.point == (point{1, 2}) {
			out.V[2] = int64(length(route[in.J%5:]))
		}
	case 1:
		var points stack[point]
		for i := range in.I % 6 {
			points.push(point{X: int32(i), Y: in.B})
		}
		out.V[0] = int64(points.items[points.n-1].sum())
	case 2:
		out.V[0], out.V[1] = int64(largest(in.Tiny, -3, int8(in.I))), int64(largest(in.A))
		list := []int64{in.Wide, 3: 7}
		list[in.I%5]++
		out.V[2] = largest(0, list...)
	default:
		bare := struct{ X, Y int32 }{in.A, in.B}
		var named point = bare //nolint:revive,staticcheck // the type is converted to
		moved := place(named)
		moved.X++
		out.V[0], out.V[1] = int64(point(moved).sum()), int64(point{in.B, 2}.X)
		if point(moved).Y > 0 && point(moved) != named {
			out.V[3] = 1
		}
		out.V[2] = int64([...]int8{5, in.Tiny}[in.I%3])
	}
}

// Rival is a second entity whose ID is not its first field.
type Rival struct {
	At point
	world.Other
	Goal  *place
	Board *row
}

func (r Rival) reward(by int32) {
	r.Goal.X += by + int32(r.ID)
	r.Board.rotate()
}

// A Trail is a resource that is no struct.
type Trail [20][2]bool

// Pair writes through a second entity, and to its own copies of that and of a slice.
func Pair(id world.ID, mine *place, rival Rival, all []point, trail *Trail, _ In, _ *Case) {
	rival.At.move(1)
	if id < rival.ID {
		rival.reward(rival.At.X)
	}
	goal := rival.Goal
	goal.Y, mine.Y = mine.Y, goal.Y
	all[0].move(mine.X)
	mine.X = length(all)
	trail[len(all)][1] = mine.X > 0
}
