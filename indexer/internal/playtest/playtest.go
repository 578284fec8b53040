// Package playtest plays matches for tests, with real proofs, on an embedded ledger.
package playtest

import (
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/embedded"
	"github.com/tickproof/tickproof/deploy/ledgertest"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// Ledger returns an empty ledger.
func Ledger(t testing.TB) *embedded.Ledger {
	ledger, err := embedded.Open(t.Context(), filepath.Join(t.TempDir(), "ledger.db"))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, ledger.Close()) })
	return ledger
}

// Game returns the game that is played: a race, named dash.
func Game(t testing.TB) world.Definition {
	program, _, err := ledgertest.Game()
	require.NoError(t, err)
	return program.Game()
}

// A Match has two players, of whom the first wins both rounds, each in three ticks.
// Every match plays alike, so that a process proves each round once.
type Match struct {
	terms.MatchID
	t     testing.TB
	table *deploy.Table
	keys  *circuits.Keys
}

// Open opens a match, and joins its players.
func Open(t testing.TB, ledger deploy.Ledger) *Match {
	program, keys, err := ledgertest.Game()
	require.NoError(t, err)
	table, err := deploy.OpenTable(t.Context(), ledger, program, keys.VerifyingKey(), deploy.TableOptions{
		Players: 2,
		Secret: func(round, seat int) terms.Secret {
			return terms.Secret{Felt: terms.NewFelt(uint64(2*round + seat + 1))}
		},
	})
	require.NoError(t, err)
	return &Match{table.Match().Terms.ID(), t, table, keys}
}

// Play returns the current round's transcript.
func (m *Match) Play() *sim.Transcript {
	deal, err := m.table.Next()
	require.NoError(m.t, err)
	transcript := &sim.Transcript{Game: "dash", Setup: deal.Setup, Seed: deal.Seed}
	for range 3 {
		transcript.Inputs = append(transcript.Inputs, [][]int64{{2, 0}, {1, 0}})
	}
	return transcript
}

var (
	proving sync.Mutex
	proofs  = map[uint32]*circuits.Proof{} // by seed
)

// Settle posts and settles the current round, and returns its transcript.
func (m *Match) Settle() *sim.Transcript {
	transcript := m.Play()
	require.NoError(m.t, m.table.Post(m.t.Context(), transcript))
	proving.Lock()
	defer proving.Unlock()
	if proofs[transcript.Seed] == nil {
		proof, err := m.keys.Prove(m.t.Context(), transcript, nil)
		require.NoError(m.t, err)
		proofs[transcript.Seed] = proof
	}
	require.NoError(m.t, m.table.Settle(m.t.Context(), proofs[transcript.Seed]))
	return transcript
}

// File returns a transcript as a file holds it.
func File(t testing.TB, transcript *sim.Transcript) string {
	data, err := transcript.Encode()
	require.NoError(t, err)
	return string(data)
}
