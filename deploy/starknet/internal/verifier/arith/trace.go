package arith

import "math/big"

// A gate is a circuit's gate, or an input if a is nil; op is then the Cairo expression that feeds it.
type gate struct {
	op   string
	a, b *node
}

// A node is a value that records how it was computed.
type node struct {
	gate
	trace *trace
	name  string // of its Cairo type, if it is live
	live  bool   // an output depends on it
	inner bool   // another live gate reads it
}

// A trace lists gates in order, each once.
type trace struct {
	nodes []*node
	index map[gate]*node
}

func (t *trace) node(g gate) *node {
	if t.index[g] == nil {
		t.index[g] = &node{gate: g, trace: t}
		t.nodes = append(t.nodes, t.index[g])
	}
	return t.index[g]
}

func (n *node) Add(b V) V          { return n.trace.node(gate{"AddModGate", n, b.(*node)}) }
func (n *node) Sub(b V) V          { return n.trace.node(gate{"SubModGate", n, b.(*node)}) }
func (n *node) Mul(b V) V          { return n.trace.node(gate{"MulModGate", n, b.(*node)}) }
func (n *node) Inv() V             { return n.trace.node(gate{"InverseGate", n, nil}) }
func (n *node) Const(k *big.Int) V { return n.trace.node(gate{op: Literal(k)}) }

func (n *node) mark() {
	if n.live {
		return
	}
	n.live = true
	for _, operand := range []*node{n.a, n.b} {
		if operand != nil {
			operand.inner = true
			operand.mark()
		}
	}
}
