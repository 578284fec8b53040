// Package zoo is a game that uses every construct of a schedule. Each system folds
// what it is given into a trail, so any difference in order or binding shows in the state.
package zoo

import (
	parts "github.com/tickproof/tickproof/circuits/internal/native/testdata/parts.v2"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

// State has named and anonymous kinds, in arrays, pools and bundles.
type State struct {
	world.Round
	Keepers [4]struct {
		Input
		Warmed
		poke
	}
	Cats [2]Cat
	Grounds
	Fleas world.Pool[flea, [6]flea]

	Bell  parts.Bell
	Flags Flags
	Tally parts.Tally[parts.Mark]
	Rand  sim.Rand
}

type (
	// Input is a player's.
	Input struct{ Press uint8 }
	// Heat is a component of every array.
	Heat struct {
		N uint32 `range:"0..4294967295"`
	}
	// Fur is a component of cats and mice.
	Fur struct {
		N uint32 `range:"0..4294967295"`
	}
	// Bite is a component of fleas.
	Bite struct {
		N uint32 `range:"0..4294967295"`
	}
	// Trail is a resource.
	Trail struct {
		N uint32 `range:"0..4294967295"`
	}
	// Alarm is an event that is a named bool.
	Alarm bool
	// Flags is an event with an array.
	Flags struct{ Set [2]uint8 }
	poke  uint8

	// Grounds is a bundle of the state, because it embeds one.
	Grounds struct {
		kennel
		Trail Trail
	}
	kennel struct {
		world.Bundle
		Mice  world.Pool[Mouse, [4]Mouse]
		dogs  [1]Cat
		Alarm Alarm
	}
	// Warmed is a bundle of every array.
	Warmed struct {
		Heat
		world.Bundle
	}
	// Furry is a bundle of arrays and of a pool.
	Furry struct {
		world.Bundle
		Fur
		Age
	}
	// Age is a component of cats and mice.
	Age struct {
		N uint8 `range:"0..255"`
	}

	// Cat is the kind of two arrays.
	Cat struct {
		Warmed
		Furry
	}
	// Mouse is the kind of a pool.
	Mouse  struct{ rodent }
	rodent struct{ Furry }
	flea   = struct {
		Bite `range:"N=0..4294967295"`
		poke
	}

	warm struct {
		world.Other
		heat *Heat
	}
	anyone struct{ world.Other }
	litter struct{ fur Fur }
	stray  struct{ Furry }
)

// Game is the zoo.
var Game = world.Game[State, struct{}, Input]{
	Name: "zoo", MinPlayers: 1,
	Tick: []world.Step{
		s, e, i, j, room, census, share, meet,
		world.Each[Cat](world.If(lucky, sim.Rare, breed), world.If(lucky, infest)),
		[]world.Step{world.Each[Cat](o), world.Each[Furry](grow), world.If(lucky, adopt)},
		world.Each[Mouse](o, shed, raise, world.On[Alarm](hunt, j), world.If(lucky, j)),
		world.Each[flea](prod, world.On[poke](bite, leave)),
		parts.Ring, world.On[parts.Bell](parts.Count),
		flag, world.On[Flags](o),
	},
}

func (t *Trail) add(n uint32) { t.N = t.N*31 + n + 1 }

// These have the names of a tick's variables.
func s(h *Heat, in Input)            { h.N = h.N*7 + uint32(in.Press) }
func e(t *Trail, id world.ID)        { t.add(uint32(id)) }
func i(t *Trail, h Heat)             { t.add(h.N) }
func j(t *Trail, f *Fur)             { t.add(f.N); f.N++ }
func o(t *Trail)                     { t.add(0) }
func room(t *Trail, r world.Round)   { t.add(uint32(r.Tick)) }
func lucky(t *Trail) bool            { return t.N>>7%3 == 0 }
func raise(a *Alarm, t Trail)        { *a = t.N>>5%2 == 0 }
func prod(p *poke, t Trail, b Bite)  { *p = poke((t.N + b.N) >> 3 % 3) }
func bite(t *Trail, b Bite, p poke)  { t.add(b.N + uint32(p)) }
func leave(p poke) world.Fate        { return p == 2 }
func flag(f *Flags, t Trail)         { f.Set[1] = uint8(t.N >> 4 % 2) }
func share(h Heat, other warm)       { other.heat.N += h.N ^ uint32(other.ID) }
func meet(t *Trail, _ Fur, a anyone) { t.add(uint32(a.ID)) }

func grow(t *Trail, a *Age) { a.N++; t.add(uint32(a.N)) }

func adopt(t Trail, mice *world.Spawner[stray]) { mice.Add(stray{Furry{Fur: Fur{t.N}, Age: Age{7}}}) }

func census(t *Trail, heats []Heat) {
	for _, h := range heats {
		t.add(h.N)
	}
}

func breed(r *sim.Rand, mice *world.Spawner[litter], fleas *world.Spawner[struct{ Bite }]) {
	for range r.Draw(0, 3) {
		mice.Add(litter{Fur{uint32(r.Draw(0, 99))}})
	}
	fleas.Add(struct{ Bite }{Bite{1}})
}

func infest(other warm, fleas *world.Spawner[struct{ Bite }]) {
	if !fleas.Full() && other.heat.N%5 == 0 {
		fleas.Add(struct{ Bite }{Bite{other.heat.N}})
	}
}

func shed(f Fur, fleas *world.Spawner[struct{ Bite }]) world.Fate {
	fleas.Add(struct{ Bite }{Bite{f.N}})
	return f.N%11 == 0
}

func hunt(t *Trail, f Fur, other warm) world.Fate {
	t.add(uint32(other.ID))
	return (f.N+other.heat.N)%13 == 0
}
