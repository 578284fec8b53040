package terms

import (
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"

	"github.com/tickproof/tickproof/internal/digest"
	"github.com/tickproof/tickproof/world"
)

// A Hash is a 256-bit number, big-endian. As text it is 0x and 64 hex digits.
type Hash [32]byte

func (h Hash) String() string { return "0x" + hex.EncodeToString(h[:]) }

// MarshalText writes 0x and 64 hex digits.
func (h Hash) MarshalText() ([]byte, error) { return []byte(h.String()), nil }

// UnmarshalText reads what MarshalText writes, in either letter case.
func (h *Hash) UnmarshalText(text []byte) error {
	digits, prefixed := strings.CutPrefix(strings.ToLower(string(text)), "0x")
	raw, err := hex.DecodeString(digits)
	if err != nil || !prefixed || len(raw) != len(h) {
		return fmt.Errorf("%.80q is not a hash: want 0x and 64 hex digits", text)
	}
	*h = Hash(raw)
	return nil
}

// StateHash returns the hash of a state, given as [world.Machine.Values]. It leaves out the
// random stream, so the hash at tick 0, the start hash, does not depend on the seed.
func StateHash(game *world.Description, values []int64) (Hash, error) {
	if err := digest.InRange(game.Fields, values); err != nil {
		return Hash{}, err
	}
	state := digest.State(game, values)
	return state.Bytes(), nil
}

// TranscriptHash returns the hash that players sign. inputs has one row for each tick up to the
// end of the round, as [world.Machine.Step] takes it.
func TranscriptHash(game *world.Description, inputs [][]int64) (Hash, error) {
	layout := digest.LayInputs(game)
	var log digest.Log
	for tick, row := range inputs {
		if err := digest.InRange(layout.Fields, row); err != nil {
			return Hash{}, fmt.Errorf("tick %d: %w", tick, err)
		}
		log.Append(layout, row)
	}
	hash := log.Transcript()
	return hash.Bytes(), nil
}

func (h Hash) element() (e fr.Element, err error) {
	if e.SetBytesCanonical(h[:]) != nil {
		return e, fmt.Errorf("%v is not below the order of BN254's field", h)
	}
	return e, nil
}
