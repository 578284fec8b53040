package world

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/tickproof/tickproof/internal/plan"
	"github.com/tickproof/tickproof/sim"
)

// boot fills in a zero state as it is at tick 0.
func (r *rules[S, U, I]) boot(s *S, setup *U, players int, seed uint32) error {
	if err := r.checkPlayers(players); err != nil {
		return err
	}
	if err := r.setups.Check(setup); err != nil {
		return err
	}
	fresh := Round{Players: int32(players)}
	*r.round(s) = fresh
	if r.Start != nil {
		own := *setup // so that Start cannot change what a transcript records
		r.Start(s, &own)
	}
	if *r.round(s) != fresh {
		return fmt.Errorf("%s: Start changed the world.Round; leave it to the systems", r.Name)
	}
	for i := range r.plan.Leaves {
		if l := &r.plan.Leaves[i]; l.Role == plan.Random {
			l.Set(unsafe.Pointer(s), int64(seed))
		}
	}
	if err := r.checkState(s, s); err != nil {
		return fmt.Errorf("%s: after Start: %w", r.Name, err)
	}
	return nil
}

func (r *rules[S, U, I]) checkPlayers(players int) error {
	switch d := r.description; {
	case players >= d.MinPlayers && players <= d.Seats:
		return nil
	case d.MinPlayers == d.Seats:
		return fmt.Errorf("%s is for %d players, not %d", d.Name, d.Seats, players)
	default:
		return fmt.Errorf("%s is for %d to %d players, not %d", d.Name, d.MinPlayers, d.Seats, players)
	}
}

// checkState reports what would make a state unprovable, given the one at tick 0.
func (r *rules[S, U, I]) checkState(start, now *S) error {
	for i, value := range r.values(now) {
		l := &r.plan.Leaves[i]
		if l.Role == plan.Event && value != 0 {
			return fmt.Errorf("%s: the event is raised and not handled; add a world.On[%s] after the step that raises it", l.Path, l.Component)
		}
		if err := l.Check(value); err != nil {
			return fmt.Errorf("%s: %w; widen its range, or keep it within", l.Path, err)
		}
		if l.Role == plan.Constant && value != l.Get(unsafe.Pointer(start)) {
			return fmt.Errorf(`%s: it has changed, but with no range it is a constant; give it one, such as range:"0..255"`, l.Path)
		}
	}
	return nil
}

func (r *rules[S, U, I]) round(s *S) *Round {
	return (*Round)(unsafe.Add(unsafe.Pointer(s), r.roundAt))
}

func (r *rules[S, U, I]) values(s *S) []int64 { return r.plan.Values(unsafe.Pointer(s)) }

func (r *rules[S, U, I]) hash(s *S) sim.Hash { return sim.HashValues(r.values(s)) }

// count returns how many entities of a kind are in play.
func (r *rules[S, U, I]) count(s *S, k *plan.Kind) int {
	switch {
	case k.Pool:
		return int(reflect.ValueOf(s).Elem().FieldByIndex(k.Field.Index).Field(0).Int())
	case k == r.plan.Kinds[0]:
		return int(r.round(s).Players)
	}
	return k.Count
}

func (r *rules[S, U, I]) entities(s *S) (entities []Entity) {
	for _, k := range r.plan.Kinds {
		for i := range r.count(s, k) {
			e := Entity{Kind: k.Name, Index: i, Player: k == r.plan.Kinds[0]}
			if !k.Pool {
				e.ID = ID(k.First + i)
			}
			entities = append(entities, e)
		}
	}
	return entities
}

// trace returns the game's own trace, or else the value of each field in play by its path.
func (r *rules[S, U, I]) trace(s *S) any {
	if r.Trace != nil {
		return r.Trace(s)
	}
	fields := map[string]any{}
	for i := range r.plan.Leaves {
		switch l := &r.plan.Leaves[i]; {
		case l.Kind != nil && l.Entity >= r.count(s, l.Kind):
		case l.Type.Kind() == reflect.Bool:
			fields[l.Path] = l.Get(unsafe.Pointer(s)) != 0
		default:
			fields[l.Path] = l.Get(unsafe.Pointer(s))
		}
	}
	return fields
}

// missing applies the missing-input rule.
func (r *rules[S, U, I]) missing(last I) (I, error) {
	if r.Missing == nil {
		return last, nil
	}
	input := r.Missing(last)
	if err := r.inputs.Check(&input); err != nil {
		return input, fmt.Errorf("the game's rule for a missing input: %w", err)
	}
	return input, nil
}
