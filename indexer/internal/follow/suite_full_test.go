//go:build full

package follow_test

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy/embedded"
	"github.com/tickproof/tickproof/deploy/ledgertest"
	"github.com/tickproof/tickproof/indexer/internal/follow"
	"github.com/tickproof/tickproof/indexer/internal/indextest"
	"github.com/tickproof/tickproof/terms"
)

// The conformance suite leaves matches in every state that a ledger allows.
func TestTheIndexAgreesWithALedgerAfterTheConformanceSuite(t *testing.T) {
	now := time.Now()
	ledger := openLedger(t, filepath.Join(t.TempDir(), "ledger.db"), embedded.WithClock(func() time.Time { return now }))
	ledgertest.Run(t, func(*testing.T) ledgertest.Fixture {
		return ledgertest.Fixture{
			Ledger:  ledger,
			Advance: func(d time.Duration) { now = now.Add(d) },
			NewAccount: func() ledgertest.Account {
				key := terms.NewPrivateKey()
				return ledgertest.Account{Address: key.Public().Felt, Sign: func(message terms.Message) []terms.Felt {
					signature := key.Sign(message)
					return []terms.Felt{signature.R, signature.S}
				}}
			},
		}
	})
	indextest.EachEngine(t, func(t *testing.T, engine indextest.Engine) {
		s := openStore(t, engine(t), ledger)
		syncAndAgree(t, s, ledger, follow.Options{})
		stats, err := s.Stats(t.Context(), terms.Felt{}, "", 0)
		require.NoError(t, err)
		for status, matches := range stats.Matches {
			require.NotZero(t, matches, status)
		}
	})
}
