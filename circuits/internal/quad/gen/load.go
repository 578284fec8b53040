package main

import "fmt"

var (
	limbMask = memory("Field_limbMask(AX)")
	twoTo52  = memory("Field_twoTo52(AX)")
)

// picked are the registers that [findPicks] leaves each lane's offset in.
var picked = [4]string{"R9", "R10", "R11", "R12"}

// findPicks reads four picks at DX, and multiplies them by the stride in R8.
func findPicks() (lines []string) {
	for lane, r := range picked {
		lines = append(lines, fmt.Sprintf("MOVL %d(DX), %s", 4*lane, r), "SHRL $1, "+r, "IMULQ R8, "+r)
	}
	return lines
}

func (b *body) shift(x *value, left int) *value {
	if left < 0 {
		return b.emit("VPSRLQ", 1, memory("$%d", -left), x)
	}
	return b.emit("VPSLLQ", 1, memory("$%d", left), x)
}

// load returns the picked elements of the array at SI, times 2⁸.
func (b *body) load() (z number) {
	var pairs [4]*value // words 0 and 2, then 1 and 3, of lanes 0 and 1; then of lanes 2 and 3
	for lane := 0; lane < 4; lane += 2 {
		x, y := b.clone(memory("(SI)(%s*1)", picked[lane])), b.clone(memory("(SI)(%s*1)", picked[lane+1]))
		pairs[lane], pairs[lane+1] = b.emit("VPUNPCKLQDQ", 1, y, x), b.emit("VPUNPCKHQDQ", 1, y, x)
	}
	var words [4]*value
	for i := range words {
		words[i] = b.emit("VPERM2I128", 3, memory("$%d", 0x20+i/2*0x11), pairs[2+i%2], pairs[i%2])
	}
	const size = 44
	for j := range z {
		var limb *value
		for i, word := range words {
			if left := 64*i + 8 - size*j; -64 < left && left < size {
				if part := b.shift(word, left); limb == nil {
					limb = part
				} else {
					limb = b.emit("VPOR", 1, part, limb)
				}
			}
		}
		z[j] = b.sub(b.emit("VPOR", 1, twoTo52, b.emit("VPAND", 1, limbMask, limb)), twoTo52)
	}
	return z
}

// signed negates the lanes whose picks are odd.
func (b *body) signed(x number) (z number) {
	signs := b.shift(b.emit("VPMOVZXDQ", 4, memory("(DX)")), 63)
	for j := range z {
		z[j] = b.emit("VXORPD", 1, signs, x[j])
	}
	return z
}
