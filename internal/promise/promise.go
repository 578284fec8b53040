// Package promise holds what a release must keep against the records in the folder api.
//
//   - To compare lines with a record, call [Hold].
//   - To get the lines, call [Go], [Commands] or [OpenAPI].
package promise

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/renameio/v2/maybe"
	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update-api", false, "rewrite the records in the folder api")

const updateCommand = "api/update"

// Hold fails the test unless the record at path has exactly these lines, in any order.
func Hold(t *testing.T, path string, lines []string) {
	t.Helper()
	require.NotEmpty(t, lines)
	lines = slices.Compact(slices.Sorted(slices.Values(lines)))
	if *update {
		require.NoError(t, maybe.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o644))
		return
	}
	text, err := os.ReadFile(path)
	if !errors.Is(err, fs.ErrNotExist) {
		require.NoError(t, err)
	}
	recorded := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	if err := compare("api/"+filepath.Base(path), recorded, lines); err != nil {
		t.Error(err)
	}
}

func compare(name string, recorded, current []string) error {
	var problems []error
	if gone := missing(recorded, current); gone != nil {
		problems = append(problems, fmt.Errorf("%s: these lines were removed or changed, which is a break of the release's promise; "+
			"put them back, and add what is new beside them:\n- %s", name, strings.Join(gone, "\n- ")))
	}
	if added := missing(current, recorded); added != nil {
		problems = append(problems, fmt.Errorf("%s: these lines are new, so the record needs updating; "+
			"if they are to be promised, run %s:\n+ %s", name, updateCommand, strings.Join(added, "\n+ ")))
	}
	return errors.Join(problems...)
}

// missing returns the lines that others lacks.
func missing(lines, others []string) (lacked []string) {
	others = slices.Sorted(slices.Values(others))
	for _, line := range lines {
		if _, found := slices.BinarySearch(others, line); !found {
			lacked = append(lacked, line)
		}
	}
	return lacked
}
