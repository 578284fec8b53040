package world

import "github.com/tickproof/tickproof/sim"

// A Scene is how a state looks: figures, each made of shapes. All of it is in the game's own
// integer units, with y growing down the screen, and only the viewer turns them into floats.
// Colours are CSS colours, such as "teal" or "#ff000080".
type Scene struct {
	View     sim.Box   `json:"view"`              // what the viewer shows before it is zoomed or moved
	Backdrop string    `json:"backdrop,omitzero"` // the colour behind everything; "" is the page's
	Rate     int       `json:"rate,omitzero"`     // ticks in a second of play; 0 means 60
	Figures  []*Figure `json:"figures,omitzero"`  // later ones cover earlier ones, and pinned ones cover the rest
}

// A Figure is a group of shapes that are placed together. They are measured from its position.
type Figure struct {
	X int32 `json:"x,omitzero"`
	Y int32 `json:"y,omitzero"`
	Z int32 `json:"z,omitzero"` // the height, which lifts the figure up the screen

	Unit   int32    `json:"unit,omitzero"`   // how many of the game's units make one of the shapes'; 0 means 1
	Aim    [2]int32 `json:"aim,omitzero"`    // where the shapes' x axis points; aimed left, they are mirrored and stay upright
	Shadow int32    `json:"shadow,omitzero"` // the radius of a shadow that stays on the ground, in the shapes' units
	Fade   int32    `json:"fade,omitzero"`   // from 0, solid, to 100, unseen
	Pin    Pin      `json:"pin,omitzero"`    // fixes the figure to the screen

	// Of is the part of the state that a click on the figure inspects, written as
	// a [Field]'s path begins: "Players[0]", "Shots[3]", "Board.Heights[1][2]".
	Of string `json:"of,omitzero"`

	// Name is what the viewer calls that part, and follows it by from tick to tick; "" means Of.
	// An entity of a pool needs one, since its index changes when an older one goes.
	Name string `json:"name,omitzero"`

	Shapes []Shape `json:"shapes,omitzero"` // later ones cover earlier ones
}

// A Pin is a place on the screen from which a heads-up display is measured. Zoom does
// not move it, and the screen is at least 600 of its units wide and 330 high.
type Pin string

// The places on the screen.
const (
	PinTopLeft     Pin = "top left"
	PinTop         Pin = "top"
	PinTopRight    Pin = "top right"
	PinMiddle      Pin = "middle"
	PinBottomLeft  Pin = "bottom left"
	PinBottom      Pin = "bottom"
	PinBottomRight Pin = "bottom right"
)

// Add puts a figure over the earlier ones, and returns it to be drawn in.
func (s *Scene) Add(figure Figure) *Figure {
	s.Figures = append(s.Figures, &figure)
	return &figure
}

func (m *machine[S, U, I]) Scene() (Scene, bool) {
	if m.rules.Draw == nil {
		return Scene{}, false
	}
	state := *m.state // so that a careless Draw cannot change the round
	return m.rules.Draw(&state), true
}
