package native_test

import (
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits/internal/native"
	"github.com/tickproof/tickproof/circuits/internal/native/testdata/herd"
	parts "github.com/tickproof/tickproof/circuits/internal/native/testdata/parts.v2"
	"github.com/tickproof/tickproof/circuits/internal/native/testdata/zoo"
	"github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/internal/plan"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/systems"
	"github.com/tickproof/tickproof/world"
)

var update = flag.Bool("update", false, "rewrite the test games' ticks; add -tags tickproof if an old one does not compile")

func source[S any](t *testing.T, pkgPath string, steps ...world.Step) ([]byte, error) {
	t.Helper()
	p, err := plan.New(reflect.TypeFor[S](), reflect.TypeFor[zoo.Input](), steps)
	require.NoError(t, err)
	return native.Source(p, pkgPath, "zoo", p.Fingerprint())
}

func TestTicksAreUpToDate(t *testing.T) {
	requireUpToDate(t, &zoo.Game)
	requireUpToDate(t, &herd.Game)
}

func requireUpToDate[S, I any](t *testing.T, game *world.Game[S, struct{}, I]) {
	t.Helper()
	p, err := plan.New(reflect.TypeFor[S](), reflect.TypeFor[I](), game.Tick)
	require.NoError(t, err)
	got, err := native.Source(p, p.State.PkgPath(), game.Name, p.Fingerprint())
	require.NoError(t, err)
	path := filepath.Join("testdata", game.Name, "tick_gen.go")
	if *update {
		require.NoError(t, os.WriteFile(path, got, 0o644))
	}
	want, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, string(want), string(got), "run this test with -update")
}

func TestGeneratedTickFollowsTheInterpreter(t *testing.T) {
	for players := 1; players <= 4; players++ {
		lengths := map[int]bool{}
		requireSameTicks(t, &zoo.Game, players, func(s *zoo.State) { lengths[s.Mice.Len()] = true })
		require.Len(t, lengths, 5, "the pool must be empty, full and all between")
	}
	for players := 1; players <= 5; players++ {
		requireSameTicks(t, &herd.Game, players, func(*herd.State) {})
	}
}

func requireSameTicks[S any, I ~struct{ Press uint8 }](t *testing.T, game *world.Game[S, struct{}, I], players int, visit func(*S)) {
	t.Helper()
	require.Implements(t, (*interface{ Step([]I) })(nil), new(S))
	step, err := game.Stepper()
	require.NoError(t, err)
	interpret, err := game.Interpret()
	require.NoError(t, err)
	random := rand.New(rand.NewPCG(1, uint64(players)))
	play, err := game.NewPlay(nil, players, random.Uint32())
	require.NoError(t, err)
	want, inputs := play.State, make([]I, players)
	for range 500 {
		for seat := range inputs {
			inputs[seat] = I{Press: uint8(random.Uint32())}
		}
		step(&play.State, inputs)
		interpret(&want, inputs)
		require.Equal(t, want, play.State)
		require.NoError(t, play.Check())
		visit(&want)
	}
	require.Zero(t, testing.AllocsPerRun(100, func() { step(&play.State, inputs) }))
}

// Go stops inlining into a long function.
func TestStepStopsGrowing(t *testing.T) {
	restocks := func(copies int) (inStep, inAll int) {
		code, err := source[depot](t, reflect.TypeFor[depot]().PkgPath(), slices.Repeat([]world.Step{systems.Restock}, copies)...)
		require.NoError(t, err)
		step, _, _ := strings.Cut(string(code), "\n}\n")
		return strings.Count(step, "Restock("), strings.Count(string(code), "Restock(")
	}
	inStep, inAll := restocks(1)
	require.Equal(t, []int{4, 4}, []int{inStep, inAll})
	full, _ := restocks(100)
	inStep, inAll = restocks(200)
	require.Equal(t, full, inStep)
	require.Equal(t, 200, inStep/4+inAll-inStep, "each further pass is a method with a loop")
}

type (
	player struct{ zoo.Input }
	plain  struct {
		world.Round
		Players [1]player
		Secret  parts.Secret
		Sealed  [1]parts.Sealed
	}
	depot struct {
		world.Round
		Players [1]player
		Crates  [4]struct{ components.Crate }
		Arsenal components.Arsenal
		Rand    sim.Rand
	}
	clashing struct {
		Step    world.Round
		Players [1]player
	}
)

func TestRefusesWhatItCannotName(t *testing.T) {
	here := reflect.TypeFor[plain]().PkgPath()
	_, err := source[plain](t, here, parts.HiddenSystem)
	require.Regexp(t, `parts\.go:\d+: parts\.v2\.hidden is not exported.* cannot call it; export it`, err)
	_, err = source[plain](t, here, parts.HiddenEvent)
	require.ErrorContains(t, err, "parts.v2.secret is not exported")
	_, err = source[plain](t, here, parts.Count)
	require.ErrorContains(t, err, "parts.Sealed.tally is not exported")
	_, err = source[plain](t, "example.com/elsewhere")
	require.ErrorContains(t, err, "must be a plain named type of package example.com/elsewhere")
	_, err = source[clashing](t, here)
	require.ErrorContains(t, err, "has a field Step")
}
