package plan

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// leaf gives an integer or a boolean its range.
func (f *flattener) leaf(at site) (Leaf, error) {
	l := at.Leaf
	var ok bool
	if l.Min, l.Max, ok = bounds(l.Type.Kind()); !ok {
		return l, fmt.Errorf("a %v cannot be proved; %s", l.Type, instead(l.Type.Kind()))
	}
	if isID(l.Type) && f.lastID >= 0 {
		l.Min, l.Max = 0, int64(f.lastID)
	}
	declared := strings.Fields(at.ranges)
	switch isBool := l.Type.Kind() == reflect.Bool; {
	case isBool && len(declared) > 0:
		return l, errors.New("a bool takes no range; remove it")
	case len(declared) == 0 && !isBool && !isID(l.Type):
		l.Role = at.unranged
	}
	least, most := l.Min, l.Max
	for _, text := range slices.Backward(declared) { // the first holds, but all must be sound
		lo, hi, err := parseRange(text)
		if err != nil {
			return l, err
		}
		if lo < least || hi > most {
			return l, fmt.Errorf("the range %s does not fit a %v, which holds %d..%d; narrow it, or widen the type", text, l.Type, least, most)
		}
		l.Min, l.Max = lo, hi
	}
	return l, nil
}

// assignRole applies to a leaf what follows from the component or resource that it is in.
func (p *planner) assignRole(l *Leaf, in site) error {
	switch pooled := in.Kind != nil && in.Kind.Pool; {
	case pooled && l.Posted:
		return errors.New("a pool's entities come and go, so they cannot be posted; post a total in a resource")
	case p.events[in.Type]:
		l.Role, l.Min, l.Max = Event, 0, 0
	case in.Type == p.Input && in.Kind == p.Kinds[0]:
		l.Role = Input
	case in.Kind == nil && isRand(in.Type):
		if l.Role = Random; in.ranges != "" {
			return errors.New("the random stream takes no range; remove it")
		}
	case isRound(in.Type):
		return p.assignRoundRole(l, in)
	}
	if l.Posted && l.Role != Variable && l.Role != Constant {
		return errors.New(`events, inputs and the random stream cannot be posted; remove tick:"post"`)
	}
	return nil
}

var indices = regexp.MustCompile(`\[\d+\]`)

// refuseConstants shows the tag that a pool's component needs. It goes where the component is used, since that may be a library's.
func refuseConstants(component string, leaves []Leaf) error {
	var ranges []string
	for _, l := range leaves {
		if l.Role == Constant {
			field := strings.TrimPrefix(indices.ReplaceAllString(l.Path[len(component):], ""), ".")
			ranges = append(ranges, strings.TrimPrefix(field+"=0..99", "="))
		}
	}
	if ranges == nil {
		return nil
	}
	slices.Sort(ranges)
	return fmt.Errorf("%s: a pool's entities have no constants, so each integer needs a range; give it a tag such as range:%q",
		component, strings.Join(slices.Compact(ranges), " "))
}

func (p *planner) assignRoundRole(l *Leaf, round site) error {
	name := strings.TrimPrefix(l.Path, round.Path+".")
	if name != "Tick" && strings.Contains(round.ranges, name+"=") {
		return errors.New("of a world.Round, only Tick takes a range; remove this one")
	}
	if name == "Winner" {
		l.Max = int64(p.Kinds[0].Count)
	}
	return nil
}

// bounds returns what an int64 holds of a type's range. An int has 64 bits on every platform.
func bounds(kind reflect.Kind) (lo, hi int64, ok bool) {
	switch kind {
	case reflect.Bool:
		return 0, 1, true
	case reflect.Int8:
		return math.MinInt8, math.MaxInt8, true
	case reflect.Int16:
		return math.MinInt16, math.MaxInt16, true
	case reflect.Int32:
		return math.MinInt32, math.MaxInt32, true
	case reflect.Int64, reflect.Int:
		return math.MinInt64, math.MaxInt64, true
	case reflect.Uint8:
		return 0, math.MaxUint8, true
	case reflect.Uint16:
		return 0, math.MaxUint16, true
	case reflect.Uint32:
		return 0, math.MaxUint32, true
	case reflect.Uint64, reflect.Uint:
		return 0, math.MaxInt64, true
	}
	return 0, 0, false
}

func instead(kind reflect.Kind) string {
	switch kind {
	case reflect.Float32, reflect.Float64:
		return "use a fixed-point integer, with sim.Scale"
	case reflect.Pointer:
		return "hold the value itself, or another entity's world.ID"
	case reflect.Slice, reflect.Map:
		return "use an array, or a world.Pool of entities"
	case reflect.String:
		return "use an integer with named constants"
	}
	return "use integers and booleans, in structs and arrays"
}

func parseRange(text string) (lo, hi int64, err error) {
	from, to, isPair := strings.Cut(text, "..")
	if !isPair {
		to = from
	}
	lo, loErr := strconv.ParseInt(from, 10, 64)
	hi, hiErr := strconv.ParseInt(to, 10, 64)
	if loErr != nil || hiErr != nil || lo > hi {
		return 0, 0, fmt.Errorf("%q is not a range; write lo..hi with the lower first, or one value", text)
	}
	return lo, hi, nil
}

// checkTags refuses a tag that would otherwise be ignored.
func checkTags(f reflect.StructField) error {
	if value, ok := f.Tag.Lookup("tick"); ok && value != "post" {
		return fmt.Errorf(`the tag tick:%q is unknown; write tick:"post"`, value)
	}
	value, ok := f.Tag.Lookup("range")
	ranges := strings.Fields(value)
	if len(ranges) == 0 && (ok || strings.Contains(strings.ToLower(string(f.Tag)), "range:")) {
		return fmt.Errorf(`the tag %s is malformed; write range:"lo..hi"`, f.Tag)
	}
	seen := map[string]bool{}
	for _, text := range ranges {
		name := text[:strings.Index(text, "=")+1]
		if seen[name] {
			return fmt.Errorf("range:%q gives a field two ranges; keep one", value)
		}
		seen[name] = true
	}
	return nil
}

// checkOverrides refuses a range on a struct that names none of its fields.
func checkOverrides(t reflect.Type, ranges string) error {
	for text := range strings.FieldsSeq(ranges) {
		target, _, named := strings.Cut(text, "=")
		name, _, _ := strings.Cut(target, ".")
		if f, ok := t.FieldByName(name); !named || !ok || len(f.Index) > 1 {
			return fmt.Errorf("the range %q names no field of %v; write Field=lo..hi", text, t)
		}
	}
	return nil
}

// rangesOf returns a field's ranges: those that its struct was given for it, and then its own.
func rangesOf(f reflect.StructField, overrides string) string {
	var ranges []string
	for text := range strings.FieldsSeq(overrides) {
		if rest, ok := strings.CutPrefix(text, f.Name); ok && strings.IndexAny(rest, "=.") == 0 {
			if rest = rest[1:]; rest == "" {
				rest = text // malformed, and so refused further down
			}
			ranges = append(ranges, rest)
		}
	}
	return strings.Join(append(ranges, strings.Fields(f.Tag.Get("range"))...), " ")
}
