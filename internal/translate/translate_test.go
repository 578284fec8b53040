package translate_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/examples/starter/game"
	"github.com/tickproof/tickproof/internal/cairosrc"
	"github.com/tickproof/tickproof/internal/plan"
	"github.com/tickproof/tickproof/internal/subset"
	"github.com/tickproof/tickproof/internal/translate"
)

const (
	refused = subset.Toolkit + "internal/translate/testdata/refused"
	torture = subset.Toolkit + "deploy/internal/torture"
	starter = subset.Toolkit + "examples/starter/game"
)

var source = sync.OnceValue(func() *subset.Source {
	loaded, err := subset.Load(context.Background(), "", refused, torture, starter, translate.LibraryPath)
	if err != nil {
		panic(err)
	}
	return loaded
})

func cairo(t *testing.T, path, name string) string {
	f, err := source().Function(path, name)
	require.NoError(t, err)
	system := translate.System(source(), f)
	require.Empty(t, system.Refused)
	return string(system.Text)
}

func TestTheCairoReadsLikeTheGo(t *testing.T) {
	require.Contains(t, cairo(t, starter, "raise"), `
const RAISE: u8 = 2;
const MAX_HEIGHT: i32 = 3;

/// raise adds a level to a tile, and lifts whoever stands on it.
fn raise(order: Order, ref board: Board) {
    if order.opcode == RAISE {
        let height_index = go::index(order.y, 4);
        let height_index_2 = go::index(order.x, 4);
        // `+"`height` stands for `board.heights[height_index][height_index_2]`"+`.
        let mut item = go::at(board.heights, height_index);
`)
	for _, c := range []struct{ path, name, want string }{
		{translate.LibraryPath, "Gravity", "fn gravity(ref v: Velocity, w: Weight) {\n    v.y = go::min(go::add(v.y, w.pull), w.terminal);\n}"},
		{translate.LibraryPath, "RandomMove", "fn run(self: @T, p: Position, speed: RandomSpeed, rand: Rand) -> (Position, Rand);"},
		{translate.LibraryPath, "Alive", "fn run(self: @T, h: Health) -> bool;"},
		{translate.LibraryPath, "Credit", "fn run(self: @T, death: Death, other: Scorer) -> Score;"},
		{translate.LibraryPath, "TopScoreWins", "fn run(self: @T, r: Round, scores: Span<Score>) -> Round;"},
		{translate.LibraryPath, "Confine", "size: Size, t: Terrain) -> (Position, Terrain);"}, // though it writes no terrain
		{translate.LibraryPath, "SurfaceFriction", "        v.y = 0;\n        return;\n    }"},
		{translate.LibraryPath, "Collide", "    } else if tag == top {"},
		{torture, "Pair", "pub struct Rival {\n    pub other: Other,\n    pub at: Point,"},
		{torture, "Constants", "go::mul(in_.i, go::sub(SIDE_U8, 1))"},
	} {
		assert.Contains(t, cairo(t, c.path, c.name), c.want)
	}
}

func TestRefusalsSayWhereAndWhy(t *testing.T) {
	text, err := os.ReadFile("testdata/refused/refused.go")
	require.NoError(t, err)
	lines := strings.Split(string(text), "\n")
	functions := source().Exported(refused)
	require.NotEmpty(t, functions)
	for _, f := range functions {
		name := f.Object.Name()
		at := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, " // "+name+": ") })
		if start := source().Files.Position(f.Decl.Pos()).Line - 1; at < 0 {
			at = start + slices.IndexFunc(lines[start:], func(line string) bool { return strings.Contains(line, " // ") })
		}
		_, why, _ := strings.Cut(lines[at], " // ")
		system := translate.System(source(), f)
		assert.Regexp(t, fmt.Sprintf(`^refused/refused.go:%d:\d+: cannot translate %s`, at+1, regexp.QuoteMeta(strings.TrimPrefix(why, name+": "))), system.Refused)
		assert.Empty(t, system.Text)
	}
}

func TestTheLibraryRefusesOnlyPools(t *testing.T) {
	var names []string
	for _, system := range translate.Library(source()) {
		if system.Refused != "" {
			names = append(names, system.Name)
			assert.Contains(t, system.Refused, "pool")
		}
	}
	require.Equal(t, []string{"systems.Fire", "systems.Fizzle", "systems.Hit", "systems.Vanish"}, names)
}

func TestAGamesCairoHasNoImportPath(t *testing.T) {
	p, err := plan.New(reflect.TypeFor[game.State](), reflect.TypeOf(game.Game.Missing).In(0), game.Game.Tick)
	require.NoError(t, err)
	systems, err := translate.Game(source(), p.Steps)
	require.NoError(t, err)
	require.Len(t, systems, 6)
	for _, system := range systems {
		assert.Empty(t, system.Refused)
		assert.NotRegexp(t, "github|examples|starter", string(system.Text))
	}
}

func TestTwoSystemsOfOneNameAreRefused(t *testing.T) {
	call := func(path string) plan.Step { return &plan.Call{Func: plan.Func{Package: path, Name: "Move"}} }
	const twin = subset.Toolkit + "internal/translate/testdata/systems"
	loaded, err := subset.Load(t.Context(), "", twin, translate.LibraryPath)
	require.NoError(t, err)

	systems, err := translate.Game(loaded, []plan.Step{call(translate.LibraryPath)})
	require.NoError(t, err)
	require.Empty(t, systems, "the library has it")

	systems, err = translate.Game(loaded, []plan.Step{call(twin), call(twin)})
	require.NoError(t, err)
	require.Len(t, systems, 1)
	require.Contains(t, string(systems[0].Text), "p.z = 0;")

	systems, err = translate.Game(loaded, []plan.Step{call(translate.LibraryPath), call(twin)})
	require.NoError(t, err)
	require.Len(t, systems, 2)
	for _, system := range systems {
		require.Contains(t, system.Refused, "two packages have a system called systems.Move")
	}
}

func TestTheFormatterWouldChangeNothing(t *testing.T) {
	if _, err := exec.LookPath("cairo-format"); err != nil && os.Getenv("CI") == "" {
		t.Skip("cairo-format is not on PATH")
	}
	dir := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, "src"), 0o700))
	for _, f := range source().Exported(torture) {
		for name, text := range cairosrc.SystemProject(cairosrc.ShortName(f.Object.Name()), []byte(cairo(t, torture, f.Object.Name()))) {
			require.NoError(t, os.WriteFile(filepath.Join(dir, name), text, 0o600))
		}
	}
	out, err := exec.CommandContext(t.Context(), "cairo-format", "--check", "--print-parsing-errors", "--recursive", dir).CombinedOutput()
	require.NoError(t, err, "%.4000s", out)
}
