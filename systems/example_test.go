package systems_test

import (
	"fmt"

	c "github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/systems"
	"github.com/tickproof/tickproof/world"
)

func ExampleGravity() {
	v := c.Velocity{Y: 3000}
	systems.Gravity(&v, c.Weight{Pull: 128, Terminal: 3072})
	fmt.Println(v.Y)
	// Output: 3072
}

func ExampleHit() {
	arsenal := c.Arsenal{Models: [8]c.WeaponModel{{Damage: 20}}}
	health, death := c.Health{Points: 15}, c.Death{}
	target := systems.Target{Other: world.Other{ID: 2}, Size: c.Size{W: 9, H: 9}, Health: &health, Death: &death}
	fate := systems.Hit(c.Bullet{Owner: 1}, c.Position{X: 9, Y: 4}, &arsenal, target)
	fmt.Println(fate == world.Remove, health.Points, death.Killer)
	// Output: true 0 1
}

func ExampleFire() {
	arsenal := c.Arsenal{Models: [8]c.WeaponModel{{Speed: 1792, Pellets: 5}}}
	shots := world.NewSpawner(make([]systems.Projectile, 3))
	systems.Fire(c.Trigger{X: 256}, c.Weapon{}, &arsenal, 8, &sim.Rand{}, &shots)
	fmt.Println(len(shots.Added()), "of 5 pellets fit")
	// Output: 3 of 5 pellets fit
}
