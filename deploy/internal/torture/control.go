//nolint:gocritic,ineffassign,revive,staticcheck // odd code is what is tested
package torture

import "github.com/tickproof/tickproof/sim"

// Control is branches, loops and jumps.
func Control(which Case, in In, out *Out) {
	switch which % 7 {
	case 0:
		switches(in, out)
	case 1:
		out.V[0] = int64(labels(in))
	case 2:
		ranges(in, out)
	case 3:
		low, high, swapped := sorted(in.A, in.B)
		if out.V[0], out.V[1] = int64(low), int64(high); swapped {
			out.V[2] = int64(spread(sorted(in.B, in.A)))
		}
		_, high, _ = forwarded(high, int32(in.Tiny))
		out.V[3] = int64(neverRead(high))
	case 4:
		out.V[0], out.V[1] = int64(collatz(in.I)), int64(sign(in.A))
	case 5:
		shadows(in, out)
	default:
		if in.P && in.Q {
			panic("it's both, and this is far too long for a felt")
		} else if in.P {
			return
		} else if in.Q { // nothing
		} else {
			sim.Rare()
			out.V[0]++
		}
	}
}

func switches(in In, out *Out) {
	switch mood(in.I % 4) {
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
		break
	}
	switch half := in.Tiny / 2; {
	case half < 0, half > 8 && in.Q:
		return
	case half == 3 || !in.P:
		out.V[2] = int64(half)
	}
	switch in.A / in.B {
	default:
		out.V[3] = 1
	}
}

func labels(in In) (total int32) {
rows:
	for i := range int32(in.I % 9) {
	columns:
		for j := int32(0); j < 5; j++ {
			switch {
			case i == 7 && in.P:
				break rows
			case j > int32(in.J%6):
				continue rows
			case (i+j)%3 == 0:
				continue
			case in.Q:
				if j == 2 {
					break
				}
				for k := range 3 {
					if k == 1 && j == 1 {
						continue columns
					}
					if total > 3000 {
						return -total
					}
					total++
				}
			}
			total += i * j
		}
		total += 1000
	}
	return
}

func ranges(in In, out *Out) {
	n := in.Tiny % 6
	for i := range n { // neither change bears on the turns
		n++
		i *= 2
		out.V[0] += int64(i)
	}
	list := [3]int32{1, 2, in.A}
	for i, v := range list {
		list[(i+1)%3] += v
	}
	for i, v := range &list {
		list[(i+1)%3] += v
	}
	for i, v := range list[1:] {
		list[2] ^= v
		i += 5
		out.V[1] += int64(i)
	}
	for range list {
		out.V[2]++
	}
	for _, v := range []int8{in.Tiny, -3} {
		out.V[2] *= int64(v)
	}
	for i := range list {
		out.V[3+i] = int64(list[i])
	}
}

func sorted(a, b int32) (low, high int32, swapped bool) {
	if low, high = a, b; a > b {
		return high, low, true
	}
	return
}

func neverRead(n int32) (result int32) {
	result = n
	return n + 1
}

func forwarded(a, b int32) (int32, int32, bool) { return sorted(a+1, b) }

func spread(low, high int32, _ bool) int32 { return high - low }

func collatz(n uint8) int {
	steps := 0
	for {
		if n <= 1 || steps == 9 {
			return steps
		}
		if steps++; n%2 == 0 {
			n /= 2
			continue
		}
		n = 3*n + 1
	}
}

func sign(n int32) int8 {
	switch {
	case n < 0:
		return -1
	case n > 0:
		return 1
	default:
		return 0
	}
}

func shadows(in In, out *Out) {
	x, sign := in.A, sign(in.B)
	p := &x
	if x := x + 1; in.P {
		x := x * 2
		*p += x
	} else if x := x - 7; in.Q {
		*p -= x
	}
	{
		x := int64(sign)
		out.V[1] = x
	}
	var unused, overwritten [2]int8
	overwritten[0] = 1
	loop, match, self := x, len(unused), in.I
	out.V[0], out.V[2], out.V[3] = int64(loop), int64(match), int64(self)
}
