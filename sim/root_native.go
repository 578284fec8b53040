//go:build !tickproof

package sim

import "math"

// root equals the one in root.go, which is what the compilers read. Floating point only guesses: its square root is
// correctly rounded on every platform, which makes the guess right or one too high.
func root(square int64) int32 {
	const greatest = math.MaxInt32 * math.MaxInt32
	square = min(max(square, 0), greatest)
	found := int64(math.Sqrt(float64(square)))
	if found*found > square {
		found--
	}
	return int32(found)
}
