//go:build full && unix

package webpage_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	starter "github.com/tickproof/tickproof/examples/starter/game"
	"github.com/tickproof/tickproof/internal/browser"
	"github.com/tickproof/tickproof/sim"
)

func TestANewGameIsInstalledAndPlayedFromElsewhere(t *testing.T) {
	page := browser.Open(t)
	bin, home, elsewhere, source := t.TempDir(), t.TempDir(), t.TempDir(), filepath.Join(t.TempDir(), "my games", "hills")
	for name, value := range map[string]string{"GOBIN": bin, "GOPROXY": "off", "GOWORK": "off", "TICKPROOF_HOME": home, "TICKPROOF_CHUNK_BITS": "13"} {
		t.Setenv(name, value)
	}
	command := func(dir, program string, args ...string) *exec.Cmd {
		c := exec.CommandContext(t.Context(), program, args...)
		c.Dir = dir
		return c
	}
	run := func(dir, program string, args ...string) {
		t.Helper()
		out, err := command(dir, program, args...).CombinedOutput()
		require.NoError(t, err, "%s", out)
	}
	run("../..", "go", "run", "./cmd/tickproof", "new", source)
	run(source, "go", "generate", "./...")
	run(source, "go", "install")
	hills, before := filepath.Join(bin, "hills"), listing(t, source)

	require.NoError(t, os.WriteFile(filepath.Join(elsewhere, "short.json"), []byte(`{"turns": 3}`), 0o600))
	play := func(args ...string) (link string, stop func()) {
		c := command(elsewhere, hills, append([]string{"play", "--json", "--listen", "127.0.0.1:0", "--setup", "short.json", "--rounds", "1"}, args...)...)
		c.Stderr, c.Cancel = t.Output(), func() error { return c.Process.Signal(os.Interrupt) }
		stdout, err := c.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, c.Start())
		t.Cleanup(func() { _ = c.Wait() })
		var report struct{ Links []string }
		require.NoError(t, json.NewDecoder(stdout).Decode(&report))
		return report.Links[0], func() { assert.NoError(t, c.Cancel()); _ = c.Wait() }
	}
	link, stop := play()
	page.Go(link)
	page.WaitFor("#ready")
	page.Hold(kb.ArrowDown)
	page.Click("#ready")
	page.WaitText(".play-sheet", "settled on the ledger")
	files, err := filepath.Glob(filepath.Join(home, "matches", "0x*", "round-0.json"))
	require.NoError(t, err)
	require.Len(t, files, 1)
	transcript, err := sim.ReadTranscript(files[0])
	require.NoError(t, err)
	transcript.Game = "starter"
	require.Equal(t, [3]uint32{starter.Move, 0, 1}, commands(t, transcript)[0])
	page.Click("#again")
	page.WaitText(".play-sheet", "Everyone is here")
	page.Go("about:blank")
	stop()
	run(elsewhere, hills, "page", "hills.page")
	require.Equal(t, before, listing(t, source), "nothing is written beside the game")

	rules := filepath.Join(source, "game", "game.go")
	text, err := os.ReadFile(rules)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(rules, []byte(strings.Replace(string(text), "i/2, i%2", "i%2, i/2", 1)), 0o600))
	out, err := command(elsewhere, hills, "page", "other.page").CombinedOutput()
	require.Error(t, err)
	require.Contains(t, string(out), "build this program again")

	require.NoError(t, os.RemoveAll(source))
	t.Setenv("PATH", "")
	link, _ = play("--page", "hills.page")
	page.Go(link)
	page.WaitText(".play-help", "choose your unit")
	page.Go("about:blank")
}

func listing(t *testing.T, dir string) (files []string) {
	require.NoError(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		info, err := os.Stat(path)
		if err == nil {
			files = append(files, fmt.Sprint(path, info.ModTime()))
		}
		return err
	}))
	return files
}
