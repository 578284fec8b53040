package duel

import (
	c "github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/systems"
	"github.com/tickproof/tickproof/world"
)

// Stomp is a player's part in riding on another's head.
type Stomp struct {
	Rider, Mount     world.ID // who is on top of this player, and who is beneath
	Shake, RunTimer  int32    `range:"0..255"`
	ShakeDir, RunDir int32    `range:"-1..1"`
	Cooldown         int32    `range:"0..90"`
}

// partner is the other player in a stomp.
type partner struct {
	world.Other
	Size     c.Size
	Health   c.Health
	Position *c.Position
	Velocity *c.Velocity
	Footing  *c.Footing
	Stomp    *Stomp
}

const (
	stompDepth                  = 8 * px
	stompCooldown               = 90
	staggerSpeed                = 1024
	staggerLeast, staggerMost   = 20, 60
	shakeGain, shakeGoal        = 17, 100
	killBounce, shakeLooseSpeed = 1344, 2688
)

// These take a pointer only to save a copy.
func stomped(s *Stomp) bool            { return s.Rider != world.None }
func free(s *Stomp) bool               { return s.Rider == world.None }
func mobile(s *Stomp, h c.Health) bool { return systems.Alive(h) && s.Mount == world.None }

func canStomp(s *Stomp, h c.Health, v c.Velocity) bool { return mobile(s, h) && free(s) && v.Y > 0 }

// coolStomp counts down a free player's immunity to stomps.
func coolStomp(s *Stomp) {
	if s.Cooldown > 0 && free(s) {
		s.Cooldown--
	}
}

// beginStomp lands a player on another's head.
func beginStomp(id world.ID, s *Stomp, p *c.Position, v *c.Velocity, f *c.Footing, size c.Size,
	rand *sim.Rand, mount partner,
) {
	feet, head := systems.Body(*p, size), systems.Body(*mount.Position, mount.Size)
	depth := feet.Bottom() - head.Y
	onHead := depth >= 0 && depth <= stompDepth && feet.X < head.Right() && head.X < feet.Right()
	if !onHead || !systems.Alive(mount.Health) || stomped(mount.Stomp) || mount.Stomp.Cooldown > 0 {
		return
	}
	sim.Rare()
	s.Mount, f.Grounded = mount.ID, true
	p.Y, v.Y = head.Y-size.H, 0
	mount.Stomp.Rider, mount.Stomp.Shake, mount.Stomp.ShakeDir = id, 0, 0
	mount.Stomp.RunDir = 2*rand.Draw(0, 1) - 1
	mount.Stomp.RunTimer = rand.Draw(staggerLeast, staggerMost)
}

// loseRider frees a player whose rider has died or left.
func loseRider(id world.ID, s *Stomp, rider partner) {
	if rider.ID == s.Rider && (!systems.Alive(rider.Health) || rider.Stomp.Mount != id) {
		clearStomp(s)
	}
}

// crush hurts a stomped player on even ticks. A kill bounces the rider off.
func crush(s *Stomp, h *c.Health, death *c.Death, r world.Round, rider partner) {
	if rider.ID != s.Rider || r.Tick%2 != 0 {
		return
	}
	systems.Hurt(h, death, 1, rider.ID)
	if death.Died {
		launch(rider, killBounce)
		clearStomp(s)
	}
}

// stagger makes a stomped player run to and fro.
func stagger(s *Stomp, v *c.Velocity, rand *sim.Rand) {
	s.RunTimer--
	if s.RunTimer <= 0 {
		s.RunDir, s.RunTimer = -s.RunDir, rand.Draw(staggerLeast, staggerMost)
	}
	v.X = staggerSpeed * s.RunDir
}

// shake rewards pressing left and right in turn.
func shake(s *Stomp, in c.Input, last c.LastButtons) {
	if in.Left && !last.Left && s.ShakeDir != -1 {
		s.Shake, s.ShakeDir = s.Shake+shakeGain, -1
	}
	if in.Right && !last.Right && s.ShakeDir != 1 {
		s.Shake, s.ShakeDir = s.Shake+shakeGain, 1
	}
	s.Shake = max(s.Shake-1, 0)
}

// throwRider frees a player who has shaken enough.
func throwRider(s *Stomp, rider partner) {
	if rider.ID == s.Rider && s.Shake >= shakeGoal {
		launch(rider, shakeLooseSpeed)
		*s = Stomp{Cooldown: stompCooldown}
	}
}

// carryRider keeps a rider on top.
func carryRider(s Stomp, p c.Position, rider partner) {
	if rider.ID == s.Rider {
		rider.Position.X, rider.Position.Y = p.X, p.Y-rider.Size.H
		systems.Halt(rider.Velocity)
		rider.Footing.Grounded = true
	}
}

// partFrom cuts another player's links to this one.
func partFrom(id world.ID, other partner) {
	if other.Stomp.Mount == id {
		other.Stomp.Mount, other.Footing.Grounded = world.None, false
	}
	if other.Stomp.Rider == id {
		clearStomp(other.Stomp)
	}
}

// clearStomp forgets everything about a stomp but the cooldown.
func clearStomp(s *Stomp) { *s = Stomp{Cooldown: s.Cooldown} }

func launch(rider partner, speed int32) {
	rider.Stomp.Mount, rider.Footing.Grounded = world.None, false
	rider.Velocity.Y = -speed
}
