package world

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/tickproof/tickproof/sim"
)

// PlayBots plays a round to its end with a bot in every seat. The same arguments
// give the same transcript, which has state hashes. A nil setup is the game's first.
func (g *Game[S, U, I]) PlayBots(setup json.RawMessage, players int, seed uint32, botSeed uint64) (*sim.Transcript, error) {
	r, err := g.check()
	if err != nil {
		return nil, err
	}
	u, err := r.readSetup(setup)
	if err != nil {
		return nil, err
	}
	p, err := g.NewPlay(u, players, seed)
	if err != nil {
		return nil, err
	}
	if err := p.RunBots(botSeed); err != nil {
		return nil, fmt.Errorf("%s: %w", g.Name, err)
	}
	return p.Transcript(), nil
}

// RunBots plays the rest of the round with a bot in every seat. It stops with an error
// at a tick that fails [Play.Check], or at the last that Round.Tick's range or a transcript allows.
func (p *Play[S, U, I]) RunBots(seed uint64) error {
	seeds := rand.NewPCG(seed, 0)
	bots := make([]func(*S) I, len(p.pending))
	for seat := range bots {
		bots[seat] = p.rules.bot(seat, seeds.Uint64())
	}
	for limit := p.rules.tickLimit(); !p.Round().Over; {
		if p.ticks() >= limit {
			return fmt.Errorf("the round is not over after %d ticks, the limit; have a system set Round.Over by then", limit)
		}
		for seat, bot := range bots {
			if err := p.Submit(seat, bot(&p.State)); err != nil {
				return err
			}
		}
		if err := p.Step(); err != nil {
			return err
		}
		if err := p.Check(); err != nil {
			return err
		}
	}
	return nil
}

func (m *machine[S, U, I]) Bot(seat int, seed uint64) func() ([]int64, error) {
	bot := m.rules.bot(seat, seed)
	return func() ([]int64, error) {
		input := bot(m.state)
		return m.rules.inputs.Row([]I{input}, 1), m.rules.inputs.Check(&input)
	}
}

func (r *rules[S, U, I]) bot(seat int, seed uint64) func(*S) I {
	if r.Bot != nil {
		return r.Bot(seat, seed)
	}
	random := rand.New(rand.NewPCG(seed, 0))
	return func(*S) I { return r.inputs.Random(random) }
}

func (r *rules[S, U, I]) tickLimit() int {
	path := r.plan.Round.Name + ".Tick"
	fields := r.description.Fields
	tick := fields[slices.IndexFunc(fields, func(f Field) bool { return f.Path == path })]
	return int(min(tick.Max, sim.MaxTicks))
}
