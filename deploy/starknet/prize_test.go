//go:build full

package starknet_test

import (
	"testing"
	"time"

	"github.com/tickproof/tickproof/deploy/internal/class"
	"github.com/tickproof/tickproof/deploy/starknet/internal/node"
	"github.com/tickproof/tickproof/internal/devnet"
	"github.com/tickproof/tickproof/terms"
)

// ether pays no fees, so its balances change only by the prize.
const ether = "0x49d36570d4e46f48e99674bd3fcc84644ddd6b96f7c741b1562b82f9e004dc7"

func (s *site) deployFile(path string, constructor ...terms.Felt) terms.Felt {
	s.Helper()
	c, err := class.ReadFile(path)
	s.NoError(err)
	sender := s.node.Sender(s.accounts[1])
	_, err = sender.Declare(s.Context(), c)
	s.NoError(err)
	address, call := node.Deployment(c.Hash, terms.RandomFelt(), constructor)
	_, err = sender.Invoke(s.Context(), call)
	s.NoError(err)
	return address
}

func TestAPrizeGoesToTheWinnerOrBackToItsSponsor(t *testing.T) {
	s := dashSite(t, devnet.Shared(t).URL)
	token, err := terms.ParseFelt(ether)
	s.NoError(err)
	amount := terms.NewFelt(1000)
	balance := func(owner terms.Felt) terms.Felt {
		answer, err := s.node.Call(t.Context(), node.Call{To: token, Function: "balance_of", Data: []terms.Felt{owner}})
		s.NoError(err)
		return answer[0]
	}
	offer := func() (m *match, prize, sponsor terms.Felt) {
		m = s.draft(2, 1, func(m *match) { m.terms.Seats[1].Account = s.accounts[5].Address })
		sponsor = terms.RandomFelt()
		prize = s.deployFile("testdata/prize.class.gz", m.id.Game, m.id.Instance, token, sponsor)
		s.NoError(s.invoke(token, "transfer", []terms.Felt{prize, amount, {}}))
		s.reverts("match has not ended", s.invoke(prize, "pay", nil))
		m.start()
		s.reverts("match has not ended", s.invoke(prize, "pay", nil))
		return m, prize, sponsor
	}

	m, prize, sponsor := offer()
	winner := s.accounts[5]
	_, err = s.node.Sender(winner).Invoke(t.Context(), node.Call{To: token, Function: "transfer", Data: []terms.Felt{s.accounts[1].Address, balance(winner.Address), {}}})
	s.NoError(err)
	s.NoError(s.ledger.Settle(t.Context(), m.prove(0, dashWin(1))))
	s.NoError(s.invoke(prize, "pay", nil))
	s.Equal(amount, balance(winner.Address))
	s.Zero(balance(sponsor))
	s.reverts("nothing to pay", s.invoke(prize, "pay", nil))

	m, prize, sponsor = offer()
	s.NoError(s.ledger.Settle(t.Context(), m.prove(0, dashWin(0))))
	s.NoError(s.invoke(prize, "pay", nil))
	s.Equal(amount, balance(sponsor), "the winner has no account")

	m, prize, sponsor = offer()
	s.NoError(s.node.Advance(t.Context(), 2*time.Hour))
	s.NoError(s.ledger.Abandon(t.Context(), m.id))
	s.NoError(s.invoke(prize, "pay", nil))
	s.Equal(amount, balance(sponsor), "the match is abandoned")
}
