package scaffold

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy/contracts"
	starter "github.com/tickproof/tickproof/examples/starter/game"
	"github.com/tickproof/tickproof/world"
)

func TestANewModuleNeedsNoNetwork(t *testing.T) {
	checkout, err := Find()
	require.NoError(t, err)
	g, err := checkout.Game("a.test/My.Hills/v2")
	require.NoError(t, err)
	assert.Equal(t, "my-hills", g.Name)
	for name, content := range g.Files {
		assert.NotContains(t, string(content), templateName, name)
	}

	dir := filepath.Join(t.TempDir(), "my games", "hills")
	require.NoError(t, g.Write(dir))
	own, _, err := contracts.Find(dir)
	require.NoError(t, err)
	require.NotEmpty(t, own)
	for _, contract := range own {
		assert.False(t, contract.Stale, contract.Name)
	}
	for _, args := range [][]string{{"list", "-deps", "-test", "./...", "tool"}, {"build", "./game/..."}} {
		command := exec.CommandContext(t.Context(), "go", args...)
		command.Dir, command.Env = dir, append(os.Environ(), "GOPROXY=off", "GOWORK=off")
		out, err := command.CombinedOutput()
		require.NoError(t, err, "%s", out)
	}
}

func TestACheckoutsPathMayHaveSpaces(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "the toolkit")
	require.NoError(t, os.MkdirAll(filepath.Join(dir, "examples", "other"), 0o755))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module "+toolkit+"\r\ngo 1.26\r\n"), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "examples", "other", "go.mod"), []byte("module other\n"), 0o600))

	checkout, err := findAround(t.TempDir(), filepath.Join(dir, "examples", "other"))
	require.NoError(t, err)
	mod, err := checkout.goMod("hills")
	require.NoError(t, err)
	assert.Contains(t, string(mod), "replace "+toolkit+` => "`+filepath.ToSlash(dir)+`"`)

	_, err = findAround(t.TempDir(), "built/with/trimpath")
	require.ErrorContains(t, err, "name it with --toolkit")
}

func TestAFailedWriteLeavesNothing(t *testing.T) {
	g := &Game{Files: map[string][]byte{"a/b": nil, "a/b/c": nil}} // b cannot be both
	parent := t.TempDir()
	for _, dir := range []string{parent, filepath.Join(parent, "new", "game")} {
		require.Error(t, g.Write(dir))
		left, err := os.ReadDir(parent)
		require.NoError(t, err)
		assert.Empty(t, left)
	}
}

func TestModulePaths(t *testing.T) {
	for dir, want := range map[string]string{"My Game!": "my-game", "v1": "v1-game", "v2": "v2-game", "con": "con-game", "vendor": "vendor-game", "象棋": "game"} {
		assert.Equal(t, "example.com/"+want, DefaultModule(dir))
	}
	for _, path := range []string{"hills", "example.com/Hills", "example.com/hills/v2"} {
		assert.NoError(t, CheckModule(path))
	}
	for _, path := range []string{"my game", "-x", "/abs", "../up", "a//b", "a\"b", "a\nb", "time", "net/game", "std", "x.com/a/v1", toolkit} {
		assert.Error(t, CheckModule(path), path)
	}
}

func TestRandomPlayMakesAGameOfTheTemplate(t *testing.T) {
	const rounds = 200
	wins := map[world.Winner]int{}
	for seed := range uint64(rounds) {
		play, err := starter.Game.NewPlay(nil, 2, 0)
		require.NoError(t, err)
		require.NoError(t, play.RunBots(seed))
		assert.LessOrEqual(t, play.Round().Tick, int32(30))
		assert.NotZero(t, play.State.Board)
		wins[play.Round().Result()]++
	}
	assert.Greater(t, min(wins[0], wins[1]), rounds*2/5, "%v", wins)
}
