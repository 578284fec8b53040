package reference

import (
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/internal/plan"
	"github.com/tickproof/tickproof/world"
)

// A game is what each system costs in it, and where its schedule lists them.
type game struct {
	*world.Description
	compiled struct {
		Tick   costs
		Tables []struct {
			Row   costs
			Cells json.RawMessage
		}
	}
	sites map[string][]site
}

type costs struct{ Costs map[string]int }

// A site is a place in the schedule.
type site struct {
	kind     *plan.Kind // nil outside a pass
	entities int        // how many of them the tick, or one row, serves
	inRow    bool
	others   int // the second entities that each is paired with
}

func readGame[S, U, I any](t *testing.T, definition *world.Game[S, U, I], program *circuits.Program) *game {
	description, err := definition.Describe()
	require.NoError(t, err)
	g := &game{Description: description, sites: map[string][]site{}}
	schedule, err := plan.New(reflect.TypeFor[S](), reflect.TypeFor[I](), definition.Tick)
	require.NoError(t, err)
	g.walk(schedule.Steps, site{})

	// Program.Costs adds a system's rows to its part of the tick. The stored form keeps them apart.
	stored, err := os.ReadFile(root + "games/" + g.Name + "/circuit/program.json")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(stored, &g.compiled))
	totals, err := program.Costs()
	require.NoError(t, err)
	for name, total := range totals {
		sum := g.compiled.Tick.Costs[name]
		for _, table := range g.compiled.Tables {
			sum += table.Row.Costs[name]
		}
		require.Equal(t, total, sum, name)
		require.Contains(t, g.sites, name)
	}
	return g
}

func (g *game) walk(steps []plan.Step, at site) {
	for _, step := range steps {
		switch step := step.(type) {
		case plan.Rare:
			at = at.row()
		case *plan.On:
			g.walk(step.Steps, at.row())
		case *plan.If:
			g.list(step.Condition, at)
			g.walk(step.Steps, at)
		case *plan.Pass:
			inner := site{kind: step.Kind, entities: step.Kind.Count, inRow: at.inRow}
			if step.Kind.Pool {
				inner = inner.row()
			}
			g.walk(step.Steps, inner)
		case *plan.Call:
			g.list(step, at)
		}
	}
}

func (g *game) list(call *plan.Call, at site) {
	for _, kind := range call.Others {
		if at.others += kind.Count; kind == at.kind {
			at.others--
		}
	}
	g.sites[call.Func.String()] = append(g.sites[call.Func.String()], at)
}

func (s site) row() site { return site{kind: s.kind, entities: 1, inRow: true, others: s.others} }

func (s site) String() string {
	if s.kind == nil {
		return "once"
	}
	text := count(s.entities, strings.ToLower(s.kind.Entity.Name()))
	if s.others > 0 {
		text += " × " + count(s.others, "other")
	}
	return text
}

func count(n int, noun string) string {
	if n > 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// Cost returns a table's cell for a library system.
func (g *game) Cost(system string) string {
	name := "systems." + system
	var inline, inRows, asRows []string
	for _, s := range g.sites[name] {
		if asRows = append(asRows, s.row().String()); s.inRow {
			inRows = append(inRows, s.String())
		} else {
			inline = append(inline, s.String())
		}
	}
	var parts []string
	if inline != nil {
		parts = append(parts, fmt.Sprintf("%d a tick (%s)", g.compiled.Tick.Costs[name], strings.Join(inline, " + ")))
	}
	rows := g.rows(name, false)
	switch {
	case inRows == nil:
		inRows = asRows // any rows are of its own making
	case rows == "":
		rows = "0"
	}
	if slices.Sort(inRows); rows != "" {
		parts = append(parts, fmt.Sprintf("%s a row (%s)", rows, strings.Join(slices.Compact(inRows), " or ")))
	}
	if cells := g.rows(name, true); cells != "" {
		parts = append(parts, cells+" a cell")
	}
	return strings.Join(parts, "<br>")
}

// rows returns the span of what a name costs in the tables that it is in, or "" if it is in none.
func (g *game) rows(name string, cells bool) string {
	var each []int
	for _, table := range g.compiled.Tables {
		if n := table.Row.Costs[name]; n > 0 && cells == (table.Cells != nil) {
			each = append(each, n)
		}
	}
	switch {
	case each == nil:
		return ""
	case slices.Min(each) == slices.Max(each):
		return fmt.Sprint(each[0])
	}
	return fmt.Sprintf("%d to %d", slices.Min(each), slices.Max(each))
}

// Draw returns the cost of a random number's row.
func (g *game) Draw() string { return g.rows("sim.Rand.next", false) }

// Tick returns what every tick costs, in its systems or else around them.
func (g *game) Tick(systems bool) (total int) {
	for name, n := range g.compiled.Tick.Costs {
		if systems == (g.sites[name] != nil) {
			total += n
		}
	}
	return total
}
