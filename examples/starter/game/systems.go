package game

import (
	c "github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

// A system is a plain function. Its parameters name the components and resources that it needs,
// by pointer where it writes, and it runs for every entity that has them all.

// player is a second entity. A system that takes it runs once more for each entity with these components.
type player struct {
	world.Other
	Command c.Command
	Score   *c.Score
}

func (p player) owns(unit Owner) bool { return p.ID == world.Seat(int(unit.Seat)) }

// takeOrder gives a unit its owner's command, if that is meant for it.
func takeOrder(order *Order, at c.Position, owner Owner, p player) {
	if p.owns(owner) && int32(p.Command.Entity) == owner.Number && p.Command.Opcode != Wait {
		x, y := tile(p.Command.Position)
		*order = Order{Opcode: p.Command.Opcode, X: at.X + sim.Sign(x-at.X), Y: at.Y + sim.Sign(y-at.Y)}
	}
}

// tile wraps a command's position around the board, so that every one is legal.
func tile(position uint32) (x, y int32) {
	return int32(position % Side), int32(position >> 16 % Side)
}

// move takes a step. A unit climbs one level at a time.
func move(at *c.Position, order Order, board *Board) {
	if order.Opcode == Move && board.Heights[order.Y][order.X] <= board.Heights[at.Y][at.X]+1 {
		at.X, at.Y = order.X, order.Y
	}
}

// raise adds a level to a tile, and lifts whoever stands on it.
func raise(order Order, board *Board) {
	if order.Opcode == Raise {
		height := &board.Heights[order.Y][order.X]
		*height = min(*height+1, MaxHeight)
	}
}

// earn gives a unit's owner a point for each level that the unit stands on.
func earn(at c.Position, owner Owner, board *Board, p player) {
	if p.owns(owner) {
		p.Score.Points += board.Heights[at.Y][at.X]
	}
}

// timeUp is a condition: it returns a bool, and writes nothing.
func timeUp(round world.Round, clock Clock) bool { return round.Tick == clock.Turns }

// topScoreWins ends the round. Equal scores are a draw.
func topScoreWins(round *world.Round, scores []c.Score) {
	round.Over = true
	switch {
	case scores[0].Points > scores[1].Points:
		round.Winner = world.Seat(0)
	case scores[1].Points > scores[0].Points:
		round.Winner = world.Seat(1)
	}
}
