// Package codec converts a game's setups and inputs to and from the forms that transcripts hold.
package codec

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"unicode"
	"unsafe"

	"github.com/tickproof/tickproof/internal/plan"
)

// maxMask is the most booleans that are written as one number.
const maxMask = 32

// An Input converts inputs of type I.
type Input[I any] struct {
	leaves  []plan.Leaf
	columns []column
}

// A column is one number of a transcript's input: a leaf, or a bit mask of booleans.
type column struct {
	name     string
	leaves   []plan.Leaf
	min, max int64
}

// NewInput returns the converter of an input type, given its leaves.
func NewInput[I any](leaves []plan.Leaf) *Input[I] {
	c := &Input[I]{leaves: leaves}
	c.addColumns(reflect.TypeFor[I](), leaves, false)
	return c
}

// addColumns takes a type's leaves from the front of the list, and returns the rest.
func (c *Input[I]) addColumns(t reflect.Type, leaves []plan.Leaf, nested bool) []plan.Leaf {
	switch {
	case nested && isMask(t):
		n, path := t.NumField(), leaves[0].Path
		c.columns = append(c.columns, column{keyPath(path[:strings.LastIndex(path, ".")]), leaves[:n], 0, 1<<n - 1})
		return leaves[n:]
	case t.Kind() == reflect.Struct:
		for f := range t.Fields() {
			leaves = c.addColumns(f.Type, leaves, true)
		}
		return leaves
	case t.Kind() == reflect.Array:
		for range t.Len() {
			leaves = c.addColumns(t.Elem(), leaves, true)
		}
		return leaves
	}
	c.columns = append(c.columns, column{keyPath(leaves[0].Path), leaves[:1], leaves[0].Min, leaves[0].Max})
	return leaves[1:]
}

func isMask(t reflect.Type) bool {
	if t.Kind() != reflect.Struct || t.NumField() == 0 || t.NumField() > maxMask {
		return false
	}
	for f := range t.Fields() {
		if f.Type.Kind() != reflect.Bool {
			return false
		}
	}
	return true
}

// Decode reads a transcript's numbers into an input.
func (c *Input[I]) Decode(numbers []int64, input *I) error {
	if len(numbers) != len(c.columns) {
		var names []string
		for _, col := range c.columns {
			names = append(names, col.name)
		}
		return fmt.Errorf("want the %d values [%s], not %d", len(names), strings.Join(names, ", "), len(numbers))
	}
	for i, col := range c.columns {
		n := numbers[i]
		if err := col.check(n); err != nil {
			return err
		}
		for bit := range col.leaves {
			if len(col.leaves) > 1 {
				n = numbers[i] >> bit & 1
			}
			col.leaves[bit].Set(unsafe.Pointer(input), n)
		}
	}
	return nil
}

// Encode returns an input's numbers for a transcript.
func (c *Input[I]) Encode(input *I) []int64 {
	numbers := make([]int64, len(c.columns))
	for i, col := range c.columns {
		numbers[i] = col.get(unsafe.Pointer(input))
	}
	return numbers
}

// Check returns an error if an input is outside its ranges.
func (c *Input[I]) Check(input *I) error {
	for _, col := range c.columns {
		if err := col.check(col.get(unsafe.Pointer(input))); err != nil {
			return err
		}
	}
	return nil
}

func (col column) get(input unsafe.Pointer) (n int64) {
	for bit := range col.leaves {
		n |= col.leaves[bit].Get(input) << bit
	}
	return n
}

func (col column) check(n int64) error {
	if n < col.min || n > col.max {
		return fmt.Errorf("%s %d is outside %d..%d", col.name, n, col.min, col.max)
	}
	return nil
}

// Row returns the value of each leaf of each seat in turn. An empty seat has each leaf's minimum.
func (c *Input[I]) Row(inputs []I, seats int) []int64 {
	row := make([]int64, 0, seats*len(c.leaves))
	for seat := range seats {
		for i := range c.leaves {
			value := c.leaves[i].Min
			if seat < len(inputs) {
				value = c.leaves[i].Get(unsafe.Pointer(&inputs[seat]))
			}
			row = append(row, value)
		}
	}
	return row
}

// FromRow fills in the inputs of the first seats from a row.
func (c *Input[I]) FromRow(row []int64, inputs []I) {
	for seat := range inputs {
		c.SetValues(&inputs[seat], row[seat*len(c.leaves):])
	}
}

// SetValues fills in an input from one seat's part of a row.
func (c *Input[I]) SetValues(input *I, values []int64) {
	for i := range c.leaves {
		c.leaves[i].Set(unsafe.Pointer(input), values[i])
	}
}

// LegalValues is the reverse of SetValues, but gives a value outside its range as the nearest inside.
func (c *Input[I]) LegalValues(input *I, values []int64) {
	for i := range c.leaves {
		l := &c.leaves[i]
		values[i] = min(max(l.Get(unsafe.Pointer(input)), l.Min), l.Max)
	}
}

// Idle returns the legal input nearest to zero.
func (c *Input[I]) Idle() (input I) {
	for _, l := range c.leaves {
		l.Set(unsafe.Pointer(&input), min(max(0, l.Min), l.Max))
	}
	return input
}

// Random returns any legal input.
func (c *Input[I]) Random(random *rand.Rand) (input I) {
	for _, l := range c.leaves {
		n := random.Uint64()
		if span := uint64(l.Max) - uint64(l.Min); span < math.MaxUint64 {
			n %= span + 1
		}
		l.Set(unsafe.Pointer(&input), l.Min+int64(n))
	}
	return input
}

// keyPath writes a path of Go fields as JSON keys: "Config.SuddenDeath" is "config.suddenDeath", and "NPCCount" is "npcCount".
func keyPath(path string) string {
	names := strings.Split(path, ".")
	for n, name := range names {
		letters := []rune(name)
		for i := 0; i < len(letters) && unicode.IsUpper(letters[i]); i++ {
			if i > 0 && i+1 < len(letters) && unicode.IsLower(letters[i+1]) {
				break
			}
			letters[i] = unicode.ToLower(letters[i])
		}
		names[n] = string(letters)
	}
	return strings.Join(names, ".")
}
