package rink

import (
	"math/rand/v2"

	c "github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/systems"
)

// A bot is a computer player. It circles the nearest skater and leads its throws, keeps clear of the
// sweeper, hops over some snowballs, and goes for the drone when that is near.
type bot struct {
	seat   int
	random *rand.Rand

	gap      int32 // the distance at which it circles
	turn     int32 // 1 or -1, the way round
	wobble   int32 // how far off its aim may be
	patience int   // it takes one in so many chances to throw
}

func newBot(seat int, seed uint64) func(*State) Input {
	random := rand.New(rand.NewPCG(seed, 0))
	b := &bot{
		seat: seat, random: random,
		gap: (90 + random.Int32N(80)) * unit, turn: 1 - 2*random.Int32N(2),
		wobble: (8 + random.Int32N(32)) * unit, patience: 5 + random.IntN(40),
	}
	return b.input
}

func (b *bot) input(s *State) Input {
	me := &s.Skaters[b.seat]
	foe := b.nearestFoe(s)
	model := s.Arsenal.Models[me.Model]
	flight := distance(me.Position, foe.Position) / model.Speed
	if systems.Ready(me.Weapon) && me.Position.Z == 0 && foe.Grace <= flight && flight < model.Lifetime && b.random.IntN(b.patience) == 0 {
		in := toward(
			foe.Position.X+foe.Velocity.X/ticksPerSecond*flight-me.Position.X+b.miss(),
			foe.Position.Y+foe.Velocity.Y/ticksPerSecond*flight-me.Position.Y+b.miss())
		in.Throw = true
		return in
	}
	in := b.skate(s, me, foe)
	in.Brake = me.Ammo == 0
	drone := &s.Drones[0]
	in.Hop = drone.Wait == 0 && distance(me.Position, drone.Position) < 40*unit || b.threatened(s, me) && b.random.IntN(12) == 0
	return in
}

func (b *bot) miss() int32 { return b.random.Int32N(2*b.wobble+1) - b.wobble }

// nearestFoe prefers one that can be hit soon.
func (b *bot) nearestFoe(s *State) (foe *Skater) {
	from := s.Skaters[b.seat].Position
	remoteness := func(p *Skater) int32 { return distance(from, p.Position) + p.Grace*4*unit }
	for seat := range int(s.Round.Players) {
		if p := &s.Skaters[seat]; seat != b.seat && (foe == nil || remoteness(p) < remoteness(foe)) {
			foe = p
		}
	}
	return foe
}

func (b *bot) skate(s *State, me, foe *Skater) Input {
	at, sweeper, drone := me.Position, s.Sweepers[0].Position, &s.Drones[0]
	// Ice is slow to stop on, so the bot steers from where it is about to be.
	at.X += me.Velocity.X / 4
	at.Y += me.Velocity.Y / 4
	x, y := foe.Position.X-at.X, foe.Position.Y-at.Y
	switch gap := distance(at, foe.Position); {
	case distance(at, sweeper) < 64*unit:
		return toward(at.X-sweeper.X, at.Y-sweeper.Y)
	case drone.Wait == 0 && distance(at, drone.Position) < 96*unit:
		return toward(drone.Position.X-at.X, drone.Position.Y-at.Y)
	case gap > b.gap*5/4:
		return toward(x, y)
	case gap < b.gap*3/4:
		return toward(-x-y*b.turn, -y+x*b.turn)
	}
	return toward(-y*b.turn, x*b.turn)
}

// threatened reports whether another's snowball is about to pass close by.
func (b *bot) threatened(s *State, me *Skater) bool {
	const warning = 8 // ticks
	for i := range s.Snowballs.Len() {
		ball := s.Snowballs.At(i)
		soon := c.Position{X: ball.Position.X + warning*ball.Velocity.X, Y: ball.Position.Y + warning*ball.Velocity.Y}
		if int(ball.Owner) != b.seat+1 && distance(soon, centre(me.Position)) < 40*unit {
			return true
		}
	}
	return false
}

// distance is measured along the ice.
func distance(a, b c.Position) int32 { return sim.Length(a.X-b.X, a.Y-b.Y, 0) }

// toward returns a full stick in a direction.
func toward(x, y int32) Input {
	longest := max(sim.Abs(x), sim.Abs(y), 1)
	return Input{X: int8(sim.MulDiv(x, 127, longest)), Y: int8(sim.MulDiv(y, 127, longest))}
}
