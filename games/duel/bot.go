package duel

import (
	"math/rand/v2"

	c "github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/systems"
)

// An errand is what a bot is about for a second or two.
type errand int

const (
	fetch  errand = iota // a weapon
	fight                // from a distance
	pounce               // on the opponent's head
	roam                 // to somewhere on the map, or up a wall at its edge
)

// A bot is a computer player. It is about as accurate as a casual human, so that its rounds look like theirs.
type bot struct {
	seat   int
	random *rand.Rand

	errand errand
	until  int32 // the tick at which it chooses again
	pickup int   // the one that it fetches
	spot   point // where it roams to
	gap    int32 // the distance at which it fights

	shakeEvery int32 // ticks between presses when it is stomped
}

// A point is a place for a player's centre.
type point struct{ x, y int32 }

func centre(p c.Position, size c.Size) point { return point{p.X + size.W/2, p.Y + size.H/2} }

func newBot(seat int, seed uint64) func(*State) c.Input {
	b := &bot{seat: seat, random: rand.New(rand.NewPCG(seed, 0))}
	b.shakeEvery = b.between(3, 6)
	return b.input
}

func (b *bot) input(s *State) c.Input {
	me, foe := &s.Players[b.seat], &s.Players[1-b.seat]
	if !systems.Alive(me.Health) || !systems.Alive(foe.Health) {
		return c.Input{}
	}
	if s.Round.Tick >= b.until || b.errand == fetch && s.Pickups[b.pickup].Wait > 0 {
		b.choose(s, me)
	}
	var in c.Input
	if Stomped(&me.Stomp) {
		in.Left = s.Round.Tick/b.shakeEvery%2 == 0
		in.Right = !in.Left
	} else {
		in.Buttons = b.travel(s, me, b.goal(s, me, foe))
	}
	b.shoot(&in, me, foe)
	return in
}

func (b *bot) choose(s *State, me *Player) {
	b.until = s.Round.Tick + b.between(60, 160)
	b.pickup, b.gap = b.random.IntN(len(s.Pickups)), b.between(220, 520)*px
	b.spot = point{b.between(-s.Terrain.Width/6, s.Terrain.Width*7/6), b.between(0, s.Terrain.Height)}
	switch roll := b.between(0, 99); {
	case me.Ammo == 0 && roll < 75 && s.Pickups[b.pickup].Wait == 0:
		b.errand = fetch
	case me.Ammo > 0 && roll < 45:
		b.errand = fight
	case roll >= 80:
		b.errand = pounce
	default:
		b.errand = roam
	}
}

// goal returns where the errand leads, kept inside the zone.
func (b *bot) goal(s *State, me, foe *Player) point {
	goal := centre(foe.Position, foe.Size)
	switch b.errand {
	case fetch:
		goal = centre(s.Pickups[b.pickup].Position, s.Pickups[b.pickup].Size)
	case fight:
		goal.x += b.gap * sim.Sign(me.Position.X-foe.Position.X)
	case pounce:
		if sim.Abs(me.Position.X-foe.Position.X) < 100*px && me.Position.Y+me.H > foe.Position.Y {
			goal.y -= 2 * foe.H
		}
	case roam:
		goal = b.spot
	}
	if s.Zone.Inset > 0 {
		edge := min(s.Zone.Inset+me.W, s.Terrain.Width/2)
		goal.x = sim.Clamp(goal.x, edge, s.Terrain.Width-edge)
	}
	return goal
}

// travel runs and jumps toward a goal, around any platform that is in the way.
func (b *bot) travel(s *State, me *Player, goal point) (held c.Buttons) {
	at := centre(me.Position, me.Size)
	x, climb := goal.x, goal.y < at.y-me.H/2
	if wall, ok := platformBetween(s, me, goal); ok {
		x = wayAround(wall, me, goal, s.Terrain.Width)
	}
	held.Left, held.Right = x < at.x-6*px, x > at.x+6*px

	near := sim.Abs(x-at.x) < 110*px
	stuck := held.Left != held.Right && me.Velocity.X == 0
	switch {
	case me.Jump:
	case me.Grounded:
		held.Jump = climb && near || stuck && b.oneIn(6) || b.oneIn(50)
	case me.Wall != 0:
		held.Jump = b.oneIn(12)
	default: // the second jump goes highest from the top of the first
		held.Jump = climb && me.Velocity.Y >= 0
	}
	return held
}

// platformBetween returns the nearest platform that keeps a player from going straight up or down to the goal's height.
func platformBetween(s *State, me *Player, goal point) (nearest sim.Box, found bool) {
	at := centre(me.Position, me.Size)
	shaft := sim.Box{X: me.Position.X - 8*px, Y: min(at.y, goal.y), W: me.W + 16*px, H: sim.Abs(at.y - goal.y)}
	for _, wall := range s.Terrain.Walls.All() {
		if wall.W < s.Terrain.Width && wall.Overlaps(shaft) && (!found || sim.Abs(wall.Y-at.y) < sim.Abs(nearest.Y-at.y)) {
			nearest, found = wall, true
		}
	}
	return nearest, found
}

// wayAround returns the x, just past one end of a platform, that makes the shorter trip to the goal.
func wayAround(wall sim.Box, me *Player, goal point, width int32) int32 {
	x, left, right := centre(me.Position, me.Size).x, wall.X-me.W, wall.Right()+me.W
	trip := func(via int32) int32 { return 2*sim.Abs(via-x) + sim.Abs(via-goal.x) }
	if right > width || left >= 0 && trip(left) < trip(right) {
		return left
	}
	return right
}

// shoot aims roughly at the opponent, and fires now and then.
func (b *bot) shoot(in *c.Input, me, foe *Player) {
	dx, dy := foe.Position.X-me.Position.X, foe.Position.Y-me.Position.Y
	if 2*sim.Abs(dx) > sim.Abs(dy) {
		in.AimX = int8(sim.Sign(dx))
	}
	if 2*sim.Abs(dy) > sim.Abs(dx) {
		in.AimY = int8(sim.Sign(dy))
	}
	if b.oneIn(2) { // a slip of the thumb
		in.AimY = int8(b.between(-1, 1))
	}
	in.Shoot = me.Ammo > 0 && b.oneIn(38)
}

func (b *bot) between(lo, hi int32) int32 { return lo + b.random.Int32N(hi-lo+1) }

func (b *bot) oneIn(n int) bool { return b.random.IntN(n) == 0 }
