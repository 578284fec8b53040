package r1cs

import "github.com/consensys/gnark-crypto/ecc/bn254/fr/poseidon2"

// CompressCost is the constraints of one Compress.
const CompressCost = 186

// Compress returns gnark-crypto's default two-to-one Poseidon2 of its arguments.
// It costs nothing if both are constant.
func (b *Builder) Compress(left, right Expr) Expr {
	sum := left.Plus(right)
	state := [2]Expr{sum.Plus(left), sum.Plus(right)}
	for _, keys := range poseidon2.GetDefaultParameters().RoundKeys {
		for i, key := range keys {
			state[i] = b.fifthPower(state[i].Plus(Const(key)))
		}
		sum = state[0].Plus(state[1])
		if partial := len(keys) == 1; partial {
			state[1] = state[1].Plus(state[1])
		}
		state = [2]Expr{sum.Plus(state[0]), sum.Plus(state[1])}
	}
	return state[1].Plus(right)
}

func (b *Builder) fifthPower(x Expr) Expr {
	square := b.Product(x, x, nil)
	return b.Product(b.Product(square, square, nil), x, nil)
}
