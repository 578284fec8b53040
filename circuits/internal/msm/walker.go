package msm

import (
	"sync"

	"github.com/tickproof/tickproof/circuits/internal/quad"
)

// stretch is how many quads go through all of a formula before the next do, so that they stay in the nearest cache.
const stretch = 8

// A walker has a running sum in each lane of its quads. A sum's x has width 2 and height 256 at most, and its y has width 5 and height 500.
type walker struct {
	x, y, termX, inverse [2][batch / 4]quad.Quad
	termY, slope         [2][stretch]quad.Quad
	plane

	points     []quad.Element
	picks      [2][batch]quad.Pick // of this step and the next
	coordinate [4 * batch]quad.Element
}

var walkers = sync.Pool{New: func() any { return new(walker) }}

// walkQuads is [Group.walk], four runs at a time. It leaves out the runs in which a point met itself or its opposite, and returns them.
func (g *Group[P]) walkQuads(sums, points []P, picks []quad.Pick, runs []run) (left []run) {
	w := walkers.Get().(*walker)
	defer func() { w.points = nil; walkers.Put(w) }()
	w.points = quad.Elements(points)
	w.degree = len(w.points) / len(points) / 2
	clear(w.spoilt[:])

	// The last quad's spare lanes do what their neighbour does.
	pick := func(step int32, live []run) []quad.Pick {
		some := w.picks[step&1][:(len(live)+3)&^3]
		for i := range some {
			some[i] = picks[live[min(i, len(live)-1)].from+step]
		}
		return some
	}
	first, now := pick(0, runs), pick(1, runs)
	w.loadX(w.cut(&w.x, 0, len(first)/4), first)
	w.loadY(w.cut(&w.y, 0, len(first)/4), first)
	for step, live := int32(1), runs; len(live) > 0; step++ {
		rest := longerThan(step+1, live)
		next := pick(step+1, rest)
		w.add(now, next)
		if len(rest) < len(live) {
			w.store(quad.Elements(sums), live, len(rest))
		}
		live, now = rest, next
	}
	for i, r := range runs {
		if w.spoilt[i] {
			left = append(left, r)
		}
	}
	return left
}

func (w *walker) loadX(x vector, picks []quad.Pick) {
	for part := range w.degree {
		quad.Fp.Load(x[part], w.points[part:], 2*w.degree, picks)
	}
}

func (w *walker) loadY(y vector, picks []quad.Pick) {
	for part := range w.degree {
		quad.Fp.LoadSigned(y[part], w.points[w.degree+part:], 2*w.degree, picks)
	}
}

// prefetch asks for a third of a stretch's points. More at once would make the processor wait.
func (w *walker) prefetch(picks []quad.Pick, at, third int) {
	from, to := min(4*at+4*stretch*third/3, len(picks)), min(4*at+4*stretch*(third+1)/3, len(picks))
	for line := range w.degree {
		quad.Prefetch(w.points[2*line:], 2*w.degree, picks[from:to])
	}
}

// add adds a point to each lane's sum, while the next points come from memory.
func (w *walker) add(picks, next []quad.Pick) {
	n := len(picks) / 4
	for at := 0; at < n; at += stretch {
		to := min(at+stretch, n)
		termX := w.cut(&w.termX, at, to)
		w.loadX(termX, picks[4*at:])
		w.sub(w.cut(&w.inverse, at, to), termX, w.cut(&w.x, at, to))
	}
	w.invert(w.cut(&w.inverse, 0, n))
	for at := 0; at < n; at += stretch {
		to := min(at+stretch, n)
		x, y, termX := w.cut(&w.x, at, to), w.cut(&w.y, at, to), w.cut(&w.termX, at, to)
		termY, slope := vector{w.termY[0][:to-at], w.termY[1][:to-at]}, vector{w.slope[0][:to-at], w.slope[1][:to-at]}
		w.loadY(termY, picks[4*at:])
		w.sub(y, termY, y)
		w.prefetch(next, at, 0)
		w.mul(slope, y, w.cut(&w.inverse, at, to))
		w.prefetch(next, at, 1)
		w.square(y, slope)
		w.sub(x, y, x)
		w.sub(x, x, termX)
		w.reduce(x)
		w.sub(termX, termX, x)
		w.prefetch(next, at, 2)
		w.mul(y, slope, termX)
		w.sub(y, y, termY)
	}
}

// store writes the sums of the runs from one on.
func (w *walker) store(sums []quad.Element, runs []run, from int) {
	size, first, last := 2*w.degree, from/4, (len(runs)+3)/4
	for part := range w.degree {
		quad.Fp.Store(w.coordinate[part:], size, w.x[part][first:last])
		quad.Fp.Store(w.coordinate[w.degree+part:], size, w.y[part][first:last])
	}
	for i := from; i < len(runs); i++ {
		copy(sums[size*int(runs[i].sum):][:size], w.coordinate[size*(i-4*first):])
	}
}
