//go:build full

package starknet_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy/ledgertest"
	"github.com/tickproof/tickproof/deploy/starknet"
	"github.com/tickproof/tickproof/internal/devnet"
	"github.com/tickproof/tickproof/terms"
)

func TestConformance(t *testing.T) {
	url := devnet.Start(t).URL
	n := dialNode(t, url)
	accounts, err := n.Predeployed(t.Context())
	require.NoError(t, err)
	ledgertest.Run(t, func(t *testing.T) ledgertest.Fixture {
		head, err := n.Head(t.Context())
		require.NoError(t, err)
		unused := accounts
		return ledgertest.Fixture{
			Ledger:  dial(t, url, starknet.Options{FromBlock: head.Number}),
			Advance: func(d time.Duration) { require.NoError(t, n.Advance(t.Context(), d)) },
			NewAccount: func() ledgertest.Account {
				account := unused[0]
				unused = unused[1:]
				return ledgertest.Account{Address: account.Address, Sign: func(m terms.Message) []terms.Felt {
					signature := account.Key.SignAs(account.Address, m)
					return []terms.Felt{signature.R, signature.S}
				}}
			},
		}
	})
}
