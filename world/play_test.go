package world_test

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

type raceGame = world.Game[State, Setup, Input]

func race(change func(*raceGame)) *raceGame {
	g := &raceGame{Name: "race", MinPlayers: 2, Setups: Race.Setups, Start: Race.Start, Tick: Race.Tick}
	change(g)
	return g
}

func errOf[T any](_ T, err error) error { return err }

func TestRefusedGames(t *testing.T) {
	for want, change := range map[string]func(*raceGame){
		"game: it has no Name":                             func(g *raceGame) { g.Name = "" },
		"race: MinPlayers 4 is outside 0..3":               func(g *raceGame) { g.MinPlayers = 4 },
		"race: its Wins is -1":                             func(g *raceGame) { g.Wins = -1 },
		"race: its Setups[1]: length: 0 is outside 1..100": func(g *raceGame) { g.Setups = []Setup{{1}, {0}} },
		"noteNine needs world_test.Notes":                  func(g *raceGame) { g.Tick = []world.Step{noteNine} },
		"race is for 3 players, not 2":                     func(g *raceGame) { g.MinPlayers = 0 },
		"race: Start changed the world.Round":              func(g *raceGame) { g.Start = func(s *State, _ *Setup) { *s = State{} } },
		"after Start: Runners[2].Place.X: -1 is outside":   func(g *raceGame) { g.Start = func(s *State, _ *Setup) { s.Runners[2].X = -1 } },
	} {
		require.ErrorContains(t, errOf(race(change).NewPlay(nil, 2, 0)), want)
	}
	require.EqualError(t, errOf(Race.NewPlay(nil, 1, 0)), "race is for 2 to 3 players, not 1")
	require.EqualError(t, errOf(Race.NewPlay(&Setup{101}, 2, 0)), "length: 101 is outside 1..100")
}

// Built stands for a state with a generated tick.
type Built State

var builtFingerprint string

func (*Built) TickFingerprint() string { return builtFingerprint }
func (s *Built) Step([]Input)          { s.Round.Tick += 100 }

func TestGeneratedTickIsUsedUnlessStale(t *testing.T) {
	builtFingerprint = must(Race.Describe()).Fingerprint
	fresh := world.Game[Built, struct{}, Input]{Name: "built", Tick: Race.Tick}
	m := must(fresh.Boot(nil, 3, 0))
	m.Step(make([]int64, 3))
	require.EqualValues(t, 100, m.Round().Tick)

	stale := world.Game[Built, struct{}, Input]{Name: "built", Tick: []world.Step{Finish, Run}}
	require.ErrorContains(t, errOf(stale.Describe()), "run go generate")
}

func TestMissingInput(t *testing.T) {
	slowing := race(func(g *raceGame) { g.Missing = func(last Input) Input { return Input{max(last.Stride-1, 0)} } })
	for game, want := range map[*raceGame][][][]int64{
		&Race:   {{{3}, {0}}, {{3}, {0}}, {{3}, {0}}},
		slowing: {{{3}, {0}}, {{2}, {0}}, {{1}, {0}}},
	} {
		play := must(game.NewPlay(nil, 2, 0))
		require.NoError(t, play.Submit(0, Input{3}))
		require.Error(t, play.Submit(1, Input{4}))
		require.Error(t, play.Submit(2, Input{}), "that seat is empty")
		for range 3 {
			require.NoError(t, play.Step())
		}
		require.Equal(t, want, play.Transcript().Inputs)

		gaps := &sim.Transcript{Game: "race", Inputs: [][][]int64{{{3}, nil}, {nil, nil}, {nil, nil}}}
		require.Equal(t, play.Hash(), must(world.Replay(game, gaps, nil)).Hash())
	}
	wild := race(func(g *raceGame) { g.Missing = func(Input) Input { return Input{7} } })
	require.ErrorContains(t, must(wild.NewPlay(nil, 2, 0)).Step(), "rule for a missing input: stride 7 is outside 0..3")
}

func TestRestoreTakesTheTranscriptToAnyBranch(t *testing.T) {
	play := must(Race.NewPlay(&Setup{100}, 2, 0))
	play.HashInterval = 1
	run := func(stride int32, ticks int) {
		require.NoError(t, play.Submit(0, Input{stride}))
		for range ticks {
			require.NoError(t, play.Step())
		}
	}
	run(1, 5)
	fork := play.Snapshot()
	run(2, 2)
	branch, want := play.Snapshot(), play.Transcript()
	play.Restore(fork)
	run(3, 4)
	require.Equal(t, play.Hash(), must(world.Replay(&Race, play.Transcript(), nil)).Hash())
	play.Restore(branch)
	require.Equal(t, want, play.Transcript())
}

func TestReplayFindsAChangedInput(t *testing.T) {
	play := must(Race.NewPlay(&Setup{100}, 3, 0))
	play.HashInterval = 10
	require.NoError(t, play.RunBots(1))
	require.ErrorIs(t, play.Step(), world.ErrRoundOver)
	transcript := play.Transcript()
	require.Equal(t, sim.Checkpoint{Tick: len(transcript.Inputs), Hash: play.Hash()}, transcript.Hashes[len(transcript.Hashes)-1])

	transcript.Inputs[24][1][0] ^= 1
	var mismatch *sim.MismatchError
	require.ErrorAs(t, errOf(world.Replay(&Race, transcript, nil)), &mismatch)
	require.Equal(t, []int{30, 20}, []int{mismatch.Tick, mismatch.Agreed})
}

func TestHashCoversTheRandomStream(t *testing.T) {
	require.NotEqual(t, must(yard().Boot(nil, 1, 1)).Hash(), must(yard().Boot(nil, 1, 2)).Hash())
}

func leap(p *Place) { p.X += 200 }

func TestCheck(t *testing.T) {
	for want, steps := range map[string][]world.Step{
		"tick 1: Players[0].Place.X: 200 is outside 0..127":      {leap},
		"tick 1: Bark.Loud: the event is raised and not handled": {world.On[Bark](), bark},
	} {
		require.ErrorContains(t, errOf(yard(steps...).PlayBots(nil, 1, 0, 0)), want)
	}
}

func TestBotsStopAtTheTickLimit(t *testing.T) {
	type endless struct {
		Players [1]Runner
		Round   world.Round `range:"Tick=0..50"`
	}
	game := world.Game[endless, struct{}, Input]{Name: "endless"}
	require.ErrorContains(t, errOf(game.PlayBots(nil, 1, 0, 0)), "endless: the round is not over after 50 ticks")
}

func TestBotsAreRepeatableAndGamesConcurrent(t *testing.T) {
	game, transcripts := race(func(*raceGame) {}), make([]*sim.Transcript, 4)
	var group sync.WaitGroup
	for i := range transcripts {
		group.Go(func() { transcripts[i] = must(game.PlayBots(nil, 3, 0, uint64(i/2))) })
	}
	group.Wait()
	require.Equal(t, transcripts[0], transcripts[1])
	require.NotEqual(t, transcripts[1], transcripts[2])
}

func TestMatchWinner(t *testing.T) {
	const draw = world.Nobody
	for _, c := range []struct {
		rounds  []world.Winner
		winner  world.Winner
		decided bool
	}{
		{nil, draw, false},
		{[]world.Winner{1, 1, 0}, draw, false},
		{[]world.Winner{1, 1, 1}, 1, true},
		{[]world.Winner{1, 1, 1, 0, 0, 0, 0}, 1, true},
		{[]world.Winner{0, 1, 2, draw, 2}, 2, true},
		{[]world.Winner{0, 0, 1, 1, 2}, draw, true},
		{[]world.Winner{draw, draw, draw, draw, 0}, 0, true},
		{[]world.Winner{draw, draw, draw, draw, draw}, draw, true},
	} {
		winner, decided := world.MatchWinner(c.rounds, 3, 5)
		require.Equal(t, []any{c.winner, c.decided}, []any{winner, decided}, c.rounds)
	}
}

func TestMatchRotatesSetupsAndEnds(t *testing.T) {
	require.ErrorContains(t, errOf(Race.NewMatch(2, 0)), "at least 1 round")
	match := must(Race.NewMatch(3, 3))
	require.Empty(t, match.Entities())
	for seat, length := range []int32{10, 20, 10} {
		play := must(match.Next(0))
		require.Same(t, play, match.Current())
		require.Equal(t, length, play.State.Track.Length)
		require.ErrorIs(t, errOf(match.Next(0)), world.ErrRoundInPlay)
		require.NoError(t, play.Submit(seat, Input{3}))
		for !play.Round().Over {
			require.NoError(t, play.Step())
		}
	}
	require.Equal(t, []world.Winner{0, 1, 2}, match.Results())
	require.ErrorIs(t, errOf(match.Next(0)), world.ErrMatchDecided)
}

func TestInstancesAreKeptApartByGameAndID(t *testing.T) {
	var w world.World
	a, b := must(Race.Open(&w, "a", 2, 1)), must(Race.Open(&w, "b", 2, 1))
	must(yard().Open(&w, "a", 1, 1))
	require.ErrorContains(t, errOf(Race.Open(&w, "a", 2, 1)), `race already has an instance "a"`)
	require.Equal(t, []world.Key{{Game: "race", ID: "a"}, {Game: "race", ID: "b"}, {Game: "yard", ID: "a"}}, w.Keys())

	require.NoError(t, must(a.Next(0)).Step())
	require.Zero(t, must(b.Next(0)).Round().Tick)
	require.Same(t, a, Race.Find(&w, "a"))
	w.Close(world.Key{Game: "race", ID: "a"})
	require.Nil(t, Race.Find(&w, "a"))
	require.NotNil(t, yard().Find(&w, "a"))
}
