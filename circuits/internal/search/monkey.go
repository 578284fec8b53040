package search

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/world"
)

var (
	buttons    = []string{world.MouseLeft, world.MouseLeft, world.MouseRight, world.MouseMiddle}
	commonKeys = strings.Fields("ArrowLeft ArrowRight ArrowUp ArrowDown KeyW KeyA KeyS KeyD Space Enter ShiftLeft Backspace")
)

// monkey returns what a careless person may do in a tick: a few keys, and a click on a figure or anywhere.
func monkey(random *rand.Rand, scene world.Scene) (pad world.Pad) {
	for range random.IntN(3) {
		key := anyKey(random)
		if !slices.Contains(pad.Held, key) {
			pad.Held, pad.Pressed = append(pad.Held, key), append(pad.Pressed, key)
		}
	}
	if random.IntN(4) == 0 {
		return pad
	}
	view := scene.View // a window of another shape shows more than that
	click := world.Click{Point: world.Point{X: around(random, view.X, view.W), Y: around(random, view.Y, view.H)}}
	if len(scene.Figures) > 0 && random.IntN(2) == 0 {
		if f := pick(random, scene.Figures); f != nil {
			if click.Of = f.Of; f.Pin == "" {
				click.X, click.Y = f.X, f.Y-f.Z
			}
		}
	}
	if pad.Pointer = &click.Point; random.IntN(3) > 0 {
		click.Button = pick(random, buttons)
		pad.Held, pad.Clicks = append(pad.Held, click.Button), []world.Click{click}
	}
	return pad
}

func anyKey(random *rand.Rand) string {
	switch random.IntN(3) {
	case 0:
		return "Key" + string('A'+random.Int32N(26))
	case 1:
		return "Digit" + string('0'+random.Int32N(10))
	}
	return pick(random, commonKeys)
}

// around returns a place in a span, or up to half of its length beyond either end.
func around(random *rand.Rand, from, length int32) int32 {
	return from - length/2 + int32(random.Int64N(2*int64(max(length, 1))))
}

func pick[T any](random *rand.Rand, list []T) T { return list[random.IntN(len(list))] }
