// Package visit is one tab's stay in a room: a client, the game's controls, and what the page shows of both.
// It calls no browser, so it is tested natively.
package visit

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/tickproof/tickproof/host/client"
	"github.com/tickproof/tickproof/world"
)

var (
	errNoDraw     = errors.New("has no Draw function")
	errNoControls = errors.New("has no Controls")
)

// A Pad gives a [world.Pad] as JSON. If take is set, what was pressed and clicked is then forgotten.
type Pad func(take bool) string

// A Visit is for one goroutine at a time.
type Visit struct {
	client  *client.Client
	games   []world.Definition
	pad     Pad
	err     error
	wins    int
	preview world.Machine // shown until a round begins
	help    []world.Hint

	controller world.Controller // of the latest round; zero for a spectator
	drawn      picture
}

// A picture is all that a scene depends on.
type picture struct {
	machine  world.Machine
	checksum uint64
	pad      string
}

// Begin enters a room with a client whose input comes from the pad.
func Begin(ctx context.Context, options client.Options, pad Pad) *Visit {
	v := &Visit{games: options.Games, pad: pad}
	options.Input = v.control
	v.client, v.err = client.Join(ctx, options)
	return v
}

func (v *Visit) control(_, seat int, m world.Machine) func() ([]int64, error) {
	v.pad(true) // what was pressed between rounds
	controller, _ := m.Controls(seat)
	v.controller = controller
	return func() ([]int64, error) {
		var pad world.Pad
		if err := json.Unmarshal([]byte(v.pad(true)), &pad); err != nil {
			return nil, err
		}
		return controller.Read(pad)
	}
}

// Update does what is due. The report tells of an error.
func (v *Visit) Update(now time.Time) {
	if v.err != nil {
		return
	}
	v.guard(func() error {
		if err := v.client.Update(now); err != nil || v.preview != nil {
			return err
		}
		return v.meetGame(v.client.Status())
	})
}

// guard ends the visit on an error, or on a panic in the game's code. The page outlives it, to offer the files.
func (v *Visit) guard(do func() error) {
	defer func() {
		if fault := recover(); fault != nil {
			v.err = fmt.Errorf("the game panicked: %v", fault)
		}
		if v.err != nil {
			v.client.Close()
		}
	}()
	if err := do(); err != nil {
		v.err = err
	}
}

// meetGame checks that a person can play the room's game, before any terms are accepted.
func (v *Visit) meetGame(room client.Status) error {
	for _, game := range v.games {
		description, err := game.Describe()
		if err != nil {
			return err
		} else if description.Name != room.Game {
			continue
		}
		m, err := game.Boot(nil, room.Seats, 0)
		if err != nil {
			return err
		}
		if _, ok := m.Scene(); !ok {
			return fmt.Errorf("%s %w", room.Game, errNoDraw)
		}
		controller, ok := m.Controls(room.Seat)
		if !ok && room.Seat >= 0 {
			return fmt.Errorf("%s %w", room.Game, errNoControls)
		}
		v.preview, v.help, v.wins = m, controller.Help, description.Wins
	}
	return nil
}

// Scene returns the round as JSON, with the player's own marks, or nil if it looks as it did at the last call.
func (v *Visit) Scene() (encoded []byte) {
	if v.preview == nil || v.err != nil {
		return nil
	}
	now := picture{machine: v.client.Machine()}
	if now.machine == nil {
		now.machine = v.preview
	} else if v.controller.Draw != nil {
		now.pad = v.pad(false)
	}
	if now.checksum = now.machine.Checksum(); now == v.drawn {
		return nil
	}
	v.drawn = now
	v.guard(func() (err error) {
		scene, _ := now.machine.Scene()
		if now.pad != "" {
			var pad world.Pad
			if err := json.Unmarshal([]byte(now.pad), &pad); err != nil {
				return err
			}
			v.controller.Draw(pad, &scene)
		}
		encoded, err = json.Marshal(scene)
		return err
	})
	return encoded
}
