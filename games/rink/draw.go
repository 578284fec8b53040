package rink

import (
	"cmp"
	"fmt"
	"slices"

	c "github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

const (
	ink   = "#14263f"
	white = "#ffffff"
	panel = "#0b1729cc"
)

var colors = [8]string{"#f2545b", "#12a594", "#b565d9", "#8fae1b", "#3e7bfa", "#f59e0b", "#b0703c", "#ec6cb0"}

// draw shows the rink from above and in front. What is off the ice is lifted by its height, over a shadow.
func draw(s *State) world.Scene {
	const side, above, below = 28 * unit, highestWaypoint + 12*unit, 64 * unit
	w, h := s.Terrain.Width, s.Terrain.Height
	scene := world.Scene{View: sim.Box{X: -side, Y: -above, W: w + 2*side, H: above + h + below}, Backdrop: "#16294a"}
	drawIce(scene.Add(world.Figure{Unit: unit}), w/unit, h/unit)

	ground := len(scene.Figures)
	drawSweeper(&scene, &s.Sweepers[0], s.Round.Tick)
	for seat := range int(s.Round.Players) {
		drawSkater(&scene, &s.Skaters[seat], seat)
	}
	for i := range s.Snowballs.Len() {
		drawSnowball(&scene, s.Snowballs.At(i), i)
	}
	slices.SortStableFunc(scene.Figures[ground:], func(a, b *world.Figure) int { return cmp.Compare(a.Y, b.Y) }) // the nearer in front
	drawDrone(&scene, &s.Drones[0], s.Round.Tick)
	drawDisplay(&scene, s)
	return scene
}

// standing returns a figure at the middle of a body, with its shapes in whole units.
func standing(p c.Position, of, name string) world.Figure {
	p = centre(p)
	return world.Figure{X: p.X, Y: p.Y, Z: p.Z, Unit: unit, Shadow: 14, Of: of, Name: name}
}

func drawIce(f *world.Figure, w, h int32) {
	for x := int32(4); x < w; x += 36 {
		tall := 30 + x*7%19
		f.Polygon("#1f4a5c", x-15, -14, x, -14-tall, x+15, -14)
		f.Polygon("#cfe4f5", x-5, -14-tall*2/3, x, -14-tall, x+5, -14-tall*2/3)
	}
	f.Box("#2c4a78", -10, -8, w+20, h+24).Round(16)
	f.Box("#f4f9ff", -10, -20, w+20, h+28).Round(16)
	f.Box("#8fb4d9", -3, -13, w+6, 30).Round(10)
	f.Box("#c9e6f8", -3, -2, w+6, h+4).Round(10).Blend("#e6f6ff")
	for i := range int32(9) {
		x, y := 10+(i*i*53+i*97)%(w-70), 30+(i*i*29+i*61)%(h-40)
		f.Line("#ffffff99", 1, x, y, x+24, y-12, x+50, y-18)
	}
	f.Box("#e5484d55", w/2-2, -2, 4, h+4)
	for _, x := range [...]int32{w / 4, w * 3 / 4} {
		f.Box("#3e7bfa44", x-2, -2, 4, h+4)
	}
	f.Circle("#3e7bfa55", w/2, h/2, min(w, h)/6).Outline(2)
}

// drawDisplay pins the clock, the scores and the result to the screen.
func drawDisplay(scene *world.Scene, s *State) {
	clock := scene.Add(world.Figure{Pin: world.PinTopLeft, X: 72, Y: 8, Of: "Round"})
	tenths := max(s.Clock.Duration-s.Round.Tick, 0) * 10 / ticksPerSecond
	clock.Box(panel, -64, 0, 140, 28).Round(8)
	clock.Text(white, -10, 15, 18, fmt.Sprintf("%d.%d", tenths/10, tenths%10)).Right()
	clock.Text("#b8cbe6", 2, 15, 12, fmt.Sprint("first to ", s.Goal.Points)).Left()

	const pitch = 68
	scores := scene.Add(world.Figure{Pin: world.PinBottom, X: -s.Round.Players * pitch / 2, Y: -32})
	for seat := range s.Round.Players {
		x := seat * pitch
		scores.Box(panel, x+2, 0, pitch-4, 26).Round(13)
		scores.Box(colors[seat], x+5, 3, 30, 20).Round(10)
		scores.Text(white, x+20, 14, 12, fmt.Sprint("P", seat))
		scores.Text(white, x+49, 14, 16, fmt.Sprint(s.Skaters[seat].Score.Points))
	}
	if s.Round.Over {
		text := "A draw"
		if seat := s.Round.Result(); seat != world.Nobody {
			text = fmt.Sprintf("Player %d wins", int(seat))
		}
		banner := scene.Add(world.Figure{Pin: world.PinMiddle})
		banner.Box(panel, -125, -26, 250, 52).Round(12)
		banner.Text(white, 0, 1, 28, text)
	}
}
