// Package shapes has a small game for each shape of schedule. Systems fold what they see
// into a trail, so that any difference in order or binding shows in the state.
package shapes

import (
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

// Ticks is the length of every round.
const Ticks = 40

type (
	Input struct {
		N uint8 `range:"0..7"`
	}
	Trail struct {
		N uint16 `range:"0..65535"`
	}
	Mark struct {
		N uint8 `range:"0..255"`
	}
	Fuse struct {
		Left int32 `range:"0..7"`
	}
	Glow struct {
		Left int32 `range:"0..7"`
	}
	Alarm struct{ Code uint8 }

	Player struct {
		Input
		Mark `tick:"post"`
	}
	Rocket struct {
		Mark
		Fuse
	}
	Spark struct {
		Glow
		Mark
	}

	// Basics has no sim.Rand.
	Basics struct {
		world.Bundle
		Players [3]Player
		Round   world.Round `range:"Tick=0..63"`
		Trail   Trail       `tick:"post"`
	}
	marked struct {
		world.Other
		Mark *Mark
	}
)

func game[S any](steps ...world.Step) *world.Game[S, struct{}, Input] {
	return &world.Game[S, struct{}, Input]{Name: "shape", MinPlayers: 1, Tick: []world.Step{steps, end}}
}

func end(r *world.Round) {
	if r.Tick >= Ticks {
		r.Over, r.Winner = true, world.ID(r.Players)
	}
}

func (t *Trail) add(n uint8) { t.N = t.N*31 + uint16(n) + 1 }

func note(t *Trail, m Mark)        { t.add(m.N) }
func noteID(t *Trail, id world.ID) { t.add(uint8(id)) }
func press(m *Mark, in Input)      { m.N = m.N*5 + in.N }
func odd(m Mark) bool              { return m.N%2 == 1 }
func burnt(f Fuse) bool            { return f.Left == 0 }
func burn(f *Fuse)                 { f.Left = max(f.Left-1, 0) }
func vanish() world.Fate           { return world.Remove }

func launch(in Input, m Mark, rockets *world.Spawner[Rocket]) {
	if in.N > 4 {
		rockets.Add(Rocket{m, Fuse{int32(m.N % 8)}})
	}
}

// Fireworks has two pools, and one spawns into the other.
type Fireworks struct {
	Basics
	Sparks  world.Pool[Spark, [4]Spark]
	Rockets world.Pool[Rocket, [2]Rocket]
}

func burst(f Fuse, m Mark, sparks *world.Spawner[Spark]) world.Fate {
	if !burnt(f) {
		return world.Keep
	}
	for i := range uint8(3) {
		sparks.Add(Spark{Glow{int32(i + 1)}, Mark{m.N + i}})
	}
	return world.Remove
}

func fade(g *Glow) world.Fate {
	if g.Left == 0 {
		return world.Remove
	}
	g.Left--
	return world.Keep
}

var TwoPools = game[Fireworks](press, launch, world.Each[Rocket](burn, burst), note, fade)

// Range has one pool.
type Range struct {
	Basics
	Rockets world.Pool[Rocket, [4]Rocket]
	Alarm   Alarm
}

// Stock is how many rockets Start adds. The pool holds fewer than the most.
type Stock struct {
	Rockets int32 `range:"0..6"`
}

func stock(s *Range, setup *Stock) {
	for i := range setup.Rockets {
		s.Rockets.Add(Rocket{Mark{uint8(10 * i)}, Fuse{7 - i}})
	}
}

var FilledByStart = &world.Game[Range, Stock, Input]{
	Name: "shape", MinPlayers: 1, Setups: []Stock{{6}, {2}, {0}}, Start: stock,
	Tick: []world.Step{world.Each[Rocket](note, burn, world.If(burnt, vanish)), press, launch, end},
}

func sound(a *Alarm, m Mark, f Fuse) {
	if f.Left < 2 {
		a.Code = m.N%3 + 1
	}
}

func defuse(t *Trail, a Alarm, f Fuse) world.Fate {
	t.add(a.Code)
	return a.Code != 2 || f.Left == 0
}

// An alarm left raised would be noted by the next rocket, or by the last step.
var RemovedByHandler = game[Range](press, launch,
	world.Each[Rocket](burn, sound, world.On[Alarm](defuse, note), note), world.On[Alarm](noteID))

func fizzle(t *Trail, m *Mark, f Fuse) world.Fate {
	if m.N += 3; f.Left > 1 {
		return world.Keep
	}
	sim.Rare()
	t.add(m.N)
	return m.N%4 != 0 || f.Left == 0
}

func intercept(m Mark, by marked) world.Fate {
	if (m.N+by.Mark.N)%5 != 0 {
		return world.Keep
	}
	sim.Rare()
	by.Mark.N += uint8(by.ID)
	return world.Remove
}

var RareInAPass = game[Range](press, launch,
	world.Each[Rocket](burn, world.If(odd, sim.Rare, intercept, note), fizzle, sim.Rare, note, world.If(burnt, vanish)))

// Farm has NPCs of three kinds, and a view fits two of them and the players.
type Farm struct {
	Basics
	Hens   [2]Rocket
	Stones [1]struct{ Glow }
	Foxes  [2]Spark
	Rand   sim.Rand
}

func wander(m *Mark, _ Fuse, rand *sim.Rand) { m.N += uint8(rand.Draw(0, 9)) }

func meet(t *Trail, id world.ID, m Mark, other marked) {
	other.Mark.N += m.N + uint8(id)
	t.add(uint8(other.ID))
}

var NPCs = game[Farm](press, wander, noteID, meet, world.Each[Spark](world.If(odd, sim.Rare, meet)))

func census(t *Trail, marks []Mark, inputs []Input) {
	t.add(uint8(len(marks)))
	for seat, m := range marks {
		t.add(m.N + inputs[seat].N)
	}
	t.add(marks[len(marks)-1].N)
}

var EmptySeats = game[Basics](press, meet, census, world.Each[Player](world.If(odd, sim.Rare, census, meet)))

var NoRandomStream = game[Basics](press, note)

type (
	// Command has 64 bits.
	Command struct {
		Opcode, Flags uint8
		Target        uint16
		X, Y          int16
	}
	// Crowd's inputs take three words a tick.
	Crowd struct {
		Players [8]struct {
			Command
			Mark `tick:"post"`
		}
		Round world.Round `range:"Tick=0..63"`
	}
)

func obey(m *Mark, c Command) {
	m.N = m.N*3 + c.Opcode + c.Flags + uint8(c.Target>>5) + uint8(c.X>>8) + uint8(c.Y)
}

var WideInputs = &world.Game[Crowd, struct{}, Command]{Name: "shape", MinPlayers: 1, Tick: []world.Step{obey, end}}
