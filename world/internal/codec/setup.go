package codec

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/tickproof/tickproof/internal/plan"
	"github.com/tickproof/tickproof/internal/strict"
	"github.com/tickproof/tickproof/sim"
)

// The options of a setup field's `setup` tag.
const (
	required = "required" // its key may not be left out
	upTo     = "upto"     // an array's list may be shorter; the rest is zero
)

// A Setup converts setups of type U.
type Setup[U any] struct {
	leaves []plan.Leaf
	byKey  map[string]*plan.Leaf // by key path
}

// NewSetup returns the converter of a setup type, or says why a transcript cannot hold it.
func NewSetup[U any]() (*Setup[U], error) {
	t := reflect.TypeFor[U]()
	if t.Kind() != reflect.Struct {
		return nil, fmt.Errorf("it is a %v; make it a struct, an empty one if the game has no settings", t)
	}
	for f := range t.Fields() {
		if sim.IsTranscriptKey(f.Name) {
			return nil, fmt.Errorf("%s is a key of the transcript itself; rename the field", f.Name)
		}
	}
	leaves, err := plan.Flatten(t)
	if err != nil {
		return nil, err
	}
	c := &Setup[U]{leaves: leaves, byKey: map[string]*plan.Leaf{}}
	for i := range leaves {
		c.byKey[keyPath(leaves[i].Path)] = &leaves[i]
	}
	return c, checkFields(t)
}

func checkFields(t reflect.Type) error {
	for t.Kind() == reflect.Array {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return nil
	}
	for f := range t.Fields() {
		if !f.IsExported() || fieldByKey(t, f.Name) != f.Index[0] {
			return fmt.Errorf("%v.%s cannot be a key; export it, under a name that differs from the others by more than letter case", t, f.Name)
		}
		for _, option := range options(f) {
			if option != required && (option != upTo || f.Type.Kind() != reflect.Array) {
				return fmt.Errorf("%v.%s: the setup tag takes %q and, on an array, %q; not %q", t, f.Name, required, upTo, option)
			}
		}
		if err := checkFields(f.Type); err != nil {
			return err
		}
	}
	return nil
}

func options(f reflect.StructField) []string {
	return strings.FieldsFunc(f.Tag.Get("setup"), func(r rune) bool { return r == ',' })
}

func has(f reflect.StructField, option string) bool { return slices.Contains(options(f), option) }

func fieldByKey(t reflect.Type, key string) int {
	for f := range t.Fields() {
		if strict.SameKey(f.Name, key) {
			return f.Index[0]
		}
	}
	return -1
}

// Check returns an error if a setup is outside its ranges, or fails its own Validate.
func (c *Setup[U]) Check(setup *U) error {
	for _, l := range c.leaves {
		if err := l.Check(l.Get(unsafe.Pointer(setup))); err != nil {
			return strict.At(keyPath(l.Path), err)
		}
	}
	if own, ok := any(setup).(interface{ Validate() error }); ok {
		return own.Validate()
	}
	return nil
}

// presets returns the values that a type T names by having a method Presets() map[string]T.
func presets(t reflect.Type) map[string]reflect.Value {
	method := reflect.New(t).MethodByName("Presets")
	if !method.IsValid() || method.Type() != reflect.FuncOf(nil, []reflect.Type{reflect.MapOf(reflect.TypeFor[string](), t)}, false) {
		return nil
	}
	named := map[string]reflect.Value{}
	for name, value := range method.Call(nil)[0].Seq2() {
		named[name.String()] = value
	}
	return named
}

// Encode returns a setup as a JSON object with every key, and a preset by its name.
func (c *Setup[U]) Encode(setup *U) json.RawMessage {
	return json.RawMessage(encodeFields(reflect.ValueOf(setup).Elem()))
}

func encode(v reflect.Value, trim bool) string {
	named := presets(v.Type())
	for _, name := range slices.Sorted(maps.Keys(named)) {
		if v.Equal(named[name]) {
			text, _ := json.Marshal(name) // a string always encodes
			return string(text)
		}
	}
	switch {
	case v.Kind() == reflect.Struct:
		return encodeFields(v)
	case v.Kind() == reflect.Array:
		n := v.Len()
		for trim && n > 0 && v.Index(n-1).IsZero() {
			n--
		}
		items := make([]string, n)
		for i := range items {
			items[i] = encode(v.Index(i), false)
		}
		return "[" + strings.Join(items, ",") + "]"
	case v.CanInt():
		return fmt.Sprint(v.Int())
	case v.CanUint():
		return fmt.Sprint(v.Uint())
	}
	return fmt.Sprint(v.Bool())
}

func encodeFields(v reflect.Value) string {
	var members []string
	for f, value := range v.Fields() {
		members = append(members, fmt.Sprintf("%q:%s", keyPath(f.Name), encode(value, has(f, upTo))))
	}
	return "{" + strings.Join(members, ",") + "}"
}
