package rink_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/games/rink"
	"github.com/tickproof/tickproof/games/rink/circuit"
	"github.com/tickproof/tickproof/world"
)

type play = world.Play[rink.State, rink.Setup, rink.Input]

// randomRound favours the ends of each range, and small rinks, where the skaters meet.
func randomRound(t *testing.T, random *rand.Rand, players int, longest int32) *play {
	between := func(lo, hi int32) int32 {
		return []int32{lo, hi, lo + random.Int32N(hi-lo+1), lo + random.Int32N(hi-lo+1)}[random.IntN(4)]
	}
	side := []int32{128, 256, 768}[random.IntN(3)]
	p, err := rink.Game.NewPlay(&rink.Setup{
		Width: between(128, side), Height: between(128, side), Slide: between(0, 1000), Wander: between(0, 16),
		Goal: between(1, 9), Duration: between(longest/2, longest),
	}, players, random.Uint32())
	require.NoError(t, err)
	return p
}

// mash plays to the end with random inputs, each held for a few ticks, and calls visit after each tick.
func mash(t *testing.T, p *play, random *rand.Rand, visit func(inputs []rink.Input)) {
	axis := func() int8 { return []int8{-127, 0, 127, int8(random.IntN(255) - 127)}[random.IntN(4)] }
	inputs, hold := make([]rink.Input, p.Round().Players), 1+random.IntN(30)
	for !p.Round().Over {
		for seat := range inputs {
			if random.IntN(hold) == 0 {
				buttons := rink.Buttons{Brake: random.IntN(4) == 0, Hop: random.IntN(4) == 0, Throw: random.IntN(2) == 0}
				inputs[seat] = rink.Input{Buttons: buttons, X: axis(), Y: axis()}
			}
			require.NoError(t, p.Submit(seat, inputs[seat]))
		}
		require.NoError(t, p.Step())
		require.NoError(t, p.Check())
		visit(inputs)
	}
}

func TestLegalPlayStaysInRangeAndFollowsTheDefinition(t *testing.T) {
	interpret, err := rink.Game.Interpret()
	require.NoError(t, err)
	random, results := rand.New(rand.NewPCG(4, 1)), map[world.Winner]bool{}
	for round := range 140 {
		p := randomRound(t, random, 2+round%7, 600)
		reference := p.State
		mash(t, p, random, func(inputs []rink.Input) {
			if round%10 == 0 {
				interpret(&reference, inputs)
				require.True(t, reference == p.State, "round %d, tick %d: the generated tick differs", round, p.Round().Tick)
			}
		})
		require.Less(t, int32(p.Round().Result()), p.Round().Players)
		results[p.Round().Result()] = true
	}
	require.Len(t, results, 9, "every seat must win a round, and one must be drawn")
}

// Profile solves every constraint, and holds each chunk's last state against the native one.
func TestTheCircuitAgreesOnRandomRounds(t *testing.T) {
	chunk, err := circuit.Program.Circuit(17)
	require.NoError(t, err)
	random, used := rand.New(rand.NewPCG(4, 2)), map[string]bool{}
	for players := 2; players <= 8; players++ {
		p := randomRound(t, random, players, 160)
		mash(t, p, random, func([]rink.Input) {})
		profile, err := chunk.Profile(t.Context(), p.Transcript(), nil)
		require.NoError(t, err, "%d players", players)
		require.EqualValues(t, p.Round().Tick, profile.Ticks)
		for _, cost := range profile.Systems {
			used[cost.Name] = used[cost.Name] || cost.Constraints > 0
		}
	}
	for _, rare := range []string{"systems.Fire", "rink.splat", "systems.Credit", "rink.drawOnTie"} {
		require.True(t, used[rare], "the rounds must reach %s", rare)
	}
}

// Thrust across the motion adds speed without limit, so only the boards keep it in range.
func TestTheLongestRoundOfStrafingStaysInRange(t *testing.T) {
	p, err := rink.Game.NewPlay(&rink.Setup{Width: 768, Height: 768, Wander: 16, Goal: 99, Duration: 7200}, 8, 1)
	require.NoError(t, err)
	fastest := 0.0
	for !p.Round().Over {
		for seat, skater := range p.State.Skaters {
			x, y := float64(skater.Velocity.X), float64(skater.Velocity.Y)
			speed := math.Hypot(x, y) / 1024
			angle := math.Atan2(y, x) + math.Acos(min(float64(232-20*seat)/(speed+1), 1))
			x, y = math.Cos(angle), math.Sin(angle)
			full := 127 / max(math.Abs(x), math.Abs(y))
			buttons := rink.Buttons{Throw: true, Brake: skater.Ammo == 0}
			require.NoError(t, p.Submit(seat, rink.Input{Buttons: buttons, X: int8(x * full), Y: int8(y * full)}))
			fastest = max(fastest, speed)
		}
		require.NoError(t, p.Step())
		require.NoError(t, p.Check())
	}
	require.Greater(t, fastest, 360.0, "strafing must far outrun the top speed of 240")
}

func TestBotsPlayAnOrdinaryGame(t *testing.T) {
	for _, players := range []int{2, 8} {
		var hits, throws, catches int32
		decided := 0
		for round := range 30 {
			p, err := rink.Game.NewPlay(&rink.Game.Setups[round%len(rink.Game.Setups)], players, uint32(round))
			require.NoError(t, err)
			require.NoError(t, p.RunBots(uint64(round)))
			for _, skater := range p.State.Skaters {
				hits, catches = hits+skater.Score.Points, catches+skater.Model
			}
			if throws += p.State.Arsenal.Fired; p.Round().Result() != world.Nobody {
				decided++
			}
		}
		require.Greater(t, hits, throws/8, "%d bots must aim", players)
		require.Positive(t, catches, "%d bots must catch the drone", players)
		require.Greater(t, decided, 15, "%d bots must seldom draw", players)
	}
}

func TestSeatsOutsideTwoToEightAreRefused(t *testing.T) {
	for _, players := range []int{1, 9} {
		_, err := rink.Game.NewPlay(nil, players, 1)
		require.ErrorContains(t, err, "rink is for 2 to 8 players")
	}
}

func TestPositionHealthAndScoreArePosted(t *testing.T) {
	description, err := rink.Game.Describe()
	require.NoError(t, err)
	fields := map[string]int{}
	for _, field := range description.Posted() {
		fields[field.Component]++
	}
	require.Equal(t, map[string]int{"components.Position": 8 * 3, "components.Health": 8 * 3, "components.Score": 8}, fields)
}

// These change with the compiler and the rules.
func TestConstraintCounts(t *testing.T) {
	chunk, err := circuit.Program.Circuit(0)
	require.NoError(t, err)
	require.Equal(t, []int{20, 1048553, 261}, []int{chunk.Bits(), chunk.Constraints(), chunk.Ticks()})
}
