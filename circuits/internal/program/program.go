// Package program is what the compiler hands to the prover: templates of constraints,
// with the steps that find their wires. It is stored as JSON beside a game.
package program

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
)

// Format is the version of the stored form.
const Format = 1

// ErrNewer refuses a program of a later format.
var ErrNewer = errors.New("a newer release generated it: upgrade tickproof")

// A Program is a compiled game, for chunks of any size.
type Program struct {
	Format      int    `json:"format"`
	Game        string `json:"game"`
	Fingerprint string `json:"fingerprint"`
	Limb        int    `json:"limb"` // the range table has 2^Limb rows
	Bits        int    `json:"bits"` // the default chunk has at most 2^Bits constraints

	// These are indices of the game's fields.
	Constants []int `json:"constants"` // those that depend on the setup; the others are literals
	Carried   []int `json:"carried"`   // what each tick hands to the next; Unlisted if it is no field
	Over      int   `json:"over"`
	Winner    int   `json:"winner"`

	// Setup takes the Constants, and gives every constant field.
	Setup *Template `json:"setup"`
	// Open takes the variable fields, the random stream and the number of ticks so far. It gives
	// what is Carried, and for each place in a word of inputs, whether the next tick takes it.
	Open *Template `json:"open"`
	// Tick takes what is Carried, whether the prover wants the tick to run, and each seat's input.
	// It gives what is Carried, and the input again with that of empty seats blanked.
	Tick *Template `json:"tick"`
	// Close takes what is Carried, and gives the variable fields.
	Close *Template `json:"close"`

	Pools  int      `json:"pools"`
	Tables []*Table `json:"tables"`
	Sets   []Set    `json:"sets,omitempty"`
}

// A Set is rows of words that stay the same for a round. A row's first word is a number that no other row has.
type Set [][]Sum

// SetsCost returns the most constraints that the sets take in a chunk.
func (p *Program) SetsCost() (total int) {
	for _, set := range p.Sets {
		total += 1 + len(set)*len(set[0])
	}
	return total
}

// The first things that are carried, and the mark of one that is no plain field.
const (
	CarriedActive = 0 // whether the last tick ran
	CarriedRandom = 1
	Unlisted      = -1
)

// A Table is a template of which a chunk has a budget of copies. A row's first input counts its uses.
type Table struct {
	Row   *Template  `json:"row"`
	Idle  []*big.Int `json:"idle,omitempty"` // the inputs of an unused row
	Cells *Cells     `json:"cells,omitempty"`

	Worst int `json:"worst"` // the most rows that one tick can take
	// Usage[i] is a number of rows that most runs of 2^i ticks of sample play stayed within.
	Usage []int `json:"usage"`
}

// Cells is the geometry of a table whose rows are rectangles. Such a row's further inputs are
// least x, greatest x, least y, greatest y, the first box to try, and the first that holds it.
type Cells struct {
	Boxes [][4]Sum `json:"boxes"`
	Lo    int64    `json:"lo"`
	Hi    int64    `json:"hi"`
}

// Parse reads a program that Marshal wrote.
func Parse(data []byte) (*Program, error) {
	var version struct{ Format int }
	if err := json.Unmarshal(data, &version); err != nil {
		return nil, err
	}
	if version.Format > Format {
		return nil, fmt.Errorf("it has format %d, and this release reads up to %d: %w", version.Format, Format, ErrNewer)
	} else if version.Format != Format {
		return nil, fmt.Errorf("it has format %d, and this release reads format %d", version.Format, Format)
	}
	p := new(Program)
	return p, json.Unmarshal(data, p)
}

// Marshal returns the stored form, which is the same for the same program.
func (p *Program) Marshal() ([]byte, error) {
	data, err := json.Marshal(p)
	return append(data, '\n'), err
}
