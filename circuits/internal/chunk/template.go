package chunk

import (
	"slices"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"

	"github.com/tickproof/tickproof/circuits/internal/program"
)

// A template is a program's, with its numbers in the field.
type template struct {
	*program.Template
	args        [][]sum  // by step
	constraints [][3]sum // the Product steps' first
	ranges      []sum
	lookups     [][]sum // the count, then the words
	members     [][]sum
	outputs     []sum
}

type sum []term

type term struct {
	wire  int
	by    fr.Element
	isOne bool
}

func newTemplate(source *program.Template) *template {
	t := &template{Template: source, ranges: newSums(source.Ranges), outputs: newSums(source.Outputs)}
	for _, step := range source.Steps {
		args := newSums(step.Args)
		if t.args = append(t.args, args); step.Op == program.Product {
			out := sum{{wire: step.Out, by: fr.One(), isOne: true}}
			t.constraints = append(t.constraints, [3]sum{args[0], args[1], out.less(1, args[2])})
		}
	}
	for _, sides := range source.Constraints {
		t.constraints = append(t.constraints, [3]sum(newSums(sides[:])))
	}
	for i, usual := range source.Usual {
		t.constraints[i] = about(t.constraints[i], usual)
	}
	for _, l := range source.Lookups {
		t.lookups = append(t.lookups, newSums(append([]program.Sum{l.Count}, l.Words...)))
	}
	for _, m := range source.Members {
		t.members = append(t.members, newSums(m.Words))
	}
	return t
}

func newSums(source []program.Sum) []sum {
	sums := make([]sum, len(source))
	for i, s := range source {
		for j, wire := range s.Wires {
			t := term{wire: wire}
			t.isOne = t.by.SetBigInt(s.By[j]).IsOne()
			sums[i] = append(sums[i], t)
		}
	}
	return sums
}

// less returns s − k·o.
func (s sum) less(k int64, o sum) sum {
	if k == 0 {
		return s
	}
	s, by := slices.Clone(s), element(-k)
	for _, t := range o {
		i := slices.IndexFunc(s, func(u term) bool { return u.wire == t.wire })
		if i < 0 {
			i, s = len(s), append(s, term{wire: t.wire})
		}
		s[i].isOne = s[i].by.Add(&s[i].by, t.by.Mul(&t.by, &by)).IsOne()
	}
	return slices.DeleteFunc(s, func(t term) bool { return t.by.IsZero() })
}

// A frame is the values of one copy of a template's wires.
type frame []fr.Element

func (s sum) value(own, setup frame) (total fr.Element) {
	var product fr.Element
	for i := range s {
		t := &s[i]
		var wire *fr.Element
		if t.wire >= 0 {
			wire = &own[t.wire]
		} else {
			wire = &setup[-t.wire]
		}
		if t.isOne {
			total.Add(&total, wire)
		} else if !wire.IsZero() {
			total.Add(&total, product.Mul(&t.by, wire))
		}
	}
	return total
}

func appendValues(values []fr.Element, sums []sum, own, setup frame) []fr.Element {
	for _, s := range sums {
		values = append(values, s.value(own, setup))
	}
	return values
}
