package rink

import (
	"fmt"

	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

var snowColors = [...]string{snowball: white, slush: "#7fdcff"}

// drawSkater draws a penguin in a hat, who leans and looks where the stick points.
func drawSkater(scene *world.Scene, p *Skater, seat int) {
	f := scene.Add(standing(p.Position, fmt.Sprintf("Skaters[%d]", seat), fmt.Sprint("Player ", seat)))
	f.Aim = [2]int32{512, sim.Abs(int32(p.Input.X))}
	if p.Input.X < 0 {
		f.Aim[0] = -512
	}
	if p.Invincible {
		f.Circle("#3e7bfa22", 0, -16, 25)
		f.Circle("#3e7bfa88", 0, -16, 25).Outline(1)
	}
	f.Line("#f59e0b", 3, -8, 0, -3, 0)
	f.Line("#f59e0b", 3, 3, 0, 9, 0)
	f.Box(ink, -12, -31, 24, 30).Round(12)
	f.Box(white, -5, -17, 15, 15).Round(7)
	f.Circle(white, 5, -23, 3)
	f.Circle(ink, 6, -23, 1)
	f.Polygon("#f59e0b", 10, -24, 18, -21, 10, -19)
	f.Line(colors[seat], 4, 10, -16, -11, -16, -17, -11)
	f.Polygon(colors[seat], -11, -27, -7, -35, -1, -38, 6, -35, 10, -27)
	f.Circle(white, -2, -39, 3)

	tag := standing(p.Position, "", "")
	tag.Shadow = 0
	above := scene.Add(tag)
	above.Text(ink, 0, 13, 10, fmt.Sprint("P", seat))
	if p.Health.Points < fullHealth {
		above.Bar(colors[seat], -14, -49, 28, 4, p.Health.Points, fullHealth)
	}
	for i := range p.Ammo {
		x := 8*i - 4*(p.Ammo-1)
		above.Circle("#6b8fb5", x, 23, 4)
		above.Circle(snowColors[p.Model], x, 23, 3)
	}
}

func drawSweeper(scene *world.Scene, sweeper *Sweeper, tick int32) {
	f := scene.Add(standing(sweeper.Position, "Sweepers[0]", "Sweeper"))
	f.Shadow = 22
	for x := tick/3%2*2 - 18; x < 18; x += 5 {
		f.Line("#d9a521", 2, x*3/4, -4, x, 4)
	}
	f.Circle([...]string{"#ff4d4d", "#ffb3a7"}[tick/15%2], 0, -24, 4)
	f.Box("#6b7a90", -16, -23, 32, 21).Round(7).Blend("#39465c")
	f.Box("#ffd43b", -16, -9, 32, 5)
	f.Box(ink, -10, -19, 20, 7).Round(3)
	f.Circle("#ff6b6b", -4, -16, 2)
	f.Circle("#ff6b6b", 4, -16, 2)
}

func drawSnowball(scene *world.Scene, ball *Snowball, i int) {
	f := scene.Add(world.Figure{
		X: ball.Position.X, Y: ball.Position.Y, Z: ball.Position.Z + 12*unit, // it leaves the hand, not the feet
		Unit: unit, Shadow: 5, Aim: [2]int32{ball.Velocity.X, ball.Velocity.Y},
		Of: fmt.Sprintf("Snowballs[%d]", i), Name: fmt.Sprint("Snowball ", ball.Serial),
	})
	f.Polygon(colors[ball.Owner-1]+"77", 0, -5, 0, 5, -26, 0)
	f.Circle("#6b8fb5", 0, 0, 6)
	f.Circle(snowColors[ball.Model], 0, 0, 5)
}

func drawDrone(scene *world.Scene, drone *Drone, tick int32) {
	f := scene.Add(standing(drone.Position, "Drones[0]", "Drone"))
	if drone.Wait == 0 {
		f.Line(ink, 1, -6, -4, 0, -14, 6, -4)
		f.Circle(snowColors[slush], -3, -4, 4)
		f.Circle(snowColors[slush], 3, -5, 4)
		f.Polygon("#b0703c", -8, -4, 8, -4, 6, 5, -6, 5)
	}
	f.Line("#56657f", 2, -16, -24, -16, -18, 16, -18, 16, -24)
	f.Box("#ffd43b", -9, -23, 18, 10).Round(5).Blend("#f59e0b")
	f.Circle(ink, 0, -18, 2)
	blade := 5 + tick%3*3
	f.Line("#8194b3", 2, -16-blade, -25, -16+blade, -25)
	f.Line("#8194b3", 2, 16-blade, -25, 16+blade, -25)
}
