// Package ceremony makes keys among many parties, by the protocol of Bowe, Gabizon and Miers, with the
// proofs of gnark-crypto's mpcsetup. docs/ceremony.md has the argument and the file's format.
//
//   - Start the first phase: [Start]. Start the second: [File.Begin].
//   - Read a file's chain of steps, and check their proofs: [Read].
//   - Take a step: [File.Contribute], [File.Seal].
//   - Check every point, and get the keys: [File.Verify].
package ceremony

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/consensys/gnark-crypto/ecc/bn254/mpcsetup"

	"github.com/tickproof/tickproof/terms"
)

// MinContributions is how many a phase needs, since whoever gave its only one could forge proofs.
const MinContributions = 2

// The limits of a chain.
const (
	minBits          = 4
	maxBits          = 22
	maxContributions = 1000
	maxText          = 255 // bytes of a name
	minValue         = 16  // bytes of a beacon's value
	maxValue         = 128
)

// A Phase is one of a ceremony's two. Its texts are whatever the file's writers chose.
type Phase struct {
	Bits          int            `json:"chunkBits"`
	Game          string         `json:"game,omitempty"`   // in the second phase
	Circuit       terms.Hash     `json:"circuit,omitzero"` // in the second phase
	Beacon        string         `json:"beacon"`           // which public random value is to seal it
	Start         terms.Hash     `json:"start"`            // the hash of its opening
	Contributions []Contribution `json:"contributions"`
	Value         string         `json:"value,omitempty"` // the beacon's, in hex, once it is sealed
	Hash          terms.Hash     `json:"hash"`            // of its latest step, and so of all before

	marks marks
}

// Sealed reports whether the phase is over.
func (p Phase) Sealed() bool { return p.Value != "" }

// A Contribution is one party's step.
type Contribution struct {
	Name string     `json:"name"`
	Hash terms.Hash `json:"hash"` // of this step, and so of all before
}

// A chain is the steps so far. It takes only a step that is allowed and proved.
type chain struct {
	Phases   []Phase
	steps    []byte
	firstEnd int // where in steps the first phase ends, once it is sealed
}

// Hash identifies the chain. Once both phases are sealed it is the ceremony's.
func (c *chain) Hash() terms.Hash {
	if len(c.Phases) == 0 {
		return sha256.Sum256([]byte(magic))
	}
	return c.last().Hash
}

func (c *chain) last() *Phase { return &c.Phases[len(c.Phases)-1] }

// hashWith returns what the chain's hash would be after a step.
func (c *chain) hashWith(step []byte) terms.Hash {
	before := c.Hash()
	return sha256.Sum256(slices.Concat(before[:], step))
}

func (c *chain) record(step []byte) {
	c.last().Hash, c.steps = c.hashWith(step), append(c.steps, step...)
}

// clone returns a chain that takes further steps on its own.
func (c *chain) clone() chain {
	phases := slices.Clone(c.Phases)
	for i := range phases {
		phases[i].Contributions = slices.Clone(phases[i].Contributions)
	}
	return chain{phases, slices.Clone(c.steps), c.firstEnd}
}

// firstPhase returns a clone with no second phase.
func (c *chain) firstPhase() chain {
	first := c.clone()
	if len(c.Phases) > 1 {
		first.Phases, first.steps = first.Phases[:1], first.steps[:c.firstEnd]
	}
	return first
}

func checkText(what, text string) error {
	if strings.TrimSpace(text) == "" || len(text) > maxText || !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
		return fmt.Errorf("%s must be one line of 1 to %d bytes of UTF-8, not %.40q", what, maxText, text)
	}
	return nil
}

func (c *chain) open(p Phase) error {
	second := len(c.Phases) > 0
	switch {
	case p.Bits < minBits || p.Bits > maxBits:
		return fmt.Errorf("a size of 2^%d is outside the limit of 2^%d..2^%d", p.Bits, minBits, maxBits)
	case len(c.Phases) == 2:
		return errors.New("there is no third phase")
	case second && !c.last().Sealed():
		return errors.New("its first phase is not sealed yet; finish that first")
	case second && p.Bits > c.last().Bits:
		return fmt.Errorf("its first phase is for at most 2^%d constraints, not 2^%d", c.last().Bits, p.Bits)
	}
	if err := checkText("the beacon's name", p.Beacon); err != nil {
		return err
	}
	if second {
		if err := checkText("the game's name", p.Game); err != nil {
			return err
		}
	}
	p.Hash, p.Contributions, p.marks = c.Hash(), []Contribution{}, newMarks(second)
	c.Phases = append(c.Phases, p)
	c.record(openingStep(p, second))
	c.last().Start = c.Hash()
	return nil
}

func (c *chain) checkOpen() error {
	if len(c.Phases) == 0 {
		return errors.New("no phase has begun")
	} else if c.last().Sealed() {
		return fmt.Errorf("phase %d is already sealed", len(c.Phases))
	}
	return nil
}

// challenge returns what a contributor's proofs answer. It ties them to the name, and to every earlier step.
func (c *chain) challenge(name string) ([]byte, error) {
	if err := c.checkOpen(); err != nil {
		return nil, err
	}
	if len(c.last().Contributions) == maxContributions {
		return nil, fmt.Errorf("a phase takes at most %d contributions", maxContributions)
	}
	hash := c.hashWith(appendText([]byte{contribution}, name))
	return hash[:], checkText("a contributor's name", name)
}

// contribute adds a contribution of these secrets. It draws any that is zero from crypto/rand.
func (c *chain) contribute(name string, secrets []fr.Element) error {
	challenge, err := c.challenge(name)
	if err != nil {
		return err
	}
	next := c.last().marks.clone()
	return c.accept(name, next, next.multiply(secrets, challenge))
}

func (c *chain) accept(name string, next marks, proofs []mpcsetup.UpdateProof) error {
	challenge, err := c.challenge(name)
	if err != nil {
		return err
	}
	p := c.last()
	if err := p.marks.verify(next, proofs, challenge); err != nil {
		return fmt.Errorf("phase %d, contribution %d (%q): %w", len(c.Phases), len(p.Contributions)+1, name, err)
	}
	c.record(contributionStep(name, next, proofs))
	p.marks, p.Contributions = next, append(p.Contributions, Contribution{name, p.Hash})
	return nil
}

// seal ends the phase, and returns the beacon's contribution, which is no secret.
func (c *chain) seal(value []byte) ([]fr.Element, error) {
	if err := c.checkOpen(); err != nil {
		return nil, err
	}
	p := c.last()
	if n := len(p.Contributions); n < MinContributions {
		return nil, fmt.Errorf("phase %d needs at least %d contributions before it is sealed, and has %d", len(c.Phases), MinContributions, n)
	}
	if len(value) < minValue || len(value) > maxValue {
		return nil, fmt.Errorf("a beacon's value has %d to %d bytes, not %d", minValue, maxValue, len(value))
	}
	before := p.Hash
	factors := mpcsetup.BeaconContributions(before[:], []byte("tickproof ceremony beacon"), value, len(p.marks.points()))
	p.marks, p.Value = p.marks.clone(), fmt.Sprintf("%x", value)
	p.marks.multiply(factors, nil)
	c.record(appendText([]byte{seal}, string(value)))
	if len(c.Phases) == 1 {
		c.firstEnd = len(c.steps)
	}
	return factors, nil
}
