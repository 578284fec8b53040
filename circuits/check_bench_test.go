package circuits_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/circuits/internal/origin"
	"github.com/tickproof/tickproof/games/duel"
	"github.com/tickproof/tickproof/games/duel/circuit"
)

// BenchmarkStaleCheck is what every command pays to know that the duel's circuit is fresh.
func BenchmarkStaleCheck(b *testing.B) {
	compiled, err := os.ReadFile("../games/duel/circuit/program.json")
	require.NoError(b, err)
	for b.Loop() {
		require.NoError(b, origin.Verify(compiled, &duel.Game, origin.Caller(0)))
	}
}

func BenchmarkCheckRound(b *testing.B) {
	transcript, err := duel.Game.PlayBots(nil, 2, 1, 1)
	require.NoError(b, err)
	for b.Loop() {
		require.NoError(b, circuit.Program.CheckRound(b.Context(), transcript))
	}
	b.ReportMetric(float64(b.N*len(transcript.Inputs))/b.Elapsed().Seconds(), "ticks/s")
}

func BenchmarkCheck(b *testing.B) {
	for b.Loop() {
		report, err := circuit.Program.Check(b.Context(), circuits.CheckOptions{})
		require.NoError(b, err)
		require.Nil(b, report.Fault)
	}
}
