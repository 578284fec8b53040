package duel

import (
	"fmt"

	"github.com/tickproof/tickproof/systems"
	"github.com/tickproof/tickproof/world"
)

const panel = "#120e24b8"

// drawDisplay pins each player's card, the clock and the result to the screen.
func drawDisplay(scene *world.Scene, s *State) {
	drawCard(scene, world.Figure{Pin: world.PinTopLeft, X: 8, Y: 8}, &s.Players[0], 0)
	drawCard(scene, world.Figure{Pin: world.PinTopRight, X: -8 - cardWidth, Y: 8}, &s.Players[1], 1)

	clock := scene.Add(world.Figure{Pin: world.PinTop, Y: 8, Of: "Round"})
	seconds, color := (max(s.Clock.Duration-s.Round.Tick, 0)+59)/60, white
	clock.Box(panel, -34, 0, 68, 30).Round(8)
	if s.Round.Tick >= s.Zone.Start {
		color = alarm
		clock.Box(alarm, -54, 33, 108, 17).Round(8)
		clock.Text(ink, 0, 42, 11, "SUDDEN DEATH")
	}
	clock.Text(color, 0, 16, 20, fmt.Sprintf("%d:%02d", seconds/60, seconds%60))

	if !systems.Playing(s.Round, s.Clock) {
		text, color := "A draw", white
		if seat := int(s.Round.Result()); seat >= 0 {
			text, color = playerName(seat)+" wins", plumages[seat].light
		}
		banner := scene.Add(world.Figure{Pin: world.PinTop, Y: 92})
		banner.Box(panel, -125, -26, 250, 52).Round(12)
		banner.Text(color, 0, 1, 28, text)
	}
}

const cardWidth = 190

func drawCard(scene *world.Scene, corner world.Figure, p *Player, seat int) {
	f := scene.Add(corner)
	f.Box(panel, 0, 0, cardWidth, 46).Round(8)
	f.Text(plumages[seat].light, 10, 14, 14, playerName(seat)).Left()
	held := "Unarmed"
	if p.Ammo > 0 {
		held = fmt.Sprintf("%s ×%d", weapons[p.Model].name, p.Ammo)
	}
	f.Text("#d9d4f0", cardWidth-10, 14, 12, held).Right()

	heart := alarm
	if p.Lives.Left == 0 {
		heart = "#5c5675"
	}
	f.Circle(heart, 13, 31, 3)
	f.Circle(heart, 19, 31, 3)
	f.Polygon(heart, 10, 32, 22, 32, 16, 39)
	f.Text(white, 26, 34, 12, fmt.Sprint(p.Lives.Left)).Left()
	f.Bar(healthColor(p.Health.Points), 42, 29, 108, 9, p.Health.Points, fighter.Health.Points)
	f.Text(white, cardWidth-10, 34, 12, fmt.Sprint(p.Health.Points)).Right()
}
