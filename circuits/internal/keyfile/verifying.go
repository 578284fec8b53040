package keyfile

import (
	"fmt"
	"io"

	groth16 "github.com/consensys/gnark/backend/groth16/bn254"

	"github.com/tickproof/tickproof/circuits/internal/groth"
)

// Verifying is a verifying key that has been checked, with its label and its hash.
type Verifying struct {
	Label
	Key  *groth16.VerifyingKey
	Hash [32]byte
}

// NewVerifying checks and hashes a key.
func NewVerifying(l Label, key *groth16.VerifyingKey) (Verifying, error) {
	l.Game = printable(l.Game)
	if err := groth.CheckKey(key); err != nil {
		return Verifying{}, err
	}
	hash, err := groth.KeyHash(key)
	return Verifying{l, key, hash}, err
}

// Encode returns the whole file.
func (v Verifying) Encode() []byte { return verifyingKind.head(v.Label, groth.EncodeKey(v.Key)) }

// ReadVerifying reads a whole file. It may come from anyone.
func ReadVerifying(r io.Reader) (Verifying, error) {
	v, err := readVerifyingHead(r)
	if err == nil {
		err = expectEnd(r)
	}
	if err != nil {
		return Verifying{}, err
	}
	return v, nil
}

// OpenBoth reads a verifying key, and the head of its proving key after it. They may come from anyone.
func OpenBoth(r io.Reader) (Verifying, *Proving, error) {
	v, err := readVerifyingHead(r)
	if err != nil {
		return Verifying{}, nil, err
	}
	p, err := OpenProving(r)
	if err != nil {
		return Verifying{}, nil, fmt.Errorf("the proving key, which must follow the verifying key: %w", err)
	}
	if p.Key != v.Hash || p.Label != v.Label {
		return Verifying{}, nil, damaged("its two keys do not belong together")
	}
	return v, p, nil
}

func readVerifyingHead(r io.Reader) (Verifying, error) {
	l, payload, err := verifyingKind.readHead(r)
	if err != nil {
		return Verifying{}, err
	}
	key, err := groth.DecodeKey(payload)
	if err != nil {
		return Verifying{}, damaged("%w", err)
	}
	hash, err := groth.KeyHash(key)
	return Verifying{l, key, hash}, err
}
