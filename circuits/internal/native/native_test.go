package native_test

import (
	"flag"
	"math/rand/v2"
	"os"
	"reflect"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits/internal/native"
	parts "github.com/tickproof/tickproof/circuits/internal/native/testdata/parts.v2"
	"github.com/tickproof/tickproof/circuits/internal/native/testdata/zoo"
	"github.com/tickproof/tickproof/internal/plan"
	"github.com/tickproof/tickproof/world"
)

var update = flag.Bool("update", false, "rewrite the zoo's tick; add -tags tickproof if the old one does not compile")

func source[S any](t *testing.T, pkgPath string, steps ...world.Step) ([]byte, error) {
	t.Helper()
	p, err := plan.New(reflect.TypeFor[S](), reflect.TypeFor[zoo.Input](), steps)
	require.NoError(t, err)
	return native.Source(p, pkgPath, "zoo", p.Fingerprint())
}

func TestZooIsUpToDate(t *testing.T) {
	const path = "testdata/zoo/tick_gen.go"
	got, err := source[zoo.State](t, reflect.TypeFor[zoo.State]().PkgPath(), zoo.Game.Tick...)
	require.NoError(t, err)
	if *update {
		require.NoError(t, os.WriteFile(path, got, 0o644))
	}
	want, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, string(want), string(got), "run this test with -update")
}

func TestGeneratedTickFollowsTheInterpreter(t *testing.T) {
	require.Implements(t, (*interface{ Step([]zoo.Input) })(nil), new(zoo.State))
	step, err := zoo.Game.Stepper()
	require.NoError(t, err)
	interpret, err := zoo.Game.Interpret()
	require.NoError(t, err)
	random := rand.New(rand.NewPCG(1, 2))
	for players := 1; players <= 4; players++ {
		play, err := zoo.Game.NewPlay(nil, players, random.Uint32())
		require.NoError(t, err)
		want, lengths := play.State, map[int]bool{}
		for range 500 {
			inputs := make([]zoo.Input, players)
			for seat := range inputs {
				inputs[seat].Press = uint8(random.Uint32())
			}
			step(&play.State, inputs)
			interpret(&want, inputs)
			require.Equal(t, want, play.State)
			require.NoError(t, play.Check())
			lengths[want.Mice.Len()] = true
		}
		require.Len(t, lengths, 5, "the pool must be empty, full and all between")
		inputs := make([]zoo.Input, players)
		require.Zero(t, testing.AllocsPerRun(100, func() { step(&play.State, inputs) }))
	}
}

type (
	player struct{ zoo.Input }
	plain  struct {
		world.Round
		Players [1]player
		Secret  parts.Secret
		Sealed  [1]parts.Sealed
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
