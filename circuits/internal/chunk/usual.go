package chunk

import "github.com/consensys/gnark-crypto/ecc/bn254/fr"

// Of the frames that sample play makes of a template, one in sampleEvery is looked at. It is
// prime, so that it keeps in step with no game's period.
const sampleEvery = 97

// about rewrites A·B = C as (A − a)·(B − b) = C − a·B − b·(A − a), which says the same.
func about(sides [3]sum, usual [2]int64) [3]sum {
	one := sum{{by: fr.One(), isOne: true}}
	left := sides[0].less(usual[0], one)
	return [3]sum{left, sides[1].less(usual[1], one), sides[2].less(usual[0], sides[1]).less(usual[1], left)}
}

// A census finds the factors that each of a template's constraints most often has.
type census struct {
	frames int
	counts []map[[2]int64]int
	usual  [][2]int64
}

func (c *census) sample(t *template, own, setup frame) {
	if c.frames++; c.frames%sampleEvery == 1 {
		c.count(t, own, setup, sampleEvery)
	}
}

// count notes one frame's factors, as if there were so many like it.
func (c *census) count(t *template, own, setup frame, times int) {
	for i, sides := range t.constraints {
		if i == len(c.counts) {
			c.counts, c.usual = append(c.counts, map[[2]int64]int{}), append(c.usual, [2]int64{})
		}
		a, b := sides[0].value(own, setup), sides[1].value(own, setup)
		if factors := [2]int64{small(a), small(b)}; element(factors[0]) == a && element(factors[1]) == b {
			if c.counts[i][factors] += times; c.counts[i][factors] > c.counts[i][c.usual[i]] {
				c.usual[i] = factors
			}
		}
	}
}

// result leaves alone a constraint whose factors seldom repeat, since a rewritten one has more terms.
func (c *census) result() [][2]int64 {
	for i, usual := range c.usual {
		if c.counts[i][usual]*10 < c.frames {
			c.usual[i] = [2]int64{}
		}
	}
	return c.usual
}
