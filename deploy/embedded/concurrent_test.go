package embedded_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/embedded"
)

const childVariable = "EMBEDDED_TEST_CHILD"

// children are what this test binary does, in place of its tests, as another process on a ledger.
var children = map[string]func(*embedded.Ledger) error{
	"chain": func(ledger *embedded.Ledger) error {
		fmt.Print(ledger.Chain())
		return nil
	},
	"settle": func(ledger *embedded.Ledger) error {
		var settlement deploy.Settlement
		if err := json.NewDecoder(os.Stdin).Decode(&settlement); err != nil {
			return err
		}
		fmt.Print(outcome(ledger.Settle(context.Background(), settlement)))
		return nil
	},
}

func TestMain(m *testing.M) {
	run, isChild := children[os.Getenv(childVariable)]
	if !isChild {
		os.Exit(m.Run())
	}
	ledger := must(embedded.Open(context.Background(), os.Args[1]))
	must(0, errors.Join(run(ledger), ledger.Close()))
}

func child(t *testing.T, name, path string, input any) *exec.Cmd {
	command := exec.CommandContext(t.Context(), must(os.Executable()), path)
	command.Env = append(os.Environ(), childVariable+"="+name)
	command.Stdin = bytes.NewReader(must(json.Marshal(input)))
	return command
}

func output(command *exec.Cmd) string {
	out, _ := command.CombinedOutput() // a failure shows in what it printed
	return string(out)
}

func outcome(err error) string {
	switch {
	case err == nil:
		return "won"
	case errors.Is(err, deploy.ErrSettled):
		return "lost"
	}
	return err.Error()
}

// together runs each function in a goroutine of its own, and returns their results in sorted order.
func together(jobs []func() string) []string {
	results := make([]string, len(jobs))
	var group sync.WaitGroup
	for i, job := range jobs {
		group.Go(func() { results[i] = job() })
	}
	group.Wait()
	slices.Sort(results)
	return results
}

func TestProcessesMakeOneLedger(t *testing.T) {
	path := newPath(t)
	chains := together(slices.Repeat([]func() string{func() string { return output(child(t, "chain", path, nil)) }}, 6))
	require.Equal(t, slices.Repeat([]string{open(t, path).Chain().String()}, 6), chains)
}

func TestARoundSettlesExactlyOnce(t *testing.T) {
	path := newPath(t)
	shared := open(t, path)
	inGoroutines := func(s deploy.Settlement) (jobs []func() string) {
		for _, ledger := range []deploy.Ledger{shared, shared, shared, open(t, path), open(t, path), open(t, path)} {
			jobs = append(jobs, func() string { return outcome(ledger.Settle(t.Context(), s)) })
		}
		return jobs
	}
	inProcesses := func(s deploy.Settlement) []func() string {
		return slices.Repeat([]func() string{func() string { return output(child(t, "settle", path, s)) }}, 6)
	}
	for _, race := range []func(deploy.Settlement) []func() string{inGoroutines, inProcesses} {
		settlement := played(t, shared)
		require.Equal(t, strings.Fields("lost lost lost lost lost won"), together(race(settlement)))
		require.Len(t, must(shared.Match(t.Context(), settlement.Match)).Rounds, 1)
		require.Len(t, slices.DeleteFunc(events(t, shared), func(e deploy.Event) bool {
			return e.Match != settlement.Match || e.Kind() != "settled"
		}), 1)
	}
}

func TestALateSettlementAndAnAbandonmentDoNotBothLand(t *testing.T) {
	path, clock := newPath(t), newClock()
	prover, loser := open(t, path, clock.option()), open(t, path, clock.option())
	settlement := played(t, prover)
	clock.Store(must(prover.Match(t.Context(), settlement.Match)).Deadline)

	var settle, abandon error
	var group sync.WaitGroup
	group.Go(func() { settle = prover.Settle(t.Context(), settlement) })
	group.Go(func() { abandon = loser.Abandon(t.Context(), settlement.Match) })
	group.Wait()
	if settle == nil {
		require.ErrorIs(t, abandon, deploy.ErrTooEarly)
	} else {
		require.ErrorIs(t, settle, deploy.ErrMatchOver)
		require.NoError(t, abandon)
	}
}
