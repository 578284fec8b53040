package duel

import (
	"testing"

	"github.com/stretchr/testify/require"

	c "github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/world"
)

// A bout is a round on the arena that a test arranges by hand.
type bout struct {
	*State
	t    *testing.T
	play *world.Play[State, Setup, c.Input]
	a, b *Player
}

func newBout(t *testing.T, config Config) bout {
	play, err := Game.NewPlay(&Setup{builtIn["arena"], config}, 2, 1)
	require.NoError(t, err)
	return bout{&play.State, t, play, &play.State.Players[0], &play.State.Players[1]}
}

// run holds the inputs for some ticks.
func (d bout) run(ticks int, a, b c.Input) {
	d.t.Helper()
	require.NoError(d.t, d.play.Submit(0, a))
	require.NoError(d.t, d.play.Submit(1, b))
	for range ticks {
		require.NoError(d.t, d.play.Step())
		require.NoError(d.t, d.play.Check())
	}
}

func (d bout) wait(ticks int) { d.t.Helper(); d.run(ticks, c.Input{}, c.Input{}) }

// plant puts a still projectile of the other player's in the middle of a seat's body.
func (d bout) plant(seat int, model, lifetime int32) {
	at := centre(d.Players[seat].Position, d.Players[seat].Size)
	d.Shots.Add(Shot{
		Position: c.Position{X: at.x, Y: at.y}, Lifetime: c.Lifetime{Left: lifetime},
		Bullet: c.Bullet{Model: model, Owner: world.Seat(1 - seat)},
	})
}

// stomp drops player 0 on player 1.
func (d bout) stomp() {
	d.a.Position = c.Position{X: d.b.Position.X, Y: d.b.Position.Y - d.a.H}
	d.wait(1)
	require.Equal(d.t, []world.ID{2, 1}, []world.ID{d.a.Mount, d.b.Rider})
}

var fire = c.Input{Buttons: c.Buttons{Shoot: true}}

func TestEverySplashComesBeforeAnyHit(t *testing.T) {
	d := newBout(t, standard)
	d.b.Health.Points = 1
	d.plant(1, pistol, 9)
	d.plant(1, rocket, 1)
	d.wait(1)
	require.Zero(t, d.b.Health.Points)
	require.Equal(t, 1, d.Shots.Len(), "the newer rocket's splash kills, so the older bullet flies on")
}

func TestADirectRocketHitDoesNotSplash(t *testing.T) {
	d := newBout(t, standard)
	d.plant(1, rocket, 9)
	d.wait(1)
	require.EqualValues(t, 50, d.b.Health.Points)
}

func TestInvincibilityStopsShotsUntilItWearsOff(t *testing.T) {
	d := newBout(t, standard)
	d.b.Invincible, d.b.Grace = true, 3
	d.plant(1, pistol, 9)
	d.plant(1, rocket, 1)
	d.wait(2)
	require.Equal(t, c.Health{Points: 100, Invincible: true, Grace: 1}, d.b.Health)
	d.wait(1)
	require.Equal(t, c.Health{Points: 80}, d.b.Health)
}

func TestAFullPoolCostsAmmoButNoIDsOrDraws(t *testing.T) {
	for room := range int32(3) {
		d := newBout(t, standard)
		for d.Shots.Room() > int(room) {
			d.Shots.Add(Shot{Position: c.Position{X: 9 * px, Y: 9 * px}, Lifetime: c.Lifetime{Left: 9}})
		}
		rand := d.Rand
		for range room {
			rand.Draw(-6, 6)
		}
		d.a.Weapon = c.Weapon{Model: shotgun, Ammo: 6}
		d.run(1, fire, c.Input{})
		require.Equal(t, c.Weapon{Model: shotgun, Ammo: 5, Cooldown: 30}, d.a.Weapon)
		require.Equal(t, []any{24, room, rand}, []any{d.Shots.Len(), d.Arsenal.Fired, d.Rand})
	}
}

func TestAim(t *testing.T) {
	for _, tc := range []struct {
		in         c.Input
		wall, x, y int32
	}{
		{c.Input{}, 0, -256, 0}, {c.Input{AimY: -5}, 0, 0, -256}, {c.Input{AimX: 127, AimY: 1}, 0, 181, 181},
		{c.Input{AimX: -1}, -1, 256, 0},
	} {
		var trigger c.Trigger
		Aim(&trigger, tc.in, c.Facing{Dir: -1}, c.Footing{Wall: tc.wall})
		require.Equal(t, c.Trigger{X: tc.x, Y: tc.y}, trigger)
	}
}

func TestPlayerZeroGetsASharedPickup(t *testing.T) {
	d := newBout(t, standard)
	d.a.Position.X, d.b.Position.X = 452*px, 452*px
	d.wait(1)
	require.Equal(t, []c.Weapon{{Model: rocket, Ammo: 4}, {}}, []c.Weapon{d.a.Weapon, d.b.Weapon})
	require.EqualValues(t, 299, d.Pickups[3].Wait)
}

func TestAKillLingersThenClearsTheStage(t *testing.T) {
	d := newBout(t, standard)
	d.a.Health.Points, d.b.Ammo = 80, 3
	d.plant(0, sniper, 9)
	d.plant(0, pistol, 9)
	d.wait(30)
	require.Equal(t, world.Round{Tick: 30, Players: 2, Winner: 2}, d.Round)
	require.EqualValues(t, 8, d.Shots.At(0).Left, "projectiles stand still")
	d.wait(1)
	require.True(t, d.Round.Over)
	require.Equal(t, []int32{0, 1, 0, 0}, []int32{d.a.Lives.Left, d.b.Score.Points, d.b.Ammo, int32(d.Shots.Len())})
	require.Empty(t, pickups(d.State))
}

func TestPlayerZeroWinsADoubleKill(t *testing.T) {
	d := newBout(t, standard)
	d.a.Health.Points, d.b.Health.Points = 1, 1
	d.plant(0, pistol, 9)
	d.plant(1, pistol, 9)
	d.wait(1)
	require.Equal(t, []int32{1, 1, 1}, []int32{int32(d.Round.Winner), d.a.Score.Points, d.b.Score.Points})
}

func TestAStompCrushesOnEvenTicks(t *testing.T) {
	d := newBout(t, standard)
	d.b.Health.Points = 3
	d.stomp()
	d.wait(4)
	require.EqualValues(t, 1, d.b.Health.Points)
	require.Equal(t, c.Position{X: d.b.Position.X, Y: d.b.Position.Y - 32*px}, d.a.Position)
	d.wait(1)
	require.Equal(t, []int32{0, 1, -1344}, []int32{d.b.Lives.Left, d.a.Score.Points, d.a.Velocity.Y})
	require.Equal(t, []Stomp{{}, {}}, []Stomp{d.a.Stomp, d.b.Stomp})
}

func TestSevenQuickShakesThrowARider(t *testing.T) {
	d := newBout(t, standard)
	d.stomp()
	for i := range 7 {
		require.True(t, Stomped(&d.b.Stomp))
		d.run(1, c.Input{}, c.Input{Buttons: c.Buttons{Left: i%2 == 0, Right: i%2 == 1}})
	}
	require.Equal(t, []Stomp{{}, {Cooldown: 90}}, []Stomp{d.a.Stomp, d.b.Stomp})
	require.EqualValues(t, -2688, d.a.Velocity.Y)
}

func TestShootingEitherPartnerEndsAStomp(t *testing.T) {
	for seat := range 2 {
		d := newBout(t, standard)
		d.stomp()
		d.Players[seat].Health.Points = 50
		d.plant(seat, sniper, 9)
		d.wait(1)
		require.Equal(t, []Stomp{{}, {}}, []Stomp{d.a.Stomp, d.b.Stomp})
	}
}

func TestTheZoneKillsWithoutAScore(t *testing.T) {
	d := newBout(t, Config{Lives: 2, Duration: 1800})
	d.b.Position.X = 468 * px // its centre is the map's, which is never outside
	for d.Clock.Lingering == 0 {
		d.wait(1)
	}
	require.Equal(t, []int32{2, 1, 100, 0}, []int32{int32(d.Round.Winner), d.a.Lives.Left, d.b.Health.Points, d.b.Score.Points})
}

func TestTimeUpGoesByLivesThenHealthThenSeat(t *testing.T) {
	for _, tc := range []struct {
		lives, health int32
		want          world.Winner
	}{{3, 1, 1}, {1, 101, 0}, {2, 101, 1}, {2, 100, 0}} {
		d := newBout(t, Config{Lives: 2, Duration: 5, SuddenDeath: 9})
		d.b.Lives.Left, d.b.Health.Points = tc.lives, tc.health
		d.wait(5)
		require.True(t, d.Round.Over)
		require.Equal(t, tc.want, d.Round.Result())
	}
}

func TestWhatIsPosted(t *testing.T) {
	description, err := Game.Describe()
	require.NoError(t, err)
	posted := map[string]int{}
	for _, f := range description.Posted() {
		posted[f.Component]++
	}
	require.Equal(t, map[string]int{
		"components.Position": 6, "components.Velocity": 6, "components.Weapon": 6,
		"components.Health": 6, "components.Lives": 2, "components.Score": 2,
	}, posted)
}
