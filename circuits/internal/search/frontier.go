package search

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/tickproof/tickproof/world"
)

// A frontier is how far play has taken each variable field. Rounds that
// go on from there reach states that no fresh round would.
type frontier struct {
	records []record // in pairs: the greatest value, and the least
	watched []watch
}

// A record is the round that took a field farthest in one direction, and soonest.
type record struct {
	value  int64 // negated, in a record of the least
	round  *Round
	ticks  int
	tries  int  // since the value was last bettered
	pooled bool // it is for that field of all a pool's entities
	moved  bool // since poolRecords last looked
}

// A watch ties a field to its records. In a pool, it counts only while its slot is live.
type watch struct {
	field, records int
	length         int // the field that is the pool's length; -1 outside one
	slot           int64
}

func newFrontier(d *world.Description) *frontier {
	f, known, lengths := new(frontier), map[string]int{}, map[string]int{}
	for i, field := range d.Fields {
		if field.Role != world.RoleVariable || field.Component == "world.Round" {
			continue
		}
		if field.Component == "world.Pool" {
			lengths[strings.TrimSuffix(field.Path, ".Len")] = i
		}
		w, name := watch{field: i, length: -1}, field.Path
		kind, rest, _ := strings.Cut(name, "[")
		if length, pooled := lengths[kind]; pooled {
			slot, inner, _ := strings.Cut(rest, "]")
			w.slot, _ = strconv.ParseInt(slot, 10, 64) // a path's index is a number
			w.length, name = length, kind+"[]"+inner
		}
		if _, ok := known[name]; !ok {
			known[name] = len(f.records)
			f.records = append(f.records, record{pooled: w.length >= 0}, record{pooled: w.length >= 0})
		}
		w.records = known[name]
		f.watched = append(f.watched, w)
	}
	return f
}

func (f *frontier) note(r *Round, tick int, values []int64) {
	for _, w := range f.watched {
		if w.length < 0 || w.slot < values[w.length] {
			f.records[w.records].offer(r, tick, values[w.field])
			f.records[w.records+1].offer(r, tick, -values[w.field])
		}
	}
}

func (best *record) offer(r *Round, tick int, value int64) {
	if best.round == nil || value > best.value {
		best.tries, best.moved = 0, true
	} else if value < best.value || tick >= best.ticks {
		return
	}
	best.value, best.round, best.ticks = value, r, tick
}

// poolRecords returns the ticks at which pools' entities have gone farther than before, since the last call.
func (f *frontier) poolRecords() (ticks []int) {
	for i := range f.records {
		if best := &f.records[i]; best.pooled && best.moved {
			ticks, best.moved = append(ticks, best.ticks), false
		}
	}
	slices.Sort(ticks)
	return slices.Compact(ticks)
}

// promising returns any record, or more often the one that has been tried least since it last moved.
func (f *frontier) promising(random *rand.Rand) *record {
	best := &f.records[random.IntN(len(f.records))]
	if random.IntN(3) > 0 {
		for i := range f.records {
			if f.records[i].round != nil && f.records[i].tries < best.tries {
				best = &f.records[i]
			}
		}
	}
	return best
}
