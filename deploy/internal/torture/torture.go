// Package torture is Go of every sort that the translator takes, for comparing its Cairo with what Go does.
//
// Each exported function is a system. Compiling is dear, so each holds many cases, and its first parameter picks one.
package torture

// A Case picks what a system does, modulo its number of cases.
type Case uint8

// Systems are all of this package's, by name.
var Systems = map[string]any{
	"Signed": Signed, "Unsigned": Unsigned, "Constants": Constants,
	"Control": Control, "Order": Order, "Memory": Memory, "Values": Values, "Pair": Pair, "Wordy": Wordy, "Corners": Corners,
}

// In has numbers of several types, and truths.
type In struct {
	A, B int32
	I, J uint8
	Tiny int8
	Wide int64
	P, Q bool
}

// Out takes results.
type Out struct{ V [6]int64 }
