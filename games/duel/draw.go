package duel

import (
	"fmt"

	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

const (
	ink   = "#1b1533"
	white = "#fffaf0"
	gold  = "#ffd166"
	alarm = "#ff4d6d"
)

// draw shows a round. Figures stand at the state's fixed-point positions, and their shapes are in pixels.
func draw(s *State) world.Scene {
	scene := world.Scene{View: sim.Box{W: s.Terrain.Width, H: s.Terrain.Height}, Backdrop: "#120e24"}
	drawLandscape(&scene, s.Terrain.Width/px, s.Terrain.Height/px)
	for _, wall := range s.Terrain.Walls.All() {
		drawPlatform(&scene, wall, s.Terrain.Height)
	}
	for i, pickup := range pickups(s) {
		drawPickup(&scene, i, pickup, s.Round.Tick)
	}
	drawZone(&scene, s)
	for seat := range s.Players {
		drawPlayer(&scene, s, seat)
	}
	for i := range s.Shots.Len() {
		drawShot(&scene, i, s.Shots.At(i), s.Round.Tick)
	}
	drawDisplay(&scene, s)
	return scene
}

// swing goes from -reach to reach and back, once in a period of ticks.
func swing(tick, period, reach int32) int32 {
	return sim.Abs(tick%period*4*reach/period-2*reach) - reach
}

// drawLandscape paints a dusk that fits a map of any size.
func drawLandscape(scene *world.Scene, w, h int32) {
	f := scene.Add(world.Figure{Unit: px})
	f.Box("#1d1b4b", 0, 0, w, h/2+1).Blend("#5b3a7e")
	f.Box("#5b3a7e", 0, h/2, w, h-h/2).Blend("#f59a6b")
	for i := range int32(28) {
		f.Circle([...]string{"#ffffff99", "#ffffff44"}[i%2], 2+(i*i*137+i*211)%(w-4), 2+(i*i*31+i*73)%(h*2/5), 1)
	}
	sun := min(w, h) / 9
	f.Circle("#ffd9a00a", w*7/10, h*13/20, sun*2)
	f.Circle("#ffd9a012", w*7/10, h*13/20, sun*3/2)
	f.Circle("#d98a8c", w*7/10, h*13/20, sun).Blend("#c96a7c") // dim, so that shots show against it
	ridge := func(color, foot string, percents ...int32) {
		corners := []int32{w, h, 0, h}
		for i, height := range percents {
			corners = append(corners, w*int32(i)/int32(len(percents)-1), h-h*height/100)
		}
		f.Polygon(color, corners...).Blend(foot)
	}
	ridge("#6a4585", "#a75f7c", 30, 41, 34, 49, 38, 43, 31, 36, 24, 29, 22, 37, 45, 35)
	ridge("#453068", "#613c70", 22, 17, 26, 20, 14, 23, 27, 18, 13, 19, 15, 24, 18)
	for i := range int32(17) {
		x, tall := w*(i*i*7+i*23)%(w*94)/100+w*3/100, h*(13+i*5%7)/100
		half := min(tall/4, w*3/100)
		f.Polygon("#2f2453", x-half, h, x, h-tall, x+half, h)
	}
}

func drawPlatform(scene *world.Scene, wall sim.Box, bottom int32) {
	f := scene.Add(world.Figure{X: wall.X, Y: wall.Y, Unit: px})
	w, h, corner := wall.W/px, wall.H/px, int32(4)
	if wall.Bottom() >= bottom {
		corner = 0
	}
	f.Box("#6b4a45", 0, 0, w, h).Round(corner).Blend("#33243a")
	if h < 12 {
		return
	}
	for x := int32(9); x+16 < w; x += 37 {
		f.Box("#ffffff17", x, 9+x%(h-11), 7, 2)
		f.Polygon("#4fae6d", x, 4, x+14, 4, x+7, 9)
	}
	f.Box("#8fe388", 0, 0, w, 5).Round(corner / 2).Blend("#4fae6d")
}

func drawPickup(scene *world.Scene, i int, pickup Pickup, tick int32) {
	name := fmt.Sprint("Pickup ", i)
	f := scene.Add(world.Figure{X: pickup.X, Y: pickup.Y, Unit: px, Of: fmt.Sprintf("Pickups[%d]", i), Name: name})
	f.Box("", 0, 0, pickup.W/px, pickup.H/px)
	x, y := pickup.W/px/2, pickup.H/px/2
	if pickup.Wait > 0 {
		f.Circle("#ffffff2e", x, y, 15).Outline(1)
		f.Bar("#ffffff77", x-10, y-1, 20, 3, pickup.Delay-pickup.Wait, pickup.Delay)
		return
	}
	color := weapons[pickup.Model].color
	f.Circle(color+"26", x, y, 21)
	f.Circle(ink+"b3", x, y, 17)
	f.Circle(color, x, y, 17).Outline(2)
	drawWeapon(scene.Add(world.Figure{
		X: pickup.X + pickup.W/2 - weapons[pickup.Model].length*px*3/8, Y: pickup.Y + pickup.H/2 + swing(tick, 80, 2)*px, Unit: px * 3 / 4,
	}), pickup.Model)
}

// drawZone tints what lies outside the safe zone, from each side in.
func drawZone(scene *world.Scene, s *State) {
	if s.Zone.Inset == 0 {
		return
	}
	inset, h := s.Zone.Inset, s.Terrain.Height
	for _, side := range [...][2]int32{{inset, 1}, {s.Terrain.Width - inset, -1}} {
		edge := world.Figure{X: side[0], Aim: [2]int32{side[1], 0}}
		tint := scene.Add(edge)
		tint.Box("#ff1f4f38", -inset, 0, inset, h).Blend("#ff1f4f66")
		for _, depth := range [...]int32{min(36*px, inset), min(18*px, inset), min(8*px, inset)} {
			tint.Box("#ff4d6d2b", -depth, 0, depth, h)
		}
		x := (s.Round.Tick/2%16 - 56) * px
		for y := int32(50 * px); inset > 64*px && y < h-40*px; y += 80 * px {
			tint.Line("#ffffff55", 3*px, x, y-8*px, x+8*px, y, x, y+8*px)
		}
		edge.Of = "Zone"
		scene.Add(edge).Box("#ffc2cd", -px, 0, 2*px, h)
	}
}
