package main

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits"
	c "github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/games/duel"
	"github.com/tickproof/tickproof/world"

	"example.com/shield/game"
	"example.com/shield/game/circuit"
)

// standoff plays a short round in which both players start on a weapon. Player 0 fires a sniper's
// shot at player 1, who aims down if it guards, and then answers with the pistol.
func standoff[S any](t *testing.T, g *world.Game[S, duel.Setup, c.Input], guards bool) *world.Play[S, duel.Setup, c.Input] {
	t.Helper()
	play, err := g.NewPlay(&duel.Setup{
		Map: duel.Map{
			Width: 320, Height: 64,
			Spawns:  [2][2]int32{{100, 32}, {164, 32}},
			Pickups: [4][2]int32{{176, 48}, {300, 0}, {112, 48}, {300, 0}},
		},
		Config: duel.Config{Lives: 1, Duration: 16, SuddenDeath: 7200},
	}, 2, 1)
	require.NoError(t, err)
	for tick := 0; !play.Round().Over; tick++ {
		var first, second c.Input
		first.Shoot, second.Shoot = tick == 0, tick == 6
		if guards && tick < 6 {
			second.AimY = 1
		}
		require.NoError(t, play.Submit(0, first))
		require.NoError(t, play.Submit(1, second))
		require.NoError(t, play.Step())
		require.NoError(t, play.Check())
	}
	return play
}

func TestTheShieldTurnsARound(t *testing.T) {
	require.Equal(t, world.Winner(0), standoff(t, &duel.Game, true).Round().Result(), "in the duel, aiming down is no defence")
	require.Equal(t, world.Winner(0), standoff(t, &game.Game, false).Round().Result(), "nor is an unused shield")

	guarded := standoff(t, &game.Game, true)
	require.Equal(t, world.Winner(1), guarded.Round().Result())
	require.Equal(t, c.Health{Points: 100}, guarded.State.Players[1].Health)
	require.Equal(t, game.Shield{Charge: 114}, guarded.State.Players[1].Shield)
}

func TestARoundIsProved(t *testing.T) {
	transcript := standoff(t, &game.Game, true).Transcript()
	chunk, err := circuit.Program.Circuit(17)
	require.NoError(t, err)
	store := circuits.KeyStore{Dir: t.TempDir()}
	keys, err := store.Keys(t.Context(), chunk, nil)
	require.NoError(t, err)

	proof, err := keys.Prove(t.Context(), transcript, nil)
	require.NoError(t, err)
	require.NoError(t, circuit.Program.Verify(store, proof))
	require.NoError(t, proof.Covers(&game.Game, transcript))
	require.Equal(t, world.Winner(1), proof.Outcome.Winner)

	proof.Outcome.Winner = 0
	require.Error(t, circuit.Program.Verify(store, proof), "the duel's result is not this round's")
}
