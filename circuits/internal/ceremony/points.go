package ceremony

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"

	"github.com/tickproof/tickproof/circuits/internal/groth"
	"github.com/tickproof/tickproof/circuits/internal/r1cs"
)

// Progress is told how long work is going. A nil Progress is silent.
type Progress func(stage string, done, total int)

func (p Progress) of(stage string) func(done, total int) {
	return func(done, total int) {
		if p != nil {
			p(stage, done, total)
		}
	}
}

// points are those that a chain has led to.
type points struct {
	powers *groth.Powers
	pair   *groth.Pair // in the second phase
}

// check returns nil only if the points are what the chain's marks and the system make them.
func (p points) check(ctx context.Context, c *chain, s *r1cs.System, progress Progress) error {
	first := c.Phases[0].marks.g1
	err := p.powers.Check(ctx, first[0], first[1], first[2], progress.of("verifying phase 1"))
	if err == nil && p.pair != nil {
		second := c.Phases[1].marks.g2
		err = p.pair.Check(ctx, s, p.powers, second[0], second[1], progress.of("verifying phase 2"))
	}
	return untrue(ctx, err)
}

func (p points) multiply(ctx context.Context, secrets []fr.Element, progress func(done, total int)) error {
	if p.pair != nil {
		return p.pair.Multiply(ctx, &secrets[0], &secrets[1], progress)
	}
	return p.powers.Multiply(ctx, &secrets[0], &secrets[1], &secrets[2], progress)
}

// write writes a whole file, and returns the length of its points.
func (p points) write(ctx context.Context, w io.Writer, c *chain, progress Progress) (int64, error) {
	size := groth.PowersSize(c.last().Bits)
	if p.pair != nil {
		size += p.pair.Size()
	}
	head := encodeHead(c.steps, size)
	if _, err := w.Write(head); err != nil {
		return 0, err
	}
	t := newTally(ctx, head, size, progress.of("writing the file"))
	err := p.powers.Write(io.MultiWriter(t, w))
	if err == nil && p.pair != nil {
		err = p.pair.Write(io.MultiWriter(t, w))
	}
	if err != nil {
		return 0, err
	}
	return size, binary.Write(w, binary.BigEndian, t.checksum)
}

// readPoints reads the whole of a file whose head is known. With no system it skips any keys.
func (f *File) readPoints(ctx context.Context, r io.Reader, s *r1cs.System, progress Progress) (p points, err error) {
	head := encodeHead(f.steps, f.size)
	again := make([]byte, len(head))
	if _, err := io.ReadFull(r, again); err != nil || !bytes.Equal(again, head) {
		return p, errors.New("it changed while it was being read")
	}
	keys := f.size - groth.PowersSize(f.last().Bits)
	if s != nil && keys != groth.PairSize(s) {
		return p, untrue(ctx, errors.New("its keys have not the length of the circuit's"))
	}
	t := newTally(ctx, head, f.size, progress.of("reading the file"))
	body := io.TeeReader(r, t)
	if p.powers, err = groth.ReadPowers(body, f.last().Bits); err != nil {
		return p, cutShort(err)
	}
	if s != nil {
		p.pair, err = groth.ReadPair(body, s)
	} else {
		_, err = io.CopyN(io.Discard, body, keys)
	}
	var checksum uint32
	if err == nil {
		err = binary.Read(r, binary.BigEndian, &checksum)
	}
	if err == nil && checksum != t.checksum {
		err = damaged("the checksum of its points is wrong")
	}
	return p, cutShort(err)
}

// A tally counts and checksums the points that pass, and stops them when its context is done.
type tally struct {
	ctx         context.Context
	progress    func(done, total int)
	done, total int64
	checksum    uint32
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func newTally(ctx context.Context, head []byte, total int64, progress func(done, total int)) *tally {
	return &tally{ctx: ctx, progress: progress, total: total, checksum: crc32.Checksum(head, castagnoli)}
}

func (t *tally) Write(b []byte) (int, error) {
	if err := t.ctx.Err(); err != nil {
		return 0, err
	}
	t.checksum, t.done = crc32.Update(t.checksum, castagnoli, b), t.done+int64(len(b))
	t.progress(int(t.done>>10), int(t.total>>10))
	return len(b), nil
}
