//go:build full

package follow_test

import (
	"context"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/starknet"
	"github.com/tickproof/tickproof/indexer/internal/follow"
	"github.com/tickproof/tickproof/indexer/internal/indextest"
	"github.com/tickproof/tickproof/indexer/internal/store"
	"github.com/tickproof/tickproof/terms"
)

// TestKillsInTheMidstOfWriting has a ledger that is far quicker than a devnet, so that most kills land within a transaction.
func TestKillsInTheMidstOfWriting(t *testing.T) {
	indextest.EachEngine(t, func(t *testing.T, engine indextest.Engine) {
		dsn := engine(t)
		for _, history := range []string{"", "forked"} {
			events := longChain(history).All()
			killUntil(t, events[len(events)-1].Cursor, dsn, history, indextest.ChainID)
			requireIndexOf(t, events, dsn)
		}
	})
}

func longChain(history string) *indextest.Chain {
	chain := smallChain()
	if mine(chain, 200, 10); history == "forked" {
		chain.Abort(70)
		mine(chain, 120, 10)
	}
	return chain
}

const (
	childDatabase = "TICKPROOF_TEST_CHILD_DATABASE"
	childLedger   = "TICKPROOF_TEST_CHILD_LEDGER"
)

// killUntil has an index brought up to a cursor by processes that are each killed at a random moment.
// They are given longer whenever one gets nowhere.
func killUntil(t *testing.T, end deploy.Cursor, dsn, ledger string, chain terms.Felt) (at store.Position) {
	random, kills, midway := rand.New(rand.NewPCG(1, 2)), 0, 0
	for longest := 20 * time.Millisecond; at.Cursor != end; kills++ {
		require.Less(t, longest, time.Minute, "the index is stuck at %+v", at)
		killAfter(t, time.Duration(random.Int64N(int64(longest))), dsn, ledger)
		index, err := store.Open(t.Context(), dsn, chain)
		require.NoError(t, err)
		before := at
		at = position(t, index)
		require.NoError(t, index.Close())
		if at == before {
			longest += longest / 3
		} else if kills > 0 && at.Cursor != end {
			midway++
		}
	}
	t.Logf("%d kills, of which %d left the index part of the way on", kills, midway)
	return at
}

// killAfter starts an indexing process, and kills it so long after it is ready to open its database.
func killAfter(t *testing.T, delay time.Duration, dsn, ledger string) {
	child := exec.Command(os.Args[0])
	child.Env, child.Stderr = append(os.Environ(), childDatabase+"="+dsn, childLedger+"="+ledger), os.Stderr
	ready, err := child.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, child.Start())
	_, err = ready.Read(make([]byte, 1))
	time.Sleep(delay)
	require.NoError(t, child.Process.Kill())
	require.ErrorContains(t, child.Wait(), "killed")
	require.NoError(t, err)
}

func TestMain(m *testing.M) {
	if dsn := os.Getenv(childDatabase); dsn != "" {
		panic(indexUntilKilled(dsn, os.Getenv(childLedger)))
	}
	m.Run()
}

// short asks for few events at a time, so that there are many commits to be killed between.
type short struct {
	follow.Source
	limit int
}

func (s short) Events(ctx context.Context, after deploy.Cursor, _ int) ([]deploy.Event, deploy.Cursor, error) {
	return s.Source.Events(ctx, after, s.limit)
}

func indexUntilKilled(dsn, ledger string) error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute) // in case the test has died
	defer cancel()
	var source follow.Source
	chain := indextest.ChainID
	if strings.HasPrefix(ledger, "http") {
		node, err := starknet.Dial(ctx, ledger, starknet.Options{})
		if err != nil {
			return err
		}
		// The first reading of a game is slow, and would draw all the kills.
		if _, _, err := node.Events(ctx, "", 1); err != nil {
			return err
		}
		source, chain = short{node, 1}, node.Chain()
	} else {
		source = short{longChain(ledger), 300}
	}
	if _, err := os.Stdout.WriteString("\n"); err != nil {
		return err
	}
	index, err := store.Open(ctx, dsn, chain)
	if err != nil {
		return err
	}
	return follow.New(index, source, follow.Options{Poll: time.Millisecond}).Run(ctx)
}
