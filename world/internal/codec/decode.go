package codec

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/internal/plan"
	"github.com/tickproof/tickproof/internal/strict"
)

type decoder struct {
	*strict.Reader
	leaves map[string]*plan.Leaf
}

// Decode reads a JSON object over the defaults in setup. An error starts with the key path.
func (c *Setup[U]) Decode(data []byte, setup *U) error {
	r, err := strict.Open(data)
	if err != nil {
		return strict.At("setup", err)
	}
	return decoder{r, c.byKey}.object(reflect.ValueOf(setup).Elem(), "")
}

func (d decoder) value(v reflect.Value, path string, short bool) error {
	if d.AtText() {
		if named := presets(v.Type()); len(named) > 0 {
			return strict.At(path, d.preset(v, named))
		}
	}
	switch v.Kind() {
	case reflect.Struct:
		return d.object(v, path)
	case reflect.Array:
		return d.list(v, path, short)
	case reflect.Bool:
		b, err := d.Bool()
		v.SetBool(b)
		return strict.At(path, err)
	}
	n, err := d.Integer(d.leaves[path].Min, d.leaves[path].Max)
	v.Set(reflect.ValueOf(n).Convert(v.Type()))
	return strict.At(path, err)
}

func (d decoder) preset(v reflect.Value, named map[string]reflect.Value) error {
	given, err := d.Text()
	if err != nil {
		return err
	}
	names := slices.Sorted(maps.Keys(named))
	for _, name := range names {
		if strings.EqualFold(name, given) {
			v.Set(named[name])
			return nil
		}
	}
	return fmt.Errorf("none is called %.40q; the names are %s", given, strings.Join(names, ", "))
}

func (d decoder) object(v reflect.Value, path string) error {
	t := v.Type()
	seen := make([]bool, t.NumField())
	err := d.Object(path, func(key string) error {
		i := fieldByKey(t, key)
		if i < 0 {
			return strict.At(path, unknownKey(t, key, path == ""))
		}
		seen[i] = true
		f := t.Field(i)
		return d.value(v.Field(i), strings.TrimPrefix(path+"."+keyPath(f.Name), "."), has(f, upTo))
	})
	if err != nil {
		return err
	}
	for f := range t.Fields() {
		if has(f, required) && !seen[f.Index[0]] {
			return strict.At(path, fmt.Errorf("the key %q is missing; add it", keyPath(f.Name)))
		}
	}
	return nil
}

func unknownKey(t reflect.Type, key string, top bool) error {
	var keys []string
	for f := range t.Fields() {
		keys = append(keys, keyPath(f.Name))
	}
	switch {
	case len(keys) == 0:
		return fmt.Errorf("the key %.40q is unknown; remove it", key)
	case top:
		return fmt.Errorf("the key %.40q is unknown; the setup's keys are %s", key, strings.Join(keys, ", "))
	}
	return fmt.Errorf("the key %.40q is unknown; the keys here are %s", key, strings.Join(keys, ", "))
}

// list reads an array. If it may be short, zero entries are its padding, so the last one given cannot be zero.
func (d decoder) list(v reflect.Value, path string, short bool) error {
	if err := d.BeginList(); err != nil {
		return strict.At(path, err)
	}
	if short {
		v.SetZero()
	}
	n := 0
	for ; d.More(); n++ {
		if n == v.Len() {
			return fmt.Errorf("%s: there are more than %d values; remove the rest", path, n)
		}
		if err := d.value(v.Index(n), fmt.Sprintf("%s[%d]", path, n), false); err != nil {
			return err
		}
	}
	switch {
	case !short && n < v.Len():
		return fmt.Errorf("%s: want %d values, not %d", path, v.Len(), n)
	case short && n > 0 && v.Index(n-1).IsZero():
		return fmt.Errorf("%s[%d]: an entry of all zeros is no entry; fill it in or remove it", path, n-1)
	}
	return nil
}
