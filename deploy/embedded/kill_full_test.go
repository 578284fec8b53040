//go:build full

package embedded_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy/embedded"
	"github.com/tickproof/tickproof/terms"
)

func init() {
	children["open for ever"] = func(ledger *embedded.Ledger) error {
		var agreed terms.Terms
		err := json.NewDecoder(os.Stdin).Decode(&agreed)
		for err == nil {
			agreed.Nonce = terms.RandomFelt()
			if err = ledger.Open(context.Background(), agreed); err == nil {
				fmt.Println(agreed.ID().Instance)
			}
		}
		return err
	}
}

func TestAKilledProcessLosesNothingThatItReported(t *testing.T) {
	path, random := newPath(t), rand.New(rand.NewPCG(1, 2))
	ledger := open(t, path)
	agreed := must(ledger.Match(t.Context(), played(t, ledger).Match)).Terms
	earlier := len(events(t, ledger))
	require.NoError(t, ledger.Close())

	var reported []terms.Felt
	for range 20 {
		command := child(t, "open for ever", path, agreed)
		lines := bufio.NewScanner(must(command.StdoutPipe()))
		require.NoError(t, command.Start())
		require.True(t, lines.Scan())
		time.Sleep(time.Duration(random.IntN(20_000)) * time.Microsecond)
		require.NoError(t, command.Process.Kill())
		for more := true; more; more = lines.Scan() {
			reported = append(reported, must(terms.ParseFelt(lines.Text())))
		}
		require.Error(t, command.Wait())
	}

	ledger = open(t, path)
	emitted := map[terms.Felt]int{}
	for _, event := range events(t, ledger)[earlier:] {
		emitted[event.Match.Instance]++
	}
	for instance, count := range emitted {
		require.Equal(t, 3, count, "an opening is whole or absent")
		require.Len(t, must(ledger.Match(t.Context(), terms.MatchID{Game: agreed.Game, Instance: instance})).Seats, 3)
	}
	for _, instance := range reported {
		require.Contains(t, emitted, instance)
	}
}

func TestALedgerKilledWhileItIsMadeOpensAgain(t *testing.T) {
	start := time.Now()
	require.NoError(t, child(t, "chain", newPath(t), nil).Run())
	whole := time.Since(start)
	for step := range time.Duration(40) {
		path := newPath(t)
		command := child(t, "chain", path, nil)
		require.NoError(t, command.Start())
		time.Sleep(whole * step / 40)
		_ = command.Process.Kill() // it may have finished
		_ = command.Wait()
		require.NotZero(t, open(t, path).Chain())
	}
}
