package cairo

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/deploy/internal/awkward"
	"github.com/tickproof/tickproof/internal/cairosrc"
	"github.com/tickproof/tickproof/world"
)

func source(t *testing.T, kind world.Type) string {
	text, err := Contract(kind)
	require.NoError(t, err)
	return string(text)
}

func TestStructsHaveTheRealTypes(t *testing.T) {
	for _, c := range []struct {
		kind world.Type
		want string
	}{
		{world.TypeFor[components.Health](), "pub struct Health {\n    pub points: i32,\n    pub invincible: bool,\n    pub grace: i32,\n}"},
		{world.TypeFor[components.Input](), "pub buttons: Buttons,\n    pub aim_x: i8,"},
		{world.TypeFor[components.Terrain](), "pub list: [Box; 32],"},
		{world.TypeFor[awkward.Fuel](), "pub struct Fuel {\n    pub value: i16,\n}"},
		{world.TypeFor[awkward.Tag](), "pub struct Tag {}"},
		{world.TypeFor[awkward.Arrays](), "pub grid: [[i64; 3]; 17],"},
		{world.TypeFor[awkward.Names](), "pub type_: bool,"},
		{world.TypeFor[awkward.Names](), "pub aim_x: i8,\n    pub aim_x_2: i8,"},
		{world.TypeFor[awkward.Names](), "pub http_port: u16,"},
		{world.TypeFor[awkward.Names](), "pub mine: Box,\n    pub theirs: Box2,\n    pub dropped: BoxDrop2,"},
		{world.TypeFor[awkward.Widest](), "pub cells: [u8; 4900],"},
		{world.TypeFor[awkward.Huge](), "Long<crate::storage::Long<i32, 200>, 200>,"},
	} {
		require.Contains(t, source(t, c.kind), c.want)
	}
	require.Equal(t, 1, strings.Count(source(t, world.TypeFor[components.Terrain]()), "pub struct Boxes "))
}

func TestATypeThatCannotBeHeldIsRefused(t *testing.T) {
	_, err := Contract(world.TypeFor[awkward.Pair[int8, float32]]())
	require.EqualError(t, err, "awkward.Pair[int8,float32]: a contract cannot hold a float32; use integers, booleans, structs and arrays")
}

func TestModulesDifferWhereNamesDo(t *testing.T) {
	require.Equal(t, "components_last_buttons", cairosrc.Module("components.LastButtons"))
	seen := map[string]string{}
	for _, name := range []string{
		"game.Hp", "game.HP", "game.hp", "game.H_p", "game.HpMax", "game_hp.Max", "game.Größe", "game.Grüße", "int32", "[3]int32", "[4]int32",
		"game.Pair[int8,bool]", "game.Pair[bool,int8]", "game." + strings.Repeat("Long", 40), "game." + strings.Repeat("Long", 41), "lib", "storage",
	} {
		module := cairosrc.Module(name)
		require.Regexp(t, `^[a-z][a-z0-9]*(_[a-z0-9]+)+$`, module)
		require.Less(t, len(module), 50)
		require.NotContains(t, seen, module, name)
		seen[module] = name
	}
}

// randomType has names of every length, so that lines end on both sides of the formatter's limit.
func randomType(r *rand.Rand, depth int) world.Type {
	name := func(limit int) string { return "A" + strings.Repeat("a", r.IntN(1+r.IntN(limit))) }
	kind := world.Type{Name: "game." + name(90)}
	for range r.IntN(4) {
		part := world.Type{Name: "int32"}
		if depth > 0 && r.IntN(2) == 0 {
			part = randomType(r, depth-1)
		}
		if r.IntN(3) == 0 {
			part = world.Type{Name: "array", Len: r.IntN(100), Element: new(part)}
		}
		kind.Members = append(kind.Members, world.Member{Name: name(110), Type: part})
	}
	return kind
}

func TestTheFormatterWouldChangeNothing(t *testing.T) {
	if _, err := exec.LookPath("cairo-format"); err != nil && os.Getenv("CI") == "" {
		t.Skip("cairo-format is not on PATH")
	}
	modules, r := map[string][]byte{}, rand.New(rand.NewPCG(1, 2))
	for _, kind := range awkward.Types {
		modules[cairosrc.Module(kind.Name)] = []byte(source(t, kind))
	}
	for i := range 300 {
		kind := randomType(r, 2)
		modules[cairosrc.Module(fmt.Sprint(kind.Name, i))] = []byte(source(t, kind))
	}
	dir := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, "src"), 0o700))
	for name, text := range Project(modules) {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), text, 0o600))
	}
	out, err := exec.CommandContext(t.Context(), "cairo-format", "--check", "--recursive", dir).CombinedOutput()
	require.NoError(t, err, "%.4000s", out)
}
