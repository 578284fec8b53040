package front

import (
	"reflect"

	"github.com/tickproof/tickproof/circuits/internal/ir"
	"github.com/tickproof/tickproof/internal/plan"
)

// start runs Start on every setup at once, and returns the values that it can give each field.
// Soundness does not rest on them: a chunk checks its constants against them, so a
// mistake here could only leave a round without a proof.
func (c *compiler) start(game Game) []ir.Range {
	c.starting = true
	c.graph.Begin("start")
	state := c.allocate(blank(len(game.Plan.Leaves)))
	players := ir.Between(int64(game.Description.MinPlayers), int64(game.Description.Seats))
	c.write(state[roundField(game.Plan, "Players")], c.graph.Refine(c.graph.Input(players)))
	if game.Start != nil {
		leaves, err := plan.Flatten(game.Setup)
		if err != nil {
			panic(refusal{err})
		}
		var setup []slot
		for _, leaf := range leaves {
			setup = append(setup, slot{value: c.graph.Input(rangeOf(leaf))})
		}
		c.run(*game.Start, []slot{{ref: pointerTo(state)}, {ref: pointerTo(c.allocate(setup))}})
	}
	values := make([]ir.Range, len(state))
	for i, at := range state {
		values[i] = rangeOf(game.Plan.Leaves[i]).Cut(c.value(at).Here)
	}
	return values
}

func rangeOf(leaf plan.Leaf) ir.Range { return ir.Between(leaf.Min, leaf.Max) }

// leafCount is size for a type that the plan names.
func leafCount(t reflect.Type) int {
	switch t.Kind() {
	case reflect.Struct:
		return leavesBefore(t, t.NumField())
	case reflect.Array:
		return t.Len() * leafCount(t.Elem())
	}
	return 1
}

func leavesBefore(owner reflect.Type, field int) (n int) {
	for i := range field {
		n += leafCount(owner.Field(i).Type)
	}
	return n
}

// firstLeaf returns the index of a member's first leaf among those of its owner.
func firstLeaf(owner reflect.Type, m plan.Member) (n int) {
	for _, i := range m.Index {
		n, owner = n+leavesBefore(owner, i), owner.Field(i).Type
	}
	return n
}

// fieldOf returns the part of a struct's leaves that is one of its members.
func fieldOf[L any](leaves []L, owner reflect.Type, m plan.Member) []L {
	return leaves[firstLeaf(owner, m):][:leafCount(m.Type)]
}

// roundField returns the index among the leaves of one of the world.Round's fields.
func roundField(p *plan.Plan, name string) int {
	field, _ := p.Round.Type.FieldByName(name)
	return firstLeaf(p.State, p.Round) + leavesBefore(p.Round.Type, field.Index[0])
}
