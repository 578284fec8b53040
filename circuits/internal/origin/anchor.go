package origin

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"
)

// An Anchor is a package or a module, and the folder that it was built from.
type Anchor struct{ Path, Dir string }

// Caller returns the package of a function on the stack: with 0, of the one that calls Caller.
func Caller(skip int) Anchor {
	var callers [1]uintptr
	frame, _ := runtime.CallersFrames(callers[:runtime.Callers(skip+2, callers[:])]).Next()
	parent, last := path.Split(frame.Function)
	name, _, _ := strings.Cut(last, ".")
	return Anchor{parent + strings.TrimSuffix(name, "_test"), filepath.Dir(frame.File)}
}

// module returns the module around a package, if it is still where it was built.
func (a Anchor) module() (_ Anchor, found bool) {
	for filepath.IsAbs(a.Dir) { // it is not, with -trimpath
		if _, err := os.Stat(filepath.Join(a.Dir, "go.mod")); err == nil {
			return a, true
		}
		if path.Base(a.Path) != filepath.Base(a.Dir) {
			break
		}
		a = Anchor{path.Dir(a.Path), filepath.Dir(a.Dir)}
	}
	return a, false
}

// changedSource names a declaration that differs from the record. It looks in the game's module and the toolkit's.
func (r Record) changedSource(anchor Anchor) string {
	game, found := anchor.module()
	binary, err := os.Executable()
	if !found || err != nil {
		return ""
	}
	modules := []Anchor{game}
	if toolkit, found := Caller(0).module(); found {
		modules = append(modules, toolkit)
	}
	for _, pkg := range slices.Sorted(maps.Keys(r.Source)) {
		dir := locate(modules, pkg)
		if dir == "" || !builtFrom(binary, game.Dir, dir) {
			continue
		}
		names := slices.Sorted(maps.Keys(r.Source[pkg]))
		now, err := Hashes(dir, names)
		for _, name := range names {
			if err == nil && len(now) > 0 && now[name] != r.Source[pkg][name] {
				return path.Base(pkg) + "." + name
			}
		}
	}
	return ""
}

func locate(modules []Anchor, pkg string) string {
	for _, m := range modules {
		if rest, ok := strings.CutPrefix(pkg+"/", m.Path+"/"); ok {
			return filepath.Join(m.Dir, rest)
		}
	}
	return ""
}

// justBuilt matches where go run and go test keep a binary: in a work folder, or in the build cache.
var justBuilt = regexp.MustCompile(`/go-build\d+/b\d+/|/[0-9a-f]{2}/[0-9a-f]{64}-d/`)

// builtFrom reports whether a package's folder holds the code that is in the binary. That is so under go run and go test,
// and of a binary in the game's module that is newer than the code. Any other may be sound while the source has moved on.
func builtFrom(binary, module, dir string) bool {
	if justBuilt.MatchString(filepath.ToSlash(binary)) {
		return true
	}
	if !strings.HasPrefix(binary, filepath.Clean(module)+string(filepath.Separator)) {
		return false
	}
	files, _ := sourceFiles(dir)
	built := modified(binary)
	return !slices.ContainsFunc(files, func(file string) bool { return !modified(file).Before(built) })
}

func modified(path string) (at time.Time) {
	if info, err := os.Stat(path); err == nil {
		at = info.ModTime()
	}
	return at
}
