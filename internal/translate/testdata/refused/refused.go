// Package refused is Go that has no Cairo. The translator must stop at each marked line, with those words.
package refused

import (
	"math/bits"

	"github.com/tickproof/tickproof/world"
)

type (
	List struct {
		Items [4]int32
		At    int
	}
	Field struct{ Cells [23][23]bool }
	Rival struct {
		world.Other
		Seen List
	}
)

func swap(a, b *int32) { *a, *b = *b, *a }

func Alias(l *List) {
	swap(&l.Items[0], &l.Items[1])
	swap(&l.Items[0], &l.Items[l.At]) // a call whose arguments may point to one value
}

func add(to *int32, from *List) { *to += from.Items[0] }

func AliasOfAPart(l *List) {
	first := &l.Items[l.At]
	add(first, l) // a call whose arguments may point to one value
}

func Reassigned(l *List) {
	best := &l.Items[0]
	best = &l.Items[1] // a pointer or a slice that is assigned again; keep an index
	*best = 1
}

func first(l *List) *int32 { return &l.Items[0] } // Returned: a function that returns a pointer or a slice

func Returned(l *List) { *first(l) = 1 }

func Kept(l *List) {
	all := [1]*List{l} // a pointer or a slice inside an array or a struct
	all[0].At = 1
}

func Compared(l *List) bool {
	return &l.Items[0] == &l.Items[l.At] // a pointer that is compared
}

func Nil(l *List) {
	var p *List // a pointer or a slice that starts as nil
	l.At = p.At
}

func Capacity(l *List) {
	l.At = len(l.Items[:1][:3]) // a slice whose end depends on a capacity
}

func forget(r Rival) { r.Seen.At = 0 } // CopyOfARival: a helper's write to its own copy of a second entity

func CopyOfARival(r Rival) { forget(r) }

type Scorer struct {
	world.Other
	Seen  List
	Total *List
}

func (s *Scorer) forget() { s.Seen.At = 0 }

func (s Scorer) peek() { s.forget() } // AddressOfACopy: a helper's write to its own copy of a second entity

func AddressOfACopy(s Scorer) {
	s.peek()
	s.Total.At = s.Seen.At
}

func Large(f *Field) {} // [23][23]bool, which has more than 512 integers and booleans

func Text(l *List) {
	name := "four" // a string; use integer constants
	l.At = len(name)
}

func Outside(l *List) {
	for l.At = range 3 { // a range that assigns to variables outside it
	}
}

func Spawns(*world.Spawner[List]) {} // a system that spawns into a pool

func Removes() world.Fate { return world.Remove } // a system that removes a pool's entity

// The rest are outside the subset, for the circuit compiler's reasons.

func Float(l *List) {
	l.At = int(float64(l.At) * 1.5) // floating point; use integers
}

func Library(l *List) {
	l.At = bits.Len(uint(l.At)) // a call of bits.Len: the standard library
}

func Recursive(l *List) {
	Recursive(l) // recursion: refused.Recursive calls itself
}

func Deferred(l *List) {
	defer Float(l) // defer; make the call before each return
}

var calls int

func Counted(l *List) {
	calls++ // the package variable calls, which may be written at or through refused/refused.go:
}
