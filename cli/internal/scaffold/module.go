package scaffold

import (
	"fmt"
	"go/build"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/module"
)

// maxName keeps a game's name within one Starknet short string.
const maxName = 31

var oddLetters = regexp.MustCompile(`[^a-z0-9_]+`)

// plain returns what is left of text as a game's name.
func plain(text string) string {
	name := strings.Trim(oddLetters.ReplaceAllString(strings.ToLower(text), "-"), "-_")
	if name == "" {
		return "game"
	}
	return strings.TrimRight(name[:min(len(name), maxName)], "-")
}

// DefaultModule returns a module path that is named after a folder.
func DefaultModule(dir string) string {
	absolute, _ := filepath.Abs(dir) // without it the name is only less apt
	name := "example.com/" + plain(filepath.Base(absolute))
	if _, version, _ := module.SplitPathVersion(name); version != "" || CheckModule(name) != nil {
		name += "-game"
	}
	return name
}

// nameOf returns the name of a module's game.
func nameOf(modulePath string) string {
	prefix, _, _ := module.SplitPathVersion(modulePath)
	return plain(path.Base(prefix))
}

// CheckModule refuses a module path that the go command would, or whose packages it would take for others.
func CheckModule(modulePath string) error {
	if err := module.CheckImportPath(modulePath); err != nil {
		return err
	}
	if _, _, ok := module.SplitPathVersion(modulePath); !ok {
		return fmt.Errorf("%q ends in a major version, which must be v2 or later", modulePath)
	}
	parts := strings.Split(modulePath, "/")
	_, notStandard := os.Stat(filepath.Join(build.Default.GOROOT, "src", parts[0]))
	switch {
	case notStandard == nil, slices.Contains([]string{"all", "C", "go", "main", "std", "tool", "toolchain", "work"}, modulePath), slices.Contains(parts, "vendor"):
		return fmt.Errorf("%q means something else to the go command", modulePath)
	case modulePath == toolkit:
		return fmt.Errorf("%q is the toolkit's own path", modulePath)
	}
	return nil
}
