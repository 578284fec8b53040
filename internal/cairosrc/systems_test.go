package cairosrc

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"
)

const body = Header + "\n/// Why.\nfn rule() {}\n"

// writeSystems returns the index, and the files that are then in the folder.
func writeSystems(t *testing.T, dir, pool string, systems ...System) (Index, []string) {
	classes := filepath.Join(dir, "classes")
	files, err := SystemFiles(dir, classes, systems, pool)
	require.NoError(t, err)
	for path, text := range files {
		require.NoError(t, os.RemoveAll(path))
		if text != nil {
			require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
			require.NoError(t, os.WriteFile(path, text, 0o600))
		}
	}
	index, err := ReadIndex(os.DirFS(classes))
	require.NoError(t, err)
	modules, err := List(filepath.Join(dir, "src"), ".cairo")
	require.NoError(t, err)
	return index, modules
}

func TestSystemFilesRemoveOnlyWhatTheyWrote(t *testing.T) {
	dir := t.TempDir()
	order, refused := System{Name: "game.takeOrder", Text: []byte(body)}, System{Name: "game.aim", Refused: "why"}
	_, modules := writeSystems(t, dir, "", order, System{Name: "game.aim", Text: []byte(body)})
	require.Equal(t, []string{"game_aim", "game_take_order", "go", "lib", "system"}, modules)

	class := filepath.Join(dir, "classes", SystemsFolder, "game_aim"+ClassExtension)
	require.NoError(t, os.MkdirAll(filepath.Dir(class), 0o700))
	require.NoError(t, os.WriteFile(class, nil, 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "src", "mine.cairo"), []byte("// By hand.\n"), 0o600))
	index, modules := writeSystems(t, dir, "", order, refused)
	require.Equal(t, []string{"game_take_order", "go", "lib", "mine", "system"}, modules)
	require.Equal(t, Entry{Refused: "why"}, index.Systems["game.aim"])
	require.NoFileExists(t, class)

	index, modules = writeSystems(t, dir, "Shots", order, refused)
	require.Equal(t, []string{"mine"}, modules)
	require.Equal(t, Index{1, "Shots", map[string]Entry{"game.aim": {Refused: "why"}}}, index)
}

func TestSystemsThatDifferOnlyInCaseGetTwoModules(t *testing.T) {
	var systems []System
	for _, name := range []string{"game.move", "game.Move", "game.hpMax", "game.HPMax", "game_hp.Max", "my-game.Run", "game." + strings.Repeat("Long", 20)} {
		systems = append(systems, System{Name: name, Text: []byte(body)})
	}
	index, modules := writeSystems(t, t.TempDir(), "", systems...)
	require.Len(t, modules, len(systems)+3)
	require.Equal(t, "game_move", index.Systems["game.Move"].Module)
}

func TestADigestFollowsCodeButNotComments(t *testing.T) {
	digest := func(old, with string) string {
		return SystemDigest(SystemProject("game_rule", []byte(strings.ReplaceAll(body, old, with))))
	}
	same := digest("Why", "Why")
	require.Equal(t, same, digest("Why.", "A reason.\n    // And more."))
	require.Equal(t, same, digest("\n", "\r\n"))
	require.NotEqual(t, same, digest("rule", "other"))
}

func readIndex(text string) (Index, error) {
	return ReadIndex(fstest.MapFS{IndexFile: {Data: []byte(text)}})
}

var indexes = map[string]string{
	"\ufeff{\"version\":1,\r\n\"systems\":{\"a.B\":{\"module\":\"a_b\"}}}": "",
	`{"version":2,"systems":[]}`:                         "its format is 2, and this tickproof reads 1; upgrade it",
	`{"version":1,"systems":{"a.B":{"module":"../up"}}}`: "a.B has no module; run `go generate ./...`",
	`{}`: "it lacks a version",
	`<`:  "systems.json: invalid character",
}

func TestReadIndex(t *testing.T) {
	for text, want := range indexes {
		if _, err := readIndex(text); want == "" {
			require.NoError(t, err)
		} else {
			require.ErrorContains(t, err, want)
		}
	}
}

func FuzzReadIndex(f *testing.F) {
	for _, seed := range slices.Sorted(maps.Keys(indexes)) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		index, _ := readIndex(text)
		for _, entry := range index.Systems {
			require.True(t, entry.Refused != "" || filepath.Base(entry.Module) == entry.Module)
		}
	})
}
