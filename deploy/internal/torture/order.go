//nolint:gocritic,staticcheck // odd code is what is tested
package torture

// Order is calls that write, among others in one statement.
func Order(which Case, in In, out *Out) {
	n, list := in.A%5, [4]int32{1, 2, 3, 4}
	switch which % 8 {
	case 0:
		if in.P && bump(&n) > 2 || in.Q && bump(&n) < 0 {
			out.V[0] = 1
		}
	case 1:
		out.V[0] = int64(twice(n) + bump(&n)*twice(n) - bump(&n))
	case 2:
		for bump(&n) < 4 && twice(n) != 4 {
			out.V[0]++
		}
		for bump(&list[in.I%4])+1 < 7 {
			out.V[1]++
		}
	case 3:
		switch twice(n) {
		case bump(&n), bump(&n):
			out.V[0] = 1
		case bump(&n):
			out.V[0] = 2
		}
	case 4:
		list[in.I%4] = bump(&list[(in.I+1)%4])
		list[bump(&n)&3] += twice(n)
	case 5:
		i := in.I % 4
		i, list[i] = (i+1)%4, 9
		list[i], list[in.J%5] = list[in.J%4], list[i]
		n, list[0], list[0] = list[0], n, n+1
	case 6: // only the side that runs may panic
		if in.B != 0 && in.A/in.B > 1 || in.I < 4 && list[in.I] == 2 {
			out.V[0] = 1
		}
		_ = list[in.J%5]
	default:
		out.V[0] = either(in.P && n > 0, bump(&n))
		if in.Q {
			bump(&n)
		} else if bump(&n) > 3 {
			out.V[0] = -1
		}
	}
	out.V[4], out.V[5] = int64(n), int64(list[0]+10*list[1]+100*list[2]+1000*list[3])
}

func bump(n *int32) int32 {
	*n++
	return *n
}

func twice(n int32) int32 { return 2 * n }

func either(ok bool, n int32) int64 {
	if ok {
		return int64(n)
	}
	return 0
}
