// Package auth lets each recipient of a packet tell who sent it.
//
// A packet is one body and then a tag for each recipient, in order. A tag is the HMAC of the body's hash,
// under a key that only the sender and that recipient have, and that serves one direction of one round.
// So a recipient cannot pass for the sender with any other.
package auth

import (
	"crypto/ecdh"
	"crypto/hkdf"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"hash"
	"math/bits"
)

// TagSize is the length in bytes of one recipient's tag.
const TagSize = 12

// A Keyring has one member's keys for one round. It allocates nothing for a packet.
type Keyring struct {
	self     int
	to, from []hash.Hash
	digest   [sha256.Size]byte
	tag      [sha256.Size]byte
}

// New derives a member's keys from its X25519 key and everyone's public ones.
func New(id [32]byte, self int, key *ecdh.PrivateKey, members [][32]byte) (*Keyring, error) {
	k := &Keyring{self: self, to: make([]hash.Hash, len(members)), from: make([]hash.Hash, len(members))}
	for other := range members {
		if other == self {
			continue
		}
		if err := k.pair(id, key, members, other); err != nil {
			return nil, fmt.Errorf("member %d: its key cannot be used: %w", other, err)
		}
	}
	return k, nil
}

func (k *Keyring) pair(id [32]byte, key *ecdh.PrivateKey, members [][32]byte, other int) error {
	public, err := ecdh.X25519().NewPublicKey(members[other][:])
	if err != nil {
		return err
	}
	shared, err := key.ECDH(public)
	if err != nil {
		return err
	}
	derive := func(from, to int) (hash.Hash, error) {
		info := fmt.Sprintf("tickproof netplay 1 from %d %x to %d %x", from, members[from], to, members[to])
		secret, err := hkdf.Key(sha256.New, shared, id[:], info, sha256.Size)
		return hmac.New(sha256.New, secret), err
	}
	if k.to[other], err = derive(k.self, other); err != nil {
		return err
	}
	k.from[other], err = derive(other, k.self)
	return err
}

// Overhead returns the size of the tags for a set of members.
func Overhead(to uint16) int { return TagSize * bits.OnesCount16(to) }

// Seal appends the tags for a set of other members.
func (k *Keyring) Seal(body []byte, to uint16) []byte {
	k.digest = sha256.Sum256(body)
	for ; to != 0; to &= to - 1 {
		body = append(body, k.sum(k.to[bits.TrailingZeros16(to)])...)
	}
	return body
}

// Open returns a packet's body if the member that it names did send it to this one.
func (k *Keyring) Open(packet []byte, from int, to uint16) (body []byte, ok bool) {
	size := len(packet) - Overhead(to)
	if size < 0 || from >= len(k.from) || from == k.self || to>>k.self&1 == 0 {
		return nil, false
	}
	k.digest = sha256.Sum256(packet[:size])
	if tag := packet[size+Overhead(to&(1<<k.self-1)):][:TagSize]; !hmac.Equal(tag, k.sum(k.from[from])) {
		return nil, false
	}
	return packet[:size], true
}

func (k *Keyring) sum(mac hash.Hash) []byte {
	mac.Reset()
	mac.Write(k.digest[:])
	return mac.Sum(k.tag[:0])[:TagSize]
}
