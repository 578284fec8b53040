package tug

import (
	"fmt"

	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

// draw moves the rope, and both players with it, toward whoever has hauled more.
func draw(s *State) world.Scene {
	scene := world.Scene{View: sim.Box{X: -160, Y: -90, W: 320, H: 180}, Backdrop: "#1c2b33", Rate: 4}
	scene.Add(world.Figure{}).Line("#ffffff55", 1, 0, -40, 0, 40)
	lead := sim.Clamp(4*(s.Players[1].Length-s.Players[0].Length), -60, 60)
	rope := scene.Add(world.Figure{X: lead})
	rope.Line("burlywood", 3, -80, 0, 80, 0)
	rope.Polygon("gold", -6, 0, 6, 0, 0, 16)
	for seat, p := range s.Players {
		f := scene.Add(world.Figure{X: lead - 80 + 160*int32(seat), Of: fmt.Sprintf("Players[%d]", seat)})
		f.Circle([...]string{"tomato", "teal"}[seat], 0, 0, 16)
		f.Text("white", 0, 1, 14, fmt.Sprint(p.Length))
	}
	return scene
}
