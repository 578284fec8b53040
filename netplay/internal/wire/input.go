package wire

import (
	"fmt"
	"math/bits"
)

// MaxInputBits is the size of the widest input of one player.
const MaxInputBits = 256

// A Range is the values that one field of an input may have, both ends included.
type Range struct{ Min, Max int64 }

func (r Range) span() uint64 { return uint64(r.Max) - uint64(r.Min) }

// A Format is the encoding of one round's packets. An input is its fields' offsets from their
// minimums, each in as many bits as its range needs, lowest bit first, and then zeros to a whole byte.
type Format struct {
	Players int
	Width   int // bytes in one player's input
	fields  []Range
}

// NewFormat returns the format for some players whose inputs have these fields.
func NewFormat(players int, fields []Range) (*Format, error) {
	size := 0
	for i, r := range fields {
		if r.Min > r.Max {
			return nil, fmt.Errorf("input field %d: the range %d..%d is empty; give the minimum first", i, r.Min, r.Max)
		}
		size += bits.Len64(r.span())
	}
	if size > MaxInputBits {
		return nil, fmt.Errorf("a player's input takes %d bits, and a packet has room for %d; narrow its ranges", size, MaxInputBits)
	}
	return &Format{Players: players, Width: max(1, (size+7)/8), fields: append([]Range(nil), fields...)}, nil
}

// Pack writes an input, unless a value is outside its range.
func (f *Format) Pack(input []byte, values []int64) error {
	clear(input)
	at := 0
	for i, r := range f.fields {
		if values[i] < r.Min || values[i] > r.Max {
			return fmt.Errorf("field %d: %d is outside %d..%d", i, values[i], r.Min, r.Max)
		}
		offset := uint64(values[i]) - uint64(r.Min)
		for left := bits.Len64(r.span()); left > 0; {
			n := min(left, 8-at%8)
			input[at/8] |= byte(offset << (at % 8))
			offset, at, left = offset>>n, at+n, left-n
		}
	}
	return nil
}

// Unpack reads a legal input.
func (f *Format) Unpack(values []int64, input []byte) {
	at := 0
	for i, r := range f.fields {
		size := bits.Len64(r.span())
		values[i] = int64(uint64(r.Min) + readBits(input, at, size))
		at += size
	}
}

// legal reports whether Pack could have written the input.
func (f *Format) legal(input []byte) bool {
	at := 0
	for _, r := range f.fields {
		size := bits.Len64(r.span())
		if readBits(input, at, size) > r.span() {
			return false
		}
		at += size
	}
	return readBits(input, at, 8*f.Width-at) == 0
}

func readBits(data []byte, at, size int) (value uint64) {
	for done := 0; done < size; {
		n := min(size-done, 8-at%8)
		value |= uint64(data[at/8]>>(at%8)) & (1<<n - 1) << done
		at, done = at+n, done+n
	}
	return value
}
