package fold

import (
	"fmt"
	"slices"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/world"
)

// layOut notes where each component is in the state of a game on chain.
func (g *Game) layOut(registered deploy.Game) error {
	d := registered.Description
	if nests(registered.Schedule.Tick, maxDepth) {
		return fmt.Errorf("the schedule nests more than %d deep", maxDepth)
	}
	for _, f := range slices.Concat(d.Fields, d.Input) {
		if err := checkField(f); err != nil {
			return err
		}
	}
	g.OnChain, g.inputs, g.cells = true, len(d.Input), map[component]span{}
	for i, f := range d.Fields {
		c := component{f.Entity, f.Component}
		fields, seen := g.cells[c]
		if !seen {
			fields.first = i
		} else if fields.first+fields.count != i {
			return fmt.Errorf("%q is apart from the rest of its component", f.Path)
		}
		g.cells[c] = span{fields.first, fields.count + 1}
	}
	return nil
}

func nests(steps []world.Action, limit int) bool {
	return limit == 0 || slices.ContainsFunc(steps, func(a world.Action) bool { return nests(a.Steps, limit-1) })
}
