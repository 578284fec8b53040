package circuits

import (
	"cmp"
	"fmt"

	"github.com/tickproof/tickproof/circuits/internal/chunk"
	"github.com/tickproof/tickproof/circuits/internal/r1cs"
	"github.com/tickproof/tickproof/terms"
)

// MaxBits limits a chunk to 2^MaxBits constraints.
const MaxBits = 22

// Progress is told how long work is going. A nil Progress is silent.
type Progress func(stage string, done, total int)

func (p Progress) report(stage string, done, total int) {
	if p != nil {
		p(stage, done, total)
	}
}

// A Circuit proves one chunk of a round, on any of the game's setups. It is safe for concurrent use.
type Circuit struct {
	program *Program
	name    string
	bits    int
	hash    terms.Hash
	system  *r1cs.System
	chunk   *chunk.Circuit
}

// Circuit builds the circuit for chunks of at most 2^bits constraints, or of the game's default
// size if bits is 0. Larger chunks waste less and need fewer proofs, but larger keys.
func (p *Program) Circuit(bits int) (*Circuit, error) {
	e, err := p.evaluator()
	if err != nil {
		return nil, err
	}
	if bits = cmp.Or(bits, e.Program.Bits); bits < 1 || bits > MaxBits {
		return nil, fmt.Errorf("a chunk of 2^%d constraints is outside the limit of 2^1..2^%d", bits, MaxBits)
	}
	built, err := e.Chunk(bits)
	if err != nil {
		return nil, err
	}
	return &Circuit{p, e.Game.Name, bits, built.System.Hash(), built.System, built}, nil
}

// Program returns the program that the circuit was built from.
func (c *Circuit) Program() *Program { return c.program }

// Name returns the game's name.
func (c *Circuit) Name() string { return c.name }

// Bits returns the circuit's size: it has at most 2^Bits constraints.
func (c *Circuit) Bits() int { return c.bits }

// Constraints returns the number of constraints in a chunk.
func (c *Circuit) Constraints() int { return c.system.Len() }

// Ticks returns the most ticks that a chunk holds. An eventful one ends sooner.
func (c *Circuit) Ticks() int { return c.chunk.Ticks() }

// Hash identifies the constraint system. Keys are cached by it.
func (c *Circuit) Hash() terms.Hash { return c.hash }
