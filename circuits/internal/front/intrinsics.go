package front

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/tickproof/tickproof/circuits/internal/ir"
	"github.com/tickproof/tickproof/internal/subset"
)

// intrinsic runs one of the few library functions that have a gadget in place of their Go body.
func (c *compiler) intrinsic(e *ast.CallExpr, callee *types.Func, args []slot) (results []slot, ok bool) {
	function := subset.LibraryName(callee)
	if function == "sim.root" {
		square := c.graph.Require(args[0].value, ir.Integers(62, false), c.label("a squared length"))
		return scalar(c.graph.Root(square)), true
	}
	if c.starting {
		return nil, false
	}
	switch function {
	case "sim.Boxes.Touch":
		found, _ := c.search(e, args[0].ref, ir.Int(0), args[1:])
		return scalar(found), true
	case "sim.Boxes.Next":
		s := c.nextBox(e, args)
		c.when(s.found, s.take)
		return scalar(s.found), true
	case "world.Spawner.Full":
		return scalar(c.spawnerOf(e, args[0]).full()), true
	case "world.Spawner.Add":
		c.spawnerOf(e, args[0]).add(args[1:])
		return nil, true
	}
	return nil, false
}

func (c *compiler) spawnerOf(e ast.Node, receiver slot) *spawner {
	if receiver.ref.spawner == nil {
		c.refuse(e, "cannot prove this Spawner: use the one that the system is given")
	}
	return receiver.ref.spawner
}

func (c *compiler) callOf(e ast.Expr, function string) *ast.CallExpr {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok && !c.starting {
		if subset.LibraryName(typeutil.StaticCallee(c.frame.info, call)) == function {
			return call
		}
	}
	return nil
}

func (c *compiler) isRareMark(s ast.Stmt) bool {
	statement, ok := s.(*ast.ExprStmt)
	return ok && c.callOf(statement.X, "sim.Rare") != nil
}

func (c *compiler) boxSearch(cond ast.Expr) *ast.CallExpr { return c.callOf(cond, "sim.Boxes.Next") }

// A sim.Box is X, Y, W and H. A sim.Boxes is a count and the boxes; a sim.Cursor, a box and the next index.
const boxSlots = 4

// A boxStep is a search by Boxes.Next whose cursor has not moved yet.
type boxStep struct {
	*compiler
	call          ast.Node
	found         *ir.Value
	index         *cell
	boxes, cursor []*cell
}

func (c *compiler) nextBox(e ast.Node, args []slot) boxStep {
	boxes, cursor := c.boxList(e, args[0].ref), c.only(e, args[1].ref)
	last := ir.Int(int64(len(boxes) / boxSlots))
	from := c.graph.Require(c.value(cursor[boxSlots]), ir.Integers(31, false), c.label("a cursor"))
	found, index := c.search(e, args[0].ref, c.graph.Min(from, last), args[2:])
	return boxStep{c, e, found, c.allocate(scalar(index))[0], boxes, cursor}
}

// take moves the cursor to the box that was found.
func (s boxStep) take() flow {
	index, at := s.value(s.index), new(ref)
	for i, flag := range s.graph.OneHot(index, ir.Between(0, int64(max(len(s.boxes)/boxSlots-1, 0)))) {
		if !flag.Is(0) {
			at.choices = append(at.choices, choice{flag, s.boxes[i*boxSlots : (i+1)*boxSlots]})
		}
	}
	s.store(s.call, pointerTo(s.cursor), append(s.load(s.call, at), scalar(ir.Add(index, ir.Int(1)))...))
	return flow{}
}

// boxLoop makes each turn of `for boxes.Next(&cursor, box)` a row.
// The cursor only moves forward, so the boxes bound the turns.
func (c *compiler) boxLoop(loop *ast.ForStmt, cond *ast.CallExpr) flow {
	arguments := func() []slot {
		c.unordered = nil
		args, _ := c.arguments(cond, typeutil.StaticCallee(c.frame.info, cond))
		return args
	}
	step := c.nextBox(cond, arguments())
	return c.when(step.found, func() flow {
		return c.outline(subset.Name(c.frame.object), loop, len(step.boxes)/boxSlots, func(again func() flow) flow {
			step.take()
			return c.then(c.block(loop.Body.List).caught(target{continues, loop}), func() flow {
				c.statement(loop.Post)
				next := c.nextBox(cond, arguments())
				moved := ir.Sub(c.value(step.cursor[boxSlots]), c.value(step.index))
				if !slices.Equal(next.cursor, step.cursor) || !slices.Equal(next.boxes, step.boxes) || !c.graph.Refine(moved).Is(1) {
					c.refuse(loop, "cannot prove this loop: only its condition may move its cursor, through one list of boxes")
				}
				return c.when(next.found, func() flow {
					c.write(step.index, c.value(next.index))
					return again()
				})
			}).caught(target{breaks, loop})
		})
	})
}

// search returns whether a box at or after from touches the given one, and the index of the first.
func (c *compiler) search(e ast.Node, list *ref, from *ir.Value, box []slot) (found, index *ir.Value) {
	g, boxes := c.graph, c.boxList(e, list)
	if len(boxes) == 0 {
		return ir.Int(0), ir.Int(0)
	}
	x, y, width, height := box[0].value, box[1].value, box[2].value, box[3].value
	if !g.IsGlobal(width) || !g.IsGlobal(height) {
		c.refuse(e, "cannot prove this query: the box's size must be a constant; use Box.Touches in a loop")
	}
	edge := func(corner, extent *ir.Value) *ir.Value {
		sum := g.Refine(ir.Add(corner, extent))
		if !sum.Here.Within(ir.Integers(32, true)) {
			c.refuse(e, "cannot prove this query: a box's far side (%v) may overflow int32; narrow a range", sum.Here)
		}
		return sum
	}
	edge(x, width)
	edge(y, height)
	// The boxes grow by the query's size, so that only its corner is asked about.
	var grown [][4]*ir.Value
	for b := range slices.Chunk(boxes, boxSlots) {
		left, top := b[0].value, b[1].value
		edge(left, b[2].value)
		edge(top, b[3].value)
		grown = append(grown, [4]*ir.Value{
			ir.Sub(left, width), ir.Add(left, b[2].value), ir.Sub(top, height), ir.Add(top, b[3].value),
		})
	}
	cells := g.CellsOf("cells for "+g.System, grown, c.only(e, list)[0].value)
	return g.Query(cells, c.within32(x), c.within32(y), from)
}

func (c *compiler) within32(v *ir.Value) *ir.Value {
	if !v.Always.Within(ir.Integers(32, true)) {
		return c.graph.Confine(v)
	}
	return v
}

// boxList returns the cells of the boxes that a list can have.
func (c *compiler) boxList(e ast.Node, list *ref) []*cell {
	cells := c.only(e, list)
	for _, at := range cells {
		if !c.graph.IsGlobal(at.value) {
			c.refuse(e, "cannot prove this query: its boxes must be constants that Start sets")
		}
	}
	return cells[1:min(len(cells), 1+int(cells[0].value.Always.Hi.Int64())*boxSlots)]
}

func (c *compiler) only(e ast.Node, r *ref) []*cell {
	if len(r.choices) != 1 || r.choices[0].cells == nil {
		c.refuse(e, "cannot prove this query: its boxes and its cursor must not be picked by a variable")
	}
	return r.choices[0].cells
}
