package cairosrc

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// An author writes code with names of every length, so that lines end on both sides of the formatter's limit.
type author struct{ *rand.Rand }

func (a author) name() string { return "n" + strings.Repeat("a", a.IntN(1+a.IntN(maxName))) }

func (a author) several(least int, one func() Code) (list []Code) {
	for range least + a.IntN(4) {
		list = append(list, one())
	}
	return list
}

func (a author) path() Code {
	path := Text(a.name())
	for range a.IntN(3) {
		path = path.Member(Text(a.name()))
	}
	return path
}

func (a author) value(depth int) Code {
	inner := func() Code { return a.value(depth - 1) }
	switch a.IntN(8) * min(depth, 1) {
	case 1, 2:
		return Call("go::"+a.name(), a.several(0, inner)...)
	case 3:
		return Call(a.name(), inner()).Member(Text(a.name()))
	case 4:
		return Struct("Point", a.several(0, func() Code { return Join(Text(a.name()+": "), inner()) })).Paren()
	case 5:
		return Array(append(a.several(1, inner), a.several(0, a.path)...))
	case 6:
		return Repeat(inner(), "12")
	case 7:
		return Join(Text("!"), a.condition(depth-1).Paren())
	}
	return a.path()
}

func (a author) condition(depth int) Code {
	condition := Binary(a.value(depth), "<=", a.value(depth))
	for range a.IntN(3) {
		condition = Binary(condition, []string{"&&", "||"}[a.IntN(2)], a.value(depth))
	}
	return condition
}

func (a author) function() []string {
	word, value := func() Code { return Text(a.name()) }, func() Code { return a.value(a.IntN(4)) }
	signature := Signature(a.name(), a.several(0, func() Code { return Text("ref " + a.name() + ": i32") }), a.several(0, word))
	lines := append(Comment("///", strings.Repeat(a.name()+" ", 1+a.IntN(40))), Join(signature, Text(" {")).Lines("")...)
	for _, c := range []Code{
		Let(Tuple(a.several(1, word)...), value()), Let(word(), a.condition(1)), Assign(a.path(), value()),
		Join(Text("return "), Tuple(a.several(1, value)...), Text(";")),
	} {
		lines = append(lines, c.Lines(Indent)...)
	}
	for _, head := range []Code{
		Join(Text("if "), a.condition(2)), Join(Text("while "), a.condition(1)), Join(Text("for i in "), Binary(Text("0"), "..", value())),
	} {
		lines = append(append(lines, Join(head, Text(" {")).Lines(Indent)...), Indent+Indent+"()", Indent+"}")
	}
	return append(lines, "}", "")
}

func TestTheFormatterWouldChangeNothing(t *testing.T) {
	if _, err := exec.LookPath("cairo-format"); err != nil && os.Getenv("CI") == "" {
		t.Skip("cairo-format is not on PATH")
	}
	dir := t.TempDir()
	for seed := range uint64(200) {
		text := strings.Join(author{rand.New(rand.NewPCG(seed, 0))}.function(), "\n")
		require.NoError(t, os.WriteFile(filepath.Join(dir, fmt.Sprint(seed, ".cairo")), []byte(text), 0o600))
	}
	out, err := exec.CommandContext(t.Context(), "cairo-format", "--check", "--print-parsing-errors", "--recursive", dir).CombinedOutput()
	require.NoError(t, err, "%.4000s", out)
}

func TestACommentKeepsItsParagraphsAndExamples(t *testing.T) {
	require.Equal(t, []string{"// One line.", "//", "// a := 1", "// b := 2"}, Comment("//", "One\nline.\n\n\ta := 1\n\tb := 2\n"))
	require.Empty(t, Comment("//", ""))
}
