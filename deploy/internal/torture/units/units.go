// Package units has a constant with a method, for package torture to call from outside.
package units

// A Unit is a number of things.
type Unit int32

// Dozen is a [Unit].
const Dozen Unit = 12

// Of returns how many things n units are.
func (u Unit) Of(n int32) int32 { return int32(u) * n }
