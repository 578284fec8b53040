package duel

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	c "github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/world"
)

// randomSetup favours the ends of each range, and small maps, where the players meet.
func randomSetup(random *rand.Rand) *Setup {
	between := func(lo, hi int32) int32 {
		return []int32{lo, hi, lo + random.Int32N(hi-lo+1), lo + random.Int32N(hi-lo+1)}[random.IntN(4)]
	}
	side := []int32{128, 320, 2048}[random.IntN(3)]
	m := Map{Width: between(64, side), Height: between(64, side)}
	for i := range between(0, 8) {
		m.Platforms[i] = [4]int32{between(0, side), between(0, side), between(1, side), between(1, side/4)}
	}
	for i := range m.Spawns {
		m.Spawns[i] = [2]int32{between(0, side), between(0, side)}
	}
	for i := range m.Pickups {
		m.Pickups[i] = [2]int32{between(0, m.Width), between(0, m.Height)}
	}
	return &Setup{m, Config{Lives: between(1, 9), Duration: between(200, 900), SuddenDeath: between(0, 1200)}}
}

// masher is a player who holds random inputs for a few ticks each.
func masher(random *rand.Rand) func(*State) c.Input {
	var in c.Input
	hold := 1 + random.IntN(12)
	return func(*State) c.Input {
		if random.IntN(hold) == 0 {
			bits := random.Uint32()
			in.Buttons = c.Buttons{Left: bits&1 != 0, Right: bits&2 != 0, Jump: bits&4 != 0, Shoot: bits&24 != 0}
			in.AimX, in.AimY = int8(bits>>8)*int8(bits>>5&1), int8(bits>>16)*int8(bits>>6&1)
		}
		return in
	}
}

func TestLegalPlayStaysInRangeAndFollowsTheDefinition(t *testing.T) {
	interpret, err := Game.Interpret()
	require.NoError(t, err)
	random := rand.New(rand.NewPCG(3, 3))
	var aboveMap, spawned bool
	for round := range 150 {
		setup := randomSetup(random)
		play, err := Game.NewPlay(setup, 2, random.Uint32())
		require.NoError(t, err)
		players := []func(*State) c.Input{masher(random), masher(random)}
		if round%3 == 0 {
			players[1] = newBot(1, random.Uint64())
		}
		for s, reference := &play.State, play.State; !s.Round.Over; {
			inputs := []c.Input{players[0](s), players[1](s)}
			for seat, in := range inputs {
				require.NoError(t, play.Submit(seat, in))
			}
			require.NoError(t, play.Step())
			require.NoError(t, play.Check(), setup)
			if round%5 == 0 {
				interpret(&reference, inputs)
				require.True(t, reference == *s, "round %d, tick %d: the generated tick differs", round, s.Round.Tick)
			}
			aboveMap, spawned = aboveMap || s.Players[0].Position.Y < 0, spawned || s.Shots.Len() > 5
		}
	}
	require.True(t, aboveMap && spawned, "the rounds must reach a rider above the map, and a busy pool")
}

// The players stand on the pickups and never stop firing, to stretch the counters.
func TestTheLongestRoundStaysInRange(t *testing.T) {
	m := Map{Width: 2048, Height: 2048, Spawns: [2][2]int32{{0, 2048}, {2048, 2048}}}
	m.Pickups = [4][2]int32{{0, 2048}, {0, 2048}, {2048, 2048}, {2048, 2048}}
	play, err := Game.NewPlay(&Setup{m, Config{Lives: 9, Duration: 7200, SuddenDeath: 7200}}, 2, 1)
	require.NoError(t, err)
	for seat := range 2 {
		require.NoError(t, play.Submit(seat, c.Input{Buttons: c.Buttons{Shoot: true}, AimY: -1}))
	}
	for !play.Round().Over {
		require.NoError(t, play.Step())
		require.NoError(t, play.Check())
	}
	require.EqualValues(t, 7200, play.Round().Tick)
}

func TestBotsPlayAnOrdinaryGame(t *testing.T) {
	for round := range Game.Setups {
		var ticks, flying, shots, pickups, stomps, onPlatform int
		wins := map[world.Winner]int{}
		for seed := range 10 {
			setup, err := Game.Setup(round)
			require.NoError(t, err)
			transcript, err := Game.PlayBots(setup, 2, uint32(seed), uint64(seed))
			require.NoError(t, err)
			s, inputs, err := Game.Decode(transcript)
			require.NoError(t, err)
			step, err := Game.Stepper()
			require.NoError(t, err)
			for _, row := range inputs {
				before := s.Players
				step(s, row)
				ticks, flying = ticks+1, flying+s.Shots.Len()
				for seat, p := range s.Players {
					shots += count(p.Weapon.Cooldown > before[seat].Weapon.Cooldown)
					pickups += count(p.Ammo > before[seat].Ammo)
					stomps += count(Stomped(&p.Stomp) && Free(&before[seat].Stomp))
					onPlatform += count(p.Grounded && p.Mount == world.None && p.Position.Y < 400*px)
				}
			}
			wins[s.Round.Result()]++
		}
		require.InDelta(t, 1100, ticks/10, 500, "ticks a round")
		require.InDelta(t, 1.2, float64(flying)/float64(ticks), 0.5, "projectiles in flight")
		require.InDelta(t, 0.02, float64(shots)/float64(ticks), 0.008, "shots a tick")
		require.Greater(t, pickups, 20)
		require.Greater(t, stomps, 4)
		require.Greater(t, onPlatform, ticks/20)
		require.Len(t, wins, 2)
	}
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

// These change with the rules, the state's layout or the bots. A change to either of the
// first two also stops every recorded transcript with hashes from replaying.
func TestBotRoundsEndInPinnedStates(t *testing.T) {
	var got []string
	for round := range Game.Setups {
		play, err := Game.NewPlay(&Game.Setups[round], 2, uint32(round))
		require.NoError(t, err)
		require.NoError(t, play.RunBots(7))
		got = append(got, play.Hash().String())
	}
	require.Equal(t, []string{
		"5dcb9ed9303e01ad78044f266b135f5fced92e6cea718adff85d56adff6f6f59",
		"abf23a2ae2dad9d906f79b2706b2c1e8bdcefe185583d3ad7a433b7c31bedd9c",
		"305e352e30b13bbafb0ecc6dab0b2a11326301e5263ec219bab163b46d38c437",
	}, got)
}
