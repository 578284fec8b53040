package sim_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/tickproof/tickproof/sim"
)

const sample = `{
"format": 1,
"game": "race",
"track": {"laps":2},
"seed": 7,
"inputs": [
[[1,-2],null],
[[3,4],[5,6]]
],
"hashes": {
"2": "0100000000000000000000000000000000000000000000000000000000000000"
}
}
`

var parsed = &sim.Transcript{
	Game: "race", Setup: json.RawMessage(`{"track":{"laps":2}}`), Seed: 7,
	Inputs: [][][]int64{{{1, -2}, nil}, {{3, 4}, {5, 6}}},
	Hashes: []sim.Checkpoint{{Tick: 2, Hash: sim.Hash{1}}},
}

func TestFileRoundTrip(t *testing.T) {
	path := filepath.Join(t.TempDir(), "round.json")
	require.NoError(t, parsed.WriteFile(path))
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, sample, string(data))
	got, err := sim.ReadTranscript(path)
	require.NoError(t, err)
	require.Equal(t, parsed, got)

	unreadable := &sim.Transcript{Game: "race", Setup: json.RawMessage(`{"Seed":1}`)}
	require.ErrorContains(t, unreadable.WriteFile(path), `round.json: the key "seed" is there twice`)
	got, err = sim.ReadTranscript(path)
	require.NoError(t, err)
	require.Equal(t, parsed, got, "the old file stays")
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	require.NoError(t, err)
	for _, text := range []string{
		"\ufeff" + sample, utf16, strings.ReplaceAll(sample, "\n", "\r\n"),
		strings.NewReplacer("format", "FORMAT", "seed", "Seed", "inputs", "Inputs").Replace(sample),
	} {
		got, err := sim.ParseTranscript([]byte(text))
		require.NoError(t, err)
		require.Equal(t, parsed, got)
	}
}

func TestRefusedTranscripts(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{sample, "", "line 1, column 1: unexpected end"},
		{sample, "[]", "want an object, not a list"},
		{sample, sample + "{}", "line 14, column 1: invalid character '{' after top-level value"},
		{`"seed": 7`, `"seed"; 7`, "line 5, column 7: invalid character ';'"},
		{`"format": 1,`, "", `a transcript needs the key "format"`},
		{`"format": 1`, `"format": 0`, "format: 0 is outside 1.."},
		{sample, `{"inputs": "zip", "format": 2}`, "format: 2 is newer than this program, which reads format 1"},
		{`"race"`, "3", "game: want a name in quotes, not 3"},
		{`"seed"`, `"sead"`, `needs the key "seed"; this one has ["format" "game" "track" "sead"`},
		{`"inputs"`, `"input"`, `needs the key "inputs"`},
		{`"seed": 7`, `"seed": 7, "SEED": 7`, `the key "SEED" is there twice`},
		{`"seed": 7`, `"seed": -1`, "seed: -1 is outside 0..4294967295"},
		{`"seed": 7`, `"seed": 4294967296`, "seed: 4294967296 is outside"},
		{`"seed": 7`, `"seed": "7"`, `seed: want a whole number, not the text "7"`},
		{`"seed": 7`, `"seed": null`, "seed: want a whole number, not null"},
		{`"inputs": [`, `"inputs": null, "x": [`, "inputs: want a list, not null"},
		{"[[3,4],[5,6]]", "null", "tick 1: want a list, not null"},
		{"[5,6]", "5", "tick 1, player 1: want a list, not 5"},
		{"[5,6]", "[5.5,6]", "tick 1, player 1: want a whole number in plain digits, not 5.5"},
		{"[5,6]", "[5,null]", "tick 1, player 1: want a whole number, not null"},
		{"[5,6]", "[5,99999999999999999999]", "tick 1, player 1: 99999999999999999999 is outside"},
		{"[5,6]", strings.Repeat("null,", sim.MaxPlayers) + "null", "tick 1: there are more than 64 players"},
		{"[5,6]", "[" + strings.Repeat("0,", sim.MaxInputValues) + "0]", "tick 1, player 1: there are more than 256 values"},
		{`"2":`, `"02":`, `hashes: the key "02" is not a tick`},
		{`"2":`, `"3":`, "hashes.3: the inputs stop earlier, at tick 2"},
		{`"0100`, `"zz00`, "is not a hash of 64 hexadecimal digits"},
	} {
		_, err := sim.ParseTranscript([]byte(strings.Replace(sample, c.from, c.to, 1)))
		require.ErrorContains(t, err, c.want)
	}
}

func TestLimits(t *testing.T) {
	ticks := func(n int) []byte {
		return fmt.Appendf(nil, `{"format":1,"game":"","seed":0,"inputs":[%s[]]}`, strings.Repeat("[],", n-1))
	}
	_, err := sim.ParseTranscript(ticks(sim.MaxTicks))
	require.NoError(t, err)
	_, err = sim.ParseTranscript(ticks(sim.MaxTicks + 1))
	require.ErrorContains(t, err, "more than 216000 ticks")

	path := filepath.Join(t.TempDir(), "huge.json")
	require.NoError(t, os.WriteFile(path, nil, 0o600))
	require.NoError(t, os.Truncate(path, 2*sim.MaxTranscriptBytes))
	_, err = sim.ReadTranscript(path)
	require.ErrorContains(t, err, "huge.json: it is larger than 32 MiB")
}

// adder is a round whose state is the sum of its inputs.
type adder int64

func (a *adder) Step(row []int64) { *a += adder(row[0]) }
func (a *adder) Hash() sim.Hash   { return sim.HashValues([]int64{int64(*a)}) }

func TestReplayNamesTheFirstTickThatDiffers(t *testing.T) {
	replay := func(interval int, third int64, visit func(int) error) error {
		var transcript sim.Transcript
		for tick := 0; tick <= 4; tick += interval {
			transcript.Hashes = append(transcript.Hashes, sim.Checkpoint{Tick: tick, Hash: sim.HashValues([]int64{int64(tick)})})
		}
		return transcript.Replay(new(adder), [][]int64{{1}, {1}, {third}, {1}}, visit)
	}
	var visited []int
	require.NoError(t, replay(1, 1, func(tick int) error { visited = append(visited, tick); return nil }))
	require.Equal(t, []int{0, 1, 2, 3, 4}, visited)

	var mismatch *sim.MismatchError
	require.ErrorAs(t, replay(1, 9, nil), &mismatch)
	require.Equal(t, []int{3, 2}, []int{mismatch.Tick, mismatch.Agreed})
	require.Regexp(t, "^tick 4: .*, and tick 2 is the last recorded one that agrees", replay(2, 9, nil))

	stop := errors.New("stop")
	require.ErrorIs(t, replay(1, 1, func(int) error { return stop }), stop)
}
