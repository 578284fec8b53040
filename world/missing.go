package world

import (
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"unsafe"
)

// ErrMissingRule says that a game's Missing is no rule that a [Schedule] can hold.
var ErrMissingRule = errors.New("the rule for a missing input must keep each field or set it to a constant")

const (
	mostTrials = 1 << 18 // inputs on which a Missing is tried
	sweep      = 256     // values tried on each side of a field's ends and of zero
)

// missingAsData finds what Missing does to each field, by trying it.
func (r *rules[S, U, I]) missingAsData() ([]*int64, error) {
	leaves := r.plan.InputLeaves
	rule := make([]*int64, len(leaves))
	if r.Missing == nil {
		return rule, nil
	}
	var last, first, next I
	changed, varied, tried := make([]bool, len(leaves)), make([]bool, len(leaves)), false
	for last = range r.trials() {
		var err error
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

// trials yields every legal input if they are few enough, and otherwise edge cases and a fixed sample.
func (r *rules[S, U, I]) trials() iter.Seq[I] {
	count := uint64(1)
	for _, l := range r.plan.InputLeaves {
		count = min(count*(min(uint64(l.Max)-uint64(l.Min), mostTrials)+1), mostTrials+1)
	}
	if count > mostTrials {
		return r.someInputs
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
	}
}

func (r *rules[S, U, I]) someInputs(yield func(I) bool) {
	random := rand.New(rand.NewPCG(0, 0))
	for _, l := range r.plan.InputLeaves {
		for _, centre := range []int64{l.Min, 0, l.Max} {
			for offset := int64(-sweep); offset <= sweep; offset++ {
				if l.Check(centre+offset) != nil {
					continue
				}
				for _, input := range []I{r.inputs.Idle(), r.inputs.Random(random)} {
					if l.Set(unsafe.Pointer(&input), centre+offset); !yield(input) {
						return
					}
				}
			}
		}
	}
	for range mostTrials {
		if !yield(r.inputs.Random(random)) {
			return
		}
	}
}
