package world_test

import (
	"fmt"

	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

// The race: the first to reach the end of the track wins.
type (
	State struct {
		Runners [3]Runner   // an array is a kind of entity; the first is the players
		Round   world.Round // any other field is a resource
		Track   Track
	}
	Runner struct {
		Input
		Place `tick:"post"`
	}
	Input struct {
		Stride int32 `range:"0..3"`
	}
	Place struct {
		X int32 `range:"0..127"`
	}
	Track struct{ Length int32 } // no range, so a constant
	Setup struct {
		Length int32 `range:"1..100"`
	}
)

func Run(p *Place, in Input) { p.X += in.Stride }

func Finish(r *world.Round, id world.ID, p Place, t Track) {
	if p.X >= t.Length && !r.Over {
		r.Over, r.Winner = true, id
	}
}

func layTrack(s *State, setup *Setup) { s.Track.Length = setup.Length }

var Race = world.Game[State, Setup, Input]{
	Name: "race", MinPlayers: 2, Wins: 2,
	Setups: []Setup{{Length: 10}, {Length: 20}},
	Start:  layTrack,
	Tick:   []world.Step{Run, Finish},
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func Example() {
	play := must(Race.NewPlay(nil, 2, 0))
	check(play.Submit(0, Input{Stride: 2}))
	check(play.Submit(1, Input{Stride: 3}))
	for !play.Round().Over {
		check(play.Step()) // a missing input repeats the last one
	}
	fmt.Println(play.Round().Result(), "wins at tick", play.Round().Tick)
	// Output: player 1 wins at tick 4
}

func ExamplePlay_Submit() {
	play := must(Race.NewPlay(nil, 2, 0))
	fmt.Println(play.Submit(1, Input{Stride: 9}))
	// Output: tick 0, player 1: stride 9 is outside 0..3
}

func ExamplePlay_Snapshot() {
	play := must(Race.NewPlay(nil, 2, 0))
	snapshot, hash := play.Snapshot(), play.Hash()
	check(play.Submit(0, Input{Stride: 3}))
	check(play.Step())
	fmt.Println(play.State.Runners[0].X, play.Hash() == hash)
	play.Restore(snapshot)
	fmt.Println(play.State.Runners[0].X, play.Hash() == hash)
	// Output:
	// 3 false
	// 0 true
}

func Lengthen(t *Track) { t.Length++ }

func ExamplePlay_Check() {
	game := world.Game[State, struct{}, Input]{Name: "treadmill", Tick: []world.Step{Lengthen}}
	play := must(game.NewPlay(nil, 3, 0))
	check(play.Step())
	fmt.Println(play.Check())
	// Output: tick 1: Track.Length: it has changed, but with no range it is a constant; give it one, such as range:"0..255"
}

func ExampleGame_Describe() {
	for _, system := range must(Race.Describe()).Systems {
		fmt.Println(system.Name, "reads", system.Reads, "and writes", system.Writes)
	}
	// Output:
	// world_test.Run reads [world_test.Input] and writes [world_test.Place]
	// world_test.Finish reads [world_test.Place world_test.Track] and writes [world.Round]
}

func ExampleGame_NewMatch() {
	match := must(Race.NewMatch(2, 3))
	for _, decided := match.Winner(); !decided; _, decided = match.Winner() {
		play := must(match.Next(0))
		check(play.Submit(0, Input{Stride: 1}))
		for !play.Round().Over {
			check(play.Step())
		}
		fmt.Println("a track of", play.State.Track.Length)
	}
	fmt.Println(match.Winner())
	// Output:
	// a track of 10
	// a track of 20
	// player 0 true
}

func ExampleMatchWinner() {
	fmt.Println(world.MatchWinner([]world.Winner{0, 1}, 2, 3))
	fmt.Println(world.MatchWinner([]world.Winner{0, 1, world.Nobody}, 2, 3))
	// Output:
	// nobody false
	// nobody true
}

func ExampleWorld() {
	var w world.World
	must(Race.Open(&w, "final", 2, 3))
	must(Race.Find(&w, "final").Next(0))
	for _, key := range w.Keys() {
		fmt.Printf("%v %+v\n", key, w.Instance(key).Entities())
	}
	// Output: {race final} [{ID:1 Kind:Runners Index:0 Player:true} {ID:2 Kind:Runners Index:1 Player:true}]
}

func ExampleReplay() {
	transcript := must(sim.ParseTranscript([]byte(
		`{"format": 1, "game": "race", "length": 5, "seed": 0, "inputs": [[[3], [1]], [null, [2]]]}`)))
	end := must(world.Replay(&Race, transcript, nil))
	fmt.Println(end.Round().Result())
	// Output: player 0
}

func ExampleSpawner() {
	places := world.NewSpawner(make([]Place, 1))
	places.Add(Place{X: 4})
	places.Add(Place{X: 5}) // there is no room for it
	fmt.Println(places.Added(), places.Full())
	// Output: [{4}] true
}
