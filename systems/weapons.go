package systems

import (
	c "github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

// Projectile is what Fire spawns.
type Projectile struct {
	c.Position
	c.Velocity
	c.Lifetime
	c.Bullet
}

// Supply is a body that offers a weapon.
type Supply struct {
	world.Other
	Position c.Position
	Size     c.Size
	Crate    *c.Crate
}

// Ready is the condition of having a weapon that can fire.
func Ready(weapon c.Weapon) bool { return weapon.Ammo > 0 && weapon.Cooldown == 0 }

// CoolWeapon counts down to the next shot.
func CoolWeapon(weapon *c.Weapon) {
	if weapon.Cooldown > 0 {
		weapon.Cooldown--
	}
}

// PullTrigger raises Trigger while the button is down and the weapon is ready.
func PullTrigger(t *c.Trigger, weapon c.Weapon, in c.Input) {
	if in.Shoot && Ready(weapon) {
		t.Pulled = true
	}
}

// Muzzle says who is firing, and from where: the edge of the body, along the aim.
func Muzzle(t *c.Trigger, id world.ID, p c.Position, size c.Size, scale sim.Scale) {
	p.X += size.W/2 + scale.Mul(t.X, size.W/2)
	p.Y += size.H/2 + scale.Mul(t.Y, size.H/2)
	t.From, t.Owner = p, id
}

// Fire spawns as many of the weapon's pellets as fit. Only a weapon with several draws random numbers.
func Fire(t c.Trigger, weapon c.Weapon, arsenal *c.Arsenal, scale sim.Scale, rand *sim.Rand, shots *world.Spawner[Projectile]) {
	w := arsenal.Models[weapon.Model]
	for i := range w.Pellets {
		if shots.Full() {
			return
		}
		v := c.Velocity{X: scale.Mul(t.X, w.Speed), Y: scale.Mul(t.Y, w.Speed)}
		if w.Pellets > 1 {
			spread := scale.Mul(w.Fan*(i-w.Pellets/2)+rand.Draw(-w.Jitter, w.Jitter), w.Speed)
			v.X += scale.Mul(-t.Y, spread)
			v.Y += scale.Mul(t.X, spread) - scale.Mul(w.Lift, w.Speed)
		}
		bullet := c.Bullet{Serial: arsenal.Fired, Model: weapon.Model, Owner: t.Owner}
		shots.Add(Projectile{t.From, v, c.Lifetime{Left: w.Lifetime}, bullet})
		arsenal.Fired++
	}
}

// SpendAmmo pays for a shot.
func SpendAmmo(weapon *c.Weapon, arsenal *c.Arsenal) {
	weapon.Ammo--
	weapon.Cooldown = arsenal.Models[weapon.Model].Cooldown
}

// Disarm takes a weapon away.
func Disarm(weapon *c.Weapon) { weapon.Ammo = 0 }

// NearDepot is the condition of touching a place where a crate stands.
func NearDepot(p c.Position, size c.Size, depots *c.Depots) bool { return depots.Touch(Body(p, size)) }

// Collect takes the weapon from a crate that a body overlaps.
func Collect(weapon *c.Weapon, p c.Position, size c.Size, arsenal *c.Arsenal, from Supply) {
	if crate := from.Crate; crate.Wait == 0 && Body(p, size).Overlaps(Body(from.Position, from.Size)) {
		*weapon = c.Weapon{Model: crate.Model, Ammo: arsenal.Models[crate.Model].Ammo}
		crate.Wait = crate.Delay
	}
}

// Restock counts a taken crate down, then fills it with a random weapon.
func Restock(crate *c.Crate, arsenal *c.Arsenal, rand *sim.Rand) {
	if crate.Wait == 1 {
		sim.Rare()
		crate.Model = rand.Draw(0, arsenal.Count-1)
	}
	if crate.Wait > 0 {
		crate.Wait--
	}
}
