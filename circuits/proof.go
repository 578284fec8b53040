package circuits

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/google/renameio/v2/maybe"

	"github.com/tickproof/tickproof/terms"
)

// A Proof is the proof of a whole round, with all that it takes to recompute the round's start.
type Proof struct {
	Game    string          `json:"game"`
	Bits    int             `json:"bits"`
	Circuit terms.Hash      `json:"circuit"`
	Key     terms.Hash      `json:"key"`
	Setup   json.RawMessage `json:"setup"`
	Players int             `json:"players"`
	Seed    uint32          `json:"seed"`
	Outcome terms.Outcome   `json:"outcome"`
	Chunks  []ChunkProof    `json:"chunks"`
}

// ReadProof reads a proof file. It checks the file's form, and nothing that the proof claims.
func ReadProof(path string) (*Proof, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	p := new(Proof)
	if err := json.Unmarshal(data, p); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return p, nil
}

// WriteFile writes the proof as JSON, atomically.
func (p *Proof) WriteFile(path string) error {
	data, err := json.MarshalIndent(p, "", "  ")
	if err != nil {
		return err
	}
	return maybe.WriteFile(path, append(data, '\n'), 0o644)
}
