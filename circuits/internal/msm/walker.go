package msm

import (
	"sync"

	"github.com/tickproof/tickproof/circuits/internal/quad"
)

// stretch is how many quads go through all of a formula before the next do, so that they stay in the nearest cache.
const stretch = 16

// A walker has a running sum in each lane of its quads, and the term that comes next.
// A sum's x has width 2 and height 256 at most, and its y has width 5 and height 600.
type walker struct {
	x, y, termX, termY, gap [2][batch / 4]quad.Quad
	slope                   [2][stretch]quad.Quad
	plane

	points      []quad.Element
	picks       [longestRun][batch + 16]quad.Pick // by step; the padding keeps a lane's from competing for the cache
	coordinates [4 * batch]quad.Element
}

var walkers = sync.Pool{New: func() any { return new(walker) }}

// walkQuads is [Group.walk], four runs at a time. It returns the runs whose sums are wrong, as a point met itself or its opposite.
func (g *Group[P]) walkQuads(sums, points []P, picks []quad.Pick, runs []run) (left []run) {
	w := walkers.Get().(*walker)
	defer w.release(runs)
	w.points = quad.Elements(points)
	w.degree = len(w.points) / len(points) / 2
	clear(w.spoilt[:])
	w.layOut(picks, runs)

	for at, n := 0, quads(runs); at < n; at += stretch {
		to := min(at+stretch, n)
		w.load(w.cut(&w.x, at, to), w.cut(&w.y, at, to), w.picks[0][4*at:])
		w.prepare(1, at, to)
	}
	for step, live := int32(1), runs; len(live) > 0; step++ {
		rest := longerThan(step+1, live)
		w.add(step, quads(live), quads(rest))
		w.store(quad.Elements(sums), live, len(rest))
		live = rest
	}
	for i, r := range runs {
		if w.spoilt[i] {
			left = append(left, r)
		}
	}
	return left
}

// release wipes the picks, which in making keys are the digits of secrets.
func (w *walker) release(runs []run) {
	for step := range runs[0].length {
		clear(w.picks[step][:4*quads(runs)])
	}
	w.points = nil
	walkers.Put(w)
}

func quads(runs []run) int { return (len(runs) + 3) / 4 }

// layOut gives each run a lane. A lane that has nothing left to do, in a quad that goes on, takes the first lane's terms.
func (w *walker) layOut(picks []quad.Pick, runs []run) {
	for lane := range 4 * quads(runs) {
		var own []quad.Pick
		if lane < len(runs) {
			own = picks[runs[lane].from:][:runs[lane].length]
		}
		for step, pick := range own {
			w.picks[step][lane] = pick
		}
		for step := len(own); step < int(runs[lane&^3].length); step++ {
			w.picks[step][lane] = w.picks[step][lane&^3]
		}
	}
}

func (w *walker) load(x, y vector, picks []quad.Pick) {
	for part := range w.degree {
		quad.Fp.Load(x[part], w.points[part:], 2*w.degree, picks)
		quad.Fp.LoadSigned(y[part], w.points[w.degree+part:], 2*w.degree, picks)
	}
}

// prepare loads a step's terms into some quads.
func (w *walker) prepare(step int32, from, to int) {
	termX := w.cut(&w.termX, from, to)
	w.load(termX, w.cut(&w.termY, from, to), w.picks[step][4*from:])
	w.sub(w.cut(&w.gap, from, to), termX, w.cut(&w.x, from, to))
}

// prefetch asks for a third of a stretch's points. More at once would make the processor wait.
func (w *walker) prefetch(picks []quad.Pick, third int) {
	for line := range w.degree {
		quad.Prefetch(w.points[2*line:], 2*w.degree, picks[len(picks)*third/3:len(picks)*(third+1)/3])
	}
}

// add adds the terms to the sums in n quads, and prepares the next step in the first of them.
func (w *walker) add(step int32, n, goingOn int) {
	w.invert(w.cut(&w.gap, 0, n))
	for at := 0; at < n; at += stretch {
		to := min(at+stretch, n)
		var next []quad.Pick
		if at < goingOn {
			next = w.picks[step+1][4*at : 4*min(to, goingOn)]
		}
		x, y, termX, termY := w.cut(&w.x, at, to), w.cut(&w.y, at, to), w.cut(&w.termX, at, to), w.cut(&w.termY, at, to)
		slope := vector{w.slope[0][:to-at], w.slope[1][:to-at]}
		w.sub(y, termY, y)
		w.prefetch(next, 0)
		w.mul(slope, y, w.cut(&w.gap, at, to))
		w.prefetch(next, 1)
		w.square(y, slope)
		w.sub(x, y, x)
		w.sub(x, x, termX)
		w.reduce(x)
		w.sub(termX, termX, x)
		w.prefetch(next, 2)
		w.mul(y, slope, termX)
		w.sub(y, y, termY)
		if next != nil {
			w.prepare(step+1, at, at+len(next)/4)
		}
	}
}

// store writes the sums of the runs from one on.
func (w *walker) store(sums []quad.Element, runs []run, from int) {
	if from == len(runs) {
		return
	}
	size, first := 2*w.degree, from/4
	for part := range w.degree {
		quad.Fp.Store(w.coordinates[part:], size, w.x[part][first:quads(runs)])
		quad.Fp.Store(w.coordinates[w.degree+part:], size, w.y[part][first:quads(runs)])
	}
	for i := from; i < len(runs); i++ {
		copy(sums[size*int(runs[i].sum):][:size], w.coordinates[size*(i-4*first):])
	}
}
