// Package scales has a constant with methods, for package calc to reach from outside.
package scales

import "github.com/tickproof/tickproof/sim"

// Half counts in halves.
const Half sim.Scale = 1
