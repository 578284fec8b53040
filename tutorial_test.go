//go:build unix

package tickproof

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// A terminal is a developer's shell, with no network.
type terminal struct {
	*testing.T
	dir    string
	env    []string
	output string // of the last block of commands
}

func newTerminal(t *testing.T) *terminal {
	watchCheckout(t)
	bin, dir := t.TempDir(), filepath.Join(t.TempDir(), "my games")
	require.NoError(t, os.Mkdir(dir, 0o755))
	return &terminal{T: t, dir: dir, env: append(os.Environ(),
		"GOBIN="+bin, "PATH="+bin+":"+os.Getenv("PATH"), "GOPROXY=off", "GOWORK=off", "TICKPROOF_HOME="+t.TempDir(), "TICKPROOF_CHUNK_BITS=")}
}

// run runs each line, which must fail if it says so and else succeed.
func (t *terminal) run(lines string) string {
	t.Helper()
	t.output = ""
	for line := range strings.Lines(lines) {
		line = strings.TrimSpace(line)
		if dir, ok := strings.CutPrefix(line, "cd "); ok {
			t.dir = filepath.Join(t.dir, dir)
			continue
		}
		command := exec.CommandContext(t.Context(), "sh", "-c", line)
		if command.Env = t.env; !strings.HasPrefix(line, "go install ") { // that one is for the checkout
			command.Dir = t.dir
		}
		out, err := command.CombinedOutput()
		t.Logf("$ %s\n%s", line, out)
		require.Equal(t, strings.HasSuffix(line, "# fails"), err != nil, "%s: %v", line, err)
		t.output += string(out)
	}
	return t.output
}

func (t *terminal) write(name, text string) {
	require.NoError(t, os.WriteFile(filepath.Join(t.dir, name), []byte(text), 0o644))
}

func (t *terminal) replace(name, old, with string) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(t.dir, name))
	require.NoError(t, err)
	require.Equal(t, 1, strings.Count(string(text), old), "%s must have this once:\n%s", name, old)
	t.write(name, strings.Replace(string(text), old, with, 1))
}

func (t *terminal) patch(diff string) {
	name, hunks, _ := strings.Cut(strings.TrimPrefix(diff, "--- "), "\n")
	for hunk := range strings.SplitSeq(hunks, "@@\n") {
		var old, with string
		for line := range strings.Lines(hunk) {
			if line[0] != '+' {
				old += line[1:]
			}
			if line[0] != '-' {
				with += line[1:]
			}
		}
		t.replace(name, old, with)
	}
}

// TestTutorial does what each of the page's blocks says, and requires the output that it shows.
func TestTutorial(t *testing.T) {
	page, err := os.ReadFile("docs/tutorial.md")
	require.NoError(t, err)
	reader := newTerminal(t)
	var costs []float64 // of the new system, in each profile
	for _, block := range regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$").FindAllStringSubmatch(string(page), -1) {
		switch kind, text := block[1], block[2]; kind {
		case "sh":
			if row := regexp.MustCompile(`(?m)^  game\.erode +([\d.]+) `).FindStringSubmatch(reader.run(text)); row != nil {
				cost, err := strconv.ParseFloat(row[1], 64)
				require.NoError(t, err)
				costs = append(costs, cost)
			}
		case "go":
			name, _, _ := strings.Cut(strings.TrimPrefix(text, "// "), "\n")
			reader.write(name, text)
		case "diff":
			reader.patch(text)
		case "text":
			for line := range strings.SplitSeq(strings.TrimRight(text, "\n"), "\n") {
				require.Regexp(t, strings.ReplaceAll(regexp.QuoteMeta(line), "…", ".*"), reader.output)
			}
		default:
			t.Fatalf("a block of %q is not run", kind)
		}
	}
	require.Len(t, costs, 2)
	require.Less(t, costs[1], costs[0], "sim.Rare should pay")
}
