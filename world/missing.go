package world

import (
	"errors"
	"fmt"
	"iter"
	"reflect"
	"unsafe"
)

// ErrMissingRule says that a game's Missing is not known to be a rule that a [Schedule] can hold.
var ErrMissingRule = errors.New("the rule for a missing input must keep each field or set it to a constant")

// mostTrials is the most inputs on which a Missing is tried.
const mostTrials = 1 << 18

// Always returns the rule for [Game.Missing] that gives this input, whatever the last one was.
// Unlike a function of the game's own, it can run on chain however many inputs there are.
//
//go:noinline
func Always[I any](input I) func(last I) I { return func(I) I { return input } }

// isAlways reports whether a rule has the code of those from Always, which inlining would copy.
func isAlways[I any](rule func(I) I) bool {
	return reflect.ValueOf(rule).Pointer() == reflect.ValueOf(Always(*new(I))).Pointer()
}

// missingAsData finds what Missing does to each field, by trying it.
func (r *rules[S, U, I]) missingAsData() ([]*int64, error) {
	leaves := r.plan.InputLeaves
	rule := make([]*int64, len(leaves))
	if r.Missing == nil {
		return rule, nil
	}
	trials, err := r.trials()
	if err != nil {
		return nil, err
	}
	var last, first, next I
	changed, varied, tried := make([]bool, len(leaves)), make([]bool, len(leaves)), false
	for last = range trials {
		if next, err = r.missing(last); err != nil {
			return nil, err
		}
		if !tried {
			first, tried = next, true
		}
		for i := range leaves {
			value := leaves[i].Get(unsafe.Pointer(&next))
			changed[i] = changed[i] || value != leaves[i].Get(unsafe.Pointer(&last))
			varied[i] = varied[i] || value != leaves[i].Get(unsafe.Pointer(&first))
			if changed[i] && varied[i] {
				return nil, fmt.Errorf("for %s it does neither; move that logic into a system", leaves[i].Path)
			}
		}
	}
	for i := range leaves {
		if changed[i] {
			rule[i] = new(leaves[i].Get(unsafe.Pointer(&first)))
		}
	}
	return rule, nil
}

// trials returns inputs that leave no doubt of what Missing does to any other.
func (r *rules[S, U, I]) trials() (iter.Seq[I], error) {
	if isAlways(r.Missing) {
		return r.endInputs, nil
	}
	count := uint64(1)
	for _, l := range r.plan.InputLeaves {
		if count *= min(uint64(l.Max)-uint64(l.Min), mostTrials) + 1; count > mostTrials {
			return nil, fmt.Errorf("that is shown by trying it on every input, and there are over %d; "+
				"make it world.Always(input) or nil, or narrow the input's ranges", mostTrials)
		}
	}
	return func(yield func(I) bool) {
		var input I
		for n := range count {
			for _, l := range r.plan.InputLeaves {
				size := uint64(l.Max-l.Min) + 1
				l.Set(unsafe.Pointer(&input), l.Min+int64(n%size))
				n /= size
			}
			if !yield(input) {
				return
			}
		}
	}, nil
}

// endInputs yields the least input and the greatest. A constant differs from one of them, if from any.
func (r *rules[S, U, I]) endInputs(yield func(I) bool) {
	var least, greatest I
	for _, l := range r.plan.InputLeaves {
		l.Set(unsafe.Pointer(&least), l.Min)
		l.Set(unsafe.Pointer(&greatest), l.Max)
	}
	if yield(least) {
		yield(greatest)
	}
}
