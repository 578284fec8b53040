package abi

import (
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/internal/digest"
	"github.com/tickproof/tickproof/internal/felts"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// What a game may post, so that a round's last transaction always fits Starknet's limits.
const (
	MaxSlots      = 128 // components and resources
	MaxFields     = 768 // in all of them
	MaxSlotFields = 290 // in one, which is one event
	MaxWords      = 32  // of the result's hash
)

// A Layout lists a game's posted components.
type Layout struct {
	Slots []Slot
	Words int
}

// A Slot is one posted component of one entity, or a posted resource.
type Slot struct {
	Name     string
	Contract terms.Felt
	Entity   world.ID

	fields []world.Field // all of the component's, posted or not
	places []terms.Felt
}

// NewLayout lays out a game whose components, in the description's order, have these contracts.
func NewLayout(game *world.Description, contracts []terms.Felt) (Layout, error) {
	if len(contracts) != len(game.Components) {
		return Layout{}, fmt.Errorf("it has %d contracts for %d components", len(contracts), len(game.Components))
	}
	words := digest.Posted(game)
	places := make([]terms.Felt, len(game.Fields))
	for _, digit := range slices.Concat(words...) {
		places[digit.Field] = felts.FromBig(new(big.Int).Lsh(big.NewInt(1), uint(digit.Shift)))
	}
	index, sizes := map[string]int{}, make([]int, len(contracts))
	for i, t := range game.Components {
		index[t.Name], sizes[i] = i, leaves(t, len(game.Fields)+1)
	}

	layout := Layout{Words: len(words)}
	for at, size := 0, 0; at < len(game.Fields); at += size {
		first := game.Fields[at]
		i, known := index[first.Component]
		if size = 1; !known && !first.Posted {
			continue // a pool's length
		} else if !known {
			return Layout{}, fmt.Errorf("%s is posted, but %s is not among the components", first.Path, first.Component)
		}
		if size = sizes[i]; size == 0 || at+size > len(game.Fields) {
			return Layout{}, fmt.Errorf("the fields from %s on do not fit %s", first.Path, first.Component)
		}
		if fields := game.Fields[at : at+size]; slices.ContainsFunc(fields, isPosted) {
			layout.Slots = append(layout.Slots, Slot{first.Component, contracts[i], first.Entity, fields, places[at : at+size]})
		}
	}
	return layout, layout.checkSize()
}

func isPosted(f world.Field) bool { return f.Posted }

// leaves counts a type's integers and booleans, up to a limit.
func leaves(t world.Type, limit int) (count int) {
	switch t.Name {
	case "bool", "int", "int8", "int16", "int32", "int64", "uint", "uint8", "uint16", "uint32", "uint64":
		return 1
	}
	if t.Element != nil {
		return min(min(max(t.Len, 0), limit)*leaves(*t.Element, limit), limit)
	}
	for _, member := range t.Members {
		count = min(count+leaves(member.Type, limit), limit)
	}
	return count
}

func (l Layout) checkSize() error {
	const advice = "; take `tick:\"post\"` off what no contract needs"
	fields := 0
	for _, slot := range l.Slots {
		if fields += len(slot.fields); len(slot.fields) > MaxSlotFields {
			return fmt.Errorf("%s has %d fields, but a posted component may have %d"+advice, slot.Name, len(slot.fields), MaxSlotFields)
		}
	}
	if len(l.Slots) > MaxSlots || fields > MaxFields || l.Words > MaxWords {
		return fmt.Errorf("it posts %d components with %d fields in %d words, but a transaction holds %d, %d and %d"+advice,
			len(l.Slots), fields, l.Words, MaxSlots, MaxFields, MaxWords)
	}
	return nil
}

func (l Layout) write(w *writer) {
	w.count(len(l.Slots))
	for _, slot := range l.Slots {
		w.felt(slot.Contract)
		w.count(int(slot.Entity))
		w.count(len(slot.fields))
		for i, f := range slot.fields {
			if !f.Posted {
				f.Min, f.Max = 0, 0
			}
			w.signed(f.Min)
			w.uint(uint64(f.Max) - uint64(f.Min))
			w.felt(slot.places[i])
		}
	}
}

// writeValues puts a zero in each field that is not posted. Too few or too many values stay so.
func (l Layout) writeValues(w *writer, posted []int64) {
	var values writer
	for _, slot := range l.Slots {
		for _, f := range slot.fields {
			if !f.Posted {
				values.uint(0)
			} else if len(posted) > 0 {
				values.signed(posted[0])
				posted = posted[1:]
			}
		}
	}
	for _, extra := range posted {
		values.signed(extra)
	}
	w.span(values)
}

func (s Slot) read(r *reader) deploy.Component {
	component := deploy.Component{Entity: s.Entity, Name: s.Name}
	for _, f := range s.fields {
		if value := r.signed(); f.Posted {
			component.Values = append(component.Values, value)
		}
	}
	return component
}

// Get returns the calldata of the component contract's `get`.
func (s Slot) Get(match terms.MatchID) []terms.Felt {
	w := writer{match.Game, match.Instance}
	w.count(int(s.Entity))
	return w
}

// ErrNotStored says that a component has no value.
var ErrNotStored = errors.New("it has no value")

// Value reads what `get` answers.
func (s Slot) Value(answer []terms.Felt) (deploy.Component, error) {
	r := reader{rest: answer}
	if none := r.bool(); none {
		return deploy.Component{}, ErrNotStored
	}
	component := s.read(&r)
	return component, r.done()
}
