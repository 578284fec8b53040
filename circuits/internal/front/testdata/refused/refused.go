// Package refused is Go that has no circuit. The compiler must stop at each marked line, with those words.
package refused

import (
	_ "embed"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"time"
	"unsafe"

	"github.com/tickproof/tickproof/circuits/internal/testgames/calc"
	"github.com/tickproof/tickproof/sim"
)

type (
	In  = calc.In
	Out = calc.Out
)

func Float(in In, out *Out, _ *calc.Fixed) {
	out.V[0] = int64(float64(in.I8) * 1.5) // cannot prove floating point; use integers, with sim.Scale
}

var prices = map[uint8]int64{1: 2}

func Map(in In, out *Out, _ *calc.Fixed) {
	out.V[0] = prices[in.U8] // cannot prove a map; use an array
}

func Append(in In, out *Out, _ *calc.Fixed) {
	var list []int64
	list = append(list, in.I64) // cannot prove a slice that grows or is made; use an array and a count, or a world.Pool
	out.V[0] = list[0]
}

func OpenLoop(in In, out *Out, _ *calc.Fixed) {
	for range in.I32 { // cannot prove this loop: its bound is not a constant
		out.V[0] = 1
	}
}

func EndlessLoop(in In, out *Out, _ *calc.Fixed) {
	for { // cannot prove this loop: its bound is not a constant
		out.V[0] = 1
	}
}

func factorial(n uint8) uint8 {
	if n == 0 {
		return 1
	}
	return n * factorial(n-1) // Recursion: cannot prove recursion: refused.factorial calls itself; write it as a loop
}

func Recursion(in In, out *Out, _ *calc.Fixed) { out.V[0] = int64(factorial(in.U8)) }

func Goroutine(in In, out *Out, fixed *calc.Fixed) {
	go Map(in, out, fixed) // cannot prove goroutines or channels; systems run one after another
}

func Print(in In, _ *Out, _ *calc.Fixed) {
	fmt.Println(in.I8) // cannot prove a call of fmt.Println: a system can do no I/O; show the state with Draw or Trace
}

func Clock(_ In, out *Out, _ *calc.Fixed) {
	now := time.Now() // cannot prove a call of time.Now: a tick has no clock; count ticks
	out.V[0] = now.Unix()
}

func Random(_ In, out *Out, _ *calc.Fixed) {
	out.V[0] = rand.Int64() // cannot prove a call of rand.Int64: every player must draw the same numbers; take a *sim.Rand
}

func Library(in In, out *Out, _ *calc.Fixed) {
	out.V[0] = int64(bits.OnesCount8(in.U8)) // the standard library is outside the circuit; write it as a function of your own
}

var calls int64

func PackageVariable(_ In, _ *Out, _ *calc.Fixed) {
	calls = 1 // cannot prove the package variable calls, which may be written at or through
}

var table [2]int64

func set(at *int64) { *at = 3 }

func init() { set(&table[0]) }

func FilledTable(in In, out *Out, _ *calc.Fixed) {
	out.V[0] = table[in.U8&1] // cannot prove the package variable table, which may be written at or through
}

var list = []int64{1, 2}

func init() { copy(list, []int64{3}) }

func SharedSlice(_ In, out *Out, _ *calc.Fixed) {
	out.V[0] = list[0] // keep what changes in the state, and make a table with a literal or a top-level function
}

func Unsafe(in In, out *Out, _ *calc.Fixed) {
	out.V[0] = int64(*(*int8)(unsafe.Pointer(&in.U8))) // cannot prove unsafe; convert the value instead
}

func AliasInARow(in In, out *Out, _ *calc.Fixed) {
	at := &out.V[0]
	if in.P {
		sim.Rare() // cannot prove a pointer or slice assigned in a rare block or a box loop; keep an index instead
		at = &out.V[1]
	}
	*at = 1
}

func AliasByIndex(in In, out *Out, _ *calc.Fixed) {
	aliases := [2]*int64{&out.V[0], &out.V[1]}
	*aliases[in.U8&1] = 1 // cannot prove a pointer or slice picked by a variable index; use an array of values
}

func Constant(in In, _ *Out, fixed *calc.Fixed) {
	fixed.Limit = in.Small // cannot prove this write: Fixed.Limit has no range, so it is a constant; give it one
}

func Overflow(in In, out *Out, _ *calc.Fixed) {
	out.V[0] = int64(in.I32 + 1) // it may overflow int32, as its result can be -2147483647..2147483648; narrow a range
}

func Negation(in In, out *Out, _ *calc.Fixed) {
	out.V[0] = int64(-in.I8) // it may overflow int8
}

func DivisionByZero(in In, out *Out, _ *calc.Fixed) {
	out.V[0] = int64(100 / in.Small) // cannot prove this division: the divisor (-5..20) may be zero; test it first
}

func next(n *uint8) uint8 {
	*n++
	return *n
}

func OpenOrder(in In, out *Out, _ *calc.Fixed) {
	out.V[0] = int64(in.U8 + next(&in.U8)) // it changes an operand of the same statement, and Go leaves their order open
}

func Closure(in In, out *Out, _ *calc.Fixed) {
	twice := func() int64 { return 2 * int64(in.I8) } // cannot prove a function value; call a top-level function
	out.V[0] = twice()
}

func Interface(in In, out *Out, _ *calc.Fixed) {
	var boxed any = in.I64 // cannot prove an interface value; use a concrete type
	out.V[0] = boxed.(int64)
}

func Defer(_ In, out *Out, _ *calc.Fixed) {
	defer set(&out.V[0]) // cannot prove defer; make the call before each return
}

func Goto(in In, out *Out, _ *calc.Fixed) {
	if in.P {
		goto end // cannot prove goto; use a loop
	}
	out.V[0] = 1
end:
}

func NilPointer(in In, out *Out, _ *calc.Fixed) {
	var at *int64
	if in.P {
		at = &out.V[0]
	}
	*at = 1 // the pointer may be nil
}

func Text(in In, out *Out, _ *calc.Fixed) {
	out.V[0] = int64("abc"[in.Tiny]) // cannot prove a string; use an array of integers
}

func MovingBoxes(in In, out *Out, _ *calc.Fixed) {
	var boxes sim.Boxes
	boxes.Add(sim.Box{X: in.Small})
	if boxes.Touch(sim.Box{}) { // cannot prove this query: its boxes must be constants that Start sets
		out.V[0] = 1
	}
}

func GrowingBox(in In, out *Out, _ *calc.Fixed) {
	var boxes sim.Boxes
	boxes.Add(sim.Box{})
	if boxes.Touch(sim.Box{W: in.Small}) { // cannot prove this query: the box's size must be a constant
		out.V[0] = 1
	}
}

func RewoundCursor(in In, out *Out, _ *calc.Fixed) {
	var boxes sim.Boxes
	boxes.Surround(sim.Box{W: 9, H: 9}, 1)
	var at sim.Cursor
	for boxes.Next(&at, sim.Box{X: in.Small}) { // cannot prove this loop: only its condition may move its cursor
		at = sim.Cursor{}
	}
}

//go:embed refused.go
var level []byte

func Embedded(in In, out *Out, _ *calc.Fixed) {
	out.V[0] = int64(level[in.Tiny]) // cannot prove the package variable level; give it an initialiser of its own
}

type tower struct{ level int64 }

var towers = [2]tower{}

func (t *tower) upgrade() { t.level++ }

func upgradeAll(list []tower) {
	for i := range list {
		t := &list[i]
		t.upgrade()
	}
}

func init() { upgradeAll(towers[:]) }

func WrittenFarAway(_ In, out *Out, _ *calc.Fixed) {
	out.V[0] = towers[1].level // cannot prove the package variable towers, which may be written at or through
}

func three() (int64, [2]int64, int64) { return 1, [2]int64{}, 3 }

func last(_ int64, _ any, c int64) int64 { return c }

func ResultsToInterface(_ In, out *Out, _ *calc.Fixed) {
	out.V[0] = last(three()) // cannot prove an interface value
}

func Search(in In, out *Out, _ *calc.Fixed) {
	for x := in.U16; x != 7; x *= 3 { // or write it as for range N { if done { break } ... }
		out.V[0] = 1
	}
}
