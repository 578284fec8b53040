package world

import "cmp"

// Controls turn a person's keys and clicks into one seat's input, for one round. They are not proved,
// so they may be any Go, and may remember things such as a selection. They must not change the state.
type Controls[S, I any] struct {
	Help []Hint

	// Read is called once a tick, with the state that the person sees. A rollback does not call it again.
	Read func(s *S, pad Pad) I

	// Draw adds to the scene what only this person sees, such as the selection; it may be nil. It is called
	// for every picture, with what the pad has gathered for the next Read, and must change nothing else.
	Draw func(s *S, pad Pad, scene *Scene)
}

// A Hint is one line of the help that is shown beside a game.
type Hint struct {
	Keys string `json:"keys"` // such as "A D or ← →"
	Does string `json:"does"` // such as "run"
}

// A Controller is a seat's [Controls] with their types hidden. It watches the [Machine] that made it.
type Controller struct {
	Help []Hint

	// Read gives the seat's part of the next row, or an error if the game made an input that is not legal.
	Read func(pad Pad) ([]int64, error)

	// Draw adds the person's own marks to the machine's scene. It is never nil.
	Draw func(pad Pad, scene *Scene)
}

func (m *machine[S, U, I]) Controls(seat int) (Controller, bool) {
	if m.rules.Controls == nil || seat < 0 || seat >= len(m.inputs) {
		return Controller{}, false
	}
	controls := m.rules.Controls(seat)
	if controls.Read == nil {
		return Controller{}, false
	}
	shown := new(S) // a copy, so that careless controls cannot change the round
	return Controller{
		Help: controls.Help,
		Read: func(pad Pad) ([]int64, error) {
			*shown = *m.state
			input := controls.Read(shown, pad)
			return m.rules.inputs.Row([]I{input}, 1), m.rules.inputs.Check(&input)
		},
		Draw: func(pad Pad, scene *Scene) {
			if controls.Draw != nil {
				*shown = *m.state
				controls.Draw(shown, pad, scene)
			}
		},
	}, true
}

// Rate returns the ticks in a second of play, as the scene of a round at tick 0 gives them. It is 60 unless that says otherwise.
func Rate(start Machine) int {
	scene, _ := start.Scene()
	return cmp.Or(max(scene.Rate, 0), 60)
}
