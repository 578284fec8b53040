package terms

import (
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"math/big"
	"slices"
	"strings"

	starkcurve "github.com/consensys/gnark-crypto/ecc/stark-curve"
	"github.com/consensys/gnark-crypto/ecc/stark-curve/ecdsa"
	"github.com/consensys/gnark-crypto/ecc/stark-curve/fp"
	"github.com/consensys/gnark-crypto/ecc/stark-curve/fr"
)

// A PublicKey names a player or a referee: the x coordinate of a point on the Stark curve.
type PublicKey struct{ Felt }

// A Signature is an ECDSA signature on the Stark curve. The zero Signature stands for a missing one.
type Signature struct {
	R Felt `json:"r"`
	S Felt `json:"s"`
}

// Verify reports whether the key signed the message.
func (k PublicKey) Verify(m Message, signature Signature) bool {
	return k.verifyHash(m.Hash(k.Felt), signature)
}

// verifyHash reports whether the key signed the hash. Like Cairo, it takes either point with
// the key's x and either sign of s, so a signature does not identify a message.
func (k PublicKey) verifyHash(hash Felt, signature Signature) bool {
	point, onCurve := k.point()
	s, order := signature.S.big(), fr.Modulus()
	if !onCurve || s.Cmp(order) >= 0 {
		return false
	}
	if negated := new(big.Int).Sub(order, s); negated.Cmp(s) < 0 {
		s = negated // gnark-crypto takes only the lower
	}
	raw := slices.Concat(signature.R.number[:], s.FillBytes(make([]byte, fr.Bytes)))
	for _, a := range []starkcurve.G1Affine{point, *new(starkcurve.G1Affine).Neg(&point)} {
		if ok, err := (&ecdsa.PublicKey{A: a}).Verify(raw, hash.number[:], nil); ok && err == nil {
			return true
		}
	}
	return false
}

// point solves y² = x³ + x + b.
func (k PublicKey) point() (p starkcurve.G1Affine, onCurve bool) {
	p.X.SetBytes(k.number[:])
	_, b := starkcurve.CurveCoefficients()
	var square fp.Element
	square.Square(&p.X).Mul(&square, &p.X).Add(&square, &p.X).Add(&square, &b)
	onCurve = p.Y.Sqrt(&square) != nil
	return p, onCurve
}

// A PrivateKey signs for a player or a referee. It prints and logs as its public key, and
// refuses to be encoded; only [PrivateKey.Export] gives it away. The zero PrivateKey signs nothing.
type PrivateKey struct {
	public PublicKey
	// A function, because fmt reads through the pointers in another type's unexported fields.
	signer func() *ecdsa.PrivateKey
}

// NewPrivateKey returns a random key.
func NewPrivateKey() PrivateKey {
	key, _ := ecdsa.GenerateKey(rand.Reader) // fails only if the reader does, and this one never does
	return wrap(key)
}

// ParsePrivateKey reads what [PrivateKey.Export] returns, with any space or byte order mark
// around it. Its error does not quote the text.
func ParsePrivateKey(text string) (PrivateKey, error) {
	scalar, err := ParseFelt(strings.Trim(text, "\ufeff \t\r\n"))
	if err != nil || scalar.IsZero() || scalar.big().Cmp(fr.Modulus()) >= 0 {
		return PrivateKey{}, errors.New("not a private key: want 0x and up to 64 hex digits, above 0 and below the Stark curve's order")
	}
	public := new(starkcurve.G1Affine).ScalarMultiplicationBase(scalar.big()).Bytes()
	var key ecdsa.PrivateKey
	if _, err := key.SetBytes(append(public[:], scalar.number[:]...)); err != nil {
		return PrivateKey{}, fmt.Errorf("not a private key: %w", err)
	}
	return wrap(&key), nil
}

func wrap(key *ecdsa.PrivateKey) PrivateKey {
	return PrivateKey{PublicKey{Felt{key.PublicKey.A.X.Bytes()}}, func() *ecdsa.PrivateKey { return key }}
}

// Public returns the key that others know this one by.
func (k PrivateKey) Public() PublicKey { return k.public }

// Export returns the private key as text, to be stored where only its owner can read it.
func (k PrivateKey) Export() string { return k.scalar().String() }

func (k PrivateKey) scalar() Hash {
	if k.signer == nil {
		return Hash{}
	}
	return Hash(k.signer().Bytes()[starkcurve.SizeOfG1AffineCompressed:])
}

// Sign signs a message in the key's own name.
func (k PrivateKey) Sign(m Message) Signature { return k.SignAs(k.public.Felt, m) }

// SignAs signs a message in the name of an account that the key controls. Most accounts take R and S as their voucher.
func (k PrivateKey) SignAs(account Felt, m Message) Signature {
	if k.signer == nil {
		return Signature{}
	}
	hash := m.Hash(account)
	raw, _ := k.signer().Sign(hash.number[:], nil) // fails only if crypto/rand does
	return Signature{Felt{Hash(raw[:fr.Bytes])}, Felt{Hash(raw[fr.Bytes:])}}
}

func (k PrivateKey) String() string { return "private key of " + k.public.String() }

// Format prints the public key, whatever the verb.
func (k PrivateKey) Format(f fmt.State, _ rune) { fmt.Fprint(f, k.String()) }

// LogValue logs the public key.
func (k PrivateKey) LogValue() slog.Value { return slog.StringValue(k.String()) }

// MarshalText always fails, so that a key is neither leaked nor silently left out of a file.
func (PrivateKey) MarshalText() ([]byte, error) {
	return nil, errors.New("a private key is never encoded: call Export to store it")
}
