// Package flawed has games with planted faults, for the tests of check. They share one state.
package flawed

import "github.com/tickproof/tickproof/world"

// State is that of every game here.
type State struct {
	Players [3]Player
	Sparks  world.Pool[Spark, [2]Spark]
	Round   world.Round `range:"Tick=0..100"`
	Clock   Clock
}

// Input is a key to try, and how far to turn it.
type Input struct {
	Key  uint8
	Turn int8 `range:"-3..3"`
}

// Lock is how far a player has come.
type Lock struct {
	Clicks int32 `range:"0..5"`
}

// Heat is a spark's.
type Heat struct {
	Level int32 `range:"0..9"`
}

// Alarm is an event.
type Alarm struct{ Rings bool }

// Clock holds the setup, as constants.
type Clock struct{ Duration, Slack int32 }

// Setup is a round's length, and a value that the game's own setup leaves at zero.
type Setup struct {
	Duration int32 `range:"1..60"`
	Slack    int32 `range:"0..9"`
}

// Player picks a lock.
type Player struct {
	Input
	Lock
	Alarm
}

// Spark is a pool's entity.
type Spark struct{ Heat }

// Game returns a game that runs the steps, and then ends if its time is up.
func Game(steps ...world.Step) *world.Game[State, Setup, Input] {
	return &world.Game[State, Setup, Input]{
		Name: "flawed", MinPlayers: 1, Setups: []Setup{{Duration: 40}}, Start: start,
		Tick: append(append([]world.Step{world.Each[Player](world.On[Alarm](reset))}, steps...), timeUp),
	}
}

func start(s *State, setup *Setup) { s.Clock = Clock{setup.Duration, setup.Slack} }

func reset(l *Lock) { l.Clicks = 0 }

func timeUp(r *world.Round, c Clock) { r.Over = r.Tick >= c.Duration }

// Sound has no fault.
func Sound(l *Lock, in Input) { l.Clicks = min(max(l.Clicks+int32(in.Turn), 0), 5) }

// Pick leaves its range only once six keys are found in their order, each one of 256.
func Pick(l *Lock, in Input) {
	if int32(in.Key) == 37+29*l.Clicks {
		l.Clicks++
	}
}

// Wind leaves its range soonest by the largest turns.
func Wind(l *Lock, in Input) { l.Clicks = max(l.Clicks+int32(in.Turn), 0) }

// Loosen leaves its range only on a setup that the game does not list, and with two players.
func Loosen(l *Lock, r world.Round, c Clock) {
	if r.Players == 2 {
		l.Clicks = c.Slack
	}
}

// Ring raises an event after its handler has run.
func Ring(a *Alarm, in Input) { a.Rings = in.Key >= 200 }

// Index reads past an array.
func Index(l *Lock, in Input) { l.Clicks = [3]int32{1, 2, 3}[max(in.Turn, 0)] }

// Strike spawns a spark. Flare takes it out of its range, and Cool brings it back within the tick.
func Strike(in Input, sparks *world.Spawner[Spark]) {
	if in.Turn == 3 {
		sparks.Add(Spark{Heat{8}})
	}
}

// Flare is explained at [Strike].
func Flare(h *Heat) { h.Level += 5 }

// Cool is explained at [Strike].
func Cool(h *Heat) { h.Level = 0 }

// Stall keeps a round from ending for as long as a player wants.
func Stall(r *world.Round, in Input) { r.Over = r.Over && in.Turn == 0 }
