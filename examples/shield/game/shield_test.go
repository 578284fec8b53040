package game

import (
	"testing"

	"github.com/stretchr/testify/require"

	c "github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/games/duel"
	"github.com/tickproof/tickproof/world"
)

func TestAShieldLastsWhileItHasCharge(t *testing.T) {
	play, err := Game.NewPlay(nil, 2, 1)
	require.NoError(t, err)
	require.NoError(t, play.Submit(0, c.Input{AimY: 1}))
	for tick := range 125 {
		require.NoError(t, play.Step())
		require.Equal(t, tick < 120, play.State.Players[0].Invincible, "tick %d", tick)
	}
	require.Equal(t, []Shield{{0}, {120}}, []Shield{play.State.Players[0].Shield, play.State.Players[1].Shield})
}

func TestWithNobodyGuardingItIsTheDuel(t *testing.T) {
	plain, err := duel.Game.NewPlay(nil, 2, 1)
	require.NoError(t, err)
	play, err := Game.NewPlay(nil, 2, 1)
	require.NoError(t, err)
	bots := []func(*State) c.Input{Game.Bot(0, 1), Game.Bot(1, 2)}
	for !play.Round().Over {
		for seat, bot := range bots {
			in := bot(&play.State)
			in.AimY = min(in.AimY, 0)
			require.NoError(t, play.Submit(seat, in))
			require.NoError(t, plain.Submit(seat, in))
		}
		require.NoError(t, play.Step())
		require.NoError(t, plain.Step())
		require.Equal(t, plain.State, *play.State.asDuel())
	}
	require.Subset(t, Game.Draw(&play.State).Figures, duel.Game.Draw(&plain.State).Figures)
}

func TestARaisedShieldIsDrawn(t *testing.T) {
	play, err := Game.NewPlay(nil, 2, 1)
	require.NoError(t, err)
	shield := func() []world.Shape {
		figures := Game.Draw(&play.State).Figures
		return figures[len(figures)-1].Shapes
	}
	lowered := shield()
	require.NoError(t, play.Submit(1, c.Input{AimY: 1}))
	require.NoError(t, play.Step())
	require.Greater(t, len(shield()), len(lowered))
}

func TestTheGeneratedTickFollowsTheDefinition(t *testing.T) {
	transcript, err := Game.PlayBots(nil, 2, 1, 1)
	require.NoError(t, err)
	s, ticks, err := Game.Decode(transcript)
	require.NoError(t, err)
	step, err := Game.Stepper()
	require.NoError(t, err)
	interpret, err := Game.Interpret()
	require.NoError(t, err)
	want := *s
	for _, inputs := range ticks {
		step(s, inputs)
		interpret(&want, inputs)
		require.Equal(t, want, *s)
	}
	require.Less(t, s.Players[0].Charge, int32(120), "the bots must guard now and then")
}

func TestAPersonRaisesTheShieldWithTheDuelsKeys(t *testing.T) {
	m, err := Game.Boot(nil, 2, 0)
	require.NoError(t, err)
	controller, ok := m.Controls(0)
	require.True(t, ok)
	values, err := controller.Read(world.Pad{Held: []string{"KeyS"}})
	require.NoError(t, err)
	m.Step(append(values, make([]int64, len(values))...))
	require.Subset(t, m.Trace(), map[string]any{"Players[0].Shield.Charge": int64(119), "Players[1].Shield.Charge": int64(120)})
}
