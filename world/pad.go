package world

import "slices"

// A Pad is what a person is doing at the keyboard and the pointer. It also keeps what was
// pressed since the last tick, so that a short tap is not lost, however slow the game.
//
// Keys go by the browser's KeyboardEvent.code, which names a place on the keyboard whatever
// its layout: "KeyW", "ArrowLeft", "Space", "Enter", "Digit1", "ShiftLeft". The pointer's
// buttons are keys too: [MouseLeft], [MouseMiddle] and [MouseRight].
type Pad struct {
	Held    []string `json:"held,omitzero"`    // the keys that are down now
	Pressed []string `json:"pressed,omitzero"` // those that went down since the last tick, in order; holding one does not repeat it
	Pointer *Point   `json:"pointer,omitzero"` // nil unless the pointer is over the scene
	Clicks  []Click  `json:"clicks,omitzero"`  // since the last tick, in order
}

// The pointer's buttons. A touch is the left one.
const (
	MouseLeft   = "MouseLeft"
	MouseMiddle = "MouseMiddle"
	MouseRight  = "MouseRight"
)

// A Point is a place in a [Scene], in its units.
type Point struct {
	X int32 `json:"x"`
	Y int32 `json:"y"`
}

// A Click is a press of one of the pointer's buttons on the scene.
type Click struct {
	Point
	Button string `json:"button"`
	Of     string `json:"of,omitzero"` // that of the [Figure] under the pointer, if any
}

// Down reports whether any of the keys is held, or was at some time since the last tick.
func (p Pad) Down(keys ...string) bool { return anyOf(p.Held, keys) || p.Tapped(keys...) }

// Tapped reports whether any of the keys went down since the last tick.
func (p Pad) Tapped(keys ...string) bool {
	return anyOf(p.Pressed, keys) || slices.ContainsFunc(p.Clicks, func(c Click) bool { return slices.Contains(keys, c.Button) })
}

// Target returns where the pointer is or, since a finger that has lifted is nowhere, where it last clicked.
func (p Pad) Target() (at Point, ok bool) {
	switch {
	case p.Pointer != nil:
		return *p.Pointer, true
	case len(p.Clicks) > 0:
		return p.Clicks[len(p.Clicks)-1].Point, true
	}
	return Point{}, false
}

// Axis makes a stick of two keys: it is -1 or 1 while just one of them is down, and otherwise 0.
func Axis[N ~int8 | ~int16 | ~int32 | ~int64 | ~int](less, more bool) N {
	switch {
	case less == more:
		return 0
	case less:
		return -1
	}
	return 1
}

func anyOf(have, want []string) bool {
	return slices.ContainsFunc(have, func(key string) bool { return slices.Contains(want, key) })
}
