package cli

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tickproof/tickproof/terms"
)

// TestScripts runs testdata/script. Each script starts with the files of testdata/rounds and no home.
// $SHARED is a home that has tug's keys, which are in its folder $KEYS.
func TestScripts(t *testing.T) {
	testscript.Run(t, scripts(t, "testdata/script"))
}

func scripts(t *testing.T, dir string) testscript.Params {
	shared := t.TempDir()
	keys := runJSON[keyList](t, "keys", "make", "--home", shared).Keys[0]
	return testscript.Params{
		Dir:                 dir,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv(homeVariable, filepath.Join(env.WorkDir, "home"))
			env.Setenv("SHARED", shared)
			env.Setenv("KEYS", filepath.Join("keys", keys.Circuit.String()))
			env.Setenv("BITS", strconv.Itoa(keys.Bits))
			env.Setenv("LARGER", strconv.Itoa(keys.Bits+1))
			return os.CopyFS(env.WorkDir, os.DirFS("testdata/rounds"))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "json": matchJSON, "take": takeJSON, "edit": edit, "flip": flip, "resize": resize, "relabel": relabel,
			"pass": pass, "private": private,
		},
	}
}

// exits CODE COMMAND... requires a failure with that code, a message, and neither a trace nor a usage dump.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("want exit status %s, got %v", args[0], err)
	}
	stderr := ts.ReadFile("stderr")
	if !strings.Contains(stderr, args[1]+": ") || strings.Contains(stderr, "goroutine ") || strings.Contains(stderr, "Usage:") {
		ts.Fatalf("want one plain message")
	}
}

// lookUp requires that stdout is one object, and returns what is at a path such as rounds.0.ticks.
// A # stands for a list's length.
func lookUp(ts *testscript.TestScript, path string) string {
	at := json.RawMessage(ts.ReadFile("stdout"))
	for i, step := range strings.Split(path, ".") {
		var list []json.RawMessage
		var object map[string]json.RawMessage
		if i > 0 && json.Unmarshal(at, &list) == nil {
			if step == "#" {
				return strconv.Itoa(len(list))
			}
			index, err := strconv.Atoi(step)
			ts.Check(err)
			at = list[index]
		} else {
			ts.Check(json.Unmarshal(at, &object))
			at = object[step]
		}
		if at == nil {
			ts.Fatalf("stdout has no %s", path)
		}
	}
	if text := ""; at[0] == '"' && json.Unmarshal(at, &text) == nil {
		return text
	}
	return string(at)
}

// json PATH=PATTERN... requires that each value matches its pattern in full.
func matchJSON(ts *testscript.TestScript, _ bool, args []string) {
	for _, arg := range args {
		path, pattern, _ := strings.Cut(arg, "=")
		if got := lookUp(ts, path); !regexp.MustCompile("(?s)^(" + pattern + ")$").MatchString(got) {
			ts.Fatalf("%s is %s, want %s", path, got, pattern)
		}
	}
}

// take VARIABLE PATH keeps a value.
func takeJSON(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv(args[0], lookUp(ts, args[1]))
}

// edit FROM TO PATTERN REPLACEMENT copies a file with a change. The replacement takes Go's escapes.
func edit(ts *testscript.TestScript, _ bool, args []string) {
	replacement, err := strconv.Unquote(`"` + strings.ReplaceAll(args[3], `"`, `\"`) + `"`)
	ts.Check(err)
	old := ts.ReadFile(args[0])
	changed := regexp.MustCompile(args[2]).ReplaceAllString(old, replacement)
	if changed == old {
		ts.Fatalf("%s changes nothing", args[2])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(changed), 0o644))
}

// flip FILE changes a bit in the middle of a file.
func flip(ts *testscript.TestScript, _ bool, args []string) {
	data := []byte(ts.ReadFile(args[0]))
	data[len(data)/2] ^= 1
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), data, 0o644))
}

// resize FILE BYTES cuts a file short, or pads it with zeros.
func resize(ts *testscript.TestScript, _ bool, args []string) {
	size, err := strconv.ParseInt(args[1], 10, 64)
	ts.Check(err)
	ts.Check(os.Truncate(ts.MkAbs(args[0]), size))
}

// relabel HOME gives a home a sound verifying key of tug, for a circuit that tug does not have now.
func relabel(ts *testscript.TestScript, _ bool, args []string) {
	var now terms.Hash
	ts.Check(now.UnmarshalText([]byte(filepath.Base(ts.Getenv("KEYS")))))
	old := terms.Hash{0xab, 0xcd, 0xef}
	key := []byte(ts.ReadFile(filepath.Join(ts.Getenv("SHARED"), ts.Getenv("KEYS"), "verifying.key")))
	head := bytes.Replace(key[:len(key)-sha256.Size], now[:], old[:], 1)
	dir := ts.MkAbs(filepath.Join(args[0], "keys", old.String()))
	ts.Check(os.MkdirAll(dir, 0o755))
	ts.Check(os.WriteFile(filepath.Join(dir, "verifying.key"), fmt.Appendf(nil, "%s%s", head, sha256.Sum256(head)), 0o644))
}

// pass FROM TO... copies into folders the files that they lack.
func pass(ts *testscript.TestScript, _ bool, args []string) {
	from := os.DirFS(ts.MkAbs(args[0]))
	for _, to := range args[1:] {
		ts.Check(fs.WalkDir(from, ".", func(name string, entry fs.DirEntry, err error) error {
			target := filepath.Join(ts.MkAbs(to), name)
			if err != nil || exists(target) {
				return err
			} else if entry.IsDir() {
				return os.MkdirAll(target, 0o755)
			}
			return os.WriteFile(target, []byte(ts.ReadFile(filepath.Join(args[0], name))), 0o644)
		}))
	}
}

// private FILE requires that only its owner can read a file.
func private(ts *testscript.TestScript, _ bool, args []string) {
	info, err := os.Stat(ts.MkAbs(args[0]))
	if ts.Check(err); info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
		ts.Fatalf("%s has the mode %v", args[0], info.Mode())
	}
}
