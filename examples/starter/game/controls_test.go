package game_test

import (
	"reflect"
	"slices"
	"testing"

	c "github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/examples/starter/game"
	"github.com/tickproof/tickproof/world"
)

func keys(pressed ...string) world.Pad { return world.Pad{Pressed: pressed} }

func clicks(button string, paths ...string) (pad world.Pad) {
	for _, of := range paths {
		pad.Clicks = append(pad.Clicks, world.Click{Button: button, Of: of})
	}
	return pad
}

func TestKeysAndClicksBecomeCommands(t *testing.T) {
	s := play(t, c.Command{}) // player 1's units are at 0,3 and 3,3
	for _, turn := range []struct {
		name   string
		pad    world.Pad
		opcode uint8
		unit   uint16
		x, y   uint32
	}{
		{"nothing", world.Pad{}, game.Wait, 0, 0, 0},
		{"an arrow", keys("ArrowUp"), game.Move, 0, 0, 2},
		{"a held key", world.Pad{Held: []string{"KeyD"}}, game.Move, 0, 1, 3},
		{"two arrows", keys("ArrowUp", "ArrowRight"), game.Move, 0, 1, 2},
		{"off the board", keys("ArrowLeft", "ArrowDown"), game.Move, 0, 0, 3},
		{"space", keys("Space"), game.Raise, 0, 0, 3},
		{"the other unit", keys("KeyQ", "Space", "ArrowLeft"), game.Raise, 1, 2, 3},
		{"and back", keys("KeyQ", "KeyQ"), game.Wait, 0, 0, 0},
		{"a tile", clicks(world.MouseLeft, "Board.Heights[1][2]"), game.Move, 0, 2, 1},
		{"its own tile", clicks(world.MouseLeft, "Board.Heights[3][0]"), game.Raise, 0, 0, 3},
		{"the right button", clicks(world.MouseRight, "Board.Heights[2][1]"), game.Raise, 0, 1, 2},
		{"a unit, then a tile", clicks(world.MouseLeft, "Units[3]", "Board.Heights[2][2]"), game.Move, 1, 2, 2},
		{"the opponent's unit", clicks(world.MouseLeft, "Units[1]"), game.Move, 0, 3, 0},
		{"beside the board", clicks(world.MouseLeft, "", "Round", "Units[9]"), game.Wait, 0, 0, 0},
	} {
		want := command(turn.opcode, turn.x, turn.y)
		want.Entity = turn.unit
		if got := game.Game.Controls(1).Read(&s, turn.pad); got != want {
			t.Errorf("%s: want %+v, not %+v", turn.name, want, got)
		}
	}
}

func TestAChoiceIsShownAtOnceAndKeptWhenTheTurnEnds(t *testing.T) {
	s, controls := play(t, c.Command{}), game.Game.Controls(0)
	marked := func(pad world.Pad) (paths []string) {
		plain, scene := game.Game.Draw(&s), game.Game.Draw(&s)
		controls.Draw(&s, pad, &scene)
		for i, f := range scene.Figures {
			if !reflect.DeepEqual(f, plain.Figures[i]) {
				paths = append(paths, f.Of)
			}
		}
		return paths
	}
	pad := keys("KeyQ", "ArrowDown")
	if got := marked(pad); !slices.Equal(got, []string{"Units[1]", "Board.Heights[1][3]"}) {
		t.Errorf("unit 1 and the tile below it should be marked, not %v", got)
	}
	controls.Read(&s, pad)
	if got := marked(world.Pad{}); !slices.Equal(got, []string{"Units[1]"}) {
		t.Errorf("only unit 1 should stay marked, not %v", got)
	}
}
