// Package duel is a two-player platform shooter. Its rules and figures are those of
// Chickenz (github.com/AshFrancis/chickenz, MIT), and docs/duel.md gives them in full.
//
//   - To play, replay or prove it, use [Game].
//   - To choose a map and a config, fill in a [Setup]; [Map.Presets] has the built-in maps.
//   - To read a round in play, see [State].
//   - To extend it, embed [Player] and [Arena], and start them with [NewPlayer] and [StartArena];
//     examples/shield does. The systems are exported so that such a game's generated tick can call them.
package duel

//go:generate go tool tickgen

import (
	c "github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/systems"
	"github.com/tickproof/tickproof/world"
)

// State is everything that a round remembers.
type State struct {
	Players [2]Player
	Arena
}

// Arena is all of the state but the players.
type Arena struct {
	world.Bundle
	Pickups [4]Pickup
	Shots   world.Pool[Shot, [24]Shot]

	Round   world.Round `range:"Tick=0..8191"`
	Clock   c.Clock
	Stage   Stage
	Zone    c.Zone `range:"Inset=0..262144"`
	Terrain c.Terrain
	Depots  c.Depots
	Impact  c.Impact
	Arsenal c.Arsenal
	Scale   sim.Scale
	Rand    sim.Rand
}

// Player is a fighter.
type Player struct {
	world.Bundle
	c.Input
	c.LastButtons
	c.Position `range:"X=0..524288 Y=-8192..524288 Z=0" tick:"post"` // a rider may be above the map
	c.Velocity `range:"X=-1792..1792 Y=-2688..3072 Z=0" tick:"post"`
	c.Size
	c.Weight
	c.Legs
	c.Jumps
	c.Footing
	c.Facing
	c.Weapon `range:"Model=0..4" tick:"post"`
	c.Health `tick:"post"`
	c.Lives  `tick:"post"`
	c.Score  `tick:"post"`
	c.Trigger
	c.Death
	Stomp
}

// Pickup is a place where weapons appear. Its position has no range, so it is a constant.
type Pickup struct {
	c.Position
	c.Size
	c.Crate `range:"Model=0..4"`
}

// Shot is a projectile in flight.
type Shot struct {
	c.Position `range:"X=-4096..528384 Y=-12288..528384 Z=0"` // a spent one may be off the map
	c.Velocity `range:"X=-4096..4096 Y=-4096..4096 Z=0"`
	c.Lifetime
	c.Bullet `range:"Model=0..4"`
}

// Game is the duel.
var Game = world.Game[State, Setup, c.Input]{
	Name:     "duel",
	Wins:     2,
	Setups:   []Setup{{builtIn["arena"], standard}, {builtIn["towers"], standard}, {builtIn["bridges"], standard}},
	Start:    start,
	Bot:      newBot,
	Controls: newControls,
	Draw:     draw,
	Trace:    trace,
	Tick: []world.Step{
		world.If(systems.Lingering, systems.Linger,
			world.If(systems.Over, ClearStage, systems.Disarm, world.Each[Shot](systems.Vanish))),
		world.If(systems.Playing,
			world.Each[Player](world.If(systems.Alive, systems.CoolWeapon, systems.WearOff, CoolStomp))),

		world.Each[Player](world.If(Mobile,
			world.If(Free, systems.Run, systems.Jump, systems.Face),
			systems.Gravity, systems.WallDrag, systems.Move,
			systems.Collide, systems.Land, systems.Confine,
			systems.Cling, systems.Slide, systems.RefillJumps)),

		world.If(systems.Playing,
			world.Each[Player](world.If(CanStomp, BeginStomp)),
			world.Each[Player](world.If(Stomped, sim.Rare,
				LoseRider, Crush, world.If(Stomped, Stagger, Shake, ThrowRider, CarryRider),
				world.On[c.Death](systems.LoseLife, systems.Credit))),

			world.Each[Player](world.If(systems.Alive,
				world.If(systems.NearDepot, sim.Rare, systems.Collect),
				systems.PullTrigger, world.On[c.Trigger](Aim, systems.Muzzle, systems.Fire, systems.SpendAmmo))),

			// Every splash comes before any hit, so they are two passes, made only on an impact.
			world.Each[Shot](systems.Move, systems.Age, systems.Crash, systems.Fizzle, systems.Sense),
			world.On[c.Impact](
				world.Each[Shot](world.If(systems.Spent, systems.Splash, systems.Vanish)),
				systems.Hit,
				world.Each[Player](world.On[c.Death](
					systems.LoseLife, systems.Halt, systems.EndGrace, systems.Credit, PartFrom, ClearStomp))),
			systems.LastWithLives,

			world.If(systems.SuddenDeath, systems.CloseZone,
				world.If(systems.ZoneBurns, sim.Rare,
					world.Each[Player](systems.Burn, world.On[c.Death](systems.LoseLife, systems.Halt))),
				systems.LastAlive),
			world.If(systems.TimeUp, sim.Rare, FittestWins),
			systems.Restock),

		systems.RememberButtons,
	},
}
