package duel

import (
	"fmt"

	c "github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/systems"
	"github.com/tickproof/tickproof/world"
)

// A plumage is the colours of a seat's bird.
type plumage struct{ light, dark string }

var plumages = [2]plumage{{"#ffb347", "#e8702a"}, {"#6fe3f2", "#2b9bd6"}}

func playerName(seat int) string { return fmt.Sprint("Player ", seat) }

func drawPlayer(scene *world.Scene, s *State, seat int) {
	p, tick := &s.Players[seat], s.Round.Tick
	middle := world.Figure{X: p.Position.X + p.W/2, Y: p.Position.Y + p.H/2, Unit: px}
	bird := middle
	bird.Aim = [2]int32{p.Dir, 0}
	if p.Wall != 0 {
		bird.Aim[0] = -p.Wall
	}
	switch {
	case !systems.Alive(p.Health):
		bird.Aim, bird.Y = [2]int32{bird.Aim[0], -8}, bird.Y+4*px // on its back
	case Stomped(&p.Stomp):
		bird.Aim = [2]int32{bird.Aim[0] * 16, swing(tick, 8, 4)}
	case p.Invincible && tick/4%2 == 0:
		bird.Fade = 20
	}
	drawBird(scene.Add(bird), p, plumages[seat], tick)
	if systems.Alive(p.Health) {
		drawArmed(scene, middle, p, &s.Arsenal)
		drawCondition(scene.Add(middle), p, tick)
	}
	// The body that the rules see is not painted, but it is what a click finds.
	scene.Add(world.Figure{X: p.Position.X, Y: p.Position.Y, Of: fmt.Sprintf("Players[%d]", seat), Name: playerName(seat)}).
		Box("", 0, 0, p.W, p.H)
}

// drawBird draws a fighter around its middle, facing right.
func drawBird(f *world.Figure, p *Player, colors plumage, tick int32) {
	stride, foot, wing := int32(0), int32(15), int32(6)
	switch {
	case !systems.Alive(p.Health):
	case !p.Grounded:
		stride, foot, wing = 2, 13, swing(tick, 10, 7)-2
	case p.Velocity.X != 0:
		stride = swing(tick, 12, 5)
	}
	f.Line("#ffcf5c", 2, -3, 8, -3-stride, foot, -stride, foot)
	f.Line("#ffcf5c", 2, 3, 8, 3+stride, foot, 6+stride, foot)
	f.Polygon(colors.dark, -8, 5, -17, -2, -13, -3, -16, -9, -11, -7, -11, -12, -5, -3)
	for _, comb := range [...][2]int32{{-2, -15}, {2, -17}, {6, -15}} {
		f.Circle("#f43f5e", comb[0], comb[1], 3)
	}
	f.Box(ink, -12, -8, 24, 20).Round(10)
	f.Box(ink, -7, -16, 18, 20).Round(9)
	f.Box(colors.light, -11, -7, 22, 18).Round(9).Blend(colors.dark)
	f.Box(colors.light, -6, -15, 16, 16).Round(8)
	f.Polygon(colors.dark, 1, -1, -4, -2, -12, wing-2, -7, wing+1, 0, 5)
	f.Polygon("#ffe066", 9, -10, 16, -7, 9, -4)
	if !systems.Alive(p.Health) || Stomped(&p.Stomp) {
		f.Line(ink, 1, 2, -11, 7, -6)
		f.Line(ink, 1, 7, -11, 2, -6)
		return
	}
	f.Circle(white, 4, -9, 4)
	f.Circle(ink, 5, -9, 2)
}

// drawArmed points the weapon where the next shot would go.
func drawArmed(scene *world.Scene, middle world.Figure, p *Player, arsenal *c.Arsenal) {
	if p.Ammo == 0 {
		return
	}
	var aim c.Trigger
	Aim(&aim, p.Input, p.Facing, p.Footing)
	middle.Aim = [2]int32{aim.X, aim.Y}
	middle.X, middle.Y = middle.X+6*aim.X, middle.Y+6*aim.Y+3*px
	if aim.X == 0 { // held clear of the face
		middle.X -= 9 * p.Dir * px
	}
	f := scene.Add(middle)
	drawWeapon(f, p.Model)
	if x := weapons[p.Model].length; arsenal.Models[p.Model].Cooldown-p.Weapon.Cooldown < 3 {
		f.Polygon(gold, x, -1, x+5, -7, x+6, -3, x+15, -1, x+6, 1, x+5, 5)
		f.Circle(white, x+4, -1, 2)
	}
}

// drawCondition shows health, invincibility, and how near a stomped player is to shaking free.
func drawCondition(f *world.Figure, p *Player, tick int32) {
	if p.Invincible {
		f.Circle("#ffffff30", 0, -1, 23).Blend("#9be7ff18")
		f.Circle("#d6f6ffcc", 0, -1, 23).Outline(1)
	}
	if !Stomped(&p.Stomp) {
		f.Bar(healthColor(p.Health.Points), -15, -29, 30, 4, p.Health.Points, fighter.Health.Points)
		return
	}
	// The rider is in the way overhead.
	f.Bar(healthColor(p.Health.Points), -15, 18, 30, 4, p.Health.Points, fighter.Health.Points)
	f.Bar(white, -15, 23, 30, 4, p.Shake, shakeGoal)
	for _, side := range [...]int32{-1, 1} {
		x, y := side*19, side*swing(tick, 16, 3)-16
		f.Polygon(gold, x, y-5, x+1, y-1, x+5, y, x+1, y+1, x, y+5, x-1, y+1, x-5, y, x-1, y-1)
	}
}

func healthColor(points int32) string {
	switch {
	case points > 50:
		return "#6ee787"
	case points > 25:
		return gold
	}
	return alarm
}
