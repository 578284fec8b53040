package indextest

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tickproof/tickproof/deploy"
	starter "github.com/tickproof/tickproof/examples/starter/game"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// Starter is the game that a generator plays on chain. Its states are those of real play.
var Starter world.Definition = &starter.Game

func (g *Generator) boot(players int, seed uint32) world.Machine {
	return must(Starter.Boot(json.RawMessage(fmt.Sprintf(`{"turns": %d}`, g.options.Turns)), players, seed))
}

// cells returns each component of a state.
func cells(d *world.Description, values []int64) (all []deploy.Changed) {
	for i, f := range d.Fields {
		if n := len(all); n == 0 || all[n-1].Entity != f.Entity || all[n-1].Name != f.Component {
			all = append(all, deploy.Changed{Entity: f.Entity, Name: f.Component, Field: i})
		}
		all[len(all)-1].Values = append(all[len(all)-1].Values, values[i])
	}
	return all
}

// play sends a match on chain its next message: its opening, an input, or a step with or without the last inputs.
func (g *Generator) play(m *match) (over bool) {
	switch {
	case m.machine == nil:
		g.begin(m)
		return false
	case len(m.inputs) < len(m.terms.Seats) && g.chance(50):
		g.submit(m, false)
		return false
	}
	for len(m.inputs) < len(m.terms.Seats) {
		g.submit(m, g.chance(30))
	}
	g.turn(m)
	end := m.machine.Round()
	if !end.Over {
		return false
	}
	game, values := g.games[m.game], m.machine.Values()
	var posted []int64
	for i, f := range game.Description.Fields {
		if f.Posted {
			posted = append(posted, values[i])
		}
	}
	for _, c := range game.Components(len(m.terms.Seats), posted) {
		g.emit(m.id, deploy.Stored{Round: len(m.winners), Component: c})
	}
	m.machine = nil
	return g.record(m, deploy.Round{Posting: *m.posting, Winner: end.Result(), Ticks: int(end.Tick), Time: g.time})
}

func (g *Generator) begin(m *match) {
	m.posting = &deploy.Posting{Seed: g.random.Uint32()}
	m.machine = g.boot(len(m.terms.Seats), m.posting.Seed)
	for seat := range m.terms.Seats {
		g.emit(m.id, deploy.Revealed{Round: len(m.winners), Seat: seat, Secret: terms.Secret{Felt: g.felt()}})
	}
	g.change(m, nil)
	due := g.wait(m)
	g.emit(m.id, deploy.Began{Round: len(m.winners), Seed: m.posting.Seed, Due: due, Deadline: m.deadline, Setup: string(m.machine.Setup())})
}

func (g *Generator) submit(m *match, missing bool) {
	seat := len(m.inputs)
	values := slices.Clone(must(m.machine.Bot(seat, g.random.Uint64())()))
	if missing {
		m.machine.Missing(values)
	}
	m.inputs = append(slices.Clip(m.inputs), values)
	g.emit(m.id, deploy.Submitted{Round: len(m.winners), Tick: int(m.machine.Round().Tick), Seat: seat, Values: values, Missing: missing})
}

func (g *Generator) turn(m *match) {
	before := m.machine
	m.machine = before.Clone()
	m.machine.Step(slices.Concat(m.inputs...))
	m.inputs = nil
	g.change(m, before.Values())
	stepped := deploy.Stepped{Round: len(m.winners), Tick: int(before.Round().Tick)}
	if !m.machine.Round().Over {
		stepped.Due = g.wait(m)
	}
	stepped.Deadline = m.deadline
	g.emit(m.id, stepped)
}

func (g *Generator) change(m *match, before []int64) {
	for _, c := range cells(g.games[m.game].Description, m.machine.Values()) {
		if before == nil || !slices.Equal(c.Values, before[c.Field:][:len(c.Values)]) {
			c.Round, c.Ticks = len(m.winners), int(m.machine.Round().Tick)
			g.emit(m.id, c)
		}
	}
}

func (g *Generator) wait(m *match) (due int64) {
	due = g.time + m.terms.Deadlines.Play
	m.deadline = due + m.terms.Deadlines.Prove
	return due
}
