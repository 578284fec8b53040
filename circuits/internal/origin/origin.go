// Package origin tells whether a circuit was compiled from the code that a program now has.
//
// A definition's fingerprint covers its state and schedule, but not what the systems do. So a [Record]
// is stored with each circuit. Its probes need nothing but the program, and notice a change that their
// rounds reach. Its source hashes notice any change, where the program's source is at hand.
package origin

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/tickproof/tickproof/world"
)

// A Record is what a game's code was like when it was compiled.
type Record struct {
	Source map[string]map[string]string `json:"source"` // hashes, by import path and declaration
	Probes []Probe                      `json:"probes"`
}

// Stored is the part of a program's file that holds its record.
type Stored struct {
	Origin Record `json:"origin"`
}

// Verify says what has changed since a program's file was written, if it can tell.
// The anchor is a package of the game's module.
func Verify(compiled []byte, game world.Definition, anchor Anchor) error {
	var stored Stored
	if err := json.Unmarshal(compiled, &stored); err != nil {
		return err
	}
	if name := stored.Origin.changedSource(anchor); name != "" {
		return fmt.Errorf("%s has changed", name)
	}
	for _, probe := range stored.Origin.Probes {
		if !probe.holds(game) {
			return errors.New("a system or Start has changed")
		}
	}
	return nil
}
