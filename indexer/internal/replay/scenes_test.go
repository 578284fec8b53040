package replay

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	starter "github.com/tickproof/tickproof/examples/starter/game"
	"github.com/tickproof/tickproof/games/duel"
	"github.com/tickproof/tickproof/games/rink"
	"github.com/tickproof/tickproof/world"
)

func expand[T any](table []T, runs Runs) (values []T) {
	for run := range slices.Chunk(runs, 2) {
		values = append(values, table[run[0]:run[0]+run[1]]...)
	}
	return values
}

func (s Scenes) at(tick int) world.Scene {
	frame := s.Frames[tick-s.From]
	scene := s.Stages[frame.Stage]
	for _, packed := range expand(s.Figures, frame.Figures) {
		packed.Figure.Shapes = expand(s.Shapes, packed.Shapes)
		scene.Figures = append(scene.Figures, &packed.Figure)
	}
	return scene
}

func TestScenesAreWhatTheGameDrawsAndEachFigureCanBeInspected(t *testing.T) {
	for _, s := range []*server{serveBots(t, &duel.Game, 2), serveBots(t, &rink.Game, 3), serveBots(t, &starter.Game, 2)} {
		version := read[Summary](s, "").Version
		var page Scenes
		inspected := map[string]bool{}
		_, err := world.Replay(s.game, s.transcript, func(m world.Machine) error {
			tick := int(m.Round().Tick)
			if tick == page.From+len(page.Frames) {
				page = read[Scenes](s, fmt.Sprintf("/scenes?from=%d&count=170&version=%s", tick, version))
			}
			want, _ := m.Scene()
			require.Equal(t, want, page.at(tick), "%s, tick %d", s.transcript.Game, tick)
			for _, f := range want.Figures {
				if f.Of != "" && !inspected[f.Of] {
					inspected[f.Of] = true
					require.NotEmpty(t, read[Values](s, fmt.Sprintf("/values?tick=%d&of=%s&version=%s", tick, f.Of, version)).Fields)
				}
			}
			return nil
		})
		require.NoError(t, err)
		require.Equal(t, len(s.transcript.Inputs)+1, page.From+len(page.Frames), "the last page ends with the round")
		require.Greater(t, len(inspected), 5)
	}
}

func TestWhatStaysTheSameIsSentOnce(t *testing.T) {
	s := serveCounter(t, 200, func(tick int32, scene *world.Scene) {
		for x := range int32(100) {
			scene.Add(world.Figure{X: x}).Box("red", 0, 0, 1, 1)
		}
		scene.Add(world.Figure{Y: tick + 1}).Circle("blue", 0, 0, 1)
	})
	page := read[Scenes](s, "/scenes?count=50")
	require.Equal(t, []int{1, 2, 150}, []int{len(page.Stages), len(page.Shapes), len(page.Figures)})
	require.Equal(t, Runs{0, 100, 149, 1}, page.Frames[49].Figures)
}

func TestLargeScenesComeFewAtATime(t *testing.T) {
	many := serveCounter(t, 200, func(_ int32, scene *world.Scene) {
		scene.Add(world.Figure{Shapes: make([]world.Shape, maxSceneParts-1)})
	})
	require.Len(t, read[Scenes](many, "/scenes").Frames, maxParts/maxSceneParts)
	long := serveCounter(t, 200, func(tick int32, scene *world.Scene) {
		scene.Add(world.Figure{}).Text("red", tick, 0, 1, strings.Repeat("a", maxBytes/4))
	})
	require.Len(t, read[Scenes](long, "/scenes").Frames, 4)
}

func TestAGameThatCannotBeDrawnSaysWhy(t *testing.T) {
	for detail, draw := range map[string]func(int32, *world.Scene){
		"counter does not say how to draw itself": nil,
		"its View is 0 by 10":                     func(_ int32, s *world.Scene) { s.View.W = 0 },
		"one of its Figures is nil":               func(_ int32, s *world.Scene) { s.Figures = []*world.Figure{nil} },
		"the limit is 50000": func(_ int32, s *world.Scene) {
			s.Add(world.Figure{Shapes: make([]world.Shape, maxSceneParts)})
		},
		"more than 8 MiB": func(_ int32, s *world.Scene) {
			s.Add(world.Figure{}).Text("", 0, 0, 0, strings.Repeat("a", maxSceneBytes))
		},
	} {
		s := serveCounter(t, 7, draw)
		s.refuses("", http.StatusConflict, detail)
		s.refuses("/scenes", http.StatusConflict, detail)
		require.NotEmpty(t, read[Values](s, "/values?of=Round").Fields)
	}
}

func TestAPanicCostsOnlyItsOwnTick(t *testing.T) {
	s := serveCounter(t, 7, func(tick int32, scene *world.Scene) { scene.View.X = 1 / (tick - 3) })
	require.Len(t, read[Scenes](s, "/scenes").Frames, 3)
	s.refuses("/scenes?from=3", http.StatusConflict, "tick 3: the Draw function of counter has a bug: it panics at scenes_test.go:")
	require.Len(t, read[Scenes](s, "/scenes?from=4").Frames, 4)
}

func BenchmarkTwoSecondsOfADuel(b *testing.B) {
	s := serveBots(b, &duel.Game, 2)
	path := first + "/scenes?from=200&version=" + read[Summary](s, "").Version
	size := 0
	for b.Loop() {
		size = s.send(path).Body.Len()
	}
	b.ReportMetric(float64(size)/120, "bytes/tick")
}
