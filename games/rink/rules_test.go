package rink

import (
	"testing"

	"github.com/stretchr/testify/require"

	c "github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/world"
)

// A scene is a round whose skaters stand in a row, 100 units apart, with no grace.
// The sweeper stands still in a corner, and the drone's crate is empty.
type scene struct {
	*testing.T
	*State
	play *world.Play[State, Setup, Input]
}

func newScene(t *testing.T, players int) scene {
	play, err := Game.NewPlay(&Setup{Width: 768, Height: 768, Slide: 150, Goal: 2, Duration: 600}, players, 1)
	require.NoError(t, err)
	s := &play.State
	for seat := range players {
		s.Skaters[seat].Position = c.Position{X: int32(10+100*seat) * unit, Y: 300 * unit}
		s.Skaters[seat].Health = c.Health{Points: fullHealth}
	}
	s.Sweepers[0].Position, s.Drones[0].Wait = c.Position{}, 8191
	return scene{t, s, play}
}

// run holds the inputs, by seat, for some ticks or until the round is over.
func (s scene) run(ticks int, inputs ...Input) {
	inputs = append(inputs, make([]Input, s.Round.Players)...)
	for ; ticks > 0 && !s.Round.Over; ticks-- {
		for seat := range int(s.Round.Players) {
			require.NoError(s, s.play.Submit(seat, inputs[seat]))
		}
		require.NoError(s, s.play.Step())
		require.NoError(s, s.play.Check())
	}
}

func (s scene) scores() (scores []int32) {
	for _, p := range s.Skaters[:s.Round.Players] {
		scores = append(scores, p.Score.Points)
	}
	return scores
}

var (
	throwRight = Input{Buttons: Buttons{Throw: true}, X: 1}
	throwLeft  = Input{Buttons: Buttons{Throw: true}, X: -1}
	hopping    = Input{Buttons: Buttons{Hop: true}}
	braking    = Input{Buttons: Buttons{Brake: true}}
)

func TestASkaterGlidesUnlessBrakingOrInTheAir(t *testing.T) {
	s := newScene(t, 3)
	for seat := range 3 {
		s.Skaters[seat].Velocity.Y = 240 * unit
	}
	s.Skaters[2].Position.Z = 30 * unit
	s.run(1, Input{}, braking, braking)
	for seat, want := range []float64{240 - 150.0/60, 240 - 240*4.0/60, 240} {
		require.InDelta(t, want*unit, s.Skaters[seat].Velocity.Y, 1, "seat %d", seat)
	}
}

func TestFullStickReachesTopSpeedAndTheBoardsStopIt(t *testing.T) {
	s := newScene(t, 2)
	me := &s.Skaters[0]
	s.run(60, Input{Y: 127})
	require.Equal(t, c.Velocity{Y: 240 * unit}, me.Velocity)
	s.run(120, Input{Y: 127})
	require.Equal(t, c.Position{X: 10 * unit, Y: 736 * unit}, me.Position)
	require.Zero(t, me.Velocity)
}

func TestAHopRisesAndLands(t *testing.T) {
	s := newScene(t, 2)
	me := &s.Skaters[0]
	s.run(16, hopping)
	require.EqualValues(t, 34*unit, me.Position.Z)
	s.run(16, hopping)
	require.Positive(t, me.Position.Z)
	s.run(1, hopping)
	require.Equal(t, []int32{0, 0}, []int32{me.Position.Z, me.Velocity.Z})
}

func TestAHitScoresAndTheFallenGetsUpWithGrace(t *testing.T) {
	s := newScene(t, 3)
	s.Skaters[1].Velocity.X = -30 * unit
	s.run(1, throwRight)
	s.run(6)
	require.Equal(t, []int32{1, 0, 0}, s.scores())
	require.Equal(t, c.Health{Points: fullHealth, Invincible: true, Grace: grace}, s.Skaters[1].Health)
	require.Zero(t, s.Skaters[1].Velocity)
	require.Zero(t, s.Snowballs.Len())

	s.run(1, Input{}, Input{}, throwLeft)
	s.run(20)
	require.Equal(t, []int32{1, 0, 1}, s.scores(), "a snowball passes through a skater with grace")
	require.True(t, s.Skaters[0].Invincible)
}

func TestHeightDecidesAHit(t *testing.T) {
	for _, test := range []struct {
		thrower, target Input
		score           int32
	}{{Input{}, Input{}, 1}, {Input{}, hopping, 0}, {hopping, Input{}, 0}, {hopping, hopping, 1}} {
		s := newScene(t, 2)
		s.run(10, test.thrower, test.target)
		s.run(1, throwRight)
		s.run(40)
		require.Equal(t, []int32{test.score, 0}, s.scores(), "%+v", test)
	}
}

func TestAThrowNeedsADirectionAmmoAndTime(t *testing.T) {
	s := newScene(t, 2)
	s.run(5, Input{Buttons: Buttons{Throw: true}})
	require.Zero(t, s.Arsenal.Fired)
	s.run(50, throwLeft)
	require.EqualValues(t, 1, s.Arsenal.Fired)
	require.Zero(t, s.Snowballs.Len(), "the boards stop a snowball")
	s.run(200, throwLeft)
	require.EqualValues(t, 3, s.Arsenal.Fired)
	s.run(1, braking)
	require.Equal(t, c.Weapon{Model: snowball, Ammo: 3}, s.Skaters[0].Weapon)
}

func TestTheSweeperTripsASkaterOnTheIceAndNobodyScores(t *testing.T) {
	for height, falls := range map[int32]bool{0: true, 30 * unit: false} {
		s := newScene(t, 2)
		s.Sweepers[0].Position, s.Skaters[1].Position.Z = s.Skaters[1].Position, height
		s.run(1)
		require.Equal(t, falls, s.Skaters[1].Invincible)
		require.Equal(t, []int32{0, 0}, s.scores())
	}
}

func TestOnlyAHopReachesTheDroneAndSlushTakesTwoHits(t *testing.T) {
	s := newScene(t, 2)
	me, drone := &s.Skaters[0], &s.Drones[0]
	hover := func(in Input) {
		for range 33 {
			drone.Position, drone.Velocity = c.Position{X: me.Position.X, Y: me.Position.Y, Z: 50 * unit}, c.Velocity{}
			s.run(1, in)
		}
	}
	drone.Wait = 0
	hover(Input{})
	require.EqualValues(t, snowball, me.Model)
	hover(hopping)
	require.Equal(t, c.Weapon{Model: slush, Ammo: 4}, me.Weapon)
	require.Positive(t, drone.Wait)

	s.Skaters[1].Position = c.Position{X: 180 * unit, Y: 300 * unit} // so far that only the middle of the fan hits
	s.run(1, throwRight)
	require.Equal(t, 3, s.Snowballs.Len())
	s.run(30)
	require.Equal(t, c.Health{Points: fullHealth / 2}, s.Skaters[1].Health)
	require.Equal(t, []int32{0, 0}, s.scores())
}

func TestTheNPCsMove(t *testing.T) {
	play, err := Game.NewPlay(nil, 2, 1)
	require.NoError(t, err)
	s, heights, places := &play.State, map[int32]bool{}, map[c.Position]bool{}
	for range 300 {
		from := s.Sweepers[0].Position
		require.NoError(t, play.Step())
		require.InDelta(t, from.X, s.Sweepers[0].X, float64(setups[0].Wander*unit))
		heights[s.Drones[0].Position.Z/unit], places[s.Sweepers[0].Position] = true, true
	}
	require.Greater(t, len(heights), 10)
	require.Len(t, places, 300)
}

func TestReachingTheGoalWinsAtOnce(t *testing.T) {
	s := newScene(t, 8)
	s.Skaters[7].Score.Points = 1
	s.run(100, []Input{7: throwLeft}...)
	require.Equal(t, world.Winner(7), s.Round.Result())
	require.Less(t, s.Round.Tick, int32(10))
}

func TestReachingTheGoalTogetherIsADraw(t *testing.T) {
	s := newScene(t, 2)
	s.Skaters[0].Score.Points, s.Skaters[1].Score.Points = 1, 1
	s.run(100, throwRight, throwLeft)
	require.Equal(t, []int32{2, 2}, s.scores())
	require.True(t, s.Round.Over)
	require.Equal(t, world.Nobody, s.Round.Result())
}

func TestWhenTimeIsUpASoleTopScoreWins(t *testing.T) {
	for scores, want := range map[[3]int32]world.Winner{{}: world.Nobody, {0, 1, 1}: world.Nobody, {0, 0, 1}: 2, {1, 0, 0}: 0} {
		s := newScene(t, 3)
		for seat, points := range scores {
			s.Skaters[seat].Score.Points = points
		}
		s.run(1000)
		require.EqualValues(t, 600, s.Round.Tick)
		require.Equal(t, want, s.Round.Result(), scores)
	}
}

func TestAnEmptySeatIsNeitherHitNorDrawn(t *testing.T) {
	s := newScene(t, 2)
	s.Skaters[2].Position, s.Skaters[2].Invincible = c.Position{X: 210 * unit, Y: 300 * unit}, false
	s.run(1, Input{}, throwRight)
	s.run(40)
	require.Equal(t, []int32{0, 0}, s.scores())
	require.NotNil(t, figureOf(draw(s.State), "Skaters[1]"))
	require.Nil(t, figureOf(draw(s.State), "Skaters[2]"))
}
