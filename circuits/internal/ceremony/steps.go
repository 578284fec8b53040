package ceremony

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/consensys/gnark-crypto/ecc/bn254"
	"github.com/consensys/gnark-crypto/ecc/bn254/mpcsetup"
)

// The kinds of step.
const (
	opening = 1 + iota
	contribution
	seal
)

const proofSize = bn254.SizeOfG1AffineCompressed + bn254.SizeOfG2AffineCompressed

func appendText(b []byte, text string) []byte { return append(append(b, byte(len(text))), text...) }

func openingStep(p Phase, second bool) []byte {
	step := appendText([]byte{opening, byte(p.Bits)}, p.Beacon)
	if second {
		step = append(appendText(step, p.Game), p.Circuit[:]...)
	}
	return step
}

func contributionStep(name string, next marks, proofs []mpcsetup.UpdateProof) []byte {
	step := bytes.NewBuffer(appendText([]byte{contribution}, name))
	for i, p := range next.points() {
		step.Write(p.Marshal())
		_, _ = proofs[i].WriteTo(step) // a buffer takes everything
	}
	return step.Bytes()
}

// replay takes each step again, and so checks it.
func replay(ctx context.Context, steps []byte) (c chain, err error) {
	for r := (stepReader{rest: steps}); len(r.rest) > 0; {
		if ctx.Err() != nil {
			return chain{}, ctx.Err()
		}
		if err := r.step(&c); r.short {
			return chain{}, errors.New("its last step is cut short")
		} else if err != nil {
			return chain{}, err
		}
	}
	if len(c.Phases) == 0 {
		return chain{}, errors.New("it has no steps")
	}
	if !bytes.Equal(c.steps, steps) { // or one contribution could have two hashes
		return chain{}, errors.New("a point in its steps is not in the usual encoding")
	}
	return c, nil
}

// A stepReader gives zeros past its end.
type stepReader struct {
	rest  []byte
	short bool
}

func (r *stepReader) take(n int) (taken []byte) {
	if n > len(r.rest) {
		r.rest, r.short = nil, true
		return make([]byte, n)
	}
	taken, r.rest = r.rest[:n], r.rest[n:]
	return taken
}

func (r *stepReader) number() int  { return int(r.take(1)[0]) }
func (r *stepReader) text() string { return string(r.take(r.number())) }

func (r *stepReader) step(c *chain) error {
	switch kind := r.number(); kind {
	case opening:
		p := Phase{Bits: r.number(), Beacon: r.text()}
		if len(c.Phases) > 0 {
			p.Game = r.text()
			copy(p.Circuit[:], r.take(len(p.Circuit)))
		}
		return c.open(p)
	case contribution:
		return r.contribution(c)
	case seal:
		_, err := c.seal([]byte(r.text()))
		return err
	default:
		return fmt.Errorf("it has a step of the unknown kind %d", kind)
	}
}

func (r *stepReader) contribution(c *chain) error {
	if err := c.checkOpen(); err != nil {
		return err
	}
	name, next := r.text(), c.last().marks.clone()
	proofs := make([]mpcsetup.UpdateProof, len(next.points()))
	for i, p := range next.points() {
		// Both decoders check the curve and the subgroup.
		err := p.Unmarshal(r.take(len(p.Marshal())))
		if err == nil {
			_, err = proofs[i].ReadFrom(bytes.NewReader(r.take(proofSize)))
		}
		if err != nil {
			return fmt.Errorf("phase %d, contribution %d (%q): its %s is malformed: %w",
				len(c.Phases), len(c.last().Contributions)+1, name, next.secretName(i), err)
		}
	}
	return c.accept(name, next, proofs)
}
