package sim

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/google/renameio/v2/maybe"

	"github.com/tickproof/tickproof/internal/strict"
)

// transcriptFormat is the version of the transcripts that this package writes, and the newest that it reads.
const transcriptFormat = 1

// The limits of a transcript.
const (
	MaxTranscriptBytes = 32 << 20
	MaxTicks           = 216_000 // an hour at 60 ticks a second
	MaxPlayers         = 64
	MaxInputValues     = 256 // numbers in one player's input
)

// A Transcript is one round of any game: all that is needed to play it again.
// Only the game can say whether its setup and inputs are legal.
type Transcript struct {
	Game  string
	Setup json.RawMessage // a JSON object; in a file its keys stand beside the others
	Seed  uint32

	// Inputs[t][p] is player p's input for the step from tick t to t+1, or nil if it is missing.
	Inputs [][][]int64

	Hashes []Checkpoint // optional; in order of tick
}

// A Checkpoint is the state hash that was recorded at a tick.
type Checkpoint struct {
	Tick int
	Hash Hash
}

// IsTranscriptKey reports whether a key, in any letter case, is the format's own, so that no setup can have it.
func IsTranscriptKey(key string) bool {
	return slices.Contains([]string{"format", "game", "seed", "inputs", "hashes"}, strings.ToLower(key))
}

// ReadTranscript reads a transcript's file. Its errors name the file.
func ReadTranscript(path string) (*Transcript, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	data, err := io.ReadAll(io.LimitReader(file, MaxTranscriptBytes+1))
	if err != nil {
		return nil, err
	}
	t, err := ParseTranscript(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return t, nil
}

// WriteFile writes the transcript atomically.
func (t *Transcript) WriteFile(path string) error {
	data, err := t.Encode()
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return maybe.WriteFile(path, data, 0o644)
}

// Encode returns the transcript as a file holds it, with a line for each key, tick and hash.
// It refuses one that [ParseTranscript] would not read back.
func (t *Transcript) Encode() ([]byte, error) {
	var out bytes.Buffer
	fmt.Fprintf(&out, "{\n\"format\": %d,\n\"game\": %s,\n", transcriptFormat, compact(t.Game))
	if len(t.Setup) > 0 {
		members, err := strict.Members(t.Setup)
		if err != nil {
			return nil, fmt.Errorf("setup: %w", err)
		}
		for _, m := range members {
			fmt.Fprintf(&out, "%s: %s,\n", compact(m.Key), compact(m.Value))
		}
	}
	fmt.Fprintf(&out, "\"seed\": %d,\n\"inputs\": [", t.Seed)
	for tick, row := range t.Inputs {
		fmt.Fprintf(&out, "%s\n%s", comma(tick), compact(row))
	}
	out.WriteString("\n]")
	if len(t.Hashes) > 0 {
		out.WriteString(",\n\"hashes\": {")
		for i, c := range t.Hashes {
			fmt.Fprintf(&out, "%s\n\"%d\": \"%s\"", comma(i), c.Tick, c.Hash)
		}
		out.WriteString("\n}")
	}
	out.WriteString("\n}\n")
	if _, err := ParseTranscript(out.Bytes()); err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}

func compact[T string | json.RawMessage | [][]int64](value T) []byte {
	data, _ := json.Marshal(value) // text and numbers always encode, and raw values have been parsed
	return data
}

// comma returns what stands before a list's i'th item.
func comma(i int) string {
	if i == 0 {
		return ""
	}
	return ","
}
