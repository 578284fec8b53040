// Package abi turns the ledger's types into the game contract's calldata, and its answers and
// events back. It does no I/O. deploy/contracts/world and turns have the Cairo that each function mirrors.
package abi

import (
	"errors"
	"fmt"
	"math"
	"math/big"

	"github.com/NethermindEth/juno/core/crypto"
	"github.com/consensys/gnark-crypto/ecc/stark-curve/fp"

	"github.com/tickproof/tickproof/internal/felts"
	"github.com/tickproof/tickproof/terms"
)

// A writer builds calldata as Cairo's Serde reads it.
type writer []terms.Felt

func (w *writer) felt(felts ...terms.Felt) { *w = append(*w, felts...) }

func (w *writer) uint(n uint64) { w.felt(terms.NewFelt(n)) }

// count writes a u32. A number that is none becomes the largest, which the contract refuses by name.
func (w *writer) count(n int) {
	if n < 0 || int64(n) > math.MaxUint32 {
		w.uint(math.MaxUint32)
	} else {
		w.uint(uint64(n))
	}
}

func (w *writer) signed(n int64) { w.felt(felts.FromBig(big.NewInt(n))) }

func (w *writer) hash(h terms.Hash) { w.felt(h.Split()) }

func (w *writer) span(felts []terms.Felt) {
	w.count(len(felts))
	w.felt(felts...)
}

func (w *writer) bool(set bool) {
	if set {
		w.uint(1)
	} else {
		w.uint(0)
	}
}

func (w *writer) secrets(secrets []terms.Secret) {
	w.count(len(secrets))
	for _, secret := range secrets {
		w.felt(secret.Felt)
	}
}

func (w *writer) signature(s terms.Signature) { w.felt(s.R, s.S) }

func poseidon(items []terms.Felt) terms.Felt {
	return felts.FromJuno(new(crypto.PoseidonArray(felts.AllJuno(items)...)))
}

// A reader takes values off Cairo's Serde, and keeps its first error. After one, it gives zeros.
type reader struct {
	rest []terms.Felt
	err  error
}

func (r *reader) fail(format string, args ...any) {
	if r.err == nil {
		r.rest, r.err = nil, fmt.Errorf(format, args...)
	}
}

// done returns the error, or one for felts that are left over.
func (r *reader) done() error {
	if len(r.rest) > 0 {
		return errors.New("it is too long")
	}
	return r.err
}

func (r *reader) felt() (f terms.Felt) {
	if len(r.rest) == 0 {
		r.fail("it is too short")
		return f
	}
	f, r.rest = r.rest[0], r.rest[1:]
	return f
}

func (r *reader) upTo(most uint64) uint64 {
	n := felts.Big(r.felt())
	if !n.IsUint64() || n.Uint64() > most {
		r.fail("%v is more than %d", n, most)
		return 0
	}
	return n.Uint64()
}

func (r *reader) count() int  { return int(r.upTo(math.MaxInt32)) }
func (r *reader) time() int64 { return int64(r.upTo(math.MaxInt64)) }
func (r *reader) bool() bool  { return r.upTo(1) == 1 }

// length reads that of a list, which cannot have more items than there are felts.
func (r *reader) length() int { return int(r.upTo(uint64(max(len(r.rest)-1, 0)))) }

func (r *reader) signed() int64 {
	n := felts.Big(r.felt())
	if !n.IsInt64() && !n.Sub(n, fp.Modulus()).IsInt64() {
		r.fail("a value is not a 64-bit integer")
		return 0
	}
	return n.Int64()
}

func (r *reader) hash() (h terms.Hash) {
	low, high := felts.Big(r.felt()), felts.Big(r.felt())
	if low.BitLen() > 128 || high.BitLen() > 128 {
		r.fail("a hash is not a u256")
		return h
	}
	high.FillBytes(h[:16])
	low.FillBytes(h[16:])
	return h
}

func (r *reader) span() (felts []terms.Felt) {
	for range r.length() {
		felts = append(felts, r.felt())
	}
	return felts
}

// seats reads a set of them, as bits.
func (r *reader) seats() (seats []int) {
	set := r.upTo(math.MaxUint64)
	for seat := range terms.MaxSeats {
		if set>>seat&1 == 1 {
			seats = append(seats, seat)
		}
	}
	return seats
}

// Span reads an answer that is one list of felts.
func Span(answer []terms.Felt) ([]terms.Felt, error) {
	r := reader{rest: answer}
	felts := r.span()
	return felts, r.done()
}
