package search

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/tickproof/tickproof/world"
)

const (
	shownRounds = 16 // of a search of effort 1, those that are also drawn
	shownTicks  = 32 // about how many of each one's ticks
	padsPerTick = 4
)

// A screen tries what no proof covers and a person meets first: a game's Draw and its Controls.
type screen struct {
	game   world.Definition
	parts  map[string]bool // what a figure's Of may be
	sample string          // one of them
	random *rand.Rand
}

func newScreen(game world.Definition, d *world.Description, seed uint64) *screen {
	s := &screen{game: game, parts: map[string]bool{"": true}, sample: d.Kinds[0].Name + "[0]", random: rand.New(rand.NewPCG(seed, 2))}
	for _, f := range d.Fields {
		s.parts[f.Path] = true
		for i, c := range f.Path {
			if c == '.' || c == '[' {
				s.parts[f.Path[:i]] = true
			}
		}
	}
	return s
}

// show draws some ticks of a sound round, with its first and last, and has a monkey at one seat's controls.
func (s *screen) show(r Round) error {
	m, err := s.game.Boot(r.Setup, r.Players, r.Seed)
	if err != nil {
		return err
	}
	var controls world.Controller
	var tick int
	seat, mend := s.random.IntN(r.Players), "Controls"
	err = Catch(func() error {
		controls, _ = m.Controls(seat)
		for ; ; tick++ {
			last := tick == len(r.Rows) || m.Round().Over
			if tick == 0 || last || s.random.IntN(len(r.Rows)) < shownTicks {
				mend = "Draw"
				scene, drawn := m.Scene()
				if !drawn {
					return nil
				}
				if err := s.check(scene); err != nil {
					return err
				}
				mend = "Controls"
				if err := s.press(controls, scene, last); err != nil {
					return fmt.Errorf("player %d, %w", seat, err)
				}
			}
			if last {
				return nil
			}
			m.Step(r.Rows[tick])
		}
	})
	if err != nil {
		return fmt.Errorf("on screen, at tick %d of a round on the setup %s: %w; mend the game's %s", tick, r.Setup, err, mend)
	}
	return nil
}

func (s *screen) check(scene world.Scene) error {
	if scene.View.W <= 0 || scene.View.H <= 0 {
		return fmt.Errorf("the scene's View is %d by %d, so nothing shows", scene.View.W, scene.View.H)
	}
	if slices.Contains(scene.Figures, nil) {
		return errors.New("one of the scene's Figures is nil")
	}
	for _, f := range scene.Figures {
		if !s.parts[f.Of] {
			return fmt.Errorf("a figure's Of is %q, which is no part of the state, as %q is", f.Of, s.sample)
		}
	}
	return nil
}

// press does what the play page does, with a few pads in turn. Once a round is over, that only draws.
func (s *screen) press(controls world.Controller, scene world.Scene, over bool) error {
	if controls.Read == nil {
		return nil
	}
	seen := scene
	for range padsPerTick {
		pad := monkey(s.random, seen)
		err := Catch(func() (err error) {
			seen = scene
			seen.Figures = slices.Clip(seen.Figures)
			if controls.Draw(pad, &seen); !over {
				_, err = controls.Read(pad)
			}
			return err
		})
		if err != nil {
			text, _ := json.Marshal(pad) // it has only strings and integers
			return fmt.Errorf("with the pad %s: %w", text, err)
		}
	}
	return nil
}
