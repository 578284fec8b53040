package abi

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// Wiring is the contracts and the key that a game contract uses.
type Wiring struct {
	Components []terms.Felt // in the order of the description
	Systems    []terms.Felt
	Key        terms.Felt
	Verifier   terms.Felt
	Block      uint64 // of its deployment
}

// ReadWiring reads what `wiring` answers.
func ReadWiring(answer []terms.Felt) (Wiring, error) {
	r := reader{rest: answer}
	wiring := Wiring{r.span(), r.span(), r.felt(), r.felt(), r.upTo(math.MaxUint64)}
	return wiring, r.done()
}

// System returns the arguments of a system contract's constructor.
func System(needs []terms.Felt) []terms.Felt {
	var w writer
	w.span(needs)
	return w
}

// Deploy returns the calldata of the deployer's `deploy`.
func Deploy(class terms.Felt, constructor []terms.Felt) []terms.Felt {
	w := writer{class}
	w.span(constructor)
	return w
}

// Game returns the arguments of a game contract's constructor.
func Game(wiring Wiring, game *world.Description, layout Layout, described []terms.Felt) []terms.Felt {
	var w, posted writer
	w.span(wiring.Components)
	w.span(wiring.Systems)
	w.felt(wiring.Key, wiring.Verifier)
	w.count(game.MinPlayers)
	w.count(game.Seats)
	w.count(game.Wins)

	var npcs []int
	for i, kind := range game.Kinds {
		if i > 0 && !kind.Pool {
			npcs = append(npcs, i)
		}
	}
	w.count(len(npcs))
	for _, i := range npcs {
		w.count(i)
		w.count(int(game.Kinds[i].First))
		w.count(game.Kinds[i].Count)
	}
	layout.write(&posted)
	w.felt(poseidon(posted))
	w.span(described)
	return w
}

const (
	descriptionFormat = 1
	feltBytes         = 31

	// A few kilobytes of gzip can otherwise decode to gigabytes.
	maxDescription = 8 << 20 // bytes of JSON
	maxObjects     = 50_000
	maxItems       = 500_000
)

func checkSize(text []byte) error {
	if len(text) > maxDescription || bytes.Count(text, []byte("{")) > maxObjects || bytes.Count(text, []byte(",")) > maxItems {
		return fmt.Errorf("its description is over %d MiB or %d objects of JSON; make its state smaller", maxDescription>>20, maxObjects)
	}
	return nil
}

type description struct {
	Format       int                `json:"format"`
	Description  *world.Description `json:"description"`
	Costs        map[string]int     `json:"costs"`
	VerifyingKey []byte             `json:"verifyingKey"`
}

// Describe returns a registration as gzipped JSON, 31 bytes to a felt, padded with zeros.
func Describe(r deploy.Registration) ([]terms.Felt, error) {
	key, err := r.Key.MarshalBinary()
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(description{descriptionFormat, r.Description, r.Costs, key})
	if err := errors.Join(err, checkSize(text)); err != nil {
		return nil, err
	}
	var packed bytes.Buffer
	compressor, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression) // fails only for a wrong level
	_, err = compressor.Write(text)
	if err := errors.Join(err, compressor.Close()); err != nil {
		return nil, err
	}
	var felts []terms.Felt
	for part := range slices.Chunk(packed.Bytes(), feltBytes) {
		var word terms.Hash
		copy(word[1:], part)
		f, _ := word.Felt() // 31 bytes always fit
		felts = append(felts, f)
	}
	return felts, nil
}

// ReadDescription reads what Describe returns, and validates it.
func ReadDescription(felts []terms.Felt) (deploy.Registration, error) {
	var packed bytes.Buffer
	for _, f := range felts {
		word := f.Bytes()
		packed.Write(word[1:])
	}
	decompressor, err := gzip.NewReader(&packed)
	if err != nil {
		return deploy.Registration{}, err
	}
	decompressor.Multistream(false) // the padding follows
	text, err := io.ReadAll(io.LimitReader(decompressor, maxDescription+1))
	if err := errors.Join(err, checkSize(text)); err != nil {
		return deploy.Registration{}, err
	}
	var d description
	err = json.Unmarshal(text, &d)
	if d.Format > descriptionFormat {
		return deploy.Registration{}, fmt.Errorf("its format is %d, but this release reads up to %d: upgrade", d.Format, descriptionFormat)
	} else if err != nil {
		return deploy.Registration{}, err
	}
	r := deploy.Registration{Description: d.Description, Costs: d.Costs, Key: new(circuits.VerifyingKey)}
	if err := r.Key.UnmarshalBinary(d.VerifyingKey); err != nil {
		return deploy.Registration{}, err
	}
	return r, r.Validate()
}
