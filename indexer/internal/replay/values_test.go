package replay

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	starter "github.com/tickproof/tickproof/examples/starter/game"
	"github.com/tickproof/tickproof/games/duel"
	"github.com/tickproof/tickproof/games/rink"
)

func (s *server) values(tick int32, of string) map[string]int64 {
	s.t.Helper()
	values := map[string]int64{}
	for _, f := range read[Values](s, fmt.Sprintf("/values?tick=%d&of=%s", tick, of)).Fields {
		values[f.Path] = f.Value
	}
	return values
}

func TestValuesAreTheNativeState(t *testing.T) {
	s := serveBots(t, &duel.Game, 2)
	require.Zero(t, s.values(0, "Players[0]")["Players[0].Input.AimX"], "nothing is pressed before the first tick")
	state, inputs, err := duel.Game.Decode(s.transcript)
	require.NoError(t, err)
	shots := 0
	for _, in := range inputs {
		state.Step(in)
		tick, p, n := state.Round.Tick, state.Players[1], state.Shots.Len()
		if tick%7 != 0 {
			continue
		}
		require.Subset(t, s.values(tick, "Players[1]"), map[string]int64{
			"Players[1].Position.X": int64(p.Position.X), "Players[1].Health.Points": int64(p.Health.Points),
			"Players[1].Input.AimX": int64(in[1].AimX), "Players[1].Input.AimY": int64(in[1].AimY),
		})
		s.refuses(fmt.Sprintf("/values?tick=%d&of=Shots[%d]", tick, n), http.StatusNotFound, "is not in play at tick")
		if n > 0 {
			shots++
			path := fmt.Sprintf("Shots[%d].Bullet.Serial", n-1)
			require.Equal(t, map[string]int64{path: int64(state.Shots.At(n - 1).Serial)}, s.values(tick, path))
		}
	}
	require.Positive(t, shots)
}

func TestATileIsNamedAndTyped(t *testing.T) {
	s := serveBots(t, &starter.Game, 2)
	state, inputs, err := starter.Game.Decode(s.transcript)
	require.NoError(t, err)
	for _, in := range inputs {
		state.Step(in)
	}
	var want []Field
	for x, height := range state.Board.Heights[1] {
		want = append(want, Field{Path: fmt.Sprintf("Board.Heights[1][%d]", x), Component: "game.Board", Type: "int32", Value: int64(height)})
	}
	require.Equal(t, want, read[Values](s, "/values?tick=24&of=Board.Heights[1]").Fields)
	require.Equal(t, want[2:3], read[Values](s, "/values?tick=24&of=Board.Heights[1][2]").Fields)
	s.refuses("/values?of=Board.Hei", http.StatusNotFound, "such as Players[0]")
}

func TestAnEmptySeatHasNoValues(t *testing.T) {
	s := serveBots(t, &rink.Game, 3)
	require.NotEmpty(t, s.values(1, "Skaters[2]"))
	s.refuses("/values?of=Skaters[3]", http.StatusNotFound, "Skaters[3] is not in play at tick 0")
}

func FuzzValues(f *testing.F) {
	for _, of := range []string{"Players[0]", "Shots", "Shots[", "Shots.Len", "Shots[99999999999999999999]", "", ".", "\xff"} {
		f.Add(300, of)
	}
	s := serveBots(f, &duel.Game, 2)
	version := read[Summary](s, "").Version
	f.Fuzz(func(t *testing.T, tick int, of string) {
		s.t = t
		status := s.send(fmt.Sprintf("%s/values?version=%s&tick=%d&of=%s", first, version, tick, url.QueryEscape(of))).Code
		require.Contains(t, []int{http.StatusOK, http.StatusNotFound, http.StatusUnprocessableEntity}, status)
	})
}
