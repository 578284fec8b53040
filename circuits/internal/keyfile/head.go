// Package keyfile is the formats of the two key files. docs/keys.md lays them out.
//
//   - The verifying key: [NewVerifying], [Verifying.Encode], [ReadVerifying].
//   - The proving key: [WriteProving], [OpenProving].
//   - Both in one file, to move them: the one after the other, and [OpenBoth].
package keyfile

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/tickproof/tickproof/terms"
)

// version is the newest of the formats.
const version = 1

// The two ways in which a file's own bytes rule it out.
var (
	ErrDamaged = errors.New("the key is damaged")
	ErrNewer   = errors.New("the key's format is newer than this program")
)

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %w", ErrDamaged, fmt.Errorf(format, args...))
}

// A Label says what a pair of keys is for. Both files carry it.
type Label struct {
	Game     string
	Bits     int
	Circuit  [32]byte
	Ceremony Ceremony // zero for development keys
}

// A Ceremony says which one made a pair of keys.
type Ceremony struct {
	Hash          terms.Hash `json:"hash"`
	Contributions [2]int     `json:"contributions"` // to each phase
}

// ceremonySize is the length of a Ceremony in a label.
const ceremonySize = 32 + 2*2

func (c Ceremony) encode() []byte {
	if c == (Ceremony{}) {
		return nil
	}
	return binary.BigEndian.AppendUint16(binary.BigEndian.AppendUint16(c.Hash[:], uint16(c.Contributions[0])), uint16(c.Contributions[1]))
}

// cutCeremony reads what encode returns from the start of b.
func cutCeremony(b []byte) (c Ceremony, rest []byte, ok bool) {
	if len(b) < ceremonySize {
		return c, nil, false
	}
	c = Ceremony{terms.Hash(b), [2]int{int(binary.BigEndian.Uint16(b[32:])), int(binary.BigEndian.Uint16(b[34:]))}}
	return c, b[ceremonySize:], min(c.Contributions[0], c.Contributions[1]) > 0
}

// maxName is the longest name of a game, in bytes.
const maxName = 255

// printable returns as much of a name as a label holds. It is only ever shown.
func printable(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, name)
	return strings.ToValidUTF8(name[:min(len(name), maxName)], "")
}

type kind string

const (
	verifyingKind kind = "verifying"
	provingKind   kind = "proving"
)

func (k kind) magic() string { return "tickproof " + string(k) + " key\n" }

// labelSize is the length of a label without its name and its ceremony.
const labelSize = 1 + 1 + 32 + 1

// head returns the start of a file. Its frame (magic, version, length, content, SHA-256) is the
// same in every version, so that a flipped bit is never taken for a newer format.
func (k kind) head(l Label, payload []byte) []byte {
	payload = append(l.Ceremony.encode(), payload...)
	b := binary.BigEndian.AppendUint16([]byte(k.magic()), version)
	b = binary.BigEndian.AppendUint16(b, uint16(labelSize+len(l.Game)+len(payload)))
	var development byte
	if l.Ceremony == (Ceremony{}) {
		development = 1
	}
	b = append(append(b, development, byte(l.Bits)), l.Circuit[:]...)
	b = append(append(append(b, byte(len(l.Game))), l.Game...), payload...)
	sum := sha256.Sum256(b)
	return append(b, sum[:]...)
}

// readHead reads what head returns, and not a byte more.
func (k kind) readHead(r io.Reader) (l Label, payload []byte, err error) {
	magic := k.magic()
	frame := make([]byte, len(magic)+4)
	switch n, err := io.ReadFull(r, frame); {
	case n == 0 && errors.Is(err, io.EOF):
		return l, nil, damaged("it is empty")
	case !strings.HasPrefix(magic, string(frame[:min(n, len(magic))])):
		return l, nil, damaged("it does not start as a %s key does", k)
	case err != nil:
		return l, nil, cutShort(err)
	}
	written, length := binary.BigEndian.Uint16(frame[len(magic):]), int(binary.BigEndian.Uint16(frame[len(magic)+2:]))
	rest := make([]byte, length+sha256.Size)
	if _, err := io.ReadFull(r, rest); err != nil {
		return l, nil, cutShort(err)
	}
	content := rest[:length]
	switch sum := sha256.Sum256(append(frame, content...)); {
	case !bytes.Equal(sum[:], rest[length:]):
		return l, nil, damaged("its checksum is wrong")
	case written > version:
		return l, nil, fmt.Errorf("%w: it has version %d, and this program reads up to %d", ErrNewer, written, version)
	case written == 0 || length < labelSize || content[0] > 1 || length < labelSize+int(content[labelSize-1]):
		return l, nil, damaged("its label is malformed")
	}
	end := labelSize + int(content[labelSize-1])
	l = Label{Bits: int(content[1]), Circuit: [32]byte(content[2:]), Game: string(content[labelSize:end])}
	if l.Game != printable(l.Game) {
		return Label{}, nil, damaged("the game's name is not printable text")
	}
	if content[0] == 1 {
		return l, content[end:], nil
	}
	var ok bool
	if l.Ceremony, payload, ok = cutCeremony(content[end:]); !ok {
		return Label{}, nil, damaged("its ceremony is malformed")
	}
	return l, payload, nil
}

// cutShort tells the end of a file from trouble in reading it.
func cutShort(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return damaged("it is cut short")
	}
	return err
}

func expectEnd(r io.Reader) error {
	switch _, err := io.ReadFull(r, make([]byte, 1)); {
	case err == nil:
		return damaged("it has bytes after its end")
	case errors.Is(err, io.EOF):
		return nil
	default:
		return err
	}
}
