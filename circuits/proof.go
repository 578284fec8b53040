package circuits

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/google/renameio/v2/maybe"

	"github.com/tickproof/tickproof/terms"
)

// proofFormat is the version of the proof files that this package writes, and the newest that it reads.
const proofFormat = 1

// The limits of a proof file.
const (
	MaxProofBytes  = 32 << 20
	MaxProofChunks = 10_000
)

// A Proof is the proof of a whole round, with all that it takes to recompute the round's start.
// It names its key, but does not bring it.
type Proof struct {
	Game    string
	Bits    int        // see [Circuit.Bits]
	Circuit terms.Hash // see [Circuit.Hash]
	Key     terms.Hash // see [VerifyingKey.Hash]

	Setup   json.RawMessage // a JSON object, as in a transcript
	Players int
	Seed    uint32

	Outcome terms.Outcome
	Chunks  []ChunkProof
}

// ReadProof reads a proof's file. It checks the file's form, and nothing that the proof claims.
// Its errors name the file.
func ReadProof(path string) (*Proof, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	data, err := io.ReadAll(io.LimitReader(file, MaxProofBytes+1))
	if err != nil {
		return nil, err
	}
	p, err := ParseProof(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return p, nil
}

// WriteFile writes the proof atomically.
func (p *Proof) WriteFile(path string) error {
	data, err := p.Encode()
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return maybe.WriteFile(path, data, 0o644)
}

// Encode returns the proof as a file holds it, with a line for each key and chunk.
// It refuses one that [ParseProof] would not read back.
func (p *Proof) Encode() ([]byte, error) {
	setup, outcome := p.Setup, p.Outcome
	if len(setup) == 0 {
		setup = json.RawMessage("{}")
	}
	if outcome.Posted == nil {
		outcome.Posted = []int64{}
	}
	out := bytes.NewBufferString("{\n")
	for _, member := range []struct {
		key   string
		value any
	}{
		{"format", proofFormat}, {"game", p.Game}, {"chunkBits", p.Bits}, {"circuit", p.Circuit}, {"key", p.Key},
		{"setup", setup}, {"players", p.Players}, {"seed", p.Seed}, {"outcome", outcome},
	} {
		value, err := json.Marshal(member.value)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", member.key, err)
		}
		fmt.Fprintf(out, "%q: %s,\n", member.key, value)
	}
	out.WriteString(`"chunks": [`)
	separator := "\n"
	for _, c := range p.Chunks {
		fmt.Fprintf(out, `%s{"from":"%v","to":"%v","transcript":"%v","result":"%v","groth16":"0x%x"}`,
			separator, c.From, c.To, c.Transcript, c.Result, c.Groth16)
		separator = ",\n"
	}
	out.WriteString("\n]\n}\n")
	if _, err := ParseProof(out.Bytes()); err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}
