package starknet_test

import (
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/starknet"
	"github.com/tickproof/tickproof/internal/devnet"
	"github.com/tickproof/tickproof/terms"
)

// events returns all that follow a cursor.
func (s *site) events(ledger *starknet.Ledger, after deploy.Cursor) (all []deploy.Event, end deploy.Cursor) {
	s.Helper()
	for end = after; ; {
		page, next, err := ledger.Events(s.Context(), end, 0)
		s.NoError(err)
		if all, end = append(all, page...), next; len(page) == 0 {
			return all, end
		}
	}
}

func kinds(events []deploy.Event) (kinds []string) {
	for _, event := range events {
		kinds = append(kinds, event.Kind())
	}
	return kinds
}

// notDevnet makes a devnet look like any other node.
func notDevnet(r *devnet.Request, next func() *devnet.Reply) *devnet.Reply {
	if strings.HasPrefix(r.Method, "devnet_") {
		return &devnet.Reply{Error: &devnet.Error{Code: -32601, Message: "Method not found"}}
	}
	return next()
}

func TestAMatchSettlesOnceThroughAnOlderNodeThatLosesReplies(t *testing.T) {
	d := devnet.Shared(t)
	dashSite(t, d.URL)
	lossy := devnet.On("starknet_addInvokeTransaction", devnet.First(2, devnet.LoseReply))
	s := dashSite(t, d.Proxy(t, devnet.RPC09, lossy))
	s.Empty(s.transactions(), "the game is deployed already")
	_, before := s.events(s.ledger, "")

	m := s.draft(2, 1).start()
	s.NoError(s.ledger.Settle(t.Context(), m.prove(0, dashWin(1))))
	settled := s.sent[len(s.sent)-1]
	s.Equal([]string{"open", "join", "join", "settle"}, s.transactions())
	s.Equal(deploy.Decided, m.state().Status)
	s.EqualValues(1, m.state().Winner)

	// A ledger that has seen nothing yet reads the game from the chain.
	events, _ := s.events(dial(t, s.url, starknet.Options{}), before)
	s.Equal([]string{
		"opened", "spawned", "spawned", "joined", "joined", "started", "revealed", "revealed",
		"stored", "stored", "stored", "stored", "settled", "ended",
	}, kinds(events))
	s.Equal(deploy.Transaction{Hash: settled.Transaction, Block: settled.Block, L2Gas: settled.L2Gas}, events[len(events)-1].Transaction)
}

func TestALedgerWithNoAccountOnlyReads(t *testing.T) {
	d := devnet.Shared(t)
	s := dashSite(t, d.URL)
	reader := dial(t, d.Proxy(t, notDevnet), starknet.Options{})
	s.False(reader.Devnet())
	s.NoError(reader.CheckGame(t.Context(), s.deployment.Game.Address, s.registration))
	s.ErrorIs(reader.Open(t.Context(), s.draft(2, 1).terms), starknet.ErrNoAccount)
}

func TestAContractThatIsNoGameIsNeverCalled(t *testing.T) {
	ledger := dial(t, devnet.Shared(t).URL, starknet.Options{})
	_, err := ledger.Game(t.Context(), ledger.Account())
	require.ErrorIs(t, err, deploy.ErrUnknownGame)
	require.ErrorIs(t, ledger.Abandon(t.Context(), terms.MatchID{Game: ledger.Account()}), deploy.ErrUnknownMatch)
}

// A prover gives up a round whose match stays unknown, so one lapse of the node must not last.
func TestAGameIsFoundOnceTheNodeHasItsDescription(t *testing.T) {
	d := devnet.Shared(t)
	s := dashSite(t, d.URL)
	_, before := s.events(s.ledger, "")
	m := s.draft(2, 1).start()

	var lagging atomic.Bool
	var lapses atomic.Int64
	lag := func(r *devnet.Request, next func() *devnet.Reply) *devnet.Reply {
		if _, ofOneGame := r.Param("filter").(map[string]any)["address"]; ofOneGame && lagging.Load() {
			lapses.Add(1)
			return &devnet.Reply{Result: map[string]any{"events": []any{}}}
		}
		return next()
	}
	ledger := dial(t, d.Proxy(t, devnet.On("starknet_getEvents", lag)), starknet.Options{})

	lagging.Store(true)
	events, _ := s.events(ledger, before)
	s.Equal(slices.Repeat([]string{"unreadable"}, 6), kinds(events))
	s.EqualValues(1, lapses.Load(), "a page asks once for each game")
	_, err := ledger.Match(t.Context(), m.id)
	s.ErrorIs(err, deploy.ErrUnknownMatch)

	lagging.Store(false)
	s.NoError(ledger.Settle(t.Context(), m.prove(0, dashWin(0))))
	s.Equal(deploy.Decided, m.state().Status)
}
