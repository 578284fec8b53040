package world

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/sim"
)

var _ Definition = (*Game[struct{}, struct{}, struct{}])(nil)

// machine is the [Machine] of a [Game].
type machine[S, U, I any] struct {
	rules  *rules[S, U, I]
	state  *S
	setup  *U
	inputs []I // room for one tick's
}

// Setup returns the setup of a match's round, counted from 0, as a JSON object.
func (g *Game[S, U, I]) Setup(round int) (json.RawMessage, error) {
	r, err := g.check()
	if err != nil {
		return nil, err
	}
	if round < 0 {
		return nil, fmt.Errorf("there is no round %d; rounds count from 0", round)
	}
	return r.setups.Encode(r.setupOf(round)), nil
}

// Boot returns a round at tick 0. A nil setup is the game's first.
func (g *Game[S, U, I]) Boot(setup json.RawMessage, players int, seed uint32) (Machine, error) {
	r, err := g.check()
	if err != nil {
		return nil, err
	}
	m, err := r.machine(setup, players, seed)
	if err != nil {
		return nil, err
	}
	return m, nil
}

func (r *rules[S, U, I]) machine(setup json.RawMessage, players int, seed uint32) (*machine[S, U, I], error) {
	u, err := r.readSetup(setup)
	if err != nil {
		return nil, err
	}
	s := new(S)
	if err := r.boot(s, u, players, seed); err != nil {
		return nil, err
	}
	return &machine[S, U, I]{rules: r, state: s, setup: u, inputs: make([]I, players)}, nil
}

func (r *rules[S, U, I]) readSetup(data json.RawMessage) (*U, error) {
	setup := r.setupOf(0)
	if len(data) == 0 {
		return setup, nil
	}
	return setup, r.setups.Decode(data, setup)
}

// Load returns a transcript's round at tick 0, and a row of inputs for each of its
// ticks as [Machine.Step] takes them, with the missing ones filled in.
// It does not check the recorded hashes; [Replay] does.
func (g *Game[S, U, I]) Load(transcript *sim.Transcript) (Machine, [][]int64, error) {
	m, ticks, err := g.load(transcript)
	if err != nil {
		return nil, nil, err
	}
	rows := make([][]int64, len(ticks))
	for t, inputs := range ticks {
		rows[t] = m.rules.inputs.Row(inputs, m.rules.description.Seats)
	}
	return m, rows, nil
}

// Record is the reverse of [Game.Load]. The transcript has no state hashes.
func (g *Game[S, U, I]) Record(setup json.RawMessage, players int, seed uint32, rows [][]int64) (*sim.Transcript, error) {
	r, err := g.check()
	if err != nil {
		return nil, err
	}
	u, err := r.readSetup(setup)
	if err := cmp.Or(err, r.checkPlayers(players)); err != nil {
		return nil, err
	}
	t := &sim.Transcript{Game: g.Name, Setup: r.setups.Encode(u), Seed: seed}
	inputs, width := make([]I, players), r.description.Seats*len(r.description.Input)
	for tick, row := range rows {
		if len(row) != width {
			return nil, fmt.Errorf("tick %d: want a row of %d values, not %d", tick, width, len(row))
		}
		r.inputs.FromRow(row, inputs)
		numbers := make([][]int64, players)
		for seat := range inputs {
			numbers[seat] = r.inputs.Encode(&inputs[seat])
		}
		t.Inputs = append(t.Inputs, numbers)
	}
	return t, nil
}

// Decode is [Game.Load] with the game's own types: the state at tick 0, and each tick's inputs by seat.
func (g *Game[S, U, I]) Decode(transcript *sim.Transcript) (*S, [][]I, error) {
	m, ticks, err := g.load(transcript)
	if err != nil {
		return nil, nil, err
	}
	return m.state, ticks, nil
}

func (g *Game[S, U, I]) load(t *sim.Transcript) (*machine[S, U, I], [][]I, error) {
	r, err := g.check()
	if err != nil {
		return nil, nil, err
	}
	if !strings.EqualFold(t.Game, g.Name) {
		return nil, nil, fmt.Errorf("game: this is a round of %.40q, not of %q", t.Game, g.Name)
	}
	players := r.description.Seats
	if len(t.Inputs) > 0 {
		players = len(t.Inputs[0])
	}
	if err := r.checkPlayers(players); err != nil {
		return nil, nil, fmt.Errorf("tick 0: %w", err)
	}
	m, err := r.machine(t.Setup, players, t.Seed)
	if err != nil {
		return nil, nil, err
	}
	ticks, err := r.readInputs(t.Inputs, players)
	return m, ticks, err
}

func (r *rules[S, U, I]) readInputs(rows [][][]int64, players int) (ticks [][]I, err error) {
	last := slices.Repeat([]I{r.inputs.Idle()}, players)
	for t, row := range rows {
		if len(row) != players {
			return nil, fmt.Errorf("tick %d: want an input for each of %d players, not %d; write null for a missing one", t, players, len(row))
		}
		for seat, numbers := range row {
			if numbers == nil {
				last[seat], err = r.missing(last[seat])
			} else {
				err = r.inputs.Decode(numbers, &last[seat])
			}
			if err != nil {
				return nil, fmt.Errorf("tick %d, player %d: %w", t, seat, err)
			}
		}
		ticks = append(ticks, slices.Clone(last))
	}
	return ticks, nil
}

// Replay plays a transcript to its last input, and returns the round as it then is.
// It stops with a [*sim.MismatchError] at the first recorded hash that differs.
// Unless visit is nil, it is called at tick 0 and after each tick.
func Replay(game Definition, transcript *sim.Transcript, visit func(Machine) error) (Machine, error) {
	m, rows, err := game.Load(transcript)
	if err != nil {
		return nil, err
	}
	var each func(int) error
	if visit != nil {
		each = func(int) error { return visit(m) }
	}
	if err := transcript.Replay(m, rows, each); err != nil {
		return nil, err
	}
	return m, nil
}

func (m *machine[S, U, I]) Step(row []int64) {
	m.rules.inputs.FromRow(row, m.inputs)
	m.rules.step(m.state, m.inputs)
}

func (m *machine[S, U, I]) Clone() Machine {
	state := *m.state
	return &machine[S, U, I]{m.rules, &state, m.setup, make([]I, len(m.inputs))}
}

func (m *machine[S, U, I]) Round() Round           { return *m.rules.round(m.state) }
func (m *machine[S, U, I]) Values() []int64        { return m.rules.values(m.state) }
func (m *machine[S, U, I]) Hash() sim.Hash         { return m.rules.hash(m.state) }
func (m *machine[S, U, I]) Setup() json.RawMessage { return m.rules.setups.Encode(m.setup) }
func (m *machine[S, U, I]) Trace() any             { return m.rules.trace(m.state) }
