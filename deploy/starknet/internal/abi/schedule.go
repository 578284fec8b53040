package abi

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// The variants of Cairo's Step, Arg and Place.
const (
	stepEach = iota
	stepIf
	stepOn
	stepCall
	stepPairs
)

const (
	argValue = iota
	argPointer
	argID
	argOtherID
	argColumn
)

const (
	placeOwn = iota
	placeOther
	placeResource
)

// A scheduler writes a schedule with slots and addresses for its names. The schedule may be a
// stranger's, so it keeps the first thing that does not fit, and goes on.
type scheduler struct {
	game      *world.Description
	systems   map[string]terms.Felt
	kinds     map[string]group
	resources map[string]group
	filled    map[string]bool // the components and resources that have fields
	players   group

	calls, passed int // in a turn in which every condition holds
	err           error
}

// A scope is what a step can name, and how often it may run in a turn.
type scope struct {
	own, other *group
	times      int
}

func newScheduler(game *world.Description, systems []terms.Felt, groups []group) *scheduler {
	s := &scheduler{game: game, systems: map[string]terms.Felt{}, kinds: map[string]group{}, resources: map[string]group{}, filled: map[string]bool{}}
	for i, system := range game.Systems {
		if _, taken := s.systems[system.Name]; taken {
			s.fail("two systems are called %s; rename one", system.Name)
		}
		s.systems[system.Name] = systems[i]
	}
	byFirst := map[int]group{}
	for _, g := range groups {
		if byFirst[g.first] = g; g.first == 0 {
			s.resources[g.parts[0].Name] = g
		}
		for _, part := range g.parts {
			s.filled[part.Name] = true
		}
	}
	for _, kind := range game.Kinds {
		g := byFirst[int(kind.First)]
		g.first, g.count = int(kind.First), kind.Count
		s.kinds[kind.Name] = g
	}
	s.players = s.kinds[game.Kinds[0].Name]
	return s
}

func (s *scheduler) fail(format string, args ...any) {
	if s.err == nil {
		s.err = fmt.Errorf(format, args...)
	}
}

// write adds all of the rules that follows their groups.
func (s *scheduler) write(w *writer, schedule *world.Schedule) error {
	input, round := slices.IndexFunc(s.players.parts, Cell.IsInput), s.resources["world.Round"]
	switch {
	case input < 0:
		return errors.New("its input has no field; give it one")
	case s.players.first != 1 || round.parts == nil || len(round.parts[0].fields) != 4:
		return errors.New("it lacks its players or its world.Round")
	case len(s.players.parts[input].fields) != len(s.game.Input) || len(schedule.Missing) != len(s.game.Input):
		return errors.New("its input, or its rule for a missing one, does not fit its players")
	}
	w.entities(s.players)
	w.count(input)
	w.count(round.cell)
	w.count(len(schedule.Missing))
	for i, value := range schedule.Missing {
		if w.bool(value == nil); value == nil {
			continue
		}
		if f := s.players.parts[input].fields[i]; *value < f.Min || *value > f.Max {
			s.fail("a missing input puts %s out of its range", f.Path)
		}
		w.signed(*value)
	}
	steps, count := s.steps(schedule.Tick, scope{times: 1}, 0)
	w.count(count)
	w.felt(steps...)
	return s.err
}

func (w *writer) entities(g group) {
	for _, n := range []int{g.first, g.count, g.cell, len(g.parts)} {
		w.count(n)
	}
}

// steps returns the actions as one flat list, and its length in steps.
func (s *scheduler) steps(actions []world.Action, in scope, depth int) (w writer, count int) {
	const maxDepth = 64
	if depth > maxDepth {
		s.fail("its steps nest more than %d deep", maxDepth)
		return nil, 0
	}
	for _, a := range actions {
		inner := in
		switch {
		case a.Call != nil:
			count += s.system(&w, a.Call, in)
			continue
		case a.Each != "":
			kind := s.kind(a.Each)
			inner = scope{own: &kind, times: times(in.times, kind.count)}
			w.count(stepEach)
			w.entities(kind)
		case a.If != nil:
			w.count(stepIf)
			s.call(&w, a.If, in)
		case !s.filled[a.On]:
			continue // an event with no fields is never raised
		case s.resources[a.On].parts != nil:
			w.count(stepOn)
			s.place(&w, world.Arg{From: world.FromResource, Name: a.On}, in)
		default:
			w.count(stepOn)
			s.place(&w, world.Arg{From: world.FromEntity, Name: a.On}, in)
		}
		body, length := s.steps(a.Steps, inner, depth+1)
		w.count(length)
		w.felt(body...)
		count += 1 + length
	}
	return w, count
}

// system writes a step for each kind of second entity, or just one, and returns their number.
func (s *scheduler) system(w *writer, call *world.Call, in scope) int {
	if len(call.Others) == 0 {
		w.count(stepCall)
		s.call(w, call, in)
		return 1
	}
	for _, name := range call.Others {
		kind := s.kind(name)
		others := kind.count
		if in.own != nil && in.own.first == kind.first {
			others--
		}
		w.count(stepPairs)
		w.entities(kind)
		if s.call(w, call, scope{in.own, &kind, times(in.times, others)}); len(*w) > 10*MaxRules {
			s.fail("its schedule takes more than %d felts, but a transaction holds %d", 10*MaxRules, MaxRules)
			break
		}
	}
	return len(call.Others)
}

func (s *scheduler) call(w *writer, call *world.Call, in scope) {
	address, known := s.systems[call.System]
	if !known {
		s.fail("its schedule calls %s, which is not among its systems", call.System)
	}
	var args writer
	count, passed := 0, 0
	for _, arg := range call.Args {
		if arg.Name == "" || s.filled[arg.Name] || arg.From == world.FromPlayers {
			count, passed = count+1, passed+s.arg(&args, arg, in)
		}
	}
	w.felt(address)
	w.count(count)
	w.felt(args...)
	s.calls, s.passed = min(s.calls+in.times, huge), min(s.passed+times(in.times, passed), huge)
}

// arg returns the felts that the argument is to a system.
func (s *scheduler) arg(w *writer, arg world.Arg, in scope) int {
	switch {
	case arg.From == world.FromID:
		w.count(argID)
		return 1
	case arg.From == world.FromOtherID:
		w.count(argOtherID)
		return 1
	case arg.From == world.FromPlayers && !s.filled[arg.Name]:
		s.fail("a system takes a slice of %s, which has no fields; take the world.Round, for its Players", arg.Name)
		return 0
	case arg.From == world.FromPlayers:
		w.count(argColumn)
		return 1 + s.players.count*s.part(w, &s.players, 0, arg.Name)
	case arg.Pointer:
		w.count(argPointer)
	default:
		w.count(argValue)
	}
	return s.place(w, arg, in)
}

// place writes where a component or a resource is, and returns its number of fields.
func (s *scheduler) place(w *writer, arg world.Arg, in scope) int {
	switch resource := s.resources[arg.Name]; arg.From {
	case world.FromEntity:
		w.count(placeOwn)
		return s.part(w, in.own, 0, arg.Name)
	case world.FromOther:
		w.count(placeOther)
		return s.part(w, in.other, 0, arg.Name)
	case world.FromResource:
		w.count(placeResource)
		return s.part(w, &resource, resource.cell, arg.Name)
	}
	s.fail("its schedule has an argument from %q", arg.From)
	return 0
}

func (s *scheduler) part(w *writer, of *group, offset int, name string) int {
	if of != nil {
		if at := slices.IndexFunc(of.parts, func(c Cell) bool { return c.Name == name }); at >= 0 {
			w.count(offset + at)
			return len(of.parts[at].fields)
		}
	}
	s.fail("its schedule names %s where there is none", name)
	return 0
}

func (s *scheduler) kind(name string) group {
	kind, known := s.kinds[name]
	if !known {
		s.fail("its schedule names %s, which is not among its kinds", name)
	}
	return kind
}

// huge is past every limit, and two of it still fit an int.
const huge = math.MaxInt32 / 2

func times(a, b int) int { return int(min(int64(a)*int64(max(b, 0)), huge)) }
