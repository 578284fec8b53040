package sim

// Rare says that the rest of the enclosing block is seldom reached, so a proof
// pays for it only when it runs. It changes cost and never behaviour.
// It may also be listed as a step, where it covers the steps after it.
func Rare() {}

// Scale is a game's number of fractional bits.
type Scale int32

// One returns 1.0.
func (s Scale) One() int32 { return 1 << s }

// Mul multiplies two fixed-point numbers, rounding toward minus infinity.
func (s Scale) Mul(a, b int32) int32 { return int32(int64(a) * int64(b) >> s) }

// MulDiv returns a*b/c, rounding toward zero. The product cannot overflow.
func MulDiv(a, b, c int32) int32 { return int32(int64(a) * int64(b) / int64(c)) }

// Abs returns the magnitude of x.
func Abs(x int32) int32 { return max(x, -x) }

// Sign returns -1, 0 or 1.
func Sign(x int32) int32 { return Clamp(x, -1, 1) }

// Clamp returns the value in lo..hi nearest to x.
func Clamp(x, lo, hi int32) int32 { return min(max(x, lo), hi) }

// Length returns the length of a vector, rounded down. It must fit an int32.
func Length(x, y, z int32) int32 {
	return root(int64(x)*int64(x) + int64(y)*int64(y) + int64(z)*int64(z))
}
