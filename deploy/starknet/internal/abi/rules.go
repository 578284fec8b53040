package abi

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/tickproof/tickproof/internal/digest"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// What a game on chain may have, so that beginning a round and stepping a turn each fit a transaction.
const (
	MaxCells       = 200  // components of all entities, and resources
	MaxStateFields = 1500 // in all of them
	MaxStartWords  = 64   // of the start hash
	MaxRules       = 3000 // felts
	MaxCalls       = 500  // of systems, in the worst turn
	MaxPassed      = 20_000
)

// Rules are a game on chain as its contract takes it. deploy/contracts/turns/src/rules.cairo has their layout.
type Rules struct {
	Cells []Cell // the state, in order
	felts writer
}

// A Cell is one component of one entity, or a resource. One with no fields has no cell.
type Cell struct {
	Slot
	Field int // the index of its first in the description
}

// IsInput reports whether the cell is a player's input.
func (c Cell) IsInput() bool { return c.fields[0].Role == world.RoleInput }

func (c Cell) isLike(other Cell) bool {
	return c.Name == other.Name && slices.EqualFunc(c.fields, other.fields, func(a, b world.Field) bool {
		return a.Role == b.Role && a.Min == b.Min && a.Max == b.Max && a.Posted == b.Posted
	})
}

// A group is an array of entities, or a resource.
type group struct {
	first, count int
	cell         int    // its first
	parts        []Cell // those of its first entity
}

// roles are in the order of Cairo's Role.
var roles = []world.Role{world.RoleVariable, world.RoleConstant, world.RoleEvent, world.RoleInput, world.RoleRandom}

// NewRules lays out a game with these contracts. Its error names every limit that the game is past.
func NewRules(game *world.Description, schedule *world.Schedule, wiring Wiring) (Rules, error) {
	if len(wiring.Components) != len(game.Components) || len(wiring.Systems) != len(game.Systems) {
		return Rules{}, errors.New("it has not one contract for each component and system")
	}
	var pools []error
	for _, kind := range game.Kinds {
		if kind.Pool {
			pools = append(pools, fmt.Errorf("%s is a pool; make it an array, with a flag for the entities in play", kind.Name))
		}
	}
	if pools != nil {
		return Rules{}, errors.Join(pools...)
	}
	cells, err := cellsOf(game, wiring.Components)
	if err != nil {
		return Rules{}, err
	}
	groups, err := groupsOf(game, cells)
	if err != nil {
		return Rules{}, err
	}
	rules := Rules{Cells: cells}
	rules.felts.groups(groups)
	s := newScheduler(game, wiring.Systems, groups)
	if err := s.write(&rules.felts, schedule); err != nil {
		return Rules{}, err
	}
	return rules, rules.checkSize(game, s)
}

func cellsOf(game *world.Description, contracts []terms.Felt) (cells []Cell, err error) {
	contractOf := map[string]terms.Felt{}
	for i, t := range game.Components {
		contractOf[t.Name] = contracts[i]
	}
	for i, f := range game.Fields {
		contract, known := contractOf[f.Component]
		if !known || !slices.Contains(roles, f.Role) {
			return nil, fmt.Errorf("%s has an unknown component or role", f.Path)
		}
		if i == 0 || game.Fields[i-1].Entity != f.Entity || game.Fields[i-1].Component != f.Component {
			cells = append(cells, Cell{Slot{Name: f.Component, Contract: contract, Entity: f.Entity}, i})
		}
		last := &cells[len(cells)-1]
		last.fields = game.Fields[last.Field : i+1]
	}
	return cells, nil
}

func groupsOf(game *world.Description, cells []Cell) (groups []group, err error) {
	counts := map[world.ID]int{world.None: 1}
	for _, kind := range game.Kinds {
		if kind.First < 1 || kind.Count < 1 || kind.Count > math.MaxUint16-int(kind.First) {
			return nil, fmt.Errorf("the ids of %s are outside 1..%d", kind.Name, math.MaxUint16-1)
		}
		counts[kind.First] = kind.Count
	}
	for at := 0; at < len(cells); {
		first, stride := cells[at].Entity, 1
		for first != world.None && at+stride < len(cells) && cells[at+stride].Entity == first {
			stride++
		}
		g := group{int(first), counts[first], at, cells[at : at+stride]}
		for i := range max(g.count, 1) * stride {
			if g.count == 0 || at == len(cells) || int(cells[at].Entity) != g.first+i/stride || !cells[at].isLike(g.parts[i%stride]) {
				return nil, fmt.Errorf("the fields from %s on fit no kind", g.parts[0].fields[0].Path)
			}
			at++
		}
		groups = append(groups, g)
	}
	return groups, nil
}

func (w *writer) groups(groups []group) {
	w.count(len(groups))
	for _, g := range groups {
		w.count(g.first)
		w.count(g.count)
		w.count(len(g.parts))
		for _, part := range g.parts {
			w.felt(part.Contract)
			w.bool(slices.ContainsFunc(part.fields, isPosted))
			w.count(len(part.fields))
			for _, f := range part.fields {
				w.count(slices.Index(roles, f.Role))
				w.signed(f.Min)
				w.uint(uint64(f.Max) - uint64(f.Min))
			}
		}
	}
}

func (r Rules) checkSize(game *world.Description, s *scheduler) error {
	var past []error
	limit := func(n, most int, format string) {
		if n > most {
			past = append(past, fmt.Errorf(format+", but a transaction holds %d", n, most))
		}
	}
	limit(len(r.Cells), MaxCells, "its state has %d components and resources")
	limit(len(game.Fields), MaxStateFields, "its state has %d fields")
	limit(len(digest.Constants(game))+len(digest.Variables(game)), MaxStartWords, "its state packs into %d words")
	named := map[string]bool{}
	for _, c := range r.Cells {
		if len(c.fields) > MaxSlotFields && !named[c.Name] {
			past = append(past, fmt.Errorf("%s has %d fields, but an event holds %d", c.Name, len(c.fields), MaxSlotFields))
			named[c.Name] = true
		}
	}
	limit(len(r.felts), MaxRules, "its ranges and schedule take %d felts")
	limit(s.calls, MaxCalls, "a turn may call systems %d times")
	limit(s.passed, MaxPassed, "a turn may hand its systems %d values")
	return errors.Join(past...)
}
