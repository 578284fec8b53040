package game_test

import (
	"testing"

	"github.com/tickproof/tickproof/circuits/gametest"
	c "github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/examples/starter/game"
	"github.com/tickproof/tickproof/examples/starter/game/circuit"
)

// TestCheck looks for legal play that breaks the game, as `go run . check` does.
func TestCheck(t *testing.T) { gametest.Check(t, circuit.Program) }

func TestHighGroundWins(t *testing.T) {
	s := play(t, command(game.Raise, 1, 0), command(game.Move, 1, 0))
	if !s.Round.Over || s.Round.Result() != 0 || s.Players[0].Points != 1 {
		t.Errorf("player 0 should win with 1 point, but has %d in %+v", s.Players[0].Points, s.Round)
	}
}

func TestAUnitClimbsOneLevelAtATime(t *testing.T) {
	s := play(t, command(game.Raise, 1, 0), command(game.Raise, 1, 0), command(game.Move, 1, 0))
	if at := s.Units[0].Position; at != (c.Position{}) {
		t.Errorf("the unit should stay in its corner, but is at %+v", at)
	}
}

// command is for the player's unit 0.
func command(opcode uint8, x, y uint32) c.Command {
	return c.Command{Opcode: opcode, Position: y<<16 | x}
}

// play runs a round with a turn for each of player 0's commands. Player 1 waits.
func play(t *testing.T, commands ...c.Command) game.State {
	t.Helper()
	round, err := game.Game.NewPlay(&game.Setup{Turns: int32(len(commands))}, 2, 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, command := range commands {
		if err := round.Submit(0, command); err != nil {
			t.Fatal(err)
		}
		if err := round.Step(); err != nil {
			t.Fatal(err)
		}
	}
	return round.State
}
