package origin

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits/internal/testgames/flawed"
	"github.com/tickproof/tickproof/world"
)

const code = `package game

const (
	walk = iota
	run
	botMood
)

const speed, botSpeed = 3, 4

var table = [2]int32{1, 2}

type Body[T any] struct{ X int32 }

func (b *Body[T]) Step(by int32) { b.X += by * speed * table[run] }

func bot() int { return botSpeed + botMood }
`

var names = []string{"run", "speed", "table", "Body", "Body.Step"}

func hashesOf(t *testing.T, text string) map[string]string {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "game.go"), []byte(text), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "game_test.go"), []byte("package game_test\nconst run = 9"), 0o600))
	hashes, err := Hashes(dir, names)
	require.NoError(t, err)
	return hashes
}

func TestHashesFollowOnlyTheNamedCode(t *testing.T) {
	before := hashesOf(t, code)
	require.Len(t, before, len(names))
	for _, c := range []struct{ old, with, changes string }{
		{"\n", "\r\n", ""},
		{"package game", "\ufeff// Package game.\npackage game", ""},
		{"{ b.X += by * speed * table[run] }", "{\n\t// why\n\tb.X += by * /* how */ speed *\n\t\ttable[run] // what\n}", ""},
		{"{1, 2}", "{\n\t1,\n\t2,\n}", ""},
		{"botSpeed + botMood", "0", ""},
		{"3, 4", "3, 5", ""},
		{"\tbotMood\n", "\tbotMood\n\tbotWhim\n", ""},
		{"3, 4", "2, 4", "speed"},
		{"\trun\n", "\ttrot\n\trun\n", "run"},
		{"= iota", "= iota + 1", "run"},
		{"{1, 2}", "{12}", "table"},
		{"X int32", "X int16", "Body"},
		{"b.X +=", "b.X -=", "Body.Step"},
		{"Step", "Stride", "Body.Step"},
	} {
		require.Contains(t, code, c.old)
		after := hashesOf(t, strings.ReplaceAll(code, c.old, c.with))
		for _, name := range names {
			assert.Equal(t, name == c.changes, after[name] != before[name], "%s, with %q", name, c.with)
		}
	}
}

func FuzzHashes(f *testing.F) {
	for _, seed := range []string{code, "", "package p; func () run() {", "package p; const (run; speed = )", "package p; var run, table = f()"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) { assert.Equal(t, hashesOf(t, text), hashesOf(t, text)) })
}

func TestSourceCountsOnlyIfTheBinaryWasBuiltFromIt(t *testing.T) {
	module, now := t.TempDir(), time.Now()
	at := func(path string, age time.Duration) string {
		require.NoError(t, os.WriteFile(path, nil, 0o600))
		require.NoError(t, os.Chtimes(path, now, now.Add(-age)))
		return path
	}
	at(filepath.Join(module, "game.go"), time.Hour)
	assert.True(t, builtFrom("/tmp/go-build123/b001/exe/game", module, module))
	assert.True(t, builtFrom("/cache/ab/"+strings.Repeat("ab", 32)+"-d/game", module, module))
	assert.True(t, builtFrom(at(filepath.Join(module, "newer"), time.Minute), module, module))
	assert.False(t, builtFrom(at(filepath.Join(module, "older"), 2*time.Hour), module, module))
	assert.False(t, builtFrom(at(filepath.Join(t.TempDir(), "moved"), time.Minute), module, module))

	_, found := Anchor{"example.com/game/circuit", "example.com/game/circuit"}.module()
	assert.False(t, found, "built with -trimpath")
	_, found = Anchor{"example.com/game/circuit", filepath.Join(module, "gone", "circuit")}.module()
	assert.False(t, found)
}

func TestProbesNoticeSystemsAndStartButNotBotsOrSetups(t *testing.T) {
	probes, err := Probes(flawed.Game(flawed.Sound))
	require.NoError(t, err)
	hold := func(game world.Definition) bool {
		for _, probe := range probes {
			if !probe.holds(game) {
				return false
			}
		}
		return true
	}
	same := flawed.Game(flawed.Sound)
	same.Setups = []flawed.Setup{{Duration: 7, Slack: 1}}
	same.Bot = func(int, uint64) func(*flawed.State) flawed.Input { panic("a probe has no bot") }
	assert.True(t, hold(same))
	assert.False(t, hold(flawed.Game(flawed.Wind)))
	assert.False(t, hold(flawed.Game(flawed.Index)), "which panics")

	restarted := flawed.Game(flawed.Sound)
	restarted.Start = func(s *flawed.State, setup *flawed.Setup) { s.Clock = flawed.Clock{Duration: setup.Duration, Slack: 1} }
	assert.False(t, hold(restarted))
}
