package rink

import (
	c "github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/systems"
)

const (
	scale = 10
	unit  = 1 << scale

	ticksPerSecond = 60
	bodySide       = 32 * unit
	fullHealth     = 100
	grace          = 45 // ticks of invincibility, at the start and after a fall
)

// Setup is what the players agree on before a round. Lengths are in whole units.
type Setup struct {
	Width, Height int32 `range:"128..768"`
	Slide         int32 `range:"0..1000"` // the speed that a gliding skater loses in a second
	Wander        int32 `range:"0..16"`   // the farthest that the sweeper strays along an axis in a tick
	Goal          int32 `range:"1..99"`   // the score that ends the round
	Duration      int32 `range:"1..7200"` // in ticks
}

var setups = []Setup{
	{Width: 512, Height: 384, Slide: 150, Wander: 6, Goal: 4, Duration: 420},
	{Width: 384, Height: 384, Slide: 30, Wander: 4, Goal: 4, Duration: 420},
	{Width: 640, Height: 256, Slide: 250, Wander: 12, Goal: 4, Duration: 420},
}

// The rows of the arsenal.
const (
	snowball = iota
	slush    // a fan of three, from the drone only
)

var arsenal = c.Arsenal{Count: 2, Models: [8]c.WeaponModel{
	snowball: {Damage: fullHealth, Speed: 10 * unit, Cooldown: 50, Lifetime: 30, Ammo: 3, Pellets: 1},
	slush:    {Damage: fullHealth / 2, Speed: 10 * unit, Cooldown: 30, Lifetime: 20, Ammo: 4, Pellets: 3, Fan: unit / 8, Jitter: unit / 32},
}}

// spots are where the seats start, in eighths of the rink. Each pair of seats faces across the centre.
var spots = [8][2]int32{{0, 4}, {8, 4}, {4, 0}, {4, 8}, {1, 1}, {7, 7}, {7, 1}, {1, 7}}

func start(s *State, setup *Setup) {
	s.Scale, s.Timestep, s.Arsenal = scale, c.Timestep{Num: 1, Den: ticksPerSecond}, arsenal
	s.Friction = systems.DefaultFriction(scale)
	s.Friction.Slide = setup.Slide * unit
	s.Clock.Duration, s.Goal.Points = setup.Duration, setup.Goal
	s.Terrain = c.Terrain{Width: setup.Width * unit, Height: setup.Height * unit}
	s.Terrain.Stops.Surround(sim.Box{W: s.Terrain.Width, H: s.Terrain.Height}, 64*unit)

	body := c.Size{W: bodySide, H: bodySide}
	spanX, spanY := s.Terrain.Width-bodySide, s.Terrain.Height-bodySide
	for i, at := range spots {
		s.Skaters[i] = Skater{
			Position: c.Position{X: spanX / 8 * at[0], Y: spanY / 8 * at[1]},
			Size:     body,
			Thrust:   c.Thrust{TopSpeed: 240 * unit, Gain: 2 * unit},
			Weapon:   c.Weapon{Model: snowball, Ammo: arsenal.Models[snowball].Ammo},
			Health:   c.Health{Points: fullHealth, Invincible: true, Grace: grace},
		}
	}
	s.Sweepers[0] = Sweeper{
		Position:    c.Position{X: spanX / 2, Y: spanY / 2},
		Size:        body,
		RandomSpeed: c.RandomSpeed{Max: setup.Wander * unit},
	}
	s.Drones[0] = Drone{
		Position: c.Position{X: spanX / 2, Y: spanY / 2, Z: highestWaypoint},
		Size:     body,
		Thrust:   systems.DefaultThrust(120*unit, scale),
		Crate:    c.Crate{Model: slush, Delay: 120},
	}
}
