// Package orchard is a small game that uses every gadget of the compiler, for its tests.
// Pickers walk among hedges and shake down apples, which roll until someone takes them.
package orchard

//go:generate go tool tickgen

import (
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

// State is everything that a round remembers.
type State struct {
	Pickers [3]Picker
	Apples  world.Pool[Apple, [4]Apple]
	Round   world.Round `range:"Tick=0..255"`
	Garden  Garden
	Rand    sim.Rand
}

// Setup is a garden's size, its hedges' corners and a round's length.
type Setup struct {
	Side     int32       `range:"8..60"`
	Hedges   [3][2]int32 `range:"0..60"` // one at the origin is left out
	Duration int32       `range:"1..200"`
}

// Input is a step along each axis, and a shake.
type Input struct {
	X, Y  int8 `range:"-1..1"`
	Shake bool
}

// Spot is a place.
type Spot struct {
	X, Y int32 `range:"0..63"`
}

// Basket is a picker's score, and a trace of the hedges that it has touched.
type Basket struct {
	Points  int32 `range:"0..65535"`
	Scrapes uint8 `range:"0..255"`
}

// Fruit is what an apple is worth, which falls with its age.
type Fruit struct {
	Kind int32 `range:"0..3"`
	Age  int32 `range:"0..299"` // wider than it needs, so that its check takes a rung
}

// Thud is the event of a shake.
type Thud struct{ Heard bool }

// Garden is the map and the rules' constants.
type Garden struct {
	Side, Duration int32
	Worth          [4]int32
	Hedges         sim.Boxes
}

// Picker is a player.
type Picker struct {
	Input
	Spot   `tick:"post"`
	Basket `tick:"post"`
	Thud
}

// Apple is what Pickers gather.
type Apple struct {
	Spot
	Fruit
}

type taker struct {
	world.Other
	Spot   Spot
	Basket *Basket
}

// Game is the orchard.
var Game = world.Game[State, Setup, Input]{
	Name:       "orchard",
	MinPlayers: 2,
	Setups:     []Setup{{Side: 12, Hedges: [3][2]int32{{4, 1}, {5, 3}, {9, 8}}, Duration: 40}},
	Start:      start,
	Tick: []world.Step{
		world.Each[Picker](walk, scrape, shake, world.On[Thud](drop)),
		world.Each[Apple](roll, take),
		world.If(timeUp, sim.Rare, fullestWins),
	},
}

func start(s *State, setup *Setup) {
	s.Garden = Garden{Side: setup.Side, Duration: setup.Duration, Worth: [4]int32{10, 30, 70, 200}}
	for _, at := range setup.Hedges {
		if at != [2]int32{} {
			s.Garden.Hedges.Add(sim.Box{X: at[0], Y: at[1], W: 2, H: 3})
		}
	}
	for i := range s.Round.Players {
		s.Pickers[i].Spot = Spot{X: 3 * i, Y: 2 * i}
	}
}

func walk(at *Spot, in Input, g *Garden) {
	at.X, at.Y = sim.Clamp(at.X+int32(in.X), 0, g.Side), sim.Clamp(at.Y+int32(in.Y), 0, g.Side)
}

func scrape(b *Basket, at Spot, g *Garden) {
	var hedge sim.Cursor
	for g.Hedges.Next(&hedge, sim.Box{X: at.X, Y: at.Y, W: 1, H: 1}) {
		b.Scrapes = b.Scrapes*3 + uint8(hedge.X)
	}
}

func shake(t *Thud, in Input) { t.Heard = in.Shake }

func drop(at Spot, rand *sim.Rand, apples *world.Spawner[Apple]) {
	if !apples.Full() {
		apples.Add(Apple{Spot{X: min(at.X+2, 63), Y: at.Y}, Fruit{Kind: rand.Draw(0, 3)}})
	}
}

func roll(at *Spot, f *Fruit, g *Garden) world.Fate {
	if f.Age == 9 {
		return world.Remove
	}
	if f.Age++; !g.Hedges.Touch(sim.Box{X: at.X, Y: at.Y}) {
		at.Y = (at.Y + 1) % g.Side
	}
	return world.Keep
}

func take(at Spot, f Fruit, g *Garden, by taker) world.Fate {
	if sim.Length(at.X-by.Spot.X, at.Y-by.Spot.Y, 0) > 1 {
		return world.Keep
	}
	by.Basket.Points += g.Worth[f.Kind] / (f.Age + 1)
	return world.Remove
}

func timeUp(r world.Round, g *Garden) bool { return r.Tick >= g.Duration }

func fullestWins(r *world.Round, baskets []Basket) {
	r.Over = true
	var most int32
	for seat, b := range baskets {
		if b.Points > most {
			most, r.Winner = b.Points, world.Seat(seat)
		}
	}
}
