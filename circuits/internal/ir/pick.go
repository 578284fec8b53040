package ir

import (
	"math/big"
	"slices"
)

// OneHot returns, for each value of r, whether x has it. r must hold x on this path.
// It costs a constraint for each.
func (g *Graph) OneHot(x *Value, r Range) []*Value {
	if x = g.Refine(x); !x.Always.Within(r) {
		x = g.Confine(x)
	}
	hot := make([]*Value, r.Span().Int64()+1)
	for i := range hot {
		hot[i] = Int(0)
	}
	offset := func(r2 Range) int64 { return sub(r2.Lo, r.Lo).Int64() }
	if x.Always.IsPoint() {
		hot[offset(x.Always)] = Int(1)
		return hot
	}
	atom, fresh := g.pure(OpOneHot, x)
	if fresh {
		atom.Range = x.Always
		for range x.Always.Span().Int64() {
			g.part(atom, boolean)
		}
	}
	for i, flag := range atom.flags() {
		if n := add(atom.Range.Lo, big.NewInt(int64(i))); x.Here.Has(n) {
			hot[offset(point(n))] = flag
		}
	}
	return hot
}

// flags returns, for each value of an OpOneHot's range, whether its argument has it.
func (a *Atom) flags() []*Value {
	flags := []*Value{Int(1)}
	for _, part := range a.Parts {
		flags[0] = Sub(flags[0], part.value())
		flags = append(flags, part.value())
	}
	flags[0] = Assume(flags[0], boolean)
	return flags
}

// Pick returns the value whose flag holds. On every path one flag holds at most,
// and on this path exactly one.
func (g *Graph) Pick(flags, values []*Value) *Value {
	picked, always, here := values[0].anywhere(), values[0].Always, values[0].Here
	for _, v := range values {
		always, here = always.Hull(v.Always), here.Hull(v.Here)
	}
	if column := g.column(flags, values, always); column != nil {
		return column.value().within(always, here)
	}
	for i, v := range values {
		if gap := Sub(v, values[0]); gap.IsConst() {
			picked = AddScaled(picked, gap.Const, flags[i].anywhere())
		}
	}
	picked = Assume(picked, always)
	for i, v := range values {
		if !Sub(v, values[0]).IsConst() {
			picked = g.choose(flags[i], v, picked)
		}
	}
	return picked.within(always, here)
}

// column returns Pick's value as one atom, which can be looked up by the index alone.
// It returns nil unless the values are global and differ, and the flags are of one index.
// That must not be global too, or the values might depend on its flags.
func (g *Graph) column(flags, values []*Value, r Range) *Atom {
	last, _ := flags[len(flags)-1].Flag()
	if last == nil || last.Op != OpPart || last.Of.Op != OpOneHot || last.Scope == g.Setup ||
		slices.ContainsFunc(values, func(v *Value) bool { return !g.IsGlobal(v) }) ||
		!slices.ContainsFunc(values, func(v *Value) bool { return !Same(v, values[0]) }) {
		return nil
	}
	hot, next := last.Of, 0
	entries := slices.Repeat([]*Value{values[0].anywhere()}, len(hot.Parts)+1)
	for i, flag := range hot.flags() {
		if next < len(flags) && Same(flag, flags[next]) {
			entries[i], next = values[next].anywhere(), next+1
		}
	}
	if next < len(flags) {
		return nil
	}
	if i := slices.IndexFunc(hot.Columns, func(c *Atom) bool { return slices.EqualFunc(c.Args, entries, Same) }); i >= 0 {
		return hot.Columns[i]
	}
	column := g.add(hot.Scope, &Atom{Op: OpColumn, Args: entries, Range: r, Of: hot})
	hot.Columns = append(hot.Columns, column)
	return column
}
