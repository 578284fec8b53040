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

// Partner is the other player in a stomp.
type Partner struct {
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

// Stomped is the condition of being ridden. The conditions take a pointer only to save a copy.
func Stomped(s *Stomp) bool { return s.Rider != world.None }

// Free is the condition of not being ridden.
func Free(s *Stomp) bool { return s.Rider == world.None }

// Mobile is the condition of being alive and riding nobody.
func Mobile(s *Stomp, h c.Health) bool { return systems.Alive(h) && s.Mount == world.None }

// CanStomp is the condition of falling, with no part in a stomp.
func CanStomp(s *Stomp, h c.Health, v c.Velocity) bool { return Mobile(s, h) && Free(s) && v.Y > 0 }

// CoolStomp counts down a free player's immunity to stomps.
func CoolStomp(s *Stomp) {
	if s.Cooldown > 0 && Free(s) {
		s.Cooldown--
	}
}

// BeginStomp lands a player on another's head.
func BeginStomp(id world.ID, s *Stomp, p *c.Position, v *c.Velocity, f *c.Footing, size c.Size,
	rand *sim.Rand, mount Partner,
) {
	feet, head := systems.Body(*p, size), systems.Body(*mount.Position, mount.Size)
	depth := feet.Bottom() - head.Y
	onHead := depth >= 0 && depth <= stompDepth && feet.X < head.Right() && head.X < feet.Right()
	if !onHead || !systems.Alive(mount.Health) || Stomped(mount.Stomp) || mount.Stomp.Cooldown > 0 {
		return
	}
	sim.Rare()
	s.Mount, f.Grounded = mount.ID, true
	p.Y, v.Y = head.Y-size.H, 0
	mount.Stomp.Rider, mount.Stomp.Shake, mount.Stomp.ShakeDir = id, 0, 0
	mount.Stomp.RunDir = 2*rand.Draw(0, 1) - 1
	mount.Stomp.RunTimer = rand.Draw(staggerLeast, staggerMost)
}

// LoseRider frees a player whose rider has died or left.
func LoseRider(id world.ID, s *Stomp, rider Partner) {
	if rider.ID == s.Rider && (!systems.Alive(rider.Health) || rider.Stomp.Mount != id) {
		ClearStomp(s)
	}
}

// Crush hurts a stomped player on even ticks. A kill bounces the rider off.
func Crush(s *Stomp, h *c.Health, death *c.Death, r world.Round, rider Partner) {
	if rider.ID != s.Rider || r.Tick%2 != 0 {
		return
	}
	systems.Hurt(h, death, 1, rider.ID)
	if death.Died {
		launch(rider, killBounce)
		ClearStomp(s)
	}
}

// Stagger makes a stomped player run to and fro.
func Stagger(s *Stomp, v *c.Velocity, rand *sim.Rand) {
	s.RunTimer--
	if s.RunTimer <= 0 {
		s.RunDir, s.RunTimer = -s.RunDir, rand.Draw(staggerLeast, staggerMost)
	}
	v.X = staggerSpeed * s.RunDir
}

// Shake rewards pressing left and right in turn.
func Shake(s *Stomp, in c.Input, last c.LastButtons) {
	if in.Left && !last.Left && s.ShakeDir != -1 {
		s.Shake, s.ShakeDir = s.Shake+shakeGain, -1
	}
	if in.Right && !last.Right && s.ShakeDir != 1 {
		s.Shake, s.ShakeDir = s.Shake+shakeGain, 1
	}
	s.Shake = max(s.Shake-1, 0)
}

// ThrowRider frees a player who has shaken enough.
func ThrowRider(s *Stomp, rider Partner) {
	if rider.ID == s.Rider && s.Shake >= shakeGoal {
		launch(rider, shakeLooseSpeed)
		*s = Stomp{Cooldown: stompCooldown}
	}
}

// CarryRider keeps a rider on top.
func CarryRider(s Stomp, p c.Position, rider Partner) {
	if rider.ID == s.Rider {
		rider.Position.X, rider.Position.Y = p.X, p.Y-rider.Size.H
		systems.Halt(rider.Velocity)
		rider.Footing.Grounded = true
	}
}

// PartFrom cuts another player's links to this one.
func PartFrom(id world.ID, other Partner) {
	if other.Stomp.Mount == id {
		other.Stomp.Mount, other.Footing.Grounded = world.None, false
	}
	if other.Stomp.Rider == id {
		ClearStomp(other.Stomp)
	}
}

// ClearStomp forgets everything about a stomp but the cooldown.
func ClearStomp(s *Stomp) { *s = Stomp{Cooldown: s.Cooldown} }

func launch(rider Partner, speed int32) {
	rider.Stomp.Mount, rider.Footing.Grounded = world.None, false
	rider.Velocity.Y = -speed
}
