// Package rink is a snowball fight on ice for two to eight players, in three dimensions. A sweeper wanders
// the rink and trips whoever it meets, and a drone flies overhead with more to throw. docs/rink.md has the rules.
//
//   - To play, replay or prove it, use [Game].
//   - To choose the ice and the length of a round, fill in a [Setup].
//   - To read a round in play, see [State].
package rink

//go:generate go tool tickgen

import (
	c "github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/systems"
	"github.com/tickproof/tickproof/world"
)

// State is everything that a round remembers.
type State struct {
	Skaters   [8]Skater
	Sweepers  [1]Sweeper
	Drones    [1]Drone
	Snowballs world.Pool[Snowball, [16]Snowball]

	Round    world.Round `range:"Tick=0..8191"`
	Clock    c.Clock     `range:"Lingering=0"`
	Goal     Goal
	Terrain  c.Terrain
	Impact   c.Impact
	Arsenal  c.Arsenal
	Friction c.Friction
	Timestep c.Timestep
	Scale    sim.Scale
	Rand     sim.Rand
}

// Input is three buttons and a stick, which both steers and aims.
type Input struct {
	Buttons
	X, Y int8 `range:"-127..127"`
}

// Buttons are a skater's buttons. A transcript writes them as a bit mask.
type Buttons struct{ Brake, Hop, Throw bool }

// Skater is a player. Its velocity is per second, and is bounded by the run-up that the largest rink allows.
type Skater struct {
	Input
	c.Position `range:"X=0..786432 Y=0..786432 Z=0..65535" tick:"post"`
	c.Velocity `range:"X=-1048575..1048575 Y=-1048575..1048575 Z=-262143..262143"`
	c.Size
	c.Surface `range:"Depth=0"`
	c.Thrust  `range:"Z=0"`
	c.Weapon  `range:"Model=0..1"`
	c.Health  `tick:"post"`
	c.Score   `tick:"post"`
	c.Trigger
	c.Death
}

// Sweeper is the wandering NPC.
type Sweeper struct {
	c.Position `range:"X=0..786432 Y=0..786432 Z=0"`
	c.Size
	c.RandomSpeed
}

// Drone is a flying crate. Its velocity is per second.
type Drone struct {
	c.Position `range:"X=0..786432 Y=0..786432 Z=0..131071"`
	c.Velocity `range:"X=-262143..262143 Y=-262143..262143 Z=-262143..262143"`
	c.Size
	c.Thrust
	c.Crate  `range:"Model=0..1"`
	Waypoint `range:"X=0..786432 Y=0..786432 Z=0..131071"`
}

// Snowball flies level, at the height from which it was thrown. Its velocity is per tick.
type Snowball struct {
	c.Position `range:"X=0..786432 Y=0..786432 Z=0..65535"`
	c.Velocity `range:"X=-16383..16383 Y=-16383..16383 Z=0"`
	c.Lifetime `range:"Left=0..63"`
	c.Bullet   `range:"Model=0..1"`
}

// Game is the rink.
var Game = world.Game[State, Setup, Input]{
	Name:       "rink",
	MinPlayers: 2,
	Wins:       2,
	Setups:     setups,
	Start:      start,
	Bot:        newBot,
	Controls:   newControls,
	Draw:       draw,
	Tick: []world.Step{
		world.Each[Skater](
			steer, systems.SurfaceFriction, systems.Accelerate, hop, systems.Travel, systems.Confine, meetRink,
			systems.WearOff, systems.CoolWeapon, scoop,
			windUp, world.On[c.Trigger](aim, systems.Muzzle, systems.Fire, systems.SpendAmmo)),
		world.Each[Sweeper](systems.RandomMove, systems.Confine, senseSweeper),
		world.Each[Drone](
			patrol, systems.FlightFriction, systems.Accelerate, systems.Travel, systems.Confine,
			systems.Restock, senseDrone),
		world.Each[Snowball](systems.Move, systems.Age, systems.Crash, systems.Fizzle, senseSnowball),

		// The passes above only sense a contact, so that a proof pays for its effects on few ticks.
		world.On[c.Impact](
			world.Each[Snowball](splat),
			world.Each[Sweeper](sweep),
			world.Each[Skater](catch, world.On[c.Death](systems.Credit, systems.Halt, getUp)),
			world.If(goalReached, systems.TopScoreWins, drawOnTie)),
		world.If(systems.TimeUp, sim.Rare, systems.TopScoreWins, drawOnTie),
	},
}
