package game

import (
	"fmt"

	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

const tileSize = 10

var (
	tileColors = [MaxHeight + 1]string{"ivory", "wheat", "tan", "peru"}
	seatColors = [...]string{"tomato", "teal"}
)

// draw shows a state in the viewer. It is not proved, so it may be any Go.
func draw(s *State) world.Scene {
	scene := world.Scene{View: sim.Box{W: Side * tileSize, H: Side * tileSize}}
	for y := range int32(Side) {
		for x := range int32(Side) {
			scene.Add(sim.Box{X: x * tileSize, Y: y * tileSize, W: tileSize, H: tileSize}, tileColors[s.Board.Heights[y][x]], "")
		}
	}
	for _, u := range s.Units {
		spot := sim.Box{X: u.Position.X*tileSize + 1 + 4*u.Number, Y: u.Position.Y*tileSize + 1 + 4*u.Seat, W: 4, H: 4} // units may share a tile
		scene.Add(spot, seatColors[u.Seat], fmt.Sprint(u.Number))
	}
	return scene
}
