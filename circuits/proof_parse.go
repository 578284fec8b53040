package circuits

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/circuits/internal/groth"
	"github.com/tickproof/tickproof/internal/strict"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// maxDomainBits is the size of the largest FFT that BN254's scalar field has.
const maxDomainBits = 28

// ParseProof reads a proof. An error gives the place and the cause.
func ParseProof(data []byte) (*Proof, error) {
	if len(data) > MaxProofBytes {
		return nil, fmt.Errorf("it is larger than %d MiB, the limit for a proof", MaxProofBytes>>20)
	}
	members, err := strict.Members(data)
	if err != nil {
		return nil, err
	}
	// The format is first, since a newer one may change all the rest.
	if i := slices.IndexFunc(members, func(m strict.Member) bool { return strict.SameKey(m.Key, "format") }); i >= 0 {
		if err := readProofFormat(members[i].Value); err != nil {
			return nil, strict.At("format", err)
		}
	}
	p := new(Proof)
	if err := readMembers(members, "", []proofKey{
		{"format", func(json.RawMessage, string) error { return nil }},
		{"game", readText(func(name string) error { p.Game = name; return nil })},
		{"chunkBits", readInteger(&p.Bits, 1, maxDomainBits)},
		{"circuit", readHash(&p.Circuit)},
		{"key", readHash(&p.Key)},
		{"setup", p.readSetup},
		{"players", readInteger(&p.Players, 0, sim.MaxPlayers)},
		{"seed", readInteger(&p.Seed, 0, math.MaxUint32)},
		{"outcome", p.readOutcome},
		{"chunks", p.readChunks},
	}); err != nil {
		return nil, err
	}
	return p, nil
}

func readProofFormat(value json.RawMessage) error {
	format, err := strict.NewReader(value).Integer(1, math.MaxInt32)
	if err == nil && format > proofFormat {
		return fmt.Errorf("%d is newer than this program, which reads format %d; upgrade it", format, proofFormat)
	}
	return err
}

// readSetup leaves the setup's content to the game, and takes only the spaces out.
func (p *Proof) readSetup(value json.RawMessage, path string) (err error) {
	if _, err = strict.Members(value); err == nil {
		p.Setup, err = json.Marshal(value)
	}
	return strict.At(path, err)
}

func (p *Proof) readOutcome(value json.RawMessage, path string) error {
	o := &p.Outcome
	return readObject(value, path, []proofKey{
		{"winner", func(value json.RawMessage, path string) error {
			if o.Winner = world.Nobody; strict.NewReader(value).Null() {
				return nil
			}
			return readInteger(&o.Winner, 0, sim.MaxPlayers-1)(value, path)
		}},
		{"ticks", readInteger(&o.Ticks, 1, sim.MaxTicks)},
		{"transcript", readHash(&o.Transcript)},
		{"posted", p.readPosted},
	})
}

// maxPosted bounds the work that a file of nothing but numbers can cause.
const maxPosted = 1 << 16

func (p *Proof) readPosted(value json.RawMessage, path string) error {
	r := strict.NewReader(value)
	if err := r.BeginList(); err != nil {
		return strict.At(path, err)
	}
	for i := 0; r.More(); i++ {
		if i == maxPosted {
			return fmt.Errorf("%s: there are more than %d values, the limit for a proof", path, maxPosted)
		}
		n, err := r.Integer(math.MinInt64, math.MaxInt64)
		if err != nil {
			return fmt.Errorf("%s[%d]: %w", path, i, err)
		}
		p.Outcome.Posted = append(p.Outcome.Posted, n)
	}
	return nil
}

func (p *Proof) readChunks(value json.RawMessage, path string) error {
	if err := strict.NewReader(value).BeginList(); err != nil {
		return strict.At(path, err)
	}
	items := new([MaxProofChunks + 1]json.RawMessage) // an array, because decoding skips what does not fit
	if err := json.Unmarshal(value, items); err != nil {
		return strict.At(path, err)
	}
	switch {
	case items[0] == nil:
		return fmt.Errorf("%s: there are none; a proof has at least one", path)
	case items[MaxProofChunks] != nil:
		return fmt.Errorf("%s: there are more than %d, the limit for a proof", path, MaxProofChunks)
	}
	for i := 0; items[i] != nil; i++ {
		var c ChunkProof
		if err := readObject(items[i], fmt.Sprintf("%s[%d]", path, i), []proofKey{
			{"from", readHash(&c.From)}, {"to", readHash(&c.To)},
			{"transcript", readHash(&c.Transcript)}, {"result", readHash(&c.Result)},
			{"groth16", readText(c.setPoints)},
		}); err != nil {
			return err
		}
		p.Chunks = append(p.Chunks, c)
	}
	return nil
}

func (c *ChunkProof) setPoints(text string) (err error) {
	digits, prefixed := strings.CutPrefix(strings.ToLower(text), "0x")
	if c.Groth16, err = hex.DecodeString(digits); err != nil || !prefixed || len(c.Groth16) != groth.ProofSize {
		return fmt.Errorf("want 0x and %d hex digits, not %.20q (%d characters)", 2*groth.ProofSize, text, len(text))
	}
	return nil
}

// A proofKey is a key that an object of a proof file must have.
type proofKey struct {
	name string
	read valueReader
}

// A valueReader takes a well-formed value. Its errors name the value's path.
type valueReader func(value json.RawMessage, path string) error

func readObject(value json.RawMessage, path string, keys []proofKey) error {
	members, err := strict.Members(value)
	if err != nil {
		return strict.At(path, err)
	}
	return readMembers(members, path, keys)
}

func readMembers(members []strict.Member, path string, keys []proofKey) error {
	names, values := make([]string, len(keys)), make([]json.RawMessage, len(keys))
	for i, key := range keys {
		names[i] = key.name
	}
	for _, m := range members {
		i := slices.IndexFunc(names, func(name string) bool { return strict.SameKey(m.Key, name) })
		if i < 0 {
			return strict.At(path, fmt.Errorf("a proof has no key %.40q here; want %s", m.Key, strings.Join(names, ", ")))
		}
		values[i] = m.Value
	}
	for i, key := range keys {
		if values[i] == nil {
			return strict.At(path, fmt.Errorf("the key %q is missing", key.name))
		}
		if err := key.read(values[i], strings.TrimPrefix(path+"."+key.name, ".")); err != nil {
			return err
		}
	}
	return nil
}

func readInteger[T ~int | ~uint32](into *T, lo, hi int64) valueReader {
	return func(value json.RawMessage, path string) error {
		n, err := strict.NewReader(value).Integer(lo, hi)
		*into = T(n)
		return strict.At(path, err)
	}
}

func readText(set func(string) error) valueReader {
	return func(value json.RawMessage, path string) error {
		text, err := strict.NewReader(value).Text()
		if err != nil {
			return strict.At(path, errors.New("want text in quotes"))
		}
		return strict.At(path, set(text))
	}
}

func readHash(into *terms.Hash) valueReader {
	return readText(func(text string) error { return into.UnmarshalText([]byte(text)) })
}
