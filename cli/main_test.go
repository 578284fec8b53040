package cli

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/cli/internal/network"
	tug "github.com/tickproof/tickproof/cli/internal/tug/circuit"
	"github.com/tickproof/tickproof/cli/testdata/frozen"
	duel "github.com/tickproof/tickproof/games/duel/circuit"
	rink "github.com/tickproof/tickproof/games/rink/circuit"
	"github.com/tickproof/tickproof/world"
)

var testPrograms = []*circuits.Program{tug.Program, duel.Program, circuits.NewProgram(&faulty, nil), circuits.NewProgram(&leaky, nil)}

// TestMain puts four binaries on the PATH. No test uses the ledger or the account of whoever runs it.
func TestMain(m *testing.M) {
	if strings.Contains(filepath.Base(os.Args[0]), ".test") { // and not one of those binaries
		for _, name := range []string{ledgerVariable, rpcVariable, networkVariable, dbVariable, tokenVariable, network.AccountVariable, network.KeyVariable, network.KeyFileVariable} {
			_ = os.Unsetenv(name) // fails only for a malformed name
		}
	}
	testscript.Main(m, map[string]func(){
		"games":     func() { Main(testPrograms...) },
		"tickproof": func() { Main(duel.Program, rink.Program) },
		"changed":   func() { Main(changedTug()) },
		"frozen":    func() { Main(frozenProgram()) },
	})
}

// changedTug has tug's circuit, but another description.
func changedTug() *circuits.Program {
	return circuits.NewProgram(threeWins{tug.Program.Game()}, tugCompiled).WithClasses(tug.Program.Classes(), ".")
}

// frozenProgram is the stored fixtures' game, with the circuit in the current folder.
func frozenProgram() *circuits.Program {
	compiled, _ := os.ReadFile("program.json") // a command that needs it says that it is missing
	return circuits.NewProgram(&frozen.Game, compiled)
}

//go:embed internal/tug/circuit/program.json
var tugCompiled []byte

type threeWins struct{ world.Definition }

func (g threeWins) Describe() (*world.Description, error) {
	d, err := g.Definition.Describe()
	if err != nil {
		return nil, err
	}
	changed := *d
	changed.Wins = 3
	return &changed, nil
}

// The game faulty panics on input 1 and hangs on input 2, and its circuit was never generated.
var faulty = world.Game[faultyState, struct{}, Fault]{Name: "faulty", Setups: []struct{}{{}}, Tick: []world.Step{misbehave}}

type faultyState struct {
	Players [1]struct{ Fault }
	Round   world.Round
}

type Fault struct {
	Kind int32 `range:"0..2"`
}

func misbehave(f Fault) {
	switch f.Kind {
	case 1:
		panic("the rope snapped")
	case 2:
		fmt.Fprintln(os.Stderr, "stuck")
		time.Sleep(time.Hour)
	}
}

// runJSON runs a command that must succeed, in this process.
func runJSON[T any](t *testing.T, args ...string) (result T) {
	t.Helper()
	var stdout, stderr bytes.Buffer
	require.Zero(t, run(t.Context(), append([]string{"games", "--json"}, args...), &stdout, &stderr, testPrograms), "%s", &stderr)
	require.NoError(t, json.Unmarshal(stdout.Bytes(), &result))
	return result
}

// leftovers lists the temporary files under a folder.
func leftovers(t *testing.T, dir string) (paths []string) {
	t.Helper()
	require.NoError(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && (strings.HasPrefix(entry.Name(), ".") || strings.HasSuffix(path, ".partial")) {
			paths = append(paths, path)
		}
		return err
	}))
	return paths
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestOutputThatIsLostIsAnError(t *testing.T) {
	for _, flag := range []string{"--json", "--trace", "--trace=false"} {
		var stderr strings.Builder
		code := run(t.Context(), []string{"games", "replay", "testdata/rounds/tug.json", flag}, fullDisk{}, &stderr, testPrograms)
		assert.Equal(t, exitFailure, code, flag)
		assert.Equal(t, "games: short write\n", stderr.String(), flag)
	}
}

func TestAProgramWithNoGameSaysSo(t *testing.T) {
	var stderr strings.Builder
	assert.Equal(t, exitFailure, run(t.Context(), []string{"bin/empty.exe", "demo"}, io.Discard, &stderr, nil))
	assert.Equal(t, "empty: this program has no game; pass a game's Program to cli.Main\n", stderr.String())
}

// FuzzArguments holds --json to its promise, whatever follows it. The context is over, so nothing is written.
func FuzzArguments(f *testing.F) {
	for _, line := range []string{
		"", "replay testdata/rounds/tug.json --trace", "demo --seed -1", "keys --chunk-bits=99", "keys remove", "help keys",
		"prove -o", "verify --transcript=", "--nope", "-h", "completion bash", "replay -- --json=false",
		"match", "match open m --seat 0x1:0x2 --seat x --play-within 1.5s", "match status 0x1/0x", "settle", "deploy --dry-run",
		"serve", "serve --from-block 1", "demo --serve", "host --stun x", "play --friends 2", "join link", "page",
	} {
		f.Add(line)
	}
	f.Setenv(homeVariable, f.TempDir())
	elsewhere := regexp.MustCompile("--(home|ledger|rpc|network|manifest|db|listen|relay|token|folder)|://")
	ctx, cancel := context.WithCancel(f.Context())
	cancel()
	f.Fuzz(func(t *testing.T, line string) {
		if strings.Contains(line, "--json=") && !strings.Contains(line, " -- ") || elsewhere.MatchString(line) {
			t.Skip("it turns --json off, or leaves the test's folder")
		}
		var stdout bytes.Buffer
		code := run(ctx, append([]string{"games", "--json"}, strings.Fields(line)...), &stdout, io.Discard, testPrograms)
		var object map[string]any
		require.NoError(t, json.Unmarshal(stdout.Bytes(), &object))
		assert.Equal(t, code != 0, object["error"] != nil)
		assert.NotContains(t, stdout.String(), "has a bug")
	})
}
