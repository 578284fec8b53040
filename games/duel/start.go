package duel

import (
	c "github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/systems"
)

const (
	scale = 8
	px    = 1 << scale
)

var fighter = Player{
	Size:    c.Size{W: 24 * px, H: 32 * px},
	Weight:  c.Weight{Pull: 128, Terminal: 3072},
	Legs:    c.Legs{Speed: 1024, Gain: 205, Brake: 154},
	Jumps:   c.Jumps{Left: 2, Count: 2, Speed: 2688, WallSpeed: 2560, WallPush: 1792},
	Footing: c.Footing{SlideSpeed: 512, Reach: 2 * px},
	Health:  c.Health{Points: 100},
}

// arsenal is the pistol, shotgun, sniper, rocket and SMG.
var arsenal = c.Arsenal{Count: 5, Models: [8]c.WeaponModel{
	{Damage: 20, Speed: 2048, Cooldown: 12, Lifetime: 90, Ammo: 15, Pellets: 1},
	{Damage: 12, Speed: 1792, Cooldown: 30, Lifetime: 45, Ammo: 6, Pellets: 5, Fan: 16, Jitter: 6, Lift: 15},
	{Damage: 80, Speed: 4096, Cooldown: 60, Lifetime: 120, Ammo: 3, Pellets: 1},
	{Damage: 50, Speed: 1792, Cooldown: 45, Lifetime: 120, Ammo: 4, Pellets: 1, Splash: 25, Radius: 40 * px},
	{Damage: 10, Speed: 2304, Cooldown: 5, Lifetime: 60, Ammo: 40, Pellets: 1},
}}

func start(s *State, setup *Setup) {
	StartArena(&s.Arena, setup)
	for seat := range s.Players {
		s.Players[seat] = NewPlayer(setup, seat)
	}
}

// NewPlayer returns the player of seat 0 or 1 as it is at tick 0.
func NewPlayer(setup *Setup, seat int) Player {
	p, at := fighter, setup.Map.Spawns[seat]
	p.Position = c.Position{X: at[0] * px, Y: at[1] * px}
	p.Dir, p.Lives.Left = int32(1-2*seat), setup.Config.Lives
	return p
}

// StartArena lays out an empty arena as it is at tick 0. It leaves the Round alone, as a Start must.
func StartArena(s *Arena, setup *Setup) {
	m, config := &setup.Map, setup.Config
	s.Scale, s.Arsenal = scale, arsenal
	s.Clock = c.Clock{Linger: 30, Duration: config.Duration}
	s.Zone = c.Zone{Start: config.SuddenDeath, Closing: 300, Period: 10, Ramp: 90}
	s.Terrain = c.Terrain{Width: m.Width * px, Height: m.Height * px}
	s.Terrain.Stops.Surround(sim.Box{W: s.Terrain.Width, H: s.Terrain.Height}, 64*px)
	for _, b := range m.Platforms {
		if b[2] > 0 { // an unused one has no width
			s.Terrain.Walls.Add(sim.Box{X: b[0] * px, Y: b[1] * px, W: b[2] * px, H: b[3] * px})
			s.Terrain.Stops.Add(sim.Box{X: b[0] * px, Y: (b[1] - 4) * px, W: b[2] * px, H: (b[3] + 4) * px})
		}
	}
	for i, at := range m.Pickups {
		s.Pickups[i] = Pickup{
			Position: c.Position{X: (at[0] - 16) * px, Y: (at[1] - 16) * px},
			Size:     c.Size{W: 32 * px, H: 32 * px},
			Crate:    c.Crate{Model: int32(i), Delay: 300},
		}
		s.Depots.Add(systems.Body(s.Pickups[i].Position, s.Pickups[i].Size))
	}
}
