package r1cs

import (
	"slices"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/stretchr/testify/require"
)

func TestRangeChecks(t *testing.T) {
	for value := -3; value < 1<<limb+3; value++ {
		b := newBench(0)
		b.InTable(b.number(7))
		b.InTable(b.number(7))
		b.InTable(b.number(value - 5).Plus(Int(5)))
		require.Equal(t, 0 <= value && value < 1<<limb, b.check() == nil, "%d", value)
	}

	// In range but for its high limbs, and half of something in range.
	for _, value := range []fr.Element{*new(fr.Element).SetBytes([]byte{1, 8: 3}), *new(fr.Element).Inverse(new(fr.Element).SetUint64(2))} {
		b := newBench(0)
		b.InTable(b.input(value))
		require.Error(t, b.check())
	}
}

func TestNoRowCanBeCountedForAValueOutOfRange(t *testing.T) {
	b := newBench(0)
	b.InTable(b.number(1 << limb))
	s, wires := b.solve()
	for row := range uint32(1 << limb) {
		lie := slices.Clone(wires)
		lie[s.solution.uses+row].SetOne()
		s.Answer(lie, anyChallenge)
		require.Error(t, s.Check(lie), "row %d", row)
	}
}

func TestLookups(t *testing.T) {
	type row struct{ table, count, first, second, third int }
	for name, c := range map[string]struct {
		rows  []row
		valid bool
	}{
		"added and taken":        {[]row{{0, 1, 1, 2, 3}, {0, -1, 1, 2, 3}}, true},
		"in any order":           {[]row{{0, 1, 1, 2, 3}, {0, 1, 4, 5, 6}, {0, -1, 4, 5, 6}, {0, -1, 1, 2, 3}}, true},
		"counted twice":          {[]row{{0, 1, 1, 2, 3}, {0, 1, 1, 2, 3}, {0, -2, 1, 2, 3}}, true},
		"counted never":          {[]row{{0, 0, 9, 9, 9}}, true},
		"two tables, and a gap":  {[]row{{0, 1, 1, 2, 3}, {2, 1, 4, 5, 6}, {2, -1, 4, 5, 6}, {0, -1, 1, 2, 3}}, true},
		"never taken":            {[]row{{0, 1, 1, 2, 3}}, false},
		"never added":            {[]row{{0, -1, 0, 0, 0}}, false},
		"taken twice":            {[]row{{0, 1, 1, 2, 3}, {0, -1, 1, 2, 3}, {0, -1, 1, 2, 3}}, false},
		"another first word":     {[]row{{0, 1, 1, 2, 3}, {0, -1, 0, 2, 3}}, false},
		"another last word":      {[]row{{0, 1, 1, 2, 3}, {0, -1, 1, 2, 4}}, false},
		"first words swapped":    {[]row{{0, 1, 1, 2, 3}, {0, -1, 2, 1, 3}}, false},
		"last words swapped":     {[]row{{0, 1, 1, 2, 3}, {0, -1, 1, 3, 2}}, false},
		"words traded":           {[]row{{0, 1, 1, 2, 3}, {0, 1, 4, 5, 6}, {0, -1, 1, 2, 6}, {0, -1, 4, 5, 3}}, false},
		"taken from other table": {[]row{{0, 1, 1, 2, 3}, {1, -1, 1, 2, 3}}, false},
		// These would cancel if the words were weighed with the challenge itself.
		"opposite denominators": {[]row{{0, 1, 1, 0, 0}, {0, 1, -1, 2, 0}}, false},
	} {
		b := newBench(0)
		for _, r := range c.rows {
			b.Lookup(r.table, b.number(r.count), b.number(r.first), b.number(r.second), b.number(r.third))
		}
		require.Equal(t, c.valid, b.check() == nil, name)
	}
}

func TestATableCannotPayForARangeCheck(t *testing.T) {
	b := newBench(0)
	outside := b.number(100)
	b.InTable(outside)
	b.Lookup(0, Int(-1), outside)
	require.Error(t, b.check())
}

func TestCosts(t *testing.T) {
	cost := func(more func(b bench, x Expr)) int {
		b := newBench(0)
		x := b.number(1)
		b.Lookup(0, x, x, x, x)
		more(b, x)
		return b.Finish().Len()
	}
	base := cost(func(bench, Expr) {})
	require.Equal(t, 1, cost(func(b bench, x Expr) { b.InTable(x) })-base)
	require.Equal(t, 3, cost(func(b bench, x Expr) { b.Lookup(0, x, x, x, x) })-base)
	require.Equal(t, 2, cost(func(b bench, x Expr) { b.Lookup(0, x, x, Int(4), x) })-base)
	require.Equal(t, 1, cost(func(b bench, x Expr) { b.Lookup(0, x, Int(2), nil, Int(4)) })-base)
}

func TestAllThatALookupReadsIsCommitted(t *testing.T) {
	b := newBench(1)
	want := []uint32{}
	read := func(e Expr) Expr {
		want = append(want, e[0].Wire)
		return e
	}
	aside := b.number(2)
	b.Publish(0, aside)
	b.InTable(read(b.number(1)).Plus(read(b.number(1))).Plus(Wire(1)))
	b.Lookup(0, read(b.number(0)), read(b.number(5)), Int(3).Plus(read(b.number(5))))
	b.Lookup(1, read(b.number(1)).Minus(read(b.number(1))), read(b.Product(aside, aside, nil)))
	s, wires := b.solve()
	require.NoError(t, s.Check(wires))

	for row := range uint32(1 << limb) {
		want = append(want, s.solution.uses+row)
	}
	require.Equal(t, append(want, s.Mask), s.Committed)
	require.Less(t, s.Mask, s.Challenge)

	// From the constraints alone: once the challenge is in one, nothing there is still open.
	for i := range s.Len() {
		left, right, out := s.Constraint(i)
		terms := slices.Concat(left, right, out)
		if slices.ContainsFunc(terms, func(t Term) bool { return t.Wire >= s.Challenge }) {
			for _, term := range terms {
				fixed := int(term.Wire) <= s.Public || term.Wire >= s.Challenge || slices.Contains(s.Committed, term.Wire)
				require.True(t, fixed, "wire %d of constraint %d", term.Wire, i)
			}
		}
	}

	again := slices.Clone(wires)
	s.Answer(again, element(-99))
	require.NoError(t, s.Check(again))
	require.Equal(t, wires[:s.Challenge], again[:s.Challenge], "an earlier wire depends on the challenge")
}
