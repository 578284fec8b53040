package duel

import (
	"fmt"

	"github.com/tickproof/tickproof/world"
)

// The rows of the arsenal.
const (
	pistol = iota
	shotgun
	sniper
	rocket
	smg
)

var weapons = [...]struct {
	name, shot, color string
	length            int32 // from the grip to the muzzle
}{
	pistol:  {"Pistol", "Bullet", "#ffe08a", 15},
	shotgun: {"Shotgun", "Pellet", "#ff9f6b", 26},
	sniper:  {"Sniper", "Slug", "#8be9fd", 34},
	rocket:  {"Rocket", "Rocket", "#ff6b81", 28},
	smg:     {"SMG", "Bullet", "#b9f27c", 21},
}

// drawWeapon draws a weapon from its grip, pointing right.
func drawWeapon(f *world.Figure, model int32) {
	const steel, iron, wood = "#dfe5f2", "#7c86a2", "#b9773f"
	color := weapons[model].color
	switch model {
	case pistol:
		f.Polygon(wood, 2, 0, 7, 0, 5, 7, 1, 7)
		f.Box(steel, 1, -3, 14, 4).Round(1)
		f.Box(color, 12, -4, 2, 1)
	case shotgun:
		f.Polygon(wood, -2, -1, 9, -3, 9, 2, -2, 5)
		f.Box(steel, 7, -3, 19, 2)
		f.Box(iron, 7, -1, 19, 2)
		f.Box(color, 13, 0, 8, 3).Round(1)
	case sniper:
		f.Polygon(iron, -2, -2, 17, -2, 17, 2, 6, 2, -2, 5)
		f.Box(steel, 15, -2, 19, 2)
		f.Box(color, 6, -6, 11, 3).Round(1)
	case rocket:
		f.Box(iron, 7, 2, 4, 5)
		f.Box("#8fb573", -1, -4, 22, 7).Round(1).Blend("#55784a")
		f.Box(steel, 15, -5, 3, 9)
		f.Polygon(color, 21, -4, 28, -1, 28, 0, 21, 3)
	case smg:
		f.Box(iron, 2, 1, 3, 5)
		f.Box(color, 9, 1, 3, 8)
		f.Box(steel, 0, -3, 15, 5).Round(1)
		f.Box(iron, 15, -2, 6, 2)
	}
}

// drawShot draws a projectile with its tip at its position, and a trail behind.
func drawShot(scene *world.Scene, i int, shot *Shot, tick int32) {
	look := weapons[shot.Model]
	f := scene.Add(world.Figure{
		X: shot.Position.X, Y: shot.Position.Y, Unit: px, Aim: [2]int32{shot.Velocity.X, shot.Velocity.Y},
		Of: fmt.Sprintf("Shots[%d]", i), Name: fmt.Sprint(look.shot, " ", shot.Serial),
	})
	trail := func(length, half int32) {
		flown := (arsenal.Models[shot.Model].Lifetime - shot.Left) * arsenal.Models[shot.Model].Speed / px
		f.Polygon(look.color+"77", 0, -half, 0, half, -min(length, flown), 0)
	}
	switch shot.Model {
	case rocket:
		f.Circle("#ffffff22", -36, 0, 5)
		f.Circle("#ffffff44", -28, 0, 4)
		f.Polygon(gold, -14, -3, -14, 3, -24-swing(tick, 4, 3), 0)
		f.Polygon(look.color, -10, 0, -16, -6, -16, 6)
		f.Box(white, -15, -3, 11, 6)
		f.Polygon(look.color, -4, -3, 2, 0, -4, 3)
	case shotgun:
		trail(16, 2)
		f.Circle(ink, 0, 0, 3)
		f.Circle("#ffd9b8", 0, 0, 2)
	case sniper:
		trail(70, 2)
		f.Line(white, 2, -12, 0, 0, 0)
	default:
		trail(26, 2)
		f.Line(ink, 5, -4, 0, 0, 0)
		f.Line(look.color, 3, -4, 0, 0, 0)
	}
}
