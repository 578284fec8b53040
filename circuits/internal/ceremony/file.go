package ceremony

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	groth16 "github.com/consensys/gnark/backend/groth16/bn254"

	"github.com/tickproof/tickproof/circuits/internal/groth"
	"github.com/tickproof/tickproof/circuits/internal/newfile"
	"github.com/tickproof/tickproof/circuits/internal/r1cs"
	"github.com/tickproof/tickproof/terms"
)

// A File is a ceremony as far as it has come. Its steps have been checked, and its points not yet read.
// Each further step verifies them, and writes a new file.
type File struct {
	Path string
	chain
	size int64 // of its points
}

// A Circuit is what a second phase is for. The first needs none.
type Circuit struct {
	Game   string
	Bits   int
	Hash   terms.Hash
	System *r1cs.System
}

// Read reads a file's head. It may come from anyone.
func Read(ctx context.Context, path string) (*File, error) {
	f := &File{Path: path}
	if err := f.opened(func(r io.Reader, size int64) (err error) {
		f.chain, f.size, err = readHead(ctx, r, size)
		return err
	}); err != nil {
		return nil, err
	}
	return f, nil
}

func (f *File) opened(read func(r io.Reader, size int64) error) error {
	info, err := os.Stat(f.Path)
	if err != nil {
		return f.blame(err)
	} else if !info.Mode().IsRegular() {
		return f.blame(errors.New("it is not a regular file"))
	}
	file, err := os.Open(f.Path)
	if err != nil {
		return f.blame(err)
	}
	defer func() { _ = file.Close() }() // it was only read
	return f.blame(read(file, info.Size()))
}

func (f *File) blame(err error) error {
	if err == nil {
		return nil
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return fmt.Errorf("%s: %w", f.Path, err)
}

// create writes the file of a chain and of the points that work returns, which may add a step to it.
func create(ctx context.Context, path string, c *chain, progress Progress, work func() (points, error)) (*File, error) {
	var size int64
	if err := newfile.Write(path, func(w io.Writer) error {
		p, err := work()
		if err == nil {
			size, err = p.write(ctx, w, c, progress)
		}
		return err
	}); err != nil {
		return nil, err
	}
	return &File{path, *c, size}, nil
}

// Start writes the start of a first phase, for circuits of at most 2^bits constraints.
func Start(ctx context.Context, path string, bits int, beacon string, progress Progress) (*File, error) {
	var c chain
	if err := c.open(Phase{Bits: bits, Beacon: beacon}); err != nil {
		return nil, err
	}
	return create(ctx, path, &c, progress, func() (points, error) { return points{powers: groth.NewPowers(bits)}, nil })
}

// Begin writes the start of a second phase, on the file's first.
func (f *File) Begin(ctx context.Context, path string, circuit Circuit, beacon string, progress Progress) (*File, error) {
	if has := f.last().Bits; has < circuit.Bits {
		return nil, f.blame(fmt.Errorf("it serves at most 2^%d constraints, but %s has 2^%d; use a larger first phase, or smaller chunks",
			has, circuit.Game, circuit.Bits))
	}
	next := f.firstPhase()
	if err := next.open(Phase{Bits: circuit.Bits, Game: circuit.Game, Circuit: circuit.Hash, Beacon: beacon}); err != nil {
		return nil, f.blame(err)
	}
	return create(ctx, path, &next, progress, func() (p points, err error) {
		if p, err = f.load(ctx, nil, circuit.Bits, progress); err == nil {
			p.pair, err = groth.NewPair(ctx, circuit.System, p.powers, progress.of("preparing phase 2"))
		}
		return p, err
	})
}

// Contribute writes the file that has one more contribution. It draws the secrets, and wipes them.
//
// It must verify first: dividing false points by a secret could give away what forges proofs.
func (f *File) Contribute(ctx context.Context, path string, circuit Circuit, name string, progress Progress) (*File, error) {
	if _, err := f.challenge(name); err != nil {
		return nil, f.blame(err)
	}
	next := f.clone()
	return create(ctx, path, &next, progress, func() (points, error) {
		p, err := f.verified(ctx, circuit, progress)
		if err != nil {
			return p, err
		}
		secrets := make([]fr.Element, len(next.last().marks.points()))
		defer clear(secrets)
		if err := next.contribute(name, secrets); err != nil {
			return p, err
		}
		return p, p.multiply(ctx, secrets, progress.of("contributing"))
	})
}

// Seal writes the file whose phase has ended with its beacon's value.
func (f *File) Seal(ctx context.Context, path string, circuit Circuit, value []byte, progress Progress) (*File, error) {
	next := f.clone()
	factors, err := next.seal(value)
	if err != nil {
		return nil, f.blame(err)
	}
	return create(ctx, path, &next, progress, func() (points, error) {
		p, err := f.verified(ctx, circuit, progress)
		if err != nil {
			return p, err
		}
		return p, p.multiply(ctx, factors, progress.of("sealing"))
	})
}

// Verify checks every point. It returns the keys if both phases are sealed, and otherwise nil.
func (f *File) Verify(ctx context.Context, circuit Circuit, progress Progress) (*groth.ProvingKey, *groth16.VerifyingKey, error) {
	p, err := f.verified(ctx, circuit, progress)
	if err != nil || p.pair == nil || !f.last().Sealed() {
		return nil, nil, err
	}
	second := f.last().marks.g2
	key, err := p.pair.VerifyingKey(second[0], second[1])
	if err == nil {
		err = groth.CheckKey(key)
	}
	if err != nil {
		return nil, nil, f.blame(err)
	}
	return p.pair.Proving, key, nil
}

func (f *File) verified(ctx context.Context, circuit Circuit, progress Progress) (points, error) {
	switch p := f.last(); {
	case len(f.Phases) == 1:
		circuit.System = nil
	case circuit.System == nil:
		return points{}, f.blame(fmt.Errorf("its second phase needs the circuit of %q at 2^%d", p.Game, p.Bits))
	case circuit.Hash != p.Circuit || circuit.Bits != p.Bits:
		return points{}, f.blame(fmt.Errorf("it is for another circuit, %v, of %q at 2^%d; this version of %s has %v, "+
			"so use the version that the ceremony was started with", p.Circuit, p.Game, p.Bits, circuit.Game, circuit.Hash))
	}
	return f.load(ctx, circuit.System, f.last().Bits, progress)
}

// load returns checked points: the powers for 2^bits constraints, and the keys if it is given their system.
func (f *File) load(ctx context.Context, s *r1cs.System, bits int, progress Progress) (p points, err error) {
	err = f.opened(func(r io.Reader, _ int64) error {
		if p, err = f.readPoints(ctx, r, s, progress); err != nil {
			return err
		}
		p.powers = p.powers.Cut(bits)
		return p.check(ctx, &f.chain, s, progress)
	})
	return p, err
}
