package main

const limbs = 6

// The fields of quad.Field, which AX points to.
var (
	rounder    = memory("Field_rounder(AX)")
	whole      = memory("Field_whole(AX)")
	overRadix  = memory("Field_overRadix(AX)")
	negInverse = memory("Field_negInverse(AX)")
	overTop    = memory("Field_overTop(AX)")
)

func modulus(j int) *value { return memory("Field_modulus+%d(AX)", 32*j) }
func fold(i, j int) *value { return memory("Field_folds+%d(AX)", 32*(limbs*i+j)) }

// A column is an exact sum of products, high − rounder + low. high is so large that it keeps only multiples of the radix.
type column struct{ high, low *value }

// accumulate adds xy to a column. What high gains is exact, and so is the rest of xy, which goes to low.
func (b *body) accumulate(c *column, x, y *value) {
	before := c.high
	if before == nil {
		before = rounder
	}
	c.high = b.plusProduct(b.clone(before), x, y)
	rest := b.productMinus(b.sub(c.high, before), x, y)
	if c.low != nil {
		rest = b.add(c.low, rest)
	}
	c.low = rest
}

// carry moves a column's high part to the next column.
func (b *body) carry(from, to *column) {
	if high := b.sub(from.high, rounder); to.low == nil {
		to.low = b.emit("VMULPD", 3, overRadix, high)
	} else {
		to.low = b.plusProduct(to.low, high, overRadix)
	}
}

// A row is one factor's limb, and the limbs that it is multiplied by in each column.
type row struct {
	factor func() *value
	by     map[int]*value
}

func (b *body) product(x func(i int) *value, y number) number {
	var rows [limbs]row
	for i := range rows {
		rows[i] = row{func() *value { return x(i) }, map[int]*value{}}
		for j := range y {
			rows[i].by[i+j] = y[j]
		}
	}
	return b.montgomery(rows)
}

func (b *body) mul(x, y number) number {
	return b.product(func(i int) *value { return b.held(x[i]) }, y)
}

func (b *body) square(x number) number {
	var twice number
	for j := 1; j < limbs; j++ {
		limb := b.held(x[j])
		twice[j] = b.spill(b.add(limb, limb))
	}
	var rows [limbs]row
	for i := range rows {
		rows[i] = row{func() *value { return b.held(x[i]) }, map[int]*value{2 * i: x[i]}}
		for j := i + 1; j < limbs; j++ {
			rows[i].by[i+j] = twice[j]
		}
	}
	return b.montgomery(rows)
}

// montgomery returns the rows' sum over radix⁶, with its limbs not yet trimmed.
//
// Montgomery's six steps would each wait for the one before. So the five lowest limbs are each folded into
// the sixth and above, by a constant that is a power of 1/radix, and only the sixth takes such a step.
func (b *body) montgomery(rows [limbs]row) (z number) {
	const last = limbs - 1
	var columns [2 * limbs]column
	sum := func(r row, from, to int) {
		var factor *value
		for k := from; k <= to; k++ {
			if r.by[k] != nil {
				if factor == nil {
					factor = r.factor()
				}
				b.accumulate(&columns[k], factor, r.by[k])
			}
		}
	}
	for _, r := range rows {
		sum(r, 0, last)
	}
	var low [last]*value
	for i := range low {
		low[i] = b.spill(columns[i].low)
		b.carry(&columns[i], &columns[i+1])
	}
	for i := range low {
		sum(rows[i+1], limbs, 2*last)
		b.accumulate(&columns[last], b.held(low[i]), fold(i, 0))
	}

	var q column
	sixth := &columns[last]
	b.accumulate(&q, sixth.low, negInverse)
	sixth.high = b.add(sixth.high, b.plusProduct(sixth.low, q.low, modulus(0))) // a multiple of the radix
	b.carry(sixth, &columns[limbs])
	for i := range low {
		factor := b.held(low[i])
		for j := 1; j < limbs; j++ {
			b.accumulate(&columns[last+j], factor, fold(i, j))
		}
	}
	for j := 1; j < limbs; j++ {
		b.accumulate(&columns[last+j], q.low, modulus(j))
	}
	for j := range z {
		if z[j] = columns[limbs+j].low; j < last {
			b.carry(&columns[limbs+j], &columns[limbs+j+1])
		}
	}
	return z
}

// trim moves what is over half the radix in each limb to the next.
func (b *body) trim(x number) (z number) {
	var over *value
	for j := range x {
		z[j] = x[j]
		below := over
		if j < limbs-1 {
			over = b.sub(b.add(x[j], rounder), rounder)
			z[j] = b.sub(x[j], over)
		}
		if below != nil {
			z[j] = b.plusProduct(z[j], below, overRadix)
		}
	}
	return z
}

// reduce takes away the nearest multiple of the modulus, as the top limb tells it, and trims.
func (b *body) reduce(x number) number {
	for j := range x {
		x[j] = b.held(x[j])
	}
	q := b.sub(b.plusProduct(b.clone(whole), x[limbs-1], overTop), whole)
	for j := range x {
		x[j] = b.minusProduct(x[j], q, modulus(j))
	}
	return b.trim(x)
}

func (b *body) plus(x, y number) (z number) {
	for j := range z {
		z[j] = b.add(b.held(x[j]), y[j])
	}
	return z
}

func (b *body) minus(x, y number) (z number) {
	for j := range z {
		z[j] = b.sub(b.held(x[j]), y[j])
	}
	return z
}
