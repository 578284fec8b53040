package netplay

import (
	"crypto/ecdh"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"log/slog"
)

// A PublicKey names a member. It is an X25519 key, and its text is 64 hexadecimal digits.
type PublicKey [32]byte

func (k PublicKey) String() string { return hex.EncodeToString(k[:]) }

// MarshalText returns the key's text.
func (k PublicKey) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText reads a key's text, in either letter case.
func (k *PublicKey) UnmarshalText(text []byte) error {
	data, err := hex.DecodeString(string(text))
	if err != nil || len(data) != len(k) {
		return fmt.Errorf("%.70q is not a netplay key; want 64 hexadecimal digits", text)
	}
	*k = PublicKey(data)
	return nil
}

// A PrivateKey authenticates one member's packets. It signs nothing, and is never printed or encoded.
type PrivateKey struct {
	public PublicKey
	secret func() *ecdh.PrivateKey // out of the reach of reflection
}

// NewPrivateKey returns a random key.
func NewPrivateKey() PrivateKey {
	var seed [32]byte
	_, _ = rand.Read(seed[:]) // it never fails
	return KeyFrom(seed)
}

// KeyFrom returns the key that follows from a secret seed.
func KeyFrom(seed [32]byte) PrivateKey {
	key, err := ecdh.X25519().NewPrivateKey(seed[:])
	if err != nil {
		return PrivateKey{} // where X25519 is forbidden; New refuses this key
	}
	return PrivateKey{PublicKey(key.PublicKey().Bytes()), func() *ecdh.PrivateKey { return key }}
}

// Public returns the key that the other members are given.
func (k PrivateKey) Public() PublicKey { return k.public }

func (k PrivateKey) String() string { return "private key of " + k.public.String() }

// Format prints the public key, whatever the verb.
func (k PrivateKey) Format(f fmt.State, _ rune) { fmt.Fprint(f, k.String()) }

// LogValue logs the public key.
func (k PrivateKey) LogValue() slog.Value { return slog.StringValue(k.String()) }

// MarshalText always fails, so that a key is neither leaked nor silently left out of a file.
func (PrivateKey) MarshalText() ([]byte, error) {
	return nil, errors.New("a private key is never encoded: keep the seed that KeyFrom takes")
}
