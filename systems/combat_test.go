package systems

import (
	"testing"

	"github.com/stretchr/testify/require"

	c "github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

const (
	rifle = iota
	scatter
	bomb
)

func arsenal() *c.Arsenal {
	return &c.Arsenal{Count: 3, Fired: 7, Models: [8]c.WeaponModel{
		rifle:   {Damage: 30, Speed: 512, Cooldown: 4, Lifetime: 9, Ammo: 6, Pellets: 1},
		scatter: {Speed: 256, Ammo: 2, Pellets: 3, Fan: 16, Lift: 5},
		bomb:    {Splash: 20, Radius: 40},
	}}
}

// target is entity 2, at the origin.
func target(h c.Health) Target {
	return Target{Other: world.Other{ID: 2}, Size: size, Health: &h, Death: &c.Death{}}
}

func TestAliveAndVulnerable(t *testing.T) {
	for h, want := range map[c.Health][2]bool{{}: {}, {Points: 1}: {true, true}, {Points: 1, Invincible: true}: {true, false}} {
		require.Equal(t, want, [2]bool{Alive(h), Vulnerable(h)})
	}
}

func TestHurt(t *testing.T) {
	h, death := c.Health{Points: 10, Invincible: true}, c.Death{}
	Hurt(&h, &death, 9, 1)
	require.Equal(t, []any{c.Health{Points: 1, Invincible: true}, c.Death{}}, []any{h, death})
	Hurt(&h, &death, 9, 2)
	require.Equal(t, []any{c.Health{}, c.Death{Died: true, Killer: 2}}, []any{h, death})
}

func TestWearOff(t *testing.T) {
	for h, want := range map[c.Health]c.Health{
		{Invincible: true, Grace: 2}: {Invincible: true, Grace: 1}, {Invincible: true, Grace: 1}: {}, {Invincible: true}: {}, {Grace: 2}: {Grace: 2},
	} {
		WearOff(&h)
		require.Equal(t, want, h)
	}
}

func TestEndGrace(t *testing.T) {
	h := c.Health{Points: 3, Grace: 5}
	EndGrace(&h)
	require.Equal(t, c.Health{Points: 3}, h)
}

func TestLoseLife(t *testing.T) {
	l := c.Lives{Left: 2}
	LoseLife(&l)
	require.EqualValues(t, 1, l.Left)
}

func TestCredit(t *testing.T) {
	for killer, want := range map[world.ID]int32{2: 1, 3: 0, world.None: 0} {
		var score c.Score
		Credit(c.Death{Died: true, Killer: killer}, Scorer{world.Other{ID: 2}, &score})
		require.Equal(t, want, score.Points)
	}
}

func TestCoolWeapon(t *testing.T) {
	for from, want := range map[int32]int32{2: 1, 0: 0} {
		w := c.Weapon{Cooldown: from}
		CoolWeapon(&w)
		require.Equal(t, want, w.Cooldown)
	}
}

func TestPullTriggerNeedsAReadyWeapon(t *testing.T) {
	for w, ready := range map[c.Weapon]bool{{Ammo: 1}: true, {}: false, {Ammo: 1, Cooldown: 1}: false} {
		var trigger c.Trigger
		PullTrigger(&trigger, w, c.Input{})
		require.Zero(t, trigger)
		PullTrigger(&trigger, w, c.Input{Buttons: c.Buttons{Shoot: true}})
		require.Equal(t, []bool{ready, ready}, []bool{Ready(w), trigger.Pulled})
	}
}

func TestMuzzle(t *testing.T) {
	trigger := c.Trigger{X: -256}
	Muzzle(&trigger, 2, c.Position{X: 100, Y: 100}, size, 8)
	require.Equal(t, c.Trigger{X: -256, From: c.Position{X: 100, Y: 110}, Owner: 2}, trigger)
}

func TestFire(t *testing.T) {
	fire := func(model int32, room int) (shots []Projectile, fired int32, rand sim.Rand) {
		a, spawner := arsenal(), world.NewSpawner(make([]Projectile, room))
		Fire(c.Trigger{X: 256, From: c.Position{X: 3}, Owner: 1}, c.Weapon{Model: model}, a, 8, &rand, &spawner)
		return spawner.Added(), a.Fired - 7, rand
	}
	shots, _, rand := fire(rifle, 4)
	require.Equal(t, []Projectile{{c.Position{X: 3}, c.Velocity{X: 512}, c.Lifetime{Left: 9}, c.Bullet{Serial: 7, Owner: 1}}}, shots)
	require.Zero(t, rand)

	shots, fired, _ := fire(scatter, 2)
	require.EqualValues(t, 2, fired)
	require.Equal(t, []c.Velocity{{X: 256, Y: -21}, {X: 256, Y: -5}}, []c.Velocity{shots[0].Velocity, shots[1].Velocity})

	_, fired, rand = fire(scatter, 0)
	require.Zero(t, fired)
	require.Zero(t, rand)
}

func TestSpendAmmo(t *testing.T) {
	w := c.Weapon{Ammo: 2}
	SpendAmmo(&w, arsenal())
	require.Equal(t, c.Weapon{Ammo: 1, Cooldown: 4}, w)
}

func TestDisarm(t *testing.T) {
	w := c.Weapon{Ammo: 2, Cooldown: 3}
	Disarm(&w)
	require.Equal(t, c.Weapon{Cooldown: 3}, w)
}

func TestNearDepot(t *testing.T) {
	depots := &c.Depots{Boxes: terrain().Walls}
	require.True(t, NearDepot(c.Position{X: 40, Y: 30}, size, depots))
	require.False(t, NearDepot(c.Position{X: 39, Y: 30}, size, depots))
}

func TestCollect(t *testing.T) {
	old := c.Weapon{Ammo: 1, Cooldown: 3}
	for _, tc := range []struct {
		x, wait, waitAfter int32
		want               c.Weapon
	}{{9, 0, 50, c.Weapon{Model: scatter, Ammo: 2}}, {10, 0, 0, old}, {9, 1, 1, old}} {
		w, crate := old, c.Crate{Model: scatter, Wait: tc.wait, Delay: 50}
		Collect(&w, c.Position{X: tc.x}, size, arsenal(), Supply{Size: size, Crate: &crate})
		require.Equal(t, []any{tc.want, tc.waitAfter}, []any{w, crate.Wait})
	}
}

func TestRestock(t *testing.T) {
	crate, rand, twin := c.Crate{Model: 7, Wait: 2}, sim.Rand{State: 5}, sim.Rand{State: 5}
	Restock(&crate, arsenal(), &rand)
	require.Equal(t, c.Crate{Model: 7, Wait: 1}, crate)
	Restock(&crate, arsenal(), &rand)
	Restock(&crate, arsenal(), &rand)
	require.Equal(t, c.Crate{Model: twin.Draw(0, 2)}, crate)
	require.Equal(t, twin, rand, "it draws once")
}

func TestAgeUntilSpent(t *testing.T) {
	life := c.Lifetime{Left: 1}
	require.False(t, Spent(life))
	Age(&life)
	require.True(t, Spent(life))
}

func TestCrash(t *testing.T) {
	for x, want := range map[int32]int32{49: 5, 50: 0} {
		life := c.Lifetime{Left: 5}
		Crash(&life, c.Position{X: x, Y: 60}, terrain())
		require.Equal(t, want, life.Left)
	}
}

func TestFizzleLeavesWhatSplashesToVanish(t *testing.T) {
	require.Equal(t, world.Remove, Fizzle(c.Lifetime{}, c.Bullet{Model: rifle}, arsenal()))
	require.Equal(t, world.Keep, Fizzle(c.Lifetime{Left: 1}, c.Bullet{Model: rifle}, arsenal()))
	require.Equal(t, world.Keep, Fizzle(c.Lifetime{}, c.Bullet{Model: bomb}, arsenal()))
	require.Equal(t, world.Remove, Vanish())
}

func TestSplash(t *testing.T) {
	for name, tc := range map[string]struct {
		x          int32
		owner      world.ID
		invincible bool
		want       int32
	}{
		"at the centre": {5, 1, false, 80}, "half way": {-15, 1, false, 90}, "at the rim": {44, 1, false, 99},
		"out of reach": {45, 1, false, 100}, "the owner": {5, 2, false, 100}, "invincible": {5, 1, true, 100},
	} {
		victim := target(c.Health{Points: 100, Invincible: tc.invincible})
		Splash(c.Bullet{Model: bomb, Owner: tc.owner}, c.Position{X: tc.x, Y: 10}, arsenal(), victim)
		require.Equal(t, tc.want, victim.Health.Points, name)
	}
}

func TestHit(t *testing.T) {
	well := c.Health{Points: 100}
	for name, tc := range map[string]struct {
		x      int32
		owner  world.ID
		health c.Health
		damage int32
	}{
		"on the border": {10, 1, well, 30}, "a miss": {11, 1, well, 0}, "the owner": {5, 2, well, 0},
		"invincible": {5, 1, c.Health{Points: 100, Invincible: true}, 0}, "dead": {5, 1, c.Health{}, 0},
	} {
		victim := target(tc.health)
		fate := Hit(c.Bullet{Owner: tc.owner}, c.Position{X: tc.x}, arsenal(), victim)
		require.Equal(t, []any{world.Fate(tc.damage > 0), tc.health.Points - tc.damage}, []any{fate, victim.Health.Points}, name)
	}
}

func TestSense(t *testing.T) {
	for _, tc := range []struct {
		x, life int32
		owner   world.ID
		want    bool
	}{{10, 1, 1, true}, {11, 1, 1, false}, {10, 1, 2, false}, {99, 0, 1, true}} {
		var impact c.Impact
		Sense(&impact, c.Lifetime{Left: tc.life}, c.Bullet{Owner: tc.owner}, c.Position{X: tc.x}, Hitbox{Other: world.Other{ID: 2}, Size: size})
		require.Equal(t, tc.want, impact.Sensed, tc)
	}
}
