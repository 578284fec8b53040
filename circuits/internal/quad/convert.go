package quad

import (
	"math/bits"
	"unsafe"
)

// An Element is an fp.Element or an fr.Element.
type Element = [4]uint64

const elementSize = 32

// Elements returns the memory of items that are made of nothing but elements, such as points.
func Elements[T any](items []T) []Element {
	var item T
	return unsafe.Slice((*Element)(unsafe.Pointer(unsafe.SliceData(items))), len(items)*int(unsafe.Sizeof(item)/elementSize))
}

// A Pick is twice an index, plus 1 if the item there is to be negated.
type Pick uint32

// Load sets the i'th element of z to from[stride·index], with the i'th pick's index. It ignores the picks' signs, and
// does not check that their indices are in range. z has width 2 and height 256.
func (f *Field) Load(z []Quad, from []Element, stride int, picks []Pick) {
	_ = picks[4*len(z)-1]
	load(f, len(z), &z[0], &from[0], &picks[0], stride*elementSize)
}

// LoadSigned is Load, but obeys the signs.
func (f *Field) LoadSigned(z []Quad, from []Element, stride int, picks []Pick) {
	_ = picks[4*len(z)-1]
	loadSigned(f, len(z), &z[0], &from[0], &picks[0], stride*elementSize)
}

// Of returns four elements as Load does.
func (f *Field) Of(elements [4]Element) Quad {
	var z [1]Quad
	f.Load(z[:], elements[:], 1, []Pick{0, 2, 4, 6})
	return z[0]
}

// Prefetch starts to bring into the cache what Load would read.
func Prefetch(from []Element, stride int, picks []Pick) {
	if len(picks) > 0 {
		prefetch(len(picks), &from[0], &picks[0], stride*elementSize)
	}
}

const storeBlock = 8

// Store sets to[stride·i] to the i'th element of x, whose width is at most 44.
func (f *Field) Store(to []Element, stride int, x []Quad) {
	var block [storeBlock]Quad
	for at := 0; at < len(x); at += storeBlock {
		some := block[:min(storeBlock, len(x)-at)]
		f.Mul(some, x[at:], f.unshift[:])
		f.Reduce(some, some)
		for i := range 4 * len(some) {
			f.pack(&to[stride*(4*at+i)], &some[i>>2], i&3)
		}
	}
}

// pack writes a lane of height below 1 as words, and adds the modulus if it is negative.
func (f *Field) pack(to *Element, q *Quad, lane int) {
	const mask = 1<<limbBits - 1
	l0 := int64(q[0][lane])
	l1 := int64(q[1][lane]) + l0>>limbBits
	l2 := int64(q[2][lane]) + l1>>limbBits
	l3 := int64(q[3][lane]) + l2>>limbBits
	l4 := int64(q[4][lane]) + l3>>limbBits
	l5 := int64(q[5][lane]) + l4>>limbBits
	negative := uint64(l5 >> 63)
	p0, p1, p2, p3 := f.words[0]&negative, f.words[1]&negative, f.words[2]&negative, f.words[3]&negative
	w0, w1, w2, w3 := l0&mask|l1<<44, l1&mask>>20|l2&mask<<24, l2&mask>>40|l3&mask<<4|l4<<48, l4&mask>>16|l5<<28
	p0, carry := bits.Add64(p0, uint64(w0), 0)
	p1, carry = bits.Add64(p1, uint64(w1), carry)
	p2, carry = bits.Add64(p2, uint64(w2), carry)
	p3, _ = bits.Add64(p3, uint64(w3), carry)
	to[0], to[1], to[2], to[3] = p0, p1, p2, p3
}
