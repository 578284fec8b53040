package ir

// PoolIndexBits bounds the indices of a pool. They start at 0 in each chunk and
// grow by one a row, so the size of a chunk bounds them.
const PoolIndexBits = 24

// A Pool is a queue of entities, kept as a multiset of (index, fields). Each index is pushed
// once and popped once, so a pop can only return what was pushed there.
type Pool struct {
	Index  int
	Fields []Range
	Labels []string
}

// NewPool adds a pool whose entities' fields have the given ranges.
func (g *Graph) NewPool(fields []Range, labels []string) *Pool {
	p := &Pool{len(g.Pools), fields, labels}
	g.Pools = append(g.Pools, p)
	return p
}

// Room returns the values that fit a field's digit. It is wider than the field's range, which
// the pop checks, so that a push seldom needs a check of its own.
func (p *Pool) Room(field int) Range {
	r := p.Fields[field]
	return Range{sub(r.Lo, r.Span()), add(r.Hi, r.Span())}
}

// Push puts an entity at an index, on the current path.
func (g *Graph) Push(p *Pool, index *Value, fields []*Value) {
	args := []*Value{g.gate(), index}
	for i, v := range fields {
		if v = g.Refine(v); !v.Here.Within(p.Room(i)) {
			v = g.Require(v, p.Fields[i], p.Labels[i])
		}
		args = append(args, v)
	}
	g.add(g.scope, &Atom{Op: OpPush, Args: args, Pool: p})
}

// Pop takes the entity at an index, on the current path. The caller must know that one was pushed there.
func (g *Graph) Pop(p *Pool, index *Value) []*Value {
	pop := g.add(g.scope, &Atom{Op: OpPop, Args: []*Value{g.gate(), index}, Pool: p})
	fields := make([]*Value, len(p.Fields))
	for i, r := range p.Fields {
		if fields[i] = g.part(pop, r).value(); r.IsPoint() {
			fields[i] = Const(r.Lo)
		}
	}
	return fields
}
