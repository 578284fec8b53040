package front

import (
	"go/ast"
	"go/types"
	"math/big"

	"github.com/tickproof/tickproof/circuits/internal/ir"
	"github.com/tickproof/tickproof/internal/subset"
)

// The most turns that a loop is unrolled to, and the most of those that may depend on the state.
const (
	maxTurns     = 4096
	maxOpenTurns = 256

	maxTotalTurns = 1 << 20 // of all loops together
)

// unroll runs a loop's turns, each inside the branch that the last one leaves open.
// It ends when intervals show that the condition is false.
func (c *compiler) unroll(loop ast.Stmt, more func(turn int) *ir.Value, body func(turn int) flow, post func()) flow {
	start := c.graph.Depth()
	var turn func(int) flow
	turn = func(i int) flow {
		return c.when(more(i), func() flow {
			if c.turns++; c.turns > maxTotalTurns || i == maxTurns || c.graph.Depth()-start > 2*maxOpenTurns || i == maxOpenTurns && c.graph.Depth()-start >= i {
				c.refuse(loop, "cannot prove this loop: its bound is not a constant, or is above %d turns (%d if the state decides when it ends); "+
					"range over an array or a pool, or write it as for range N { if done { break } ... }", maxTurns, maxOpenTurns)
			}
			return c.then(body(i).caught(target{continues, loop}), func() flow {
				post()
				return turn(i + 1)
			})
		})
	}
	return turn(0)
}

func (c *compiler) forStmt(s *ast.ForStmt) flow {
	c.statement(s.Init)
	if call := c.boxSearch(s.Cond); call != nil {
		return c.boxLoop(s, call)
	}
	more := func(int) *ir.Value {
		if s.Cond == nil {
			return ir.Int(1)
		}
		return c.condition(s.Cond)
	}
	return c.unroll(s, more, func(int) flow { return c.block(s.Body.List) }, func() {
		if init, ok := s.Init.(*ast.AssignStmt); ok { // each turn has its own copy of the loop's variables
			for _, e := range init.Lhs {
				if id, ok := e.(*ast.Ident); ok && c.frame.info.Defs[id] != nil {
					c.bind(id, c.readAll(c.frame.variables[c.frame.info.Defs[id].(*types.Var)]))
				}
			}
		}
		c.statement(s.Post)
	})
}

func (c *compiler) rangeStmt(s *ast.RangeStmt) flow {
	var count *ir.Value
	var element func(i int) []slot
	t := c.typeOf(s.X)
	switch over := subset.Pointee(t).Underlying().(type) {
	case *types.Array:
		count = ir.Int(over.Len())
		n, whole := size(over.Elem()), (*ref)(nil)
		switch {
		case !subset.EvaluatesRange(c.frame.info, s):
		case subset.IsPointer(t):
			whole = c.pointer(s.X)
		default:
			whole = pointerTo(c.allocate(c.expression(s.X)))
		}
		element = func(i int) []slot { return c.load(s, c.part(s, whole, i*n, n)) }
	case *types.Slice:
		whole := c.pointer(s.X)
		count = whole.length
		element = func(i int) []slot { return c.load(s, c.element(s, whole, over.Elem(), ir.Int(int64(i)), count)) }
	default:
		count = c.number(s.X)
	}
	more := func(i int) *ir.Value { return c.graph.AtLeast(count, ir.Const(big.NewInt(int64(i+1)))) }
	return c.unroll(s, more, func(i int) flow {
		c.unordered = nil
		targets, values := []ast.Expr{s.Key, s.Value}, [][]slot{scalar(ir.Int(int64(i))), nil}
		switch {
		case s.Key == nil:
			targets = nil
		case s.Value == nil:
			targets = targets[:1]
		default:
			values[1] = element(i)
		}
		c.storeAll(targets, c.places(targets), values)
		return c.block(s.Body.List)
	}, func() {})
}
