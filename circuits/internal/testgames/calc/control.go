package calc

import "github.com/tickproof/tickproof/sim"

type mood uint8

const (
	calm mood = iota
	_
	wild
)

// Switches have tags or none, lists, a default that comes first, break and fallthrough.
func Switches(in In, out *Out) {
	switch mood(in.Tiny) {
	default:
		out.V[0] = 2
		fallthrough
	case wild:
		if out.V[1] = 3; in.P {
			break
		}
		out.V[1] = 4
	case calm:
		out.V[0] = 1
	}
	switch half := in.Small / 2; {
	case half < 0, half > 8 && in.Q:
		return
	case half == 3:
		out.V[2] = int64(half)
	}
	out.V[3] = int64(in.I8)
}

// Loops break and continue, by label too, and run to a variable bound.
func Loops(in In, out *Out) {
	total := 0
rows:
	for i := range in.Small {
		for j := int32(0); j < 4; j++ {
			switch {
			case i == 7 && in.P:
				break rows
			case j > int32(in.Tiny):
				continue rows
			case (i+j)%3 == 0:
				continue
			}
			total += int(i * j)
		}
		total += 1000
	}
	ones := 0
	for bits := in.U8; bits != 0; bits >>= 1 {
		ones += int(bits & 1)
	}
	out.V[0], out.V[1] = int64(total), int64(ones)
}

func order(a, b int16) (low, high int16, swapped bool) {
	if low, high = a, b; a > b {
		return high, low, true
	}
	return
}

func find(list []int8, wanted int8) int {
	for i, n := range list {
		if n == wanted {
			return i
		}
	}
	return -1
}

// Results come early, by name, and several at once.
func Results(in In, out *Out) {
	low, high, swapped := order(in.I16, int16(in.I8))
	if out.V[0], out.V[1] = int64(low), int64(high); swapped {
		out.V[0], out.V[2] = out.V[2], out.V[0]
	}
	list := [4]int8{0, -1, 127, 1}
	out.V[3] = int64(find(list[1:2+in.Tiny], in.I8))
}

func bump(counter *int32) bool {
	*counter++
	return *counter > 3
}

// ShortCircuits skip the effects of their right sides.
func ShortCircuits(in In, out *Out) {
	counter := in.Small
	if in.P && bump(&counter) || in.Q && !bump(&counter) {
		out.V[0] = 1
	}
	out.V[1] = int64(counter)
}

func seldom(in In, total *int64) (int32, bool) {
	for i := range 3 {
		if in.U8>>i&1 == 1 {
			sim.Rare()
			if *total += int64(in.I16); in.P {
				return in.Small, true
			}
			if in.Q {
				sim.Rare()
				break
			}
		}
	}
	return -9, false
}

// RareBlocks nest, write, break and return like any other.
func RareBlocks(in In, out *Out) {
	var total int64
	n, early := seldom(in, &total)
	if out.V[0], out.V[1] = int64(n), total; early {
		sim.Rare()
		out.V[in.Tiny+2] = in.I64
	}
}

// Unevaluated ranges over a row that is not there, which Go never looks for.
func Unevaluated(in In, out *Out) {
	var rows [2][3]int8
	for i := range rows[uint16(in.U8)] {
		out.V[i] = int64(i) + int64(in.I8)
	}
}
