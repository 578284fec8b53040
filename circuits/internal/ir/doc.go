// Package ir is the compiler's graph of exact integers.
//
// A [Value] is a linear combination of atoms, which are hash-consed. Both arms of every branch
// are computed, so a value has two ranges: Always holds whether or not its path is taken and
// sizes the gadgets, and Here holds on its path and decides what may be folded or left unchecked.
//
// The rule that all of the package keeps: in a scope whose inputs are in range, the constraints
// force every atom to its one right value, inside its Always, on every path.
package ir
