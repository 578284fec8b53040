package game

import (
	"github.com/tickproof/tickproof/games/duel"
	"github.com/tickproof/tickproof/systems"
	"github.com/tickproof/tickproof/world"
)

// draw adds each player's charge, and the shield while it is up, to the duel's scene.
func draw(s *State) world.Scene {
	const color = "#c4a7ff"
	scene := duel.Game.Draw(s.asDuel())
	for _, p := range s.Players {
		if !systems.Alive(p.Health) {
			continue
		}
		f := scene.Add(world.Figure{X: p.Position.X + p.W/2, Y: p.Position.Y + p.H/2, Unit: s.Scale.One()})
		f.Bar(color, -15, -34, 30, 4, p.Charge, 120)
		if p.Invincible {
			hexagon := []int32{-28, -1, -14, -25, 14, -25, 28, -1, 14, 23, -14, 23}
			f.Polygon(color+"44", hexagon...)
			f.Polygon(color, hexagon...).Outline(2)
		}
	}
	return scene
}
