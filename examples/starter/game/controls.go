package game

import (
	"fmt"

	c "github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

// controls says how a person's keys and clicks become a seat's commands. It is not proved, so it may be any Go.
func controls(seat int) world.Controls[State, c.Command] {
	p := &person{seat: int32(seat)}
	return world.Controls[State, c.Command]{
		Help: []world.Hint{
			{Keys: "Q, or click a unit", Does: "choose your unit"},
			{Keys: "Arrows, or click a tile", Does: "step that way"},
			{Keys: "Space, or click your own tile", Does: "raise it"},
			{Keys: "Space with an arrow, or right click", Does: "raise the tile that way"},
		},
		Read: p.command,
		Draw: p.preview,
	}
}

// A person remembers which unit is chosen. That is no part of the state: only the commands are.
type person struct{ seat, number int32 }

// command is called once a turn. The pad has all that was pressed and clicked since the last.
func (p *person) command(s *State, pad world.Pad) c.Command {
	command := p.readKeys(s, pad)
	for _, click := range pad.Clicks {
		command = p.readClick(s, click, command)
	}
	command.Entity = uint16(p.number)
	return command
}

// readKeys names keys as a browser does, by their place on the keyboard.
func (p *person) readKeys(s *State, pad world.Pad) c.Command {
	for _, key := range pad.Pressed {
		if key == "KeyQ" {
			p.number = 1 - p.number
		}
	}
	from := s.Units[p.unit()].Position
	x := from.X + world.Axis[int32](pad.Down("ArrowLeft", "KeyA"), pad.Down("ArrowRight", "KeyD"))
	y := from.Y + world.Axis[int32](pad.Down("ArrowUp", "KeyW"), pad.Down("ArrowDown", "KeyS"))
	switch {
	case pad.Down("Space"):
		return aimed(Raise, x, y)
	case x != from.X || y != from.Y:
		return aimed(Move, x, y)
	}
	return c.Command{Opcode: Wait}
}

// readClick knows what was clicked by the Of that draw gave the figure.
func (p *person) readClick(s *State, click world.Click, before c.Command) c.Command {
	var i, x, y int32
	if _, err := fmt.Sscanf(click.Of, unitPath, &i); err == nil && i >= 0 && int(i) < len(s.Units) {
		clicked := s.Units[i]
		if clicked.Seat == p.seat && click.Button == world.MouseLeft {
			p.number = clicked.Number
			return c.Command{Opcode: Wait}
		}
		x, y = clicked.Position.X, clicked.Position.Y
	} else if _, err := fmt.Sscanf(click.Of, tilePath, &y, &x); err != nil {
		return before
	}
	if from := s.Units[p.unit()].Position; click.Button == world.MouseRight || from.X == x && from.Y == y {
		return aimed(Raise, x, y)
	}
	return aimed(Move, x, y)
}

// preview rings the chosen unit, and the tile that it will act on when the turn ends. Only this person sees it.
func (p *person) preview(s *State, pad world.Pad, scene *world.Scene) {
	next := *p // a copy, since the turn has not ended yet
	command := next.command(s, pad)
	from := s.Units[next.unit()].Position
	x, y := tile(command.Position)
	target := fmt.Sprintf(tilePath, from.Y+sim.Sign(y-from.Y), from.X+sim.Sign(x-from.X))
	for _, f := range scene.Figures {
		switch {
		case f.Of == fmt.Sprintf(unitPath, next.unit()):
			f.Circle("gold", 0, 0, 21).Outline(4)
		case f.Of == target && command.Opcode != Wait:
			f.Box("gold", 4, 4, tileSize-8, tileSize-10).Round(8).Outline(4)
			f.Text("#1c2b33", tileSize/2+8, tileSize-18, 15, [...]string{Move: "step", Raise: "raise"}[command.Opcode])
		}
	}
}

// unit returns the chosen unit's place in State.Units.
func (p *person) unit() int32 { return 2*p.seat + p.number }

// aimed returns a command for a tile, or for the nearest one on the board.
func aimed(opcode uint8, x, y int32) c.Command {
	return c.Command{Opcode: opcode, Position: uint32(sim.Clamp(y, 0, Side-1)<<16 | sim.Clamp(x, 0, Side-1))}
}
