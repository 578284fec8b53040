package front

import (
	"fmt"

	"github.com/tickproof/tickproof/circuits/internal/ir"
	"github.com/tickproof/tickproof/circuits/internal/program"
	"github.com/tickproof/tickproof/internal/digest"
	"github.com/tickproof/tickproof/internal/plan"
)

// What is charged for constraints that belong to no system.
const (
	boundaries = "state in and out"
	schedule   = "schedule"
	ranges     = "declared ranges"
	inputs     = "inputs"
)

// A state is a game's state as the circuit holds it. It makes the scopes of a chunk.
type state struct {
	*compiler
	Game

	constants map[int]*ir.Value // by field
	fromSetup []int

	// These are of the current scope.
	cells    []*cell // by field; a pool's slots are not used
	pools    map[*plan.Kind]*pool
	carrying []*cell // by carry

	carried []carry
}

// A carry is something that each tick hands to the next.
type carry struct {
	field  int // or program.Unlisted
	values ir.Range
}

func newState(c *compiler, game Game, starts []ir.Range) *state {
	s := &state{compiler: c, Game: game, constants: map[int]*ir.Value{}, pools: map[*plan.Kind]*pool{}}
	s.graph.System = boundaries
	s.carried = []carry{
		program.CarriedActive: {program.Unlisted, ir.Between(0, 1)},
		program.CarriedRandom: {program.Unlisted, ir.Integers(digest.RandomBits, false)},
	}
	for i, leaf := range game.Plan.Leaves {
		switch {
		case leaf.Role == plan.Constant:
			if s.constants[i] = ir.Const(starts[i].Lo); !starts[i].IsPoint() {
				s.constants[i], s.fromSetup = s.graph.CheckedInput(starts[i], leaf.Path), append(s.fromSetup, i)
			}
			s.graph.Setup.Outputs = append(s.graph.Setup.Outputs, s.constants[i])
		case leaf.Role == plan.Random:
			s.carried[program.CarriedRandom].field = i
		case leaf.Role == plan.Variable && !inPool(leaf) && leaf.Min != leaf.Max:
			s.carried = append(s.carried, carry{i, rangeOf(leaf)})
		}
	}
	for _, kind := range game.Plan.Kinds {
		if kind.Pool {
			s.pools[kind] = newPool(s, kind)
			s.carried = append(s.carried, carry{program.Unlisted, poolIndices})
		}
	}
	return s
}

func inPool(leaf plan.Leaf) bool { return leaf.Kind != nil && leaf.Kind.Pool && leaf.Entity >= 0 }

func (s *state) carriedFields() (fields []int) {
	for _, c := range s.carried {
		fields = append(fields, c.field)
	}
	return fields
}

// begin starts a scope in which every field but the constants has its least value.
func (s *state) begin(name string) *ir.Scope {
	scope := s.graph.Begin(name)
	s.graph.System, s.cells, s.carrying = boundaries, nil, nil
	for i, leaf := range s.Plan.Leaves {
		at := s.allocate(scalar(ir.Int(leaf.Min)))[0]
		if leaf.Role == plan.Constant {
			at.value = s.constants[i]
			at.fixed = leaf.Path + " has no range, so it is a constant; give it one, or leave it alone"
		}
		s.cells = append(s.cells, at)
	}
	for _, c := range s.carried {
		if c.field == program.Unlisted {
			s.carrying = append(s.carrying, s.allocate(blank(1))[0])
		} else {
			s.carrying = append(s.carrying, s.cells[c.field])
		}
	}
	heads := s.carrying[len(s.carrying)-len(s.pools):]
	for _, kind := range s.Plan.Kinds {
		if kind.Pool {
			s.pools[kind].head, heads = heads[0], heads[1:]
		}
	}
	return scope
}

// resume starts a scope that takes what is carried. The scope before has kept it in range.
func (s *state) resume(name string) *ir.Scope {
	scope := s.begin(name)
	for i, c := range s.carried {
		s.write(s.carrying[i], s.graph.Input(c.values))
	}
	return scope
}

func (s *state) handOn(scope *ir.Scope) {
	for _, at := range s.carrying {
		scope.Outputs = append(scope.Outputs, at.value)
	}
}

// open checks every field of a chunk's first state, which makes its packing one-to-one.
func (s *state) open() *ir.Scope {
	scope, g := s.begin("open"), s.graph
	for i, leaf := range s.Plan.Leaves {
		if leaf.Role == plan.Variable {
			s.write(s.cells[i], g.CheckedInput(rangeOf(leaf), leaf.Path))
		}
	}
	s.write(s.carrying[program.CarriedActive], ir.Int(1))
	s.write(s.carrying[program.CarriedRandom], g.CheckedInput(s.carried[program.CarriedRandom].values, "the random stream"))
	ticks := g.CheckedInput(ir.Integers(32, false), "the number of ticks")
	for _, kind := range s.Plan.Kinds {
		if kind.Pool {
			s.pools[kind].fill()
		}
	}
	s.handOn(scope)
	places := int64(digest.LayInputs(s.Description).TicksPerWord)
	_, place := g.FloorDiv(ticks, ir.Int(places))
	scope.Outputs = append(scope.Outputs, g.OneHot(place, ir.Between(0, places-1))...)
	return scope
}

// tick runs only if the last one did, the round is not over and the prover wants it to.
// Otherwise it changes nothing, so a chunk's last slot holds its last state.
func (s *state) tick() *ir.Scope {
	scope, g := s.resume("tick"), s.graph
	g.System = inputs
	wanted := g.CheckedInput(ir.Between(0, 1), "the wish to run a tick")
	seats := make([][]*ir.Value, s.Description.Seats)
	var hashed []*ir.Value
	for seat := range seats {
		for _, leaf := range s.Plan.InputLeaves {
			v := g.CheckedInput(rangeOf(leaf), fmt.Sprintf("player %d's %s", seat, leaf.Path))
			seats[seat], hashed = append(seats[seat], v), append(hashed, g.Select(s.seated(seat), v, ir.Int(leaf.Min)))
		}
	}

	g.System = schedule
	active := s.carrying[program.CarriedActive]
	s.write(active, g.And(g.And(s.value(active), wanted), ir.Not(s.round("Over"))))
	for seat, values := range seats {
		for i, at := range fieldOf(s.entity(s.Plan.Kinds[0], seat).cells, s.Plan.Kinds[0].Entity, s.Plan.Seat) {
			s.write(at, values[i])
		}
	}
	s.when(s.value(active), func() flow {
		s.write(s.cells[roundField(s.Plan, "Tick")], ir.Add(s.round("Tick"), ir.Int(1)))
		return s.steps(s.Plan.Steps, entity{})
	})

	g.System = ranges
	for i, leaf := range s.Plan.Leaves {
		switch {
		case inPool(leaf):
		case leaf.Role == plan.Variable:
			s.write(s.cells[i], g.Require(s.value(s.cells[i]), rangeOf(leaf), leaf.Path))
		case leaf.Role == plan.Event:
			g.Require(s.value(s.cells[i]), rangeOf(leaf), leaf.Path+", an event that no later world.On handles")
		}
	}
	s.handOn(scope)
	scope.Outputs = append(scope.Outputs, hashed...)
	return scope
}

func (s *state) close() *ir.Scope {
	scope := s.resume("close")
	for _, kind := range s.Plan.Kinds {
		if kind.Pool {
			s.pools[kind].drain()
		}
	}
	for i, leaf := range s.Plan.Leaves {
		if leaf.Role == plan.Variable {
			scope.Outputs = append(scope.Outputs, s.cells[i].value)
		}
	}
	return scope
}

func (s *state) round(field string) *ir.Value { return s.value(s.cells[roundField(s.Plan, field)]) }

func (s *state) seated(seat int) *ir.Value {
	return s.graph.AtLeast(s.round("Players"), ir.Int(int64(seat+1)))
}
