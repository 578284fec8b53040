package embedded_test

import (
	"context"
	"encoding/json"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/embedded"
	"github.com/tickproof/tickproof/deploy/ledgertest"
	"github.com/tickproof/tickproof/terms"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A clock stands still until it is set.
type clock struct{ atomic.Int64 }

func newClock() *clock {
	c := new(clock)
	c.Store(1_800_000_000)
	return c
}

func (c *clock) option() embedded.Option {
	return embedded.WithClock(func() time.Time { return time.Unix(c.Load(), 0) })
}

func newPath(t testing.TB) string { return filepath.Join(t.TempDir(), "ledger.db") }

func open(t testing.TB, path string, options ...embedded.Option) *embedded.Ledger {
	t.Helper()
	ledger, err := embedded.Open(t.Context(), path, options...)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, ledger.Close()) })
	return ledger
}

func events(t testing.TB, ledger deploy.Ledger) (all []deploy.Event) {
	t.Helper()
	for cursor := deploy.Cursor(""); ; {
		page, next, err := ledger.Events(t.Context(), cursor, 0)
		require.NoError(t, err)
		if len(page) == 0 {
			return all
		}
		all, cursor = append(all, page...), next
	}
}

// held keeps a settlement back from the ledger.
type held struct {
	deploy.Ledger
	settlement deploy.Settlement
}

func (h *held) Settle(_ context.Context, s deploy.Settlement) error {
	h.settlement = s
	return nil
}

// played starts a match, and returns its first round, signed and proved but not sent.
func played(t testing.TB, ledger deploy.Ledger) deploy.Settlement {
	t.Helper()
	program, keys, err := ledgertest.Game()
	require.NoError(t, err)
	hold := &held{Ledger: ledger}
	table := must(deploy.OpenTable(t.Context(), hold, program, keys.VerifyingKey(), deploy.TableOptions{}))
	deal := must(table.Next())
	transcript := must(program.Game().PlayBots(deal.Setup, deal.Players, deal.Seed, 1))
	require.NoError(t, table.Settle(t.Context(), must(keys.Prove(t.Context(), transcript, nil))))
	return hold.settlement
}

func TestConformance(t *testing.T) {
	ledgertest.Run(t, func(t *testing.T) ledgertest.Fixture {
		clock := newClock()
		return ledgertest.Fixture{
			Ledger:  open(t, newPath(t), clock.option()),
			Advance: func(d time.Duration) { clock.Add(int64(d / time.Second)) },
			NewAccount: func() ledgertest.Account {
				key := terms.NewPrivateKey()
				return ledgertest.Account{Address: key.Public().Felt, Sign: func(m terms.Message) []terms.Felt {
					signature := key.Sign(m)
					return []terms.Felt{signature.R, signature.S}
				}}
			},
		}
	})
}

func TestEverySecondBelongsToOneSideOfADeadline(t *testing.T) {
	ctx, clock := t.Context(), newClock()
	ledger := open(t, newPath(t), clock.option())
	early, late := played(t, ledger), played(t, ledger)
	deadline := must(ledger.Match(ctx, early.Match)).Deadline

	clock.Store(deadline - 1)
	require.ErrorIs(t, ledger.Abandon(ctx, early.Match), deploy.ErrTooEarly)
	require.NoError(t, ledger.Post(ctx, early.SignedTranscript))

	clock.Store(deadline)
	require.EqualError(t, ledger.Post(ctx, late.SignedTranscript), "the deadline has passed: posting closed at 2027-01-15T09:00:00Z")
	require.NoError(t, ledger.Abandon(ctx, late.Match))
}

func TestTimeIsNeverBeforeAnEvent(t *testing.T) {
	clock := newClock()
	ledger, start := open(t, newPath(t), clock.option()), clock.Load()
	settlement := played(t, ledger)
	clock.Add(-1000)
	require.Equal(t, start, must(ledger.Now(t.Context())))
	require.NoError(t, ledger.Settle(t.Context(), settlement))
	require.Equal(t, start, must(ledger.Match(t.Context(), settlement.Match)).Rounds[0].Time)
}

func TestCancelledMessageChangesNothing(t *testing.T) {
	var interrupt atomic.Pointer[context.CancelFunc]
	ledger := open(t, newPath(t), embedded.WithClock(func() time.Time {
		if cancel := interrupt.Swap(nil); cancel != nil {
			(*cancel)() // the clock is read inside the transaction
		}
		return time.Now()
	}))
	settlement := played(t, ledger)
	before := events(t, ledger)

	ctx, cancel := context.WithCancel(t.Context())
	interrupt.Store(&cancel)
	require.ErrorIs(t, ledger.Settle(ctx, settlement), context.Canceled)
	require.Equal(t, before, events(t, ledger))
	require.NoError(t, ledger.Settle(t.Context(), settlement))
}

func TestCursorOfAnotherLedgerIsRefused(t *testing.T) {
	ours, theirs := open(t, newPath(t)), open(t, newPath(t))
	require.NotEqual(t, ours.Chain(), theirs.Chain())
	played(t, ours)
	played(t, theirs)
	own := events(t, ours)[0].Cursor
	for _, cursor := range []deploy.Cursor{events(t, theirs)[0].Cursor, "9" + own, "-" + own, "1"} {
		_, _, err := ours.Events(t.Context(), cursor, 0)
		require.ErrorIs(t, err, deploy.ErrBadCursor, cursor)
	}
}

func FuzzCursor(f *testing.F) {
	ledger := open(f, newPath(f))
	played(f, ledger)
	known := map[deploy.Cursor]bool{"": true}
	for _, event := range events(f, ledger) {
		known[event.Cursor] = true
		f.Add(string(event.Cursor))
	}
	f.Add("1' OR 1 --@")
	f.Fuzz(func(t *testing.T, cursor string) {
		_, _, err := ledger.Events(t.Context(), deploy.Cursor(cursor), 1)
		require.Equal(t, known[deploy.Cursor(cursor)], err == nil)
	})
}

// The fuzzer is given no true proof, so nothing that it makes may settle.
func FuzzSettlement(f *testing.F) {
	ledger := open(f, newPath(f), newClock().option())
	settlement := played(f, ledger)
	settlement.Chunks[0].Groth16 = nil
	f.Add(must(json.Marshal(settlement)))
	f.Add([]byte(`{"round": -1, "winner": 65535, "ticks": -1, "chunks": [{}], "secrets": ["0x0"], "players": [{}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		fuzzed := deploy.Settlement{}
		if json.Unmarshal(data, &fuzzed) != nil {
			return
		}
		fuzzed.Match = settlement.Match
		require.Error(t, ledger.Settle(t.Context(), fuzzed))
	})
}
