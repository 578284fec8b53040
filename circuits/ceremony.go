package circuits

import (
	"context"
	"slices"

	"github.com/tickproof/tickproof/circuits/internal/ceremony"
	"github.com/tickproof/tickproof/circuits/internal/keyfile"
	"github.com/tickproof/tickproof/terms"
)

// MinContributions is how many a phase needs before it is sealed. Whoever gave its only one could forge proofs.
const MinContributions = ceremony.MinContributions

type (
	// A CeremonyRecord has the Hash of the ceremony that made some keys, and how many Contributions each phase had.
	CeremonyRecord = keyfile.Ceremony

	// A Phase has its size in Bits, the name of its Beacon, the hash of its Start, its Contributions, its Hash so far,
	// and the beacon's Value once it is sealed. The second has a Game and a Circuit too. Its texts may come from anyone.
	Phase = ceremony.Phase

	// A Contribution has the Name that its maker chose, and the Hash that they publish.
	Contribution = ceremony.Contribution
)

// A Ceremony is a file in which many parties make keys, which are safe if one party to each of its two phases
// was honest. The first phase serves any circuit up to a size, and the second is for one circuit.
//
// Each step verifies the file in full, and writes a new one at a path that must not exist.
// A method's circuit may be nil in the first phase, and in the second must be the one that the phase names.
type Ceremony struct{ file *ceremony.File }

func ceremonyOf(file *ceremony.File, err error) (*Ceremony, error) {
	if err != nil {
		return nil, err
	}
	return &Ceremony{file}, nil
}

// StartCeremony starts a first phase, for circuits of at most 2^bits constraints.
// beacon names the public random value, as yet unknown to anyone, that is to seal it.
func StartCeremony(ctx context.Context, path string, bits int, beacon string, progress Progress) (*Ceremony, error) {
	return ceremonyOf(ceremony.Start(ctx, path, bits, beacon, ceremony.Progress(progress)))
}

// ReadCeremony checks a file's length and each contribution's proof, which is quick. It does not read the points.
func ReadCeremony(ctx context.Context, path string) (*Ceremony, error) {
	return ceremonyOf(ceremony.Read(ctx, path))
}

// Path returns where the file is.
func (c *Ceremony) Path() string { return c.file.Path }

// Phases returns the one or two that have begun.
func (c *Ceremony) Phases() []Phase { return slices.Clone(c.file.Phases) }

// Hash identifies every step so far.
func (c *Ceremony) Hash() terms.Hash { return c.file.Hash() }

// Begin starts a second phase on the file's first, which is sealed and large enough. It is the slowest step by far.
func (c *Ceremony) Begin(ctx context.Context, path string, circuit *Circuit, beacon string, progress Progress) (*Ceremony, error) {
	return ceremonyOf(c.file.Begin(ctx, path, circuit.forCeremony(), beacon, ceremony.Progress(progress)))
}

// Contribute adds secrets, which it draws from the operating system and then wipes.
// The new ceremony's Hash is the contribution's.
func (c *Ceremony) Contribute(ctx context.Context, path string, circuit *Circuit, name string, progress Progress) (*Ceremony, error) {
	return ceremonyOf(c.file.Contribute(ctx, path, circuit.forCeremony(), name, ceremony.Progress(progress)))
}

// Seal ends the phase with its beacon's value, of 16 to 128 bytes. Only people can tell whether that is the true one.
func (c *Ceremony) Seal(ctx context.Context, path string, circuit *Circuit, value []byte, progress Progress) (*Ceremony, error) {
	return ceremonyOf(c.file.Seal(ctx, path, circuit.forCeremony(), value, ceremony.Progress(progress)))
}

// Verify checks that every point is what the steps and the circuit make it.
// Once both phases are sealed it returns the keys, for [KeyStore.Add], and until then nil.
func (c *Ceremony) Verify(ctx context.Context, circuit *Circuit, progress Progress) (*Keys, error) {
	proving, key, err := c.file.Verify(ctx, circuit.forCeremony(), ceremony.Progress(progress))
	if key == nil {
		return nil, err
	}
	phases := c.file.Phases
	return newKeys(circuit, CeremonyRecord{Hash: c.Hash(), Contributions: [2]int{len(phases[0].Contributions), len(phases[1].Contributions)}}, proving, key)
}

func (c *Circuit) forCeremony() ceremony.Circuit {
	if c == nil {
		return ceremony.Circuit{}
	}
	return ceremony.Circuit{Game: c.name, Bits: c.bits, Hash: c.hash, System: c.system}
}
