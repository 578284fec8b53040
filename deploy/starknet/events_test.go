//go:build full

package starknet_test

import (
	"testing"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/starknet"
	"github.com/tickproof/tickproof/deploy/starknet/internal/abi"
	"github.com/tickproof/tickproof/internal/devnet"
)

func TestACursorNoticesAReorg(t *testing.T) {
	d := devnet.Shared(t)
	s := dashSite(t, d.URL)
	kept := s.draft(2, 1)
	s.NoError(s.ledger.Open(t.Context(), kept.terms))
	_, safe := s.events(s.ledger, "")

	lost := s.draft(2, 1)
	s.NoError(s.ledger.Open(t.Context(), lost.terms))
	events, stale := s.events(s.ledger, safe)
	block := events[0].Transaction.Block
	d.Do(t, "devnet_abortBlocks", map[string]any{"starting_block_id": map[string]any{"block_number": block}})
	_, _, err := s.ledger.Events(t.Context(), stale, 0)
	s.ErrorIs(err, deploy.ErrBehind)
	_, err = s.ledger.Match(t.Context(), lost.id)
	s.ErrorIs(err, deploy.ErrUnknownMatch)

	other := s.draft(2, 1)
	s.NoError(s.ledger.Open(t.Context(), other.terms))
	_, _, err = s.ledger.Events(t.Context(), stale, 0)
	s.ErrorIs(err, deploy.ErrReorged)
	events, _ = s.events(s.ledger, safe)
	s.Equal([]string{"opened", "spawned", "spawned"}, kinds(events))
	s.Equal(other.id, events[0].Match)
}

func TestEventsStartAtTheGivenBlock(t *testing.T) {
	s := dashSite(t, devnet.Shared(t).URL)
	head, err := s.node.Head(t.Context())
	s.NoError(err)
	late := dial(t, s.url, starknet.Options{FromBlock: head.Number + 1})
	events, cursor := s.events(late, "")
	s.Empty(events)

	s.NoError(s.ledger.Open(t.Context(), s.draft(2, 1).terms))
	events, _ = s.events(late, cursor)
	s.Equal([]string{"opened", "spawned", "spawned"}, kinds(events))
}

func TestElsewhereACursorMovesOnThroughEmptyBlocks(t *testing.T) {
	d := devnet.Shared(t)
	s := dashSite(t, d.URL)
	reader := dial(t, d.Proxy(t, notDevnet), starknet.Options{})
	_, before := s.events(reader, "")
	s.NoError(s.node.Mine(t.Context()))
	events, idle := s.events(reader, before)
	s.Empty(events)
	s.NotEqual(before, idle)

	// The empty block gives way to one with a transaction.
	head, err := s.node.Head(t.Context())
	s.NoError(err)
	d.Do(t, "devnet_abortBlocks", map[string]any{"starting_block_id": map[string]any{"block_number": head.Number}})
	m := s.draft(2, 1)
	calldata, err := abi.Open(m.terms)
	s.NoError(err)
	s.NoError(s.invoke(m.id.Game, "open", calldata))
	_, _, err = reader.Events(t.Context(), idle, 0)
	s.ErrorIs(err, deploy.ErrReorged)
	events, _ = s.events(reader, before)
	s.Equal([]string{"opened", "spawned", "spawned"}, kinds(events))
}
