//go:build full

package netplay_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/netplay"
	"github.com/tickproof/tickproof/sim"
)

func TestManyRandomScenarios(t *testing.T) {
	for seed := range uint64(1000) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { playScenario(t, 1000+seed) })
	}
}

func TestARoundStopsAtMaxTicks(t *testing.T) {
	b := newTable(t, tallyGame(1<<30), plan{referee: true, Options: netplay.Options{Rate: netplay.MaxRate}})
	b.until(func() bool { return b.members[0].Status().Confirmed > sim.MaxTicks-10_000 })
	b.reload(0)
	for _, m := range b.end() {
		require.ErrorIs(t, m.err, netplay.ErrEndless)
		require.Equal(t, sim.MaxTicks, m.Status().Confirmed)
		require.Empty(t, m.Events())
	}
}
