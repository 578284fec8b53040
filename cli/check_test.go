package cli

import "github.com/tickproof/tickproof/world"

// The game leaky overfills a tank, and its circuit was never generated.
var leaky = world.Game[leakyState, struct{}, Flow]{Name: "leaky", Tick: []world.Step{fill}}

type leakyState struct {
	Players [1]struct {
		Flow
		Tank
	}
	Round world.Round
}

type Flow struct {
	Rate int32 `range:"0..3"`
}

type Tank struct {
	Level int32 `range:"0..8"`
}

func fill(tank *Tank, flow Flow, round *world.Round) {
	tank.Level += flow.Rate
	round.Over = round.Tick == 10
}
