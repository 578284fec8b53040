package circuits_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits"
	duel "github.com/tickproof/tickproof/games/duel/circuit"
	"github.com/tickproof/tickproof/sim"
)

// benchRound returns the duel that $TICKPROOF_BENCH_ROUND names, or else one between bots.
func benchRound() *sim.Transcript {
	if path := os.Getenv("TICKPROOF_BENCH_ROUND"); path != "" {
		return must(sim.ReadTranscript(path))
	}
	return must(duel.Program.Game().PlayBots(nil, 2, 1, 1))
}

func BenchmarkBuildCircuit(b *testing.B) {
	for b.Loop() {
		must(duel.Program.Circuit(0))
	}
}

func BenchmarkMakeKeys(b *testing.B) {
	circuit := must(duel.Program.Circuit(0))
	for b.Loop() {
		must(circuits.KeyStore{Dir: b.TempDir()}.Keys(b.Context(), circuit, nil))
	}
}

// BenchmarkRound times loading keys, proving a round with its witness, and verifying it.
func BenchmarkRound(b *testing.B) {
	circuit, store, transcript := must(duel.Program.Circuit(0)), circuits.KeyStore{Dir: b.TempDir()}, benchRound()
	keys := must(store.Keys(b.Context(), circuit, nil))
	var proof *circuits.Proof
	b.Run("Prove", func(b *testing.B) {
		for b.Loop() {
			proof = must(keys.Prove(b.Context(), transcript, nil))
		}
		ticks := float64(proof.Outcome.Ticks)
		b.ReportMetric(ticks*float64(b.N)/b.Elapsed().Seconds(), "ticks/s")
		b.ReportMetric(float64(len(proof.Chunks)), "proofs")
		b.ReportMetric(float64(len(proof.Chunks)*circuit.Constraints())/ticks, "constraints/tick")
	})
	b.Run("VerifyChunk", func(b *testing.B) {
		if proof == nil {
			b.Skip("it needs the proof that Prove makes")
		}
		for b.Loop() {
			require.NoError(b, keys.VerifyingKey().Verify(proof.Chunks[0]))
		}
	})
	b.Run("LoadKeys", func(b *testing.B) {
		for b.Loop() {
			must(store.Keys(b.Context(), circuit, nil))
		}
	})
}
