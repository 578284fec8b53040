package front

import (
	"reflect"

	"github.com/tickproof/tickproof/circuits/internal/ir"
	"github.com/tickproof/tickproof/internal/plan"
)

// An entity is the one that a pass has reached, or the second one of a pair.
type entity struct {
	kind  *plan.Kind
	cells []*cell
	id    int
	// home is the scope in which a pass over several entities began. Rows inside
	// it take IDs as arguments, so that one table serves all those entities.
	home *ir.Scope
}

func (s *state) entity(kind *plan.Kind, i int) entity {
	cells, n := fieldOf(s.cells, s.Plan.State, kind.Field), leafCount(kind.Entity)
	if kind.Pool {
		return entity{kind: kind, cells: cells[1+i*n:][:n]}
	}
	return entity{kind: kind, cells: cells[i*n:][:n], id: kind.First + i}
}

func (s *state) steps(steps []plan.Step, self entity) flow {
	if len(steps) == 0 {
		return flow{}
	}
	rest := func() flow { return s.steps(steps[1:], self) }
	var f flow
	switch step := steps[0].(type) {
	case plan.Rare:
		return s.rarely(steps[1:], self)
	case *plan.Pass:
		s.pass(step)
	case *plan.If:
		f = s.when(s.holds(step.Condition, self), func() flow { return s.steps(step.Steps, self) })
	case *plan.On:
		f = s.on(step, self)
	case *plan.Call:
		f = s.system(step, self)
	}
	return s.then(f, rest)
}

func (s *state) rarely(steps []plan.Step, self entity) flow {
	return s.outline(firstName(steps), nil, 1, func(func() flow) flow { return s.steps(steps, self) })
}

// firstName names a list of steps after its first function.
func firstName(steps []plan.Step) string {
	for step := range plan.Walk(steps) {
		if call, ok := step.(*plan.Call); ok {
			return "steps from " + call.Func.String()
		}
	}
	return "no steps"
}

func (s *state) holds(condition *plan.Call, self entity) *ir.Value {
	s.clock++
	s.readOnlyBefore = s.clock
	holds := s.call(condition, self, entity{})[0].value
	s.readOnlyBefore = 0
	return holds
}

func (s *state) on(on *plan.On, self entity) flow {
	event := s.data(on.Event, self)
	raised := ir.Not(s.equal(nil, s.readAll(event), blank(len(event))))
	f := s.when(raised, func() flow { return s.rarely(on.Steps, self) })
	for _, at := range event {
		s.write(at, ir.Int(0))
	}
	return f
}

func (s *state) pass(pass *plan.Pass) {
	if pass.Kind.Pool {
		s.pools[pass.Kind].pass(pass.Steps)
		return
	}
	s.each([]*plan.Kind{pass.Kind}, func(e entity) flow {
		if pass.Kind.Count > 1 {
			e.home = s.graph.Scope()
		}
		return s.steps(pass.Steps, e)
	})
}

// each visits the entities of some arrays, but empty seats, until a visit leaves.
func (s *state) each(kinds []*plan.Kind, visit func(entity) flow) flow {
	var from func(k, i int) flow
	from = func(k, i int) flow {
		switch {
		case k == len(kinds):
			return flow{}
		case i == kinds[k].Count:
			return from(k+1, 0)
		}
		present := ir.Int(1)
		if kinds[k] == s.Plan.Kinds[0] {
			present = s.seated(i)
		}
		f := s.when(present, func() flow { return visit(s.entity(kinds[k], i)) })
		return s.then(f, func() flow { return from(k, i+1) })
	}
	return from(0, 0)
}

func (s *state) system(call *plan.Call, self entity) flow {
	once := func(other entity) flow {
		if other.kind != nil && other.id == self.id {
			return flow{}
		}
		if other.home = self.home; !call.Removes {
			s.call(call, self, other)
			return flow{}
		}
		return s.when(s.call(call, self, other)[0].value, func() flow { return jumpTo(target{jump: removes}) })
	}
	if call.Others == nil {
		return once(entity{})
	}
	return s.each(call.Others, once)
}

func (s *state) call(call *plan.Call, self, other entity) []slot {
	var args []slot
	for _, arg := range call.Args {
		switch arg.Source {
		case plan.Self:
			args = append(args, s.id(self))
		case plan.Column:
			args = append(args, s.column(arg))
		case plan.View:
			args = append(args, s.view(arg.Type, other)...)
		case plan.Spawner:
			args = append(args, slot{ref: &ref{spawner: &spawner{s.pools[arg.Pool], arg}}})
		default:
			args = append(args, s.as(arg.Type, s.data(arg, self))...)
		}
	}
	return s.run(call.Func, args)
}

func (s *state) id(e entity) slot {
	if e.home == nil {
		return slot{value: ir.Int(int64(e.id))}
	}
	among := ir.Between(int64(e.kind.First), int64(e.kind.First+e.kind.Count-1))
	return slot{value: ir.Symbol(int64(e.id), among, e.home)}
}

func (s *state) data(arg plan.Arg, self entity) []*cell {
	if arg.Source == plan.Resource {
		return fieldOf(s.cells, s.Plan.State, arg.Field)
	}
	return fieldOf(self.cells, self.kind.Entity, arg.Field)
}

func (e entity) component(t reflect.Type) []*cell {
	return fieldOf(e.cells, e.kind.Entity, e.kind.Component(t))
}

// as returns a copy of the cells, or a pointer to them if t is one.
func (s *state) as(t reflect.Type, cells []*cell) []slot {
	if t.Kind() == reflect.Pointer {
		return []slot{{ref: pointerTo(cells)}}
	}
	return s.readAll(cells)
}

func (s *state) column(arg plan.Arg) slot {
	var column []slot
	players := s.Plan.Kinds[0]
	for seat := range players.Count {
		column = append(column, s.readAll(fieldOf(s.entity(players, seat).cells, players.Entity, arg.Field))...)
	}
	return slot{ref: sliceOf(s.allocate(column), s.round("Players"))}
}

func (s *state) view(t reflect.Type, of entity) (view []slot) {
	for field := range t.Fields() {
		if plan.IsOther(field.Type) {
			view = append(view, s.id(of))
		} else {
			view = append(view, s.as(field.Type, of.component(plan.Pointee(field.Type)))...)
		}
	}
	return view
}
