package search

import (
	"cmp"
	"context"
	"slices"

	"github.com/tickproof/tickproof/world"
)

// heldRows is how many of a round's own rows are tried as one to hold.
const heldRows = 16

// A shrinker holds the best round so far that has a fault of one kind.
type shrinker struct {
	*searcher
	ctx   context.Context
	best  *Fault
	tests Tests
	end   int64 // the work at which it gives up
}

// shrink looks for the same kind of fault in fewer ticks, and then with plainer inputs.
func (s *searcher) shrink(ctx context.Context, fault *Fault, budget int64) *Fault {
	k := &shrinker{searcher: s, ctx: ctx, best: fault, tests: testsFor(fault.Kind), end: s.work + budget}
	for ticks := -1; ticks != len(k.rows()) && !k.spent(); {
		ticks = len(k.rows())
		k.plainStart()
		if fault.Kind != Endless { // which takes every tick that there is
			k.holdRows()
			k.dropRows()
		}
	}
	k.end = s.work + budget
	for ticks := -1; ticks != len(k.rows()) && !k.spent(); {
		ticks = len(k.rows())
		if k.plainInputs(); fault.Kind != Endless {
			k.dropRows()
		}
	}
	k.plainStart()
	if k.tests == Circuit { // take looks only at the ending, so it may have passed over an earlier fault
		return cmp.Or(k.Try(ctx, k.best.Round, Circuit), k.best)
	}
	return k.best
}

// testsFor returns the tests that show a kind of fault.
func testsFor(kind string) Tests {
	switch kind {
	case Snapshot:
		return Restores | Repeats
	case Check, Disagree:
		return Circuit
	}
	return 0
}

func (k *shrinker) rows() [][]int64 { return k.best.Round.Rows }
func (k *shrinker) spent() bool     { return k.work >= k.end || k.ctx.Err() != nil }

// take keeps a round if it fails in the same way.
func (k *shrinker) take(r Round) bool {
	if k.spent() {
		return false
	}
	fault := k.Try(k.ctx, r, k.tests|Ending)
	if fault != nil && fault.Kind == Snapshot { // it may have failed only for what the last round left behind
		fault = k.Try(k.ctx, fault.Round, k.tests|Ending)
	}
	if fault == nil || fault.Kind != k.best.Kind {
		return false
	}
	k.best = fault
	return true
}

func (k *shrinker) takeRows(rows ...[][]int64) bool {
	k.work += int64(len(k.rows()))
	return !k.spent() && k.take(k.best.Round.with(slices.Concat(rows...)))
}

// plainStart tries one of the game's own setups, fewer players, and seed 0.
func (k *shrinker) plainStart() {
	for _, setup := range k.setups {
		r := k.best.Round
		if slices.Equal(r.Setup, setup) {
			break
		}
		if r.Setup = setup; k.take(r) {
			break
		}
	}
	for fewer := true; fewer && k.best.Round.Players > k.description.MinPlayers; {
		r := k.best.Round
		r.Players--
		seated, idle := r.Players*len(k.description.Input), k.IdleRow(r.Players)
		r.Rows = slices.Clone(r.Rows)
		for t, row := range r.Rows {
			r.Rows[t] = slices.Concat(row[:seated], idle[seated:])
		}
		fewer = k.take(r)
	}
	if r := k.best.Round; r.Seed != 0 {
		r.Seed = 0
		k.take(r)
	}
}

// holdRows tries to get there sooner by holding one row from some tick on.
func (k *shrinker) holdRows() {
	players := k.best.Round.Players
	held := [][]int64{
		k.IdleRow(players),
		k.rowOf(players, func(f *world.Field) int64 { return f.Max }),
		k.rowOf(players, func(f *world.Field) int64 { return f.Min }),
	}
	for _, row := range slices.Backward(k.rows()) {
		if len(held) < heldRows && !slices.ContainsFunc(held, func(known []int64) bool { return slices.Equal(known, row) }) {
			held = append(held, row)
		}
	}
	for _, row := range held {
		for half := range 2 {
			if n := len(k.rows()); n > 1 {
				k.takeRows(k.rows()[:half*n/2], slices.Repeat([][]int64{row}, n-1-half*n/2))
			}
		}
	}
}

// spans calls try on the whole round, its halves, their halves and so on. If try
// returns true, it is called at the same place again. The round may shorten meanwhile.
func (k *shrinker) spans(try func(from, to int) bool) {
	for size := len(k.rows()); size > 0; size = (size + 1) / 2 {
		for from := 0; from < len(k.rows()) && !k.spent(); {
			if !try(from, min(from+size, len(k.rows()))) {
				from += size
			}
		}
		if size == 1 {
			return
		}
	}
}

func (k *shrinker) dropRows() {
	k.spans(func(from, to int) bool { return k.takeRows(k.rows()[:from], k.rows()[to:]) })
}

// plainInputs makes idle whatever it can: whole seats, then single values. It brings the rest nearer to zero.
func (k *shrinker) plainInputs() {
	idle, width := k.IdleRow(k.best.Round.Players), len(k.description.Input)
	k.spans(func(from, to int) bool {
		for at := 0; at < len(idle); at += width {
			if !k.set(from, to, at, idle[at:at+width]...) {
				for i := at; i < at+width && width > 1; i++ {
					k.set(from, to, i, idle[i])
				}
			}
		}
		return false
	})
	for t := 0; t < len(k.rows()) && !k.spent(); t++ {
		for i, plain := range idle {
			k.lessen(t, i, plain)
		}
	}
}

// lessen takes a value toward the plain one, by each power of two in turn.
func (k *shrinker) lessen(tick, at int, plain int64) {
	for step := int64(1) << 62; step > 0 && tick < len(k.rows()); step >>= 1 {
		switch value := k.rows()[tick][at]; {
		case value-plain >= step:
			k.set(tick, tick+1, at, value-step)
		case value-plain <= -step:
			k.set(tick, tick+1, at, value+step)
		}
	}
}

// set tries some rows with other values at one place. It reports whether they have those now.
func (k *shrinker) set(from, to, at int, values ...int64) bool {
	rows := k.rows()
	from, to = min(from, len(rows)), min(to, len(rows))
	if !slices.ContainsFunc(rows[from:to], func(row []int64) bool { return !slices.Equal(row[at:at+len(values)], values) }) {
		return true
	}
	changed := slices.Clone(rows[from:to])
	for t := range changed {
		changed[t] = slices.Clone(changed[t])
		copy(changed[t][at:], values)
	}
	return k.takeRows(rows[:from], changed, rows[to:])
}
