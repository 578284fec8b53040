package api

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/indexer/internal/follow"
	"github.com/tickproof/tickproof/indexer/internal/indextest"
	"github.com/tickproof/tickproof/indexer/internal/replay"
	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

// followTurns makes a site one of a chain with a match of the starter on it, whose first round has started.
func (s *site) followTurns(dsn string) (chain *indextest.Chain, game, round string) {
	chain = indextest.NewChain(indextest.Options{Seed: 4, Turns: 5, Games: []*world.Description{}, Live: 1})
	s.store = indextest.Open(s.t, dsn)
	s.follower = follow.New(s.store, chain, follow.Options{})
	s.start(func(c *Config) { c.Transcripts = s.keeper(indextest.Starter) })
	id := chain.MineUntil("started").Match
	s.sync()
	return chain, prefix + "/games/" + id.Game.String(), prefix + "/matches/" + id.Instance.String() + "/rounds/0"
}

func (c *contract) checkTurns() {
	chain, game, round := c.followTurns(indextest.SQLite(c.t))
	chain.MineUntil("stepped")
	c.sync()
	for _, path := range []string{game, round, round + "/turns", round + "/turns/0", round + "/turns/1", round + "/transcript", prefix + "/stats"} {
		c.ok(path)
	}
}

func TestARoundOnChainIsReplayedAsFarAsItHasCome(t *testing.T) {
	s := onSQLite(t)
	chain, game, round := s.followTurns(indextest.SQLite(t))
	require.True(t, decoded[model.Game](t, s.get(game)).HasRules)
	require.Empty(t, decoded[model.Page[model.Turn]](t, s.get(round+"/turns")).Items)
	requireProblem(t, s.get(round+"/replay"), http.StatusConflict, "has not begun")

	seed := chain.MineUntil("began").Change.(deploy.Began).Seed
	feed := s.listen("")
	versions := map[string]bool{}
	for ticks := range 6 {
		if ticks > 0 {
			chain.MineUntil("stepped")
		}
		s.sync()
		summary := decoded[replay.Summary](t, s.get(round+"/replay"))
		require.Equal(t, ticks, summary.Ticks)
		versions[summary.Version] = true
		require.Len(t, decoded[replay.Scenes](t, s.get(round+"/replay/scenes?version="+summary.Version)).Frames, ticks+1)
	}
	require.Len(t, versions, 6)
	for _, kind := range []string{"began", "submitted", "stepped", "settled"} {
		for data := ""; !strings.Contains(data, `"kind":"`+kind+`"`); {
			data = feed.block()["data"]
		}
	}

	file := s.get(round + "/transcript")
	transcript, err := sim.ParseTranscript([]byte(file.body))
	require.NoError(t, err)
	require.Equal(t, seed, transcript.Seed)
	machine, rows, err := indextest.Starter.Load(transcript)
	require.NoError(t, err)
	require.NoError(t, transcript.Replay(machine, rows, func(int) error { return nil }))
	require.True(t, machine.Round().Over)
	require.Equal(t, decoded[model.Round](t, s.get(round)).Settlement.Winner, machine.Round().Result())
	requireProblem(t, s.do(http.MethodPut, round+"/transcript", file.body), http.StatusConflict, "there is none to upload")
	requireProblem(t, s.get(round+"/turns/5"), http.StatusNotFound, "turn 5 of round 0")

	s.start()
	require.False(t, decoded[model.Game](t, s.get(game)).HasRules)
	require.Len(t, decoded[model.Page[model.Turn]](t, s.get(round+"/turns")).Items, 5)
	requireProblem(t, s.get(round+"/transcript"), http.StatusConflict, `built without "starter"`)

	s.start(func(c *Config) { c.Transcripts = s.keeper(idle{indextest.Starter}) })
	requireProblem(t, s.get(round+"/replay"), http.StatusConflict, "tick 1: the round on chain differs")
}

// idle has a game's description, and other rules.
type idle struct{ world.Definition }

func (g idle) Boot(setup json.RawMessage, players int, seed uint32) (world.Machine, error) {
	machine, err := g.Definition.Boot(setup, players, seed)
	return idleMachine{machine}, err
}

type idleMachine struct{ world.Machine }

func (idleMachine) Step([]int64) {}
