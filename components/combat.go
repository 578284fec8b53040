package components

import (
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

// Health keeps an entity alive while it has Points.
type Health struct {
	Points     int32 `range:"0..8191"`
	Invincible bool
	Grace      int32 `range:"0..8191"` // ticks until invincibility ends
}

// Death is the event of losing the last health point.
type Death struct {
	Died   bool
	Killer world.ID
}

// Weapon is the weapon in hand. Without ammo there is none, whatever its Model.
type Weapon struct {
	Model          int32 `range:"0..7"` // a row of the Arsenal
	Ammo, Cooldown int32 `range:"0..8191"`
}

// Trigger is the event of firing. The steps that handle it fill in the rest.
type Trigger struct {
	Pulled bool
	X, Y   int32    // the direction, a fixed-point unit vector
	From   Position // where the projectiles start
	Owner  world.ID
}

// WeaponModel is one row of an Arsenal.
type WeaponModel struct {
	Damage, Speed, Cooldown, Lifetime, Ammo, Pellets int32

	Fan, Jitter, Lift int32 // how pellets scatter, as fractions of Speed
	Splash, Radius    int32 // the damage and reach of a miss
}

// Arsenal is a game's table of weapons, a resource.
type Arsenal struct {
	Count  int32
	Models [8]WeaponModel
	Fired  int32 `range:"0..8191"` // projectiles so far
}

// Bullet is where a projectile came from.
type Bullet struct {
	Serial int32 `range:"0..8191"`
	Model  int32 `range:"0..7"`
	Owner  world.ID
}

// Lifetime is the number of ticks until an entity is spent.
type Lifetime struct {
	Left int32 `range:"0..8191"`
}

// Impact is the event that some projectile is spent or in a body. It is a resource.
type Impact struct{ Sensed bool }

// Depots are the boxes of the crates that never move, a resource.
type Depots struct{ sim.Boxes }

// Crate offers a weapon while Wait is 0.
type Crate struct {
	Model int32 `range:"0..7"`
	Wait  int32 `range:"0..8191"`
	Delay int32 // the wait after it is taken
}
