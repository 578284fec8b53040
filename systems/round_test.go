package systems

import (
	"testing"

	"github.com/stretchr/testify/require"

	c "github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/world"
)

var zone = c.Zone{Start: 100, Closing: 40, Period: 10, Ramp: 8}

func TestDecideThenLinger(t *testing.T) {
	r, clock := world.Round{}, c.Clock{Linger: 2}
	phases := func() []bool { return []bool{Playing(r, clock), Lingering(clock), Over(r)} }
	require.Equal(t, []bool{true, false, false}, phases())
	Decide(&r, &clock, 2)
	Linger(&r, &clock)
	require.Equal(t, []bool{false, true, false}, phases())
	Linger(&r, &clock)
	require.Equal(t, []bool{false, false, true}, phases())
	require.EqualValues(t, 2, r.Winner)

	r = world.Round{}
	Decide(&r, &c.Clock{}, 1)
	require.True(t, r.Over, "with no linger it ends at once")
}

func TestTimeUp(t *testing.T) {
	require.False(t, TimeUp(world.Round{Tick: 9}, c.Clock{Duration: 10}))
	require.True(t, TimeUp(world.Round{Tick: 10}, c.Clock{Duration: 10}))
	require.False(t, TimeUp(world.Round{Tick: 10}, c.Clock{Duration: 10, Lingering: 1}))
}

func TestLastWithLives(t *testing.T) {
	for lives, want := range map[[3]c.Lives]world.ID{{{Left: 1}, {}, {Left: 2}}: world.None, {2: {Left: 2}}: 3, {}: 1} {
		var r world.Round
		LastWithLives(&r, &c.Clock{}, lives[:])
		require.Equal(t, world.Round{Over: want != world.None, Winner: want}, r)
	}
}

func TestLastAlive(t *testing.T) {
	for health, want := range map[[3]c.Health]world.ID{{{Points: 1}, {Points: 1}}: world.None, {2: {Points: 1}}: 3, {}: 2} {
		var r world.Round
		LastAlive(&r, &c.Clock{}, health[:], []c.Score{{}, {Points: 4}, {}})
		require.Equal(t, world.Round{Over: want != world.None, Winner: want}, r)
	}
}

func TestTopScoreWins(t *testing.T) {
	var r world.Round
	TopScoreWins(&r, []c.Score{{Points: 1}, {Points: 4}, {Points: 4}})
	require.Equal(t, world.Round{Over: true, Winner: 2}, r)
}

func TestSuddenDeath(t *testing.T) {
	require.False(t, SuddenDeath(world.Round{Tick: 99}, c.Clock{}, zone))
	require.True(t, SuddenDeath(world.Round{Tick: 100}, c.Clock{}, zone))
	require.False(t, SuddenDeath(world.Round{Tick: 100}, c.Clock{Lingering: 1}, zone))
}

func TestCloseZone(t *testing.T) {
	for tick, want := range map[int32]int32{100: 0, 120: 50, 140: 100, 999: 100} {
		z := zone
		CloseZone(&z, world.Round{Tick: tick}, terrain(), 8)
		require.Equal(t, want, z.Inset)
	}
}

func TestZoneBurns(t *testing.T) {
	for tick, want := range map[int32]bool{90: false, 100: false, 109: false, 110: true} {
		require.Equal(t, want, ZoneBurns(zone, world.Round{Tick: tick}))
	}
}

func TestBurn(t *testing.T) {
	z := zone
	z.Inset = 50
	for _, tc := range []struct{ x, tick, want int32 }{{45, 140, 9}, {44, 101, 8}, {44, 999, 4}, {145, 140, 9}, {146, 140, 4}} {
		h := c.Health{Points: 9}
		Burn(&h, &c.Death{}, c.Position{X: tc.x}, size, z, world.Round{Tick: tc.tick}, terrain())
		require.Equal(t, tc.want, h.Points, tc)
	}
}
