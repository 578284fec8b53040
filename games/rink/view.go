package rink

import (
	"fmt"

	c "github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/systems"
	"github.com/tickproof/tickproof/world"
)

var colors = [8]string{"tomato", "teal", "orchid", "olive", "royalblue", "orange", "sienna", "seagreen"}

// draw shows the rink from above. What is off the ice is raised by its height, over a shadow.
func draw(s *State) world.Scene {
	ice := sim.Box{W: s.Terrain.Width, H: s.Terrain.Height}
	scene := world.Scene{View: sim.Box{Y: -highestWaypoint, W: ice.W, H: ice.H + highestWaypoint}}
	scene.Add(ice, "azure", "")
	add := func(p c.Position, size c.Size, color, label string) {
		box := systems.Body(p, size)
		if p.Z > 0 {
			scene.Add(box, "gainsboro", "")
		}
		box.Y -= p.Z
		scene.Add(box, color, label)
	}
	add(s.Sweepers[0].Position, s.Sweepers[0].Size, "dimgray", "")
	for seat, p := range s.Skaters[:s.Round.Players] {
		add(p.Position, p.Size, colors[seat], fmt.Sprint(p.Score.Points))
	}
	for i := range s.Snowballs.Len() {
		add(s.Snowballs.At(i).Position, c.Size{}, "black", "")
	}
	drone, color := &s.Drones[0], "gold"
	if drone.Wait > 0 {
		color = "silver"
	}
	add(drone.Position, drone.Size, color, "")
	return scene
}
