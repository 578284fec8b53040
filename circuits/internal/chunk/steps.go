package chunk

import (
	"math/big"
	"slices"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"

	"github.com/tickproof/tickproof/circuits/internal/program"
)

// propose finds a step's wires, which start as zero. It survives any arguments.
func (r *run) propose(step *program.Step, args, out []fr.Element) {
	switch step.Op {
	case program.Product:
		out[0].Mul(&args[0], &args[1]).Add(&out[0], &args[2])
	case program.Ratio:
		if !args[0].IsZero() {
			out[0].Mul(&args[0], r.inverse(args[1]))
		}
	case program.IsZero:
		if out[0] = args[2]; args[0].IsZero() {
			out[0] = args[1]
		}
	case program.Least:
		out[0] = least(args[0], args[1])
	case program.Rung:
		out[0] = least(element(small(args[0])>>step.Bits<<step.Bits), args[1])
	case program.Entry:
		if rows, n := r.sets[step.Table], small(args[0]); n >= 0 && n < int64(len(rows)) {
			appendValues(out[:0], rows[n][1:], r.constants, r.constants)
		}
	case program.Sign:
		out[0] = flag(!negative(args[0]))
	case program.Limbs:
		words := args[0].Bits()
		for i := range out {
			out[i].SetUint64(bitsAt(words, (i+1)*step.Bits, step.Bits))
		}
	case program.OneHot:
		if n := small(args[0]) - 2; n >= 0 && n < int64(len(out)) {
			out[n].SetOne()
		}
	case program.Quotient:
		out[0] = quotient(args[0], args[1])
	case program.Root:
		if x := signed(args[0]); x.Sign() > 0 {
			out[0].SetBigInt(x.Sqrt(x))
		}
	case program.Side:
		if i := slices.IndexFunc(args[1:], func(gap fr.Element) bool { return !negative(gap) }); i >= 0 && !args[0].IsZero() {
			out[0] = args[1+i]
		}
	case program.Check:
		r.check(step.Label, args[0], args[1], args[2])
	case program.Call:
		r.call(step.Table, args, out)
	case program.Push:
		if !args[0].IsZero() {
			r.pools[step.Table][args[1]] = slices.Clone(args[2:])
		}
	case program.Pop:
		if copy(out, args[2:]); !args[0].IsZero() {
			copy(out, r.pools[step.Table][args[1]])
		}
	case program.Query:
		r.query(step.Table, args, out)
	}
}

func (r *run) check(label string, x, lo, hi fr.Element) {
	var above, below fr.Element
	if r.err == nil && (negative(*above.Sub(&x, &lo)) || negative(*below.Sub(&hi, &x))) {
		r.err = &RangeError{label, signed(x).String(), signed(lo).String(), signed(hi).String()}
	}
}

func (r *run) call(table int, args, out []fr.Element) {
	row := r.rows[table]
	if copy(out, args[row.Inputs:]); args[0].IsZero() || r.nesting == r.maxNesting {
		return
	}
	r.nesting++
	f := r.evaluate(row, args[:row.Inputs])
	r.nesting--
	r.used[table] = append(r.used[table], f)
	r.tell(table, len(r.used[table])-1)
	copy(out, r.outputs(row, f))
}

func (r *run) tell(table, row int) {
	if r.onRow != nil {
		r.onRow(table, row)
	}
}

// inverse remembers its answers, because a game compares the same few numbers again and again.
func (r *run) inverse(x fr.Element) *fr.Element {
	inverse, known := r.inverses[x]
	if !known {
		r.inverses[x] = *inverse.Inverse(&x)
	}
	return &inverse
}

// negative reads the upper half of the field as negative numbers.
func negative(x fr.Element) bool { return x.LexicographicallyLargest() }

// quotient returns x/d rounded down, or 0 unless d is positive.
func quotient(x, d fr.Element) (q fr.Element) {
	if n, by := small(x), small(d); by > 0 && element(n) == x && element(by) == d { // nearly always, and far quicker
		return element(n/by + n%by>>63)
	}
	if by := signed(d); by.Sign() > 0 {
		q.SetBigInt(by.Div(signed(x), by))
	}
	return q
}

func least(a, b fr.Element) fr.Element {
	if negative(*new(fr.Element).Sub(&a, &b)) {
		return a
	}
	return b
}

func signed(x fr.Element) *big.Int {
	if negative(x) {
		return new(big.Int).Neg(x.Neg(&x).BigInt(new(big.Int)))
	}
	return x.BigInt(new(big.Int))
}

// small returns x, if it fits an int64.
func small(x fr.Element) int64 {
	if negative(x) {
		return -int64(x.Neg(&x).Uint64())
	}
	return int64(x.Uint64())
}

func bitsAt(words [4]uint64, from, n int) uint64 {
	bits := words[from/64] >> (from % 64)
	if from/64 < 3 {
		bits |= words[from/64+1] << (64 - from%64)
	}
	return bits & (1<<n - 1)
}
