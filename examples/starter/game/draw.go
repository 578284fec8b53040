package game

import (
	"fmt"

	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

// The side of a tile, and how far one level lifts it.
const tileSize, levelSize = 100, 12

// The parts of the state that figures stand for. A click on a figure reports its path.
const tilePath, unitPath = "Board.Heights[%d][%d]", "Units[%d]"

var (
	tileColors = [MaxHeight + 1]string{"#5f9e6e", "#9cc177", "#dcd293", "#fbf3dc"}
	seatColors = [...]string{"#e5484d", "#2f7de1"}
)

// draw shows a state in the viewer. It is not proved, so it may be any Go.
// Its Rate is the pace of play too: one turn a second.
func draw(s *State) world.Scene {
	const board = Side * tileSize
	scene := world.Scene{View: sim.Box{X: -150, Y: -100, W: board + 300, H: board + 130}, Backdrop: "#1c2b33", Rate: 1}
	for y := range int32(Side) { // from the back, so that high tiles cover those behind
		for x := range int32(Side) {
			drawTile(&scene, x, y, s.Board.Heights[y][x])
		}
		for i, u := range s.Units {
			if u.Position.Y == y {
				drawUnit(&scene, i, u, s.Board.Heights[y][u.Position.X])
			}
		}
	}
	drawScores(&scene, s)
	return scene
}

// drawTile names a part of the state in Of, so that a click on the tile inspects it.
func drawTile(scene *world.Scene, x, y, height int32) {
	f := scene.Add(world.Figure{
		X: x * tileSize, Y: y * tileSize, Z: height * levelSize,
		Of: fmt.Sprintf(tilePath, y, x), Name: fmt.Sprintf("Tile %d,%d", x, y),
	})
	f.Box("#7a5c44", 2, 50, tileSize-4, tileSize-46+height*levelSize).Round(8).Blend("#4a382e")
	f.Box(tileColors[height], 2, 2, tileSize-4, tileSize-6).Round(8)
	f.Text("#00000077", 14, 16, 15, fmt.Sprint(height))
}

// drawUnit gives each unit its own spot, since they may share a tile.
func drawUnit(scene *world.Scene, i int, u Unit, height int32) {
	f := scene.Add(world.Figure{
		X: u.Position.X*tileSize + 36 + 36*u.Number, Y: u.Position.Y*tileSize + 28 + 28*u.Seat, Z: height * levelSize,
		Of: fmt.Sprintf(unitPath, i), Name: fmt.Sprintf("Unit %d of player %d", u.Number, u.Seat),
	})
	f.Circle("#00000044", 0, 4, 17)
	f.Circle(seatColors[u.Seat], 0, 0, 16)
	f.Circle("white", 0, 0, 16).Outline(2)
	f.Text("white", 0, 1, 18, fmt.Sprint(u.Number))
}

// drawScores pins its figures to the screen, where zooming does not move them.
func drawScores(scene *world.Scene, s *State) {
	for seat, card := range []world.Figure{{Pin: world.PinTopLeft, X: 10}, {Pin: world.PinTopRight, X: -110}} {
		card.Of, card.Name = fmt.Sprintf("Players[%d]", seat), fmt.Sprint("Player ", seat)
		f := scene.Add(card)
		f.Box(seatColors[seat], 0, 10, 100, 58).Round(10)
		f.Text("white", 50, 25, 13, card.Name)
		f.Text("white", 50, 49, 26, fmt.Sprint(s.Players[seat].Points))
	}
	status := fmt.Sprintf("Turn %d of %d", s.Round.Tick, s.Clock.Turns)
	if s.Round.Over {
		status = fmt.Sprint("Won by ", s.Round.Result())
	}
	scene.Add(world.Figure{Pin: world.PinTop, Of: "Round"}).Text("white", 0, 22, 18, status)
}
