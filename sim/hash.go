package sim

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
)

// A Hash identifies a state, so that transcripts and peers can notice a difference.
// It is not the hash that a proof speaks of. As text it is 64 hexadecimal digits.
type Hash [sha256.Size]byte

// HashValues returns the SHA-256 of the values, each as eight bytes with the lowest first.
func HashValues(values []int64) Hash {
	data := make([]byte, 0, 8*len(values))
	for _, v := range values {
		data = binary.LittleEndian.AppendUint64(data, uint64(v))
	}
	return sha256.Sum256(data)
}

func (h Hash) String() string { return hex.EncodeToString(h[:]) }

// MarshalText writes the hash's digits.
func (h Hash) MarshalText() ([]byte, error) { return []byte(h.String()), nil }

// UnmarshalText reads a hash's digits, in either letter case.
func (h *Hash) UnmarshalText(text []byte) error {
	data, err := hex.DecodeString(string(text))
	if err != nil || len(data) != len(h) {
		return fmt.Errorf("%.70q is not a hash of %d hexadecimal digits", text, 2*len(h))
	}
	*h = Hash(data)
	return nil
}
