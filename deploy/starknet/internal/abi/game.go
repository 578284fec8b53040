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
	Helper     terms.Felt // the verifier, or on chain the middleware
	Block      uint64     // of its deployment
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

// Game returns the arguments of a proved game's constructor.
func Game(wiring Wiring, game *world.Description, layout Layout, described []terms.Felt) []terms.Felt {
	w, posted := constructor(wiring, game), writer{}
	layout.write(&posted)
	w.felt(poseidon(posted))
	w.span(described)
	return w
}

// constructor returns the arguments that every game's begins with.
func constructor(wiring Wiring, game *world.Description) (w writer) {
	w.span(wiring.Components)
	w.span(wiring.Systems)
	w.felt(wiring.Key, wiring.Helper)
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
	Schedule     *world.Schedule    `json:"schedule,omitempty"`
}

// Describe returns a registration as gzipped JSON, 31 bytes to a felt, padded with zeros.
func Describe(r deploy.Registration) (_ []terms.Felt, err error) {
	d := description{Format: descriptionFormat, Description: r.Description, Schedule: r.Schedule}
	if !r.OnChain() {
		d.Costs = r.Costs
		if d.VerifyingKey, err = r.Key.MarshalBinary(); err != nil {
			return nil, err
		}
	}
	text, err := json.Marshal(d)
	if err := errors.Join(err, checkSize(text)); err != nil {
		return nil, err
	}
	var packed bytes.Buffer
	compressor, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression) // fails only for a wrong level
	_, err = compressor.Write(text)
	if err := errors.Join(err, compressor.Close()); err != nil {
		return nil, err
	}
	return packText(packed.Bytes()), nil
}

func packText(text []byte) (felts []terms.Felt) {
	for part := range slices.Chunk(text, feltBytes) {
		var word terms.Hash
		copy(word[1:], part)
		f, _ := word.Felt() // 31 bytes always fit
		felts = append(felts, f)
	}
	return felts
}

func unpackText(felts []terms.Felt) (padded []byte) {
	for _, f := range felts {
		word := f.Bytes()
		padded = append(padded, word[1:]...)
	}
	return padded
}

// ReadDescription reads what Describe returns, and validates it.
func ReadDescription(felts []terms.Felt) (deploy.Registration, error) {
	decompressor, err := gzip.NewReader(bytes.NewReader(unpackText(felts)))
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
	r := deploy.Registration{Description: d.Description, Costs: d.Costs, Schedule: d.Schedule}
	if !r.OnChain() {
		r.Key = new(circuits.VerifyingKey)
		if err := r.Key.UnmarshalBinary(d.VerifyingKey); err != nil {
			return deploy.Registration{}, err
		}
	}
	return r, r.Validate()
}
