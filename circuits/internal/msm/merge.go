package msm

import (
	"context"
	"slices"

	"github.com/tickproof/tickproof/circuits/internal/parallel"
	"github.com/tickproof/tickproof/circuits/internal/quad"
)

// longestRun is the most points that are added up one after another.
const longestRun = 64

// A run is some of a class's points: a stretch of the sorted picks.
type run struct{ from, length, sum int32 }

// collect returns the sum of each class, from 0 to classes. The i'th point is in class keys[i], or its opposite is in
// class −keys[i]. Class 0 is for points to leave out, and stays at infinity. It spoils keys.
func (g *Group[P]) collect(ctx context.Context, points []P, keys []int32, classes int) []P {
	var infinity P
	for i, key := range keys {
		if key != 0 && points[i] == infinity {
			keys[i] = 0
		}
	}
	picks, ends := sortPicks(nil, keys, classes)
	return g.merge(ctx, points, picks, ends)
}

// sortPicks returns the points' picks in order of class, and where each class ends. It reuses picks if that has room.
func sortPicks[K int16 | int32](picks []quad.Pick, keys []K, classes int) (_ []quad.Pick, ends []int32) {
	ends = make([]int32, classes+1)
	for _, key := range keys {
		sign := int32(key) >> 31
		ends[int32(key)^sign-sign]++
	}
	start := int32(0)
	for class, count := range ends {
		ends[class], start = start, start+count
	}
	picks = slices.Grow(picks[:0], len(keys))[:len(keys)]
	for i, key := range keys {
		sign := int32(key) >> 31
		end := &ends[int32(key)^sign-sign]
		picks[*end] = quad.Pick(2*int32(i) - sign)
		*end++
	}
	return picks, ends
}

// merge is collect for sorted picks, of which none outside class 0 is at infinity. Once ctx is done, its result means nothing.
//
// It cuts the classes into runs, and walks a batch of runs in step with a running sum for each. So nearly every step is a
// full batch of additions, however unequal the classes are. The runs of a class are then merged in turn.
func (g *Group[P]) merge(ctx context.Context, points []P, picks []quad.Pick, ends []int32) []P {
	longest := min(max((int32(len(picks))-ends[0]+batch-1)/batch, 8), longestRun) // short enough to fill a batch
	runs := make([]run, 0, len(ends)+len(picks)/int(longest))
	var long, keys []int32 // the classes that have several runs; and for each such run, which of those it is in
	for class := 1; class < len(ends); class++ {
		from, to := ends[class-1], ends[class]
		if to-from > longest {
			for long = append(long, int32(class)); from < to; from += longest {
				runs = append(runs, run{from, min(longest, to-from), int32(len(ends) + len(keys))})
				keys = append(keys, int32(len(long)))
			}
		} else if from < to {
			runs = append(runs, run{from, to - from, int32(class)})
		}
	}
	sums := make([]P, len(ends)+len(keys))
	runs = longestFirst(runs)
	for ; len(runs) > 0 && runs[len(runs)-1].length == 1; runs = runs[:len(runs)-1] {
		g.fetch(&sums[runs[len(runs)-1].sum], points, picks[runs[len(runs)-1].from])
	}
	if parallel.Blocks(ctx, len(runs), batch, func(from, to int) {
		some := runs[from:to]
		if quad.Available {
			some = g.walkQuads(sums, points, picks, some)
		}
		g.walk(sums, points, picks, some)
	}) == nil && len(long) > 0 {
		for i, sum := range g.collect(ctx, sums[len(ends):], keys, len(long))[1:] {
			sums[long[i]] = sum
		}
	}
	return sums[:len(ends)]
}

func longestFirst(runs []run) []run {
	var next [longestRun + 1]int
	for _, r := range runs {
		next[r.length]++
	}
	for length, start := longestRun, 0; length > 0; length-- {
		next[length], start = start, start+next[length]
	}
	sorted := make([]run, len(runs))
	for _, r := range runs {
		sorted[next[r.length]] = r
		next[r.length]++
	}
	return sorted
}

// longerThan returns those of the runs, which come longest first, that are longer than n.
func longerThan(n int32, runs []run) []run {
	for len(runs) > 0 && runs[len(runs)-1].length <= n {
		runs = runs[:len(runs)-1]
	}
	return runs
}

// walk sets the sum of each run.
func (g *Group[P]) walk(sums, points []P, picks []quad.Pick, runs []run) {
	running, terms := make([]P, len(runs)), make([]P, len(runs))
	for i, r := range runs {
		g.fetch(&running[i], points, picks[r.from])
	}
	for step, live := int32(1), longerThan(1, runs); len(live) > 0; step, live = step+1, longerThan(step+1, live) {
		for i, r := range live { // in a loop of their own, the cache misses overlap
			terms[i] = points[picks[r.from+step]>>1]
		}
		for i, r := range live {
			if picks[r.from+step]&1 == 1 {
				g.negate(&terms[i], &terms[i])
			}
		}
		g.addAll(running[:len(live)], terms)
	}
	for i, r := range runs {
		sums[r.sum] = running[i]
	}
}

func (g *Group[P]) fetch(to *P, points []P, pick quad.Pick) {
	if *to = points[pick>>1]; pick&1 == 1 {
		g.negate(to, to)
	}
}
