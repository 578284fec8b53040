//go:build full

package starknet_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	c "github.com/tickproof/tickproof/components"
	starter "github.com/tickproof/tickproof/examples/starter/game/circuit"
	"github.com/tickproof/tickproof/internal/devnet"
	"github.com/tickproof/tickproof/systems"
	"github.com/tickproof/tickproof/world"
)

const (
	mostToStep        = 22_000_000 // the starter, at network prices
	mostInTransaction = 1_110_000_000
)

// spent returns the L2 gas of what the ledger has sent since it was last called.
func (s *site) spent() (sum uint64) {
	for _, receipt := range s.sent {
		sum += receipt.L2Gas
	}
	s.sent = nil
	return sum
}

// TestCostOfATurn plays the starter's first round on chain, and then settles the same inputs by proof.
func TestCostOfATurn(t *testing.T) {
	network := networkPrices(t)
	keys := keysOf(t, starter.Program)
	for name, url := range map[string]string{"network": network, "old": devnet.Shared(t).URL} {
		t.Run(name, func(t *testing.T) {
			log := func(gas uint64, what string) { t.Logf("%11d L2 gas: %s", gas, what) }
			s := starterSite(t, url)
			log(s.spent(), "declare and deploy")
			m := s.draft(2, 3).start()
			log(s.spent(), "open and join")
			m.begin(0)
			round := s.spent()
			log(round, "begin")
			var inputs, steps []uint64
			for random := rand.New(rand.NewPCG(8, 0)); len(steps) < 24; {
				row := commands(random)
				for seat, values := range row {
					s.NoError(s.ledger.Submit(t.Context(), m.input(seat, values...)))
					inputs = append(inputs, s.spent())
				}
				s.NoError(s.ledger.Step(t.Context(), m.at()))
				steps, m.played.Inputs = append(steps, s.spent()), append(m.played.Inputs, row)
			}
			s.Len(m.state().Rounds, 1)
			for _, gas := range slices.Concat(inputs, steps) {
				round += gas
			}
			log(slices.Sorted(slices.Values(inputs))[len(inputs)/2], "an input, the median")
			log(slices.Sorted(slices.Values(steps))[len(steps)/2], "a step, the median")
			log(slices.Max(steps), "a step, the dearest")
			log(round, "the round on chain")
			if name == "network" {
				s.LessOrEqual(slices.Max(steps), uint64(mostToStep))
			}

			proved := newSite(t, url, starter.Program, keys).draft(2, 3).start()
			proved.spent()
			settlement := proved.prove(0, m.played.Inputs)
			s.Len(settlement.Chunks, 1)
			s.NoError(proved.ledger.Post(t.Context(), settlement.SignedTranscript))
			log(proved.spent(), "proved: post")
			s.NoError(proved.ledger.Settle(t.Context(), settlement))
			log(proved.spent(), "proved: settle")
		})
	}
}

// A swarm is close to the limits on components, on the start hash's words, on calls and on the values handed to them.
type swarmState struct {
	Players [1]struct {
		c.Size `range:"W=0..1 H=0..1"`
	}
	Bees [64]struct {
		c.Position `range:"X=0..999 Y=0..999 Z=0..999"`
		c.Velocity `range:"X=0..99 Y=0..99 Z=0..99"`
		c.Size     `range:"W=0..9 H=0..9"`
	}
	Round   world.Round
	Terrain c.Terrain
}

func TestAGameAtTheLimitsFitsItsTransactions(t *testing.T) {
	s := librarySite(t, devnet.Shared(t).URL, &world.Game[swarmState, length, c.Size]{
		Name: "swarm", Setups: []length{{1}},
		Start: func(s *swarmState, _ *length) {
			s.Terrain.Width, s.Terrain.Height = 300, 300
			for i := range s.Bees {
				s.Bees[i].Velocity = c.Velocity{X: 1, Y: int32(i), Z: 99}
			}
		},
		Tick: []world.Step{slices.Repeat([]world.Step{systems.Move}, 5), systems.Confine, systems.Halt},
	})
	m := s.draft(1, 1).start()
	s.spent()
	m.begin(0)
	begun := s.spent()
	m.play([]int64{0, 0})
	stepped := s.spent()
	t.Logf("%d L2 gas to begin and %d to step, at the old prices", begun, stepped)
	s.Less(max(begun, stepped), uint64(mostInTransaction*2/3), "the client bids half as much again")
}
