package torture

import "math"

type integer interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~int | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uint
}

// Sums are two operands, and all that is made of them.
type Sums[T integer] struct {
	A, B T

	Add, Sub, Mul, Neg, And, Or, Xor, AndNot, Not, Min, Max, Left, Right, Last T

	Ends [7]T

	Less, AtMost, Same bool

	I8  int8
	I16 int16
	I32 int32
	I64 int64
	U8  uint8
	U16 uint16
	U32 uint32
	U64 uint64
}

func (s *Sums[T]) compute(which Case, count uint8) {
	a, b := s.A, s.B
	s.Add, s.Sub, s.Mul, s.Neg = a+b, a-b, a*b, -a
	s.And, s.Or, s.Xor, s.AndNot, s.Not = a&b, a|b, a^b, a&^b, ^a
	s.Min, s.Max, s.Left, s.Right = min(a, b), max(a, b, 3), a<<count, a>>count
	ones, top := ^T(0), T(1) // -1 and the least value, if T is signed
	for top<<1 != 0 {
		top <<= 1
	}
	s.Ends = [...]T{top / ones, top % ones, top * ones, ones * ones, top >> count, a / (b | 1), a % (b | 1)}
	s.Less, s.AtMost, s.Same = a < b, a <= b, a == b
	s.I8, s.I16, s.I32, s.I64 = int8(a), int16(a), int32(a), int64(a)
	s.U8, s.U16, s.U32, s.U64 = uint8(a), uint16(a), uint32(a), uint64(a)
	switch which % 4 { // these may panic
	case 0:
		s.Last = a / b
	case 1:
		s.Last = a % b
	case 2:
		s.Last = a << b
	default:
		s.Last = a >> b
	}
}

// Signed is every operator at every signed width.
func Signed(which Case, count uint8, a *Sums[int8], b *Sums[int16], c *Sums[int32], d *Sums[int64]) {
	switch which / 4 % 4 {
	case 0:
		a.compute(which, count%12)
	case 1:
		b.compute(which, count%20)
	case 2:
		c.compute(which, count%36)
	default:
		d.compute(which, count%68)
	}
}

// Unsigned is every operator at every unsigned width.
func Unsigned(which Case, count uint8, a *Sums[uint8], b *Sums[uint16], c *Sums[uint32], d *Sums[uint]) {
	switch which / 4 % 4 {
	case 0:
		a.compute(which, count%12)
	case 1:
		b.compute(which, count%20)
	case 2:
		c.compute(which, count%36)
	default:
		d.compute(which, count%68)
	}
}

type mood uint8

const (
	calm mood = iota
	_
	wild
)

const (
	side    = 5
	huge    = 1 << 70
	half    = 0.5
	enabled = side > 3
)

// Constants are named, folded, untyped, and at the ends of their types.
func Constants(which Case, in In, out *Out) {
	const local = -side * 2
	switch which % 4 {
	case 0:
		out.V = [6]int64{int64(in.A + side), int64(in.I * (side - 1)), in.Wide / local, huge >> 68, int64(in.Tiny) * (half * 6), 'a'}
	case 1:
		out.V = [6]int64{in.Wide / -1, in.Wide % -1, int64(in.A / math.MinInt32), int64(in.Tiny - -128), in.Wide + math.MinInt64}
		out.V[5] = int64(uint64(in.Wide) & math.MaxUint64 >> 0x3C)
	case 2:
		var narrow int8 = 1 << (in.I % 9)
		out.V = [6]int64{int64(narrow), 1 << in.J, -side >> in.I, in.Wide << 2.0, in.Wide >> 63, int64(-side / 2 * +in.Tiny)}
	default:
		if feeling := mood(in.I % 3); enabled && (feeling == wild) != (feeling > calm == in.P) {
			out.V[side] = int64(feeling+wild) + int64(len(out.V)) + 7/2*side%4
		}
		n := in.A
		n <<= in.I % 8
		n >>= 2
		n |= in.B
		n &^= 0b1010
		n ^= 0o17
		n *= -3
		n /= 7
		n %= 100_000
		n--
		out.V[0] = int64(n)
	}
}
