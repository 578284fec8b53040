// Package gametest checks a game from its own tests:
//
//	func TestCheck(t *testing.T) { gametest.Check(t, circuit.Program) }
package gametest

import (
	"testing"

	"github.com/tickproof/tickproof/circuits"
)

// shownBytes is the longest transcript that a failure prints.
const shownBytes = 16 << 10

// Check fails the test if the command `check` would fail: if it finds legal play that breaks the game, or
// the generated files are stale. It searches once for each of the options, or quickly if there are none.
func Check(t testing.TB, program *circuits.Program, options ...circuits.CheckOptions) {
	t.Helper()
	if len(options) == 0 {
		options = []circuits.CheckOptions{{}}
	}
	for _, o := range options {
		report, err := program.Check(t.Context(), o)
		if err != nil {
			t.Fatal(err)
		}
		if report.Fault == nil {
			t.Logf("no fault in %d rounds of %d ticks in all", report.Rounds, report.Ticks)
			continue
		}
		shown, err := report.Fault.Transcript.Encode()
		if err != nil || len(shown) > shownBytes {
			shown = nil
		}
		t.Fatalf("%v\n%sTo save the round, run the game's command: check --seed %d --effort %d -o fault.json", report.Fault, shown, o.Seed, max(o.Effort, 1))
	}
}
