package msm

import "github.com/consensys/gnark-crypto/ecc/bn254/fr"

// A number is a scalar's plain value, least significant limb first.
type number = [fr.Limbs]uint64

// windows returns how many signed digits of a width it takes to write a scalar.
func windows(width int) int { return fr.Bits/width + 1 }

// digit returns one of n's digits in base 2^width, from −2^(width−1) to 2^(width−1).
// This is Booth's recoding: a window's top bit counts as negative and carries into the next
// window, so no digit depends on another.
func digit(n *number, window, width int) int {
	var raw uint64 // the window, above the bit that precedes it
	if at := window*width - 1; at < 0 {
		raw = n[0] << 1
	} else {
		limb, shift := at/64, uint(at%64)
		if raw = n[limb] >> shift; limb+1 < len(n) {
			raw |= n[limb+1] << (64 - shift)
		}
	}
	raw &= 2<<width - 1
	return int((raw+1)>>1) - int(raw>>width<<width)
}

// bestWidth returns the width that takes the fewest additions to build a table and use it count times.
func bestWidth(count int) int {
	const widest = 17 // 15 windows, and 64 MB in G1
	cost := func(width int) int { return windows(width) * (count + 1<<(width-1)) }
	best := 1
	for width := 2; width <= widest; width++ {
		if cost(width) < cost(best) {
			best = width
		}
	}
	return best
}
