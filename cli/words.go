package cli

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"text/tabwriter"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

const developmentWarning = "whoever made them can forge proofs"

// english groups the digits of large numbers.
var english = message.NewPrinter(language.English)

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return english.Sprintf("%d %s", n, noun)
}

func verdict(winner world.Winner) string {
	if winner == world.Nobody {
		return "a draw"
	}
	return fmt.Sprintf("%v wins", winner)
}

// short returns enough of a hash to tell it from others.
func short(hash terms.Hash) string { return hash.String()[:len("0x")+12] }

// columns writes rows of tab-separated cells, lined up.
func columns(w io.Writer, rows ...string) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(table, row)
	}
	_ = table.Flush() // w keeps the error
}

// A value is one field of a posted component.
type value struct {
	Path  string `json:"path"`
	Value int64  `json:"value"`
}

func postedValues(game *world.Description, components []deploy.Component) []value {
	values := []value{}
	for _, component := range components {
		for i, field := range component.Fields(game) {
			values = append(values, value{field.Path, component.Values[i]})
		}
	}
	return values
}

// valueRows gives a row to each struct, such as "Players[0].Position  X=5 Y=7".
func valueRows(values []value) (rows []string) {
	var last string
	for i, v := range values {
		dot := strings.LastIndexByte(v.Path, '.')
		owner, field := v.Path[:max(dot, 0)], fmt.Sprintf("%s=%d", v.Path[dot+1:], v.Value)
		if i > 0 && owner == last {
			rows[len(rows)-1] += " " + field
		} else {
			rows, last = append(rows, "  "+owner+"\t"+field), owner
		}
	}
	return rows
}

// command returns a line that the user can paste into a shell. It keeps --home, if that was given.
func (a *app) command(args ...string) string {
	words := slices.Concat(invocation(a.binary), args)
	if a.homeFlag != "" {
		words = append(words, "--home", string(a.homeFlag))
	}
	for i, word := range words {
		words[i] = quote(word)
	}
	return strings.Join(words, " ")
}

// invocation returns the words that run this program again.
func invocation(binary string) []string {
	name := filepath.Base(binary)
	if onPath, _ := exec.LookPath(name); onPath == binary {
		return []string{name}
	}
	build, ok := debug.ReadBuildInfo()
	if !ok || !strings.Contains(binary, "go-build") { // where go run keeps what it builds
		return []string{binary}
	}
	if _, err := os.Stat("go.mod"); err == nil {
		return []string{"go", "run", "." + strings.TrimPrefix(build.Path, build.Main.Path)}
	}
	return []string{"go", "run", build.Path}
}

var plainWord = regexp.MustCompile(`^[\w@+:,./-]+$`)

// quote makes text one word of a POSIX shell.
func quote(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
