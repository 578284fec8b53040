package keyfile

import (
	"context"
	"encoding/binary"
	"hash/crc32"
	"io"
	"math"

	"github.com/tickproof/tickproof/circuits/internal/groth"
	"github.com/tickproof/tickproof/circuits/internal/r1cs"
)

// Progress is told how many bytes of points have been read or written.
type Progress func(done, total int64)

// A tally counts and checksums the points that pass, and stops them when its context is done.
// The checksum starts from the verifying key's hash, so one setup's points never pass under
// another's head.
type tally struct {
	ctx         context.Context
	progress    Progress
	done, total int64
	checksum    uint32
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func newTally(ctx context.Context, key [32]byte, total int64, progress Progress) *tally {
	return &tally{ctx: ctx, progress: progress, total: total, checksum: crc32.Checksum(key[:], castagnoli)}
}

func (t *tally) Write(b []byte) (int, error) {
	if err := t.ctx.Err(); err != nil {
		return 0, err
	}
	t.checksum = crc32.Update(t.checksum, castagnoli, b)
	if t.done += int64(len(b)); t.progress != nil {
		t.progress(t.done, t.total)
	}
	return len(b), nil
}

// WriteProving writes the whole file of the proving key that belongs to v.
func WriteProving(ctx context.Context, w io.Writer, v Verifying, pk *groth.ProvingKey, progress Progress) error {
	if _, err := w.Write(provingKind.head(v.Label, binary.BigEndian.AppendUint64(v.Hash[:], uint64(pk.Size())))); err != nil {
		return err
	}
	t := newTally(ctx, v.Hash, pk.Size(), progress)
	if err := pk.Write(io.MultiWriter(t, w)); err != nil {
		return err
	}
	return binary.Write(w, binary.BigEndian, t.checksum)
}

// Proving is a proving key's file whose head has been read. Load or Scan reads the rest.
type Proving struct {
	Label
	Key [32]byte // the hash of its verifying key

	size int64
	rest io.Reader
}

// OpenProving reads the head of a file.
func OpenProving(r io.Reader) (*Proving, error) {
	l, payload, err := provingKind.readHead(r)
	if err != nil {
		return nil, err
	}
	if len(payload) != 32+8 || binary.BigEndian.Uint64(payload[32:]) > math.MaxInt64 {
		return nil, damaged("its head is malformed")
	}
	return &Proving{Label: l, Key: [32]byte(payload), size: int64(binary.BigEndian.Uint64(payload[32:])), rest: r}, nil
}

// Load reads the key. The system, and nothing in the file, decides how much memory that takes.
func (p *Proving) Load(ctx context.Context, s *r1cs.System, progress Progress) (pk *groth.ProvingKey, err error) {
	if err := p.read(ctx, progress, func(points io.Reader) (err error) {
		pk, err = groth.ReadProvingKey(points, s)
		return err
	}); err != nil {
		return nil, err
	}
	return pk, nil
}

// Scan checks the file's length and checksum, which takes no system and no memory.
func (p *Proving) Scan(ctx context.Context) error {
	return p.read(ctx, nil, func(points io.Reader) error {
		_, err := io.CopyN(io.Discard, points, p.size)
		return err
	})
}

func (p *Proving) read(ctx context.Context, progress Progress, consume func(points io.Reader) error) error {
	t := newTally(ctx, p.Key, p.size, progress)
	if err := consume(io.TeeReader(io.LimitReader(p.rest, p.size), t)); err != nil {
		return cutShort(err)
	}
	if t.done != p.size {
		return damaged("it has more points than its circuit")
	}
	var checksum uint32
	if err := binary.Read(p.rest, binary.BigEndian, &checksum); err != nil {
		return cutShort(err)
	}
	if checksum != t.checksum {
		return damaged("the checksum of its points is wrong")
	}
	return expectEnd(p.rest)
}
