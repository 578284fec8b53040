package plan

import (
	"fmt"
	"reflect"
	"unsafe"
)

// Get returns the leaf's value in the state, input or setup at base. True is 1.
func (l *Leaf) Get(base unsafe.Pointer) int64 {
	switch at := unsafe.Add(base, l.Offset); l.Type.Kind() {
	case reflect.Bool, reflect.Uint8:
		return int64(*(*uint8)(at))
	case reflect.Int8:
		return int64(*(*int8)(at))
	case reflect.Int16:
		return int64(*(*int16)(at))
	case reflect.Uint16:
		return int64(*(*uint16)(at))
	case reflect.Int32:
		return int64(*(*int32)(at))
	case reflect.Uint32:
		return int64(*(*uint32)(at))
	case reflect.Int:
		return int64(*(*int)(at))
	case reflect.Uint:
		return int64(*(*uint)(at))
	default:
		return *(*int64)(at)
	}
}

// Set writes the leaf's value in the state, input or setup at base. A value that does not fit wraps.
func (l *Leaf) Set(base unsafe.Pointer, value int64) {
	switch at := unsafe.Add(base, l.Offset); {
	case l.Type.Kind() == reflect.Bool:
		*(*bool)(at) = value != 0
	case l.Type.Size() == 1:
		*(*int8)(at) = int8(value)
	case l.Type.Size() == 2:
		*(*int16)(at) = int16(value)
	case l.Type.Size() == 4:
		*(*int32)(at) = int32(value)
	default:
		*(*int64)(at) = value
	}
}

// Check returns an error if a value is outside the leaf's range.
func (l *Leaf) Check(value int64) error {
	if value < l.Min || value > l.Max {
		return fmt.Errorf("%d is outside %d..%d", value, l.Min, l.Max)
	}
	return nil
}

// Values returns the canonical value of each leaf of a state. What means nothing
// between ticks, a player's input or a pool's empty slot, reads as its minimum.
func (p *Plan) Values(state unsafe.Pointer) []int64 {
	values := make([]int64, len(p.Leaves))
	live := 0 // the length of the pool at hand, which comes before its slots
	for i := range p.Leaves {
		l := &p.Leaves[i]
		values[i] = l.Get(state)
		switch pooled := l.Kind != nil && l.Kind.Pool; {
		case pooled && l.Entity < 0:
			live = int(values[i])
		case pooled && l.Entity >= live, l.Role == Input:
			values[i] = l.Min
		}
	}
	return values
}
