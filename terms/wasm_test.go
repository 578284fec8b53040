package terms_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func goForBrowsers(t *testing.T, args ...string) string {
	t.Helper()
	tool, err := exec.LookPath("go")
	if err != nil {
		t.Skip("needs the go command")
	}
	command := exec.CommandContext(t.Context(), tool, args...)
	command.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	out, err := command.CombinedOutput()
	require.NoError(t, err, "%s", out)
	return string(out)
}

func TestBuildsForBrowsersWithNoProverOrDatabase(t *testing.T) {
	goForBrowsers(t, "build", ".")
	imports := goForBrowsers(t, "list", "-deps", ".")
	require.Contains(t, imports, "stark-curve")
	for path := range strings.Lines(imports) {
		require.NotRegexp(t, `consensys/gnark(/|\s)|sql|pebble|starknet\.go|testify`, path)
	}
}
