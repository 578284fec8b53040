package record

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type note struct {
	Seat int    `json:"seat"`
	Text string `json:"text"`
}

var refused = map[string]string{
	``:                               "line 1, column 1",
	`[]`:                             "want an object",
	`{"kind": "note"}`:               `it has no "format"`,
	`{"format": 2, "more": 1}`:       "newer release",
	`{"format": "1"}`:                "format: want a whole number",
	`{"format": 1}`:                  `its "kind" is "", but a note file is wanted`,
	`{"format": 1, "kind": "other"}`: `its "kind" is "other"`,
	`{"format": 1, "kind": "note", "seat": 1, "Seat": 2}`: "is there twice",
	`{"format": 1, "kind": "note", "sate": 1}`:            `unknown field "sate"`,
	`{"format": 1, "kind": "note", "seat": "1"}`:          "seat: string does not belong there",
}

func TestParse(t *testing.T) {
	for text, want := range refused {
		assert.ErrorContains(t, Parse([]byte(text), "note", new(note)), want, text)
	}
	var got note
	require.NoError(t, Parse([]byte("\ufeff{\r\n\"Seat\": 3, \"KIND\": \"Note\", \"format\": 1}\r\n"), "note", &got))
	assert.Equal(t, note{Seat: 3}, got)
}

func TestTheLimitHoldsBothWays(t *testing.T) {
	path := filepath.Join(t.TempDir(), "note.json")
	require.ErrorContains(t, Write(path, "note", note{Text: strings.Repeat("x", MaxBytes)}, 0o644), "limit of 4 MiB")
	require.NoFileExists(t, path)
	require.NoError(t, os.WriteFile(path, make([]byte, MaxBytes+1), 0o644))
	require.EqualError(t, Read(path, "note", new(note)), path+": it is larger than the limit of 4 MiB")
}

func TestOnlyANewerFileIsNotReplaced(t *testing.T) {
	path := filepath.Join(t.TempDir(), "note.json")
	for old := range refused {
		require.NoError(t, os.WriteFile(path, []byte(old), 0o644))
		err := Write(path, "note", note{Seat: 1}, 0o644)
		now, _ := os.ReadFile(path)
		if refused[old] == "newer release" {
			require.ErrorContains(t, err, path+": format: 2 is above 1")
			require.Equal(t, old, string(now))
		} else {
			require.NoError(t, err, old)
			require.NoError(t, Parse(now, "note", new(note)), old)
		}
	}
}

func FuzzParse(f *testing.F) {
	for text := range refused {
		f.Add([]byte(text))
	}
	f.Add([]byte(`{"format": 1, "kind": "note", "seat": 1, "text": "\u00e9"}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second note
		if Parse(data, "note", &first) != nil {
			return
		}
		encoded, err := Encode("note", first)
		require.NoError(t, err)
		require.NoError(t, Parse(encoded, "note", &second))
		require.Equal(t, first, second)
	})
}
