// Package front runs a game's Go source on symbolic integers, and so makes its circuit's graph.
//
// Calls are inlined and loops unrolled. Both arms of a branch run, and what they change is merged.
// What follows sim.Rare, a turn of a box loop and a pass over a pool become tables' rows instead.
// Whatever has no exact counterpart in a circuit is refused with its place in the source.
package front

import (
	"fmt"
	"go/ast"
	"go/types"
	"reflect"
	"runtime"

	"github.com/tickproof/tickproof/circuits/internal/ir"
	"github.com/tickproof/tickproof/circuits/internal/lower"
	"github.com/tickproof/tickproof/circuits/internal/program"
	"github.com/tickproof/tickproof/internal/plan"
	"github.com/tickproof/tickproof/internal/subset"
	"github.com/tickproof/tickproof/world"
)

// A Game is what the compiler needs of a definition.
type Game struct {
	Description *world.Description
	Plan        *plan.Plan
	Start       *plan.Func // nil if it has none
	Setup       reflect.Type
}

// A Circuit is a game's graph, ready to be lowered for any size of range table.
type Circuit struct {
	game                Game
	graph               *ir.Graph
	open, tick, closing *ir.Scope
	constants, carried  []int
}

type compiler struct {
	source *subset.Source
	graph  *ir.Graph

	frame            *frame
	running          *subset.Function // the one that the schedule is running
	packageVariables map[*types.Var][]*cell
	unordered        []reading
	reached          ast.Stmt

	journal        *journal
	clock, turns   int
	readOnlyBefore int  // while a condition runs, older cells may not change
	starting       bool // Start is being read for its constants, and nothing is proved
}

// A refusal unwinds the compiler from code that it cannot prove.
type refusal struct{ error }

// Compile makes a game's graph. An error starts with file:line and says what to write instead.
func Compile(source *subset.Source, game Game) (circuit *Circuit, err error) {
	defer func() {
		switch stop := recover().(type) {
		case nil:
		case refusal:
			circuit, err = nil, stop.error
		default:
			panic(stop)
		}
	}()
	starts := newCompiler(source).start(game)
	s := newState(newCompiler(source), game, starts)
	circuit = &Circuit{game: game, graph: s.graph, constants: s.fromSetup, carried: s.carriedFields()}
	circuit.open, circuit.tick, circuit.closing = s.open(), s.tick(), s.close()
	s.graph.SealCells()
	return circuit, nil
}

func newCompiler(source *subset.Source) *compiler {
	return &compiler{source: source, graph: ir.NewGraph(), packageVariables: map[*types.Var][]*cell{}}
}

// Lower returns the program for a range table of 2^limb rows. It has no budgets and no size yet.
func (c *Circuit) Lower(limb int) *program.Program {
	p := lower.Program(c.graph, c.open, c.tick, c.closing, limb)
	p.Game, p.Fingerprint = c.game.Description.Name, c.game.Description.Fingerprint
	p.Constants, p.Carried = c.constants, c.carried
	p.Over, p.Winner = roundField(c.game.Plan, "Over"), roundField(c.game.Plan, "Winner")
	return p
}

func (c *compiler) refuse(node ast.Node, format string, args ...any) {
	if node == nil {
		node = c.running.Decl.Name
	}
	message := fmt.Sprintf(format, args...)
	if c.frame != nil && c.frame.object != c.running.Object {
		message += fmt.Sprintf(" (reached from %s)", subset.Name(c.running.Object))
	}
	panic(refusal{fmt.Errorf("%s: %s", c.source.Position(node.Pos()), message)})
}

// exclude refuses a node if there is a reason against it.
func (c *compiler) exclude(node ast.Node, why string) {
	if why != "" {
		c.refuse(node, "cannot prove %s", why)
	}
}

// label names a check. It has no line number, so that a comment does not change the program.
func (c *compiler) label(what string) string { return what + " in " + subset.Name(c.frame.object) }

// run inlines a system, a condition or Start.
func (c *compiler) run(f plan.Func, args []slot) []slot {
	var err error
	if c.running, err = c.source.Function(f.Package, f.Name); err != nil {
		panic(refusal{fmt.Errorf("%s:%d: %w", f.File, f.Line, err)})
	}
	outer := c.graph.System
	c.graph.System = f.String()
	defer c.locateFault()
	results := c.inline(c.running.Decl, c.running, nil, args)
	c.graph.System = outer
	return results
}

// locateFault turns a bug in the compiler into an error at the statement that sets it off.
func (c *compiler) locateFault() {
	switch stop := recover().(type) {
	case nil:
	case runtime.Error:
		c.refuse(c.reached, "cannot prove this, because of a fault in the compiler (%v); write it more plainly, and report it", stop)
	default:
		panic(stop)
	}
}
