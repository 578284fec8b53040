package front

import (
	"reflect"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/circuits/internal/ir"
	"github.com/tickproof/tickproof/internal/plan"
	"github.com/tickproof/tickproof/internal/subset"
)

var poolIndices = ir.Integers(ir.PoolIndexBits, false)

// A pool is a queue: its entities are at the indices head to head+length−1. Pops take
// them in order and only as many as there are, and pushes go to indices never used before.
type pool struct {
	state  *state
	kind   *plan.Kind
	queue  *ir.Pool
	head   *cell
	leaves []plan.Leaf // of one entity
}

func newPool(s *state, kind *plan.Kind) *pool {
	var fields []ir.Range
	var labels []string
	leaves := fieldOf(s.Plan.Leaves, s.Plan.State, kind.Field)[1:][:leafCount(kind.Entity)]
	for _, leaf := range leaves {
		fields, labels = append(fields, rangeOf(leaf)), append(labels, strings.Replace(leaf.Path, "[0]", "[]", 1))
	}
	return &pool{state: s, kind: kind, leaves: leaves, queue: s.graph.NewPool(fields, labels)}
}

func (p *pool) length() *cell { return fieldOf(p.state.cells, p.state.Plan.State, p.kind.Field)[0] }

func (p *pool) lengths() ir.Range { return ir.Between(0, int64(p.kind.Count)) }

// end returns the index after the last entity's.
func (p *pool) end() *ir.Value { return ir.Add(p.state.value(p.head), p.state.value(p.length())) }

func (p *pool) push(index *ir.Value, cells []*cell) {
	fields := make([]*ir.Value, len(cells))
	for i, at := range cells {
		fields[i] = p.state.value(at)
	}
	p.state.graph.Push(p.queue, index, fields)
}

// raised returns an event of the entity that may not be zero. The queue has no room for one.
func (p *pool) raised(e entity) (event reflect.Type, ok bool) {
	for _, m := range p.kind.Components {
		leaves := fieldOf(p.leaves, p.kind.Entity, m)
		for i, at := range e.component(m.Type) {
			if leaves[i].Role == plan.Event && !p.state.value(at).Is(0) {
				return m.Type, true
			}
		}
	}
	return nil, false
}

// requireHandled refuses a pass that may leave an event raised, at the last of its systems that can write it.
func (p *pool) requireHandled(self entity, steps []plan.Step) {
	event, ok := p.raised(self)
	if !ok {
		return
	}
	s, writes := p.state, func(arg plan.Arg) bool { return arg.Type == reflect.PointerTo(event) }
	for step := range plan.Walk(steps) {
		if call, ok := step.(*plan.Call); ok && slices.ContainsFunc(call.Args, writes) {
			if system, err := s.source.Function(call.Func.Package, call.Func.Name); err == nil {
				s.running = system
			}
		}
	}
	s.refuse(nil, "cannot prove %s: it raises %v, and an entity of the pool %s cannot keep an event from one pass to the next; "+
		"put a world.On[%[2]v] after it in the same world.Each, where no world.If can skip it", subset.Name(s.running.Object), event, p.kind.Name)
}

func (p *pool) pop(index *ir.Value, into []*cell) {
	for i, field := range p.state.graph.Pop(p.queue, index) {
		p.state.write(into[i], field)
	}
}

// live runs visit for each slot that holds an entity.
func (p *pool) live(visit func(place *ir.Value, cells []*cell)) {
	s := p.state
	for i := range p.kind.Count {
		place := ir.Int(int64(i))
		s.when(ir.Not(s.graph.AtLeast(place, s.value(p.length()))), func() flow {
			visit(place, s.entity(p.kind, i).cells)
			return flow{}
		})
	}
}

// fill moves the state's slots into the queue, whose head is 0.
func (p *pool) fill() { p.live(p.push) }

// drain moves the queue into the state's slots.
func (p *pool) drain() {
	p.live(func(place *ir.Value, cells []*cell) { p.pop(ir.Add(p.state.value(p.head), place), cells) })
}

// pass is one row for each entity: it pops it, runs the steps, and pushes it back unless it was removed.
// No step can spawn into the pool meanwhile, since the safety check refuses that.
func (p *pool) pass(steps []plan.Step) {
	s := p.state
	some := func(n *ir.Value) *ir.Value { return s.graph.AtLeast(n, ir.Int(1)) }
	s.when(some(s.value(p.length())), func() flow {
		counters := s.allocate([]slot{{value: ir.Assume(p.end(), poolIndices)}, s.read(p.length()), {value: ir.Int(0)}})
		end, left, kept := counters[0], counters[1], counters[2]
		s.outline(p.kind.Name+": "+firstName(steps), nil, p.kind.Count, func(again func() flow) flow {
			self := entity{kind: p.kind, cells: s.allocate(blank(len(p.queue.Fields)))}
			p.pop(ir.Sub(s.value(end), s.value(left)), self.cells)
			s.then(s.steps(steps, self), func() flow {
				p.requireHandled(self, steps)
				p.push(ir.Add(s.value(end), s.value(kept)), self.cells)
				s.write(kept, ir.Add(s.value(kept), ir.Int(1)))
				return flow{}
			})
			s.write(left, ir.Sub(s.value(left), ir.Int(1)))
			return s.when(some(s.value(left)), again)
		})
		s.write(p.head, s.value(end))
		s.write(p.length(), s.graph.Require(s.value(kept), p.lengths(), p.kind.Name+".Len"))
		return flow{}
	})
}

// A spawner is a system's world.Spawner. Its entities join the pool at once, which the system cannot tell.
type spawner struct {
	*pool
	arg plan.Arg
}

func (sp *spawner) full() *ir.Value {
	return sp.state.graph.AtLeast(sp.state.value(sp.length()), ir.Int(int64(sp.kind.Count)))
}

func (sp *spawner) add(given []slot) {
	s := sp.state
	s.when(ir.Not(sp.full()), func() flow {
		spawned := entity{kind: sp.kind, cells: s.allocate(blank(len(sp.queue.Fields)))}
		for _, m := range sp.arg.Spawned {
			for i, at := range spawned.component(m.Type) {
				s.write(at, fieldOf(given, plan.SpawnedType(sp.arg.Type), m)[i].value)
			}
		}
		if event, ok := sp.raised(spawned); ok {
			s.refuse(nil, "cannot prove %s: it spawns an entity with %v raised, and the pool %s cannot hold an event; "+
				"spawn it with an ordinary component, and raise the event in the world.Each that handles it", subset.Name(s.running.Object), event, sp.kind.Name)
		}
		sp.push(sp.end(), spawned.cells)
		s.write(sp.length(), ir.Add(s.value(sp.length()), ir.Int(1)))
		return flow{}
	})
}
