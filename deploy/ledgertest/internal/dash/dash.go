// Package dash is the conformance suite's game: a race of at most six ticks, in which the inputs
// alone decide the winner, and the seed only moves a hare.
package dash

import (
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

//go:generate go tool tickgen

// Game is for two or three runners, and two rounds win it.
var Game = world.Game[State, Setup, Command]{
	Name: "dash", MinPlayers: 2, Wins: 2,
	Setups: []Setup{{Length: 6}, {Length: 5}},
	Start:  Start,
	Tick:   []world.Step{Run, Hop, Finish, Whistle},
}

// LastTick is when a round that nobody has won is drawn.
const LastTick = 6

// Setup is a round's course.
type Setup struct {
	Length int32 `json:"length" range:"1..12"`
}

// State is a round in play.
type State struct {
	Runners [3]Runner
	Hares   [1]Hare
	Round   world.Round
	Rand    sim.Rand
	Course  Course
	Crowd   Crowd `tick:"post"`
}

// A Runner is a player.
type Runner struct {
	Command
	Progress `tick:"post"`
}

// A Hare is an NPC.
type Hare struct {
	Leap `tick:"post"`
}

// A Command is a runner's input.
type Command struct {
	Stride  int32 `range:"0..2"`
	Concede bool
}

// Progress is how far a runner has come, and in how many steps.
type Progress struct {
	Distance int32 `range:"0..12"`
	Steps    int32 `range:"0..6"`
}

// A Leap is a hare's last.
type Leap struct {
	Height int32 `range:"-500..500"`
}

// A Course is what the runners race along.
type Course struct{ Length int32 }

// A Crowd watches.
type Crowd struct{ Cheering bool }

// Start lays out the course.
func Start(s *State, setup *Setup) { s.Course.Length = setup.Length }

// Run takes a step.
func Run(p *Progress, c Command) {
	if c.Stride > 0 {
		p.Distance = min(p.Distance+c.Stride, 12)
		p.Steps = min(p.Steps+1, LastTick)
	}
}

// Hop leaps to a random height.
func Hop(l *Leap, r *sim.Rand) { l.Height = r.Draw(-500, 500) }

// Finish gives the round to the first runner over the line. A runner who concedes gives it to the
// last seat even if that is empty, which is a mistake that a ledger must survive.
func Finish(r *world.Round, id world.ID, p Progress, c Command, course Course) {
	if r.Winner == world.None && p.Distance >= course.Length {
		r.Winner = id
	}
	if c.Concede {
		r.Winner = world.ID(3)
	}
}

// Whistle ends the round.
func Whistle(r *world.Round, c *Crowd) {
	c.Cheering = r.Winner != world.None
	r.Over = c.Cheering || r.Tick >= LastTick
}
