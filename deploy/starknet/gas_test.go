//go:build full

package starknet_test

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/deploy/internal/class"
	"github.com/tickproof/tickproof/games/duel/circuit"
	"github.com/tickproof/tickproof/internal/devnet"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

var recorded = flag.String("round", "", "a duel's transcript, whose setup and inputs TestGas settles instead of the bots'")

const (
	mostToOpen   = 10_000_000
	mostToSettle = 65_000_000
	benchChunks  = 2 // a round of 1,800 ticks
)

// networkPrices returns a node that meters as the networks do. Devnet takes a class's
// contract_class_version for its Sierra version, and so prices everything as if it were old.
// With that field relabelled it cannot estimate, so the proxy answers for it.
func networkPrices(t *testing.T) string {
	const label = "1.7.0"
	account, err := class.ReadFile("testdata/account.class.gz")
	require.NoError(t, err)
	sierra, err := account.Sierra()
	require.NoError(t, err)
	encoded, err := json.Marshal(map[string]any{ // as the compiler writes it
		"contract_class_version": label, "sierra_program": sierra.SierraProgram,
		"entry_points_by_type": sierra.EntryPointsByType, "abi": json.RawMessage(sierra.ABI),
	})
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "account.json")
	require.NoError(t, os.WriteFile(path, encoded, 0o600))

	relabel := func(r *devnet.Request, next func() *devnet.Reply) *devnet.Reply {
		r.Param("declare_transaction").(map[string]any)["contract_class"].(map[string]any)["contract_class_version"] = label
		return next()
	}
	estimate := func(r *devnet.Request, _ func() *devnet.Reply) *devnet.Reply {
		gas := "0xb000000" // enough for any call here, and under a join's limit
		if r.Param("request").([]any)[0].(map[string]any)["type"] == "DECLARE" {
			gas = "0x180000000"
		}
		return &devnet.Reply{Result: []any{map[string]any{
			"l1_gas_consumed": "0x1000", "l1_data_gas_consumed": "0x10000", "l2_gas_consumed": gas,
			"l1_gas_price": "0x3b9aca00", "l1_data_gas_price": "0x3b9aca00", "l2_gas_price": "0x3b9aca00", "overall_fee": "0x0",
		}}}
	}
	return devnet.Start(t, "--account-class-custom", path).Proxy(t,
		devnet.On("starknet_addDeclareTransaction", relabel), devnet.On("starknet_estimateFee", estimate))
}

// TestGas settles a duel's first round, which is its dearest, as its components take new storage.
func TestGas(t *testing.T) {
	network := networkPrices(t)
	keys := keysOf(t, circuit.Program)
	for name, url := range map[string]string{"network": network, "old": devnet.Shared(t).URL} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, url, circuit.Program, keys)
			gas := func(what string) (sum uint64) {
				for _, receipt := range s.sent {
					sum += receipt.L2Gas
				}
				t.Logf("%11d L2 gas: %s", sum, what)
				s.sent = nil
				return sum
			}
			gas("declare and deploy")
			m, inputs, cut := s.duel()
			s.NoError(s.ledger.Open(t.Context(), m.terms))
			opened := gas("open")
			for seat := range m.players {
				s.NoError(s.ledger.Join(t.Context(), m.join(seat)))
				gas("join")
			}
			settlement := m.prove(0, inputs, cut)
			s.Len(settlement.Chunks, benchChunks)
			s.NoError(s.ledger.Post(t.Context(), settlement.SignedTranscript))
			settled := gas("post")
			s.NoError(s.ledger.Settle(t.Context(), settlement))
			settled += gas("settle")
			if name == "network" {
				s.LessOrEqual(opened, uint64(mostToOpen))
				s.LessOrEqual(settled, uint64(mostToSettle))
			}
		})
	}
}

// duel drafts a match whose first round takes benchChunks chunks. A match's seed cannot be chosen,
// and the same inputs play out otherwise under another, so it draws players until one suits.
func (s *site) duel() (*match, [][][]int64, circuits.ProveOption) {
	game := s.program.Game()
	c, err := s.program.Circuit(0)
	s.NoError(err)
	for range 200 {
		var transcript *sim.Transcript
		m := s.draft(2, 3, func(m *match) {
			if *recorded != "" {
				transcript, err = sim.ReadTranscript(*recorded)
				s.NoError(err)
				m.setups[0] = transcript.Setup
			}
		})
		seed := m.unsigned(0).Seed()
		if transcript == nil {
			transcript, err = game.PlayBots(m.setups[0], 2, seed, 1)
			s.NoError(err)
		}
		transcript.Seed, transcript.Hashes = seed, nil
		machine, err := world.Replay(game, transcript, nil)
		s.NoError(err)
		if !machine.Round().Over {
			continue
		}
		profile, err := c.Profile(s.Context(), transcript, nil)
		s.NoError(err)
		switch s.Logf("a round of %d ticks, in %d chunks", profile.Ticks, profile.Chunks); {
		case profile.Chunks == benchChunks:
			return m, transcript.Inputs, circuits.WithMaxTicks(c.Ticks())
		case profile.Chunks == 1 && *recorded == "": // bots' rounds are short, and gas follows the chunks alone
			return m, transcript.Inputs, circuits.WithMaxTicks((profile.Ticks + benchChunks - 1) / benchChunks)
		}
	}
	s.Fatal("no seed gives a round of the wanted length")
	return nil, nil, nil
}
