package circuits

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

func proofFileSample() *Proof {
	chunk := func(n byte) ChunkProof {
		return ChunkProof{
			Statement: terms.Statement{From: terms.Hash{n}, To: terms.Hash{n + 1}, Transcript: terms.Hash{0xab}, Result: terms.Hash{31: n}},
			Groth16:   bytes.Repeat([]byte{0xe0 + n}, 384),
		}
	}
	return &Proof{
		Game: "tag", Bits: 12, Circuit: terms.Hash{0xc1}, Key: terms.Hash{0x04},
		Setup: json.RawMessage(`{"map":{"walls":[[1,2]]}}`), Players: 2, Seed: 1<<32 - 1,
		Outcome: terms.Outcome{Winner: 1, Ticks: 300, Transcript: terms.Hash{0xab}, Posted: []int64{-1 << 63, 7}},
		Chunks:  []ChunkProof{chunk(0), chunk(1)},
	}
}

func proofFileText(t testing.TB) string {
	data, err := proofFileSample().Encode()
	require.NoError(t, err)
	return string(data)
}

func TestProofFileRoundTrip(t *testing.T) {
	draw := proofFileSample()
	draw.Outcome.Winner, draw.Outcome.Posted = world.Nobody, nil
	for _, want := range []*Proof{proofFileSample(), draw} {
		path := filepath.Join(t.TempDir(), "proof.json")
		require.NoError(t, want.WriteFile(path))
		got, err := ReadProof(path)
		require.NoError(t, err)
		require.Equal(t, want, got)
	}
}

func TestProofFilesAsPeopleSaveThem(t *testing.T) {
	text := proofFileText(t)
	var indented bytes.Buffer
	require.NoError(t, json.Indent(&indented, []byte(text), "", "\t"))
	for _, saved := range []string{
		"\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"),
		indented.String(),
		strings.NewReplacer("e0", "E0", "0xab", "0XAB", `"seed"`, `"Seed"`, `"format"`, `"FORMAT"`).Replace(text),
	} {
		got, err := ParseProof([]byte(saved))
		require.NoError(t, err)
		require.Equal(t, proofFileSample(), got)
	}
}

func TestProofFileErrorsGiveFilePlaceAndCause(t *testing.T) {
	text, path := proofFileText(t), filepath.Join(t.TempDir(), "proof.json")
	edit := func(from, to string) string {
		require.Contains(t, text, from)
		return strings.Replace(text, from, to, 1)
	}
	start, _, _ := strings.Cut(text, `"chunks"`)
	chunks := func(list string) string { return start + `"chunks": ` + list + "}" }
	for _, c := range [][2]string{
		{"", "line 1, column 1: unexpected end"},
		{"[]", "want an object, not a list"},
		{text + "{}", "line 16, column 1: invalid character"},
		{edit(`"chunkBits": 12,`, `"chunkBits": 12`), "line 5, column 1: invalid character"},
		{`{"proof": 5, "format": 2}`, "format: 2 is newer than this program"},
		{edit(`"format": 1,`, ""), `the key "format" is missing`},
		{edit(`"seed"`, `"sead"`), `a proof has no key "sead" here; want format, game,`},
		{edit(`"chunkBits": 12`, `"chunkBits": 12, "ChunkBits": 13`), `the key "ChunkBits" is there twice`},
		{edit(`"tag"`, "7"), "game: want text in quotes"},
		{edit(`"chunkBits": 12`, `"chunkBits": 99`), "chunkBits: 99 is outside 1..28"},
		{edit(`"players": 2`, `"players": null`), "players: want a whole number, not null"},
		{edit("4294967295", "4294967296"), "seed: 4294967296 is outside 0..4294967295"},
		{edit("0xc1", "0xc"), `circuit: "0xc0`},
		{edit(`{"map":{"walls":[[1,2]]}}`, "[]"), "setup: want an object, not a list"},
		{edit(`"winner":1`, `"winner":-1`), "outcome.winner: -1 is outside"},
		{edit(`"winner":1,`, ""), `outcome: the key "winner" is missing`},
		{edit(`"ticks":300`, `"ticks":3e2`), "outcome.ticks: want a whole number in plain digits"},
		{edit(",7]", `,"7"]`), "outcome.posted[1]: want a whole number"},
		{edit(",7]", strings.Repeat(",7", maxPosted)+"]"), "outcome.posted: there are more than 65536 values"},
		{edit(`"to"`, `"till"`), `chunks[0]: a proof has no key "till" here`},
		{edit("0xe1e1", "0xe1"), "chunks[1].groth16: want 0x and 768 hex digits"},
		{edit("0xe1e1", "0xe1zz"), "chunks[1].groth16: want 0x and 768 hex digits"},
		{chunks("null"), "chunks: want a list, not null"},
		{chunks("[]"), "chunks: there are none"},
		{chunks("[null]"), "chunks[0]: want an object, not null"},
		{chunks("[" + strings.Repeat("0,", MaxProofChunks) + "0]"), "chunks: there are more than 10000"},
	} {
		require.NoError(t, os.WriteFile(path, []byte(c[0]), 0o600))
		_, err := ReadProof(path)
		require.ErrorContains(t, err, path+": "+c[1])
	}

	require.NoError(t, os.Truncate(path, MaxProofBytes+1))
	_, err := ReadProof(path)
	require.ErrorContains(t, err, "larger than 32 MiB")
	_, err = ReadProof(path + ".gone")
	require.ErrorIs(t, err, os.ErrNotExist)
}

func TestProofFileIsNotOverwrittenByOneUnreadable(t *testing.T) {
	path, p := filepath.Join(t.TempDir(), "proof.json"), proofFileSample()
	require.NoError(t, p.WriteFile(path))
	p.Chunks = slices.Clone(p.Chunks)
	p.Chunks[1].Groth16 = nil
	require.ErrorContains(t, p.WriteFile(path), "chunks[1].groth16")
	require.Equal(t, proofFileText(t), string(keyTestRead(t, path)))
}

func FuzzParseProof(f *testing.F) {
	f.Add([]byte(proofFileText(f)))
	f.Add([]byte("\ufeff{\"format\": 2}"))
	f.Add([]byte(`{"format":1,"outcome":{"winner":null},"chunks":[{},null]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := ParseProof(data)
		if err != nil {
			return
		}
		encoded, err := p.Encode()
		require.NoError(t, err)
		again, err := ParseProof(encoded)
		require.NoError(t, err)
		require.Equal(t, p, again)
	})
}
