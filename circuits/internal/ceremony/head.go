package ceremony

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"strings"

	"github.com/tickproof/tickproof/circuits/internal/groth"
)

const (
	magic   = "tickproof ceremony\n"
	version = 1

	frameSize  = len(magic) + 2 + 4
	maxContent = 2 << 20 // more than the longest chain
)

var (
	errDamaged = errors.New("the file is damaged")
	errFalse   = errors.New("the ceremony is false")
	errNewer   = errors.New("its format is newer than this program")
)

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %w; get it again from whoever sent it", errDamaged, fmt.Errorf(format, args...))
}

// untrue marks an error in a file whose checksums agree, which no accident explains.
func untrue(ctx context.Context, err error) error {
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	return fmt.Errorf("%w: %w; go on from the last file that verifies", errFalse, err)
}

// encodeHead returns all that comes before the points. Its frame (magic, version, length, content,
// SHA-256) is the same in every version, so that a flipped bit is never taken for a newer format.
func encodeHead(steps []byte, points int64) []byte {
	b := binary.BigEndian.AppendUint16([]byte(magic), version)
	b = binary.BigEndian.AppendUint32(b, uint32(8+len(steps)))
	b = append(binary.BigEndian.AppendUint64(b, uint64(points)), steps...)
	sum := sha256.Sum256(b)
	return append(b, sum[:]...)
}

// readHead reads the head of a file of that size, and checks its steps. It returns the length of the points.
func readHead(ctx context.Context, r io.Reader, size int64) (c chain, points int64, err error) {
	content, err := readFrame(r)
	if err != nil {
		return c, 0, err
	}
	if len(content) < 8 {
		return c, 0, damaged("its head is malformed")
	}
	points = size - int64(frameSize+len(content)+sha256.Size+crc32.Size)
	switch stated := binary.BigEndian.Uint64(content); {
	case points < 0 || uint64(points) < stated:
		return c, 0, damaged("it is cut short")
	case uint64(points) > stated:
		return c, 0, damaged("it has %d bytes after its end", uint64(points)-stated)
	}
	if c, err = replay(ctx, content[8:]); err != nil {
		return c, 0, untrue(ctx, err)
	}
	if keys := points - groth.PowersSize(c.last().Bits); keys < 0 || keys > maxKeyBytes<<c.last().Bits || (keys > 0) != (len(c.Phases) == 2) {
		return c, 0, untrue(ctx, errors.New("the length of its points does not fit its size"))
	}
	return c, points, nil
}

// maxKeyBytes is several times what a game's keys take for a constraint.
const maxKeyBytes = 2048

func readFrame(r io.Reader) (content []byte, err error) {
	frame := make([]byte, frameSize)
	switch n, err := io.ReadFull(r, frame); {
	case !strings.HasPrefix(magic, string(frame[:min(n, len(magic))])):
		return nil, errors.New("it is not a ceremony's file")
	case err != nil:
		return nil, cutShort(err)
	}
	written, length := binary.BigEndian.Uint16(frame[len(magic):]), binary.BigEndian.Uint32(frame[len(magic)+2:])
	if length > maxContent {
		return nil, damaged("its head is longer than the limit of %d MiB", maxContent>>20)
	}
	rest := make([]byte, length+sha256.Size)
	if _, err := io.ReadFull(r, rest); err != nil {
		return nil, cutShort(err)
	}
	switch sum := sha256.Sum256(append(frame, rest[:length]...)); {
	case written == 0 || !bytes.Equal(sum[:], rest[length:]):
		return nil, damaged("the checksum of its head is wrong")
	case written > version:
		return nil, fmt.Errorf("%w: it has version %d, and this program reads up to %d; upgrade tickproof", errNewer, written, version)
	}
	return rest[:length], nil
}

func cutShort(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return damaged("it is cut short")
	}
	return err
}
