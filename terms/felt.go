package terms

import (
	"crypto/rand"
	"fmt"
	"math/big"
	"strings"

	"github.com/NethermindEth/juno/core/crypto"
	"github.com/NethermindEth/juno/core/felt"
	"github.com/consensys/gnark-crypto/ecc/stark-curve/fp"
)

// A Felt is an element of Starknet's field, such as an address, a chain id or an instance id.
// It is always in range, and can be compared with ==. As text it is 0x and 64 hex digits.
type Felt struct{ number Hash }

// NewFelt returns n as a felt.
func NewFelt(n uint64) Felt {
	e := fp.NewElement(n)
	return Felt{e.Bytes()}
}

// RandomFelt returns 248 random bits.
func RandomFelt() (f Felt) {
	_, _ = rand.Read(f.number[1:]) // never fails
	return f
}

// ParseFelt reads 0x and up to 64 hex digits, in either letter case.
func ParseFelt(text string) (Felt, error) {
	digits, prefixed := strings.CutPrefix(strings.ToLower(text), "0x")
	var h Hash
	if !prefixed || digits == "" || len(digits) > 64 ||
		h.UnmarshalText([]byte("0x"+strings.Repeat("0", 64-len(digits))+digits)) != nil {
		return Felt{}, fmt.Errorf("%.80q is not a felt: want 0x and up to 64 hex digits", text)
	}
	return h.Felt()
}

// Felt returns the same number as a felt, or an error if it does not fit one.
func (h Hash) Felt() (Felt, error) {
	if new(fp.Element).SetBytesCanonical(h[:]) != nil {
		return Felt{}, fmt.Errorf("%v is not a felt: it is not below the order of Starknet's field", h)
	}
	return Felt{h}, nil
}

// Split returns the low and high 128 bits, as Cairo holds a u256.
func (h Hash) Split() (low, high Felt) {
	copy(low.number[16:], h[16:])
	copy(high.number[16:], h[:16])
	return low, high
}

// Bytes returns the number, big-endian.
func (f Felt) Bytes() [32]byte { return f.number }

// IsZero reports whether f is 0.
func (f Felt) IsZero() bool { return f == Felt{} }

func (f Felt) String() string { return f.number.String() }

// MarshalText writes 0x and 64 hex digits.
func (f Felt) MarshalText() ([]byte, error) { return f.number.MarshalText() }

// UnmarshalText reads what [ParseFelt] does.
func (f *Felt) UnmarshalText(text []byte) error {
	parsed, err := ParseFelt(string(text))
	if err == nil {
		*f = parsed
	}
	return err
}

func (f Felt) big() *big.Int { return new(big.Int).SetBytes(f.number[:]) }

// isAddress reports whether f is below 2^251, as Cairo's ContractAddress is.
func (f Felt) isAddress() bool { return f.number[0] < 1<<3 }

func integer[N int | int64](n N) Felt { return NewFelt(uint64(n)) }

// shortString packs up to 31 ASCII characters, as Cairo's 'text' does.
func shortString(text string) (f Felt) {
	copy(f.number[len(f.number)-len(text):], text)
	return f
}

// poseidon is Cairo's poseidon_hash_span.
func poseidon(felts ...Felt) Felt {
	elements := make([]*felt.Felt, len(felts))
	for i, f := range felts {
		elements[i] = new(felt.Felt).SetBytes(f.number[:])
	}
	hash := crypto.PoseidonArray(elements...)
	return Felt{hash.Bytes()}
}
