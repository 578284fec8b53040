package prover_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/embedded"
	"github.com/tickproof/tickproof/terms"
)

var errOutage = errors.New("the node is down")

// A chain is an embedded ledger with a clock, outages and reorgs. It records what the queue sends.
type chain struct {
	deploy.Ledger // as it first was
	t             *testing.T
	ahead         atomic.Int64 // seconds
	down, deaf    atomic.Bool  // deaf loses the reply to the next settlement
	hung          atomic.Bool  // the next settlement never returns by itself
	keyless       atomic.Bool  // no verifying key can be read
	reads         atomic.Int64

	mutex sync.Mutex
	head  *embedded.Ledger
	path  string
	sent  []string
}

func newChain(t *testing.T) *chain {
	c := &chain{t: t}
	c.open(filepath.Join(t.TempDir(), "ledger.db"))
	c.Ledger = c.head
	return c
}

func (c *chain) open(path string) {
	ledger := must(embedded.Open(c.t.Context(), path, embedded.WithClock(func() time.Time { return time.Unix(1_800_000_000+c.ahead.Load(), 0) })))
	c.t.Cleanup(func() { require.NoError(c.t, ledger.Close()) })
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.head, c.path = ledger, path
}

func (c *chain) current() *embedded.Ledger {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.head
}

// fork returns a reorg, which undoes all that happens from now until it is called.
func (c *chain) fork() (reorg func()) {
	path, db := filepath.Join(c.t.TempDir(), "fork.db"), must(sql.Open("sqlite", c.path))
	_, err := db.Exec("VACUUM INTO ?", path)
	require.NoError(c.t, errors.Join(err, db.Close()))
	return func() { c.open(path) }
}

func (c *chain) Now(ctx context.Context) (int64, error) {
	if c.reads.Add(1); c.down.Load() {
		return 0, errOutage
	}
	return c.current().Now(ctx)
}

func (c *chain) Match(ctx context.Context, id terms.MatchID) (deploy.Match, error) {
	return c.current().Match(ctx, id)
}

func (c *chain) VerifyingKey(ctx context.Context, game terms.Felt) (*circuits.VerifyingKey, error) {
	if c.keyless.Load() {
		return nil, errOutage
	}
	return c.current().VerifyingKey(ctx, game)
}

func (c *chain) Post(ctx context.Context, signed terms.SignedTranscript) error {
	c.record("post", signed.Round)
	return c.current().Post(ctx, signed)
}

func (c *chain) Settle(ctx context.Context, s deploy.Settlement) error {
	c.record("settle", s.Round)
	if c.hung.Swap(false) {
		<-ctx.Done()
		return ctx.Err()
	}
	err := c.current().Settle(ctx, s)
	if c.deaf.Swap(false) {
		return errOutage
	}
	return err
}

func (c *chain) record(what string, round int) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.sent = append(c.sent, fmt.Sprint(what, " ", round))
}

func (c *chain) messages() string {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return strings.Join(c.sent, ", ")
}
