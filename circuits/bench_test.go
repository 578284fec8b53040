package circuits_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"runtime/debug"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits"
	duel "github.com/tickproof/tickproof/games/duel/circuit"
	rink "github.com/tickproof/tickproof/games/rink/circuit"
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

// BenchmarkDuel times proving duels with their witnesses, verifying a chunk, and loading keys.
func BenchmarkDuel(b *testing.B) {
	circuit, store := must(duel.Program.Circuit(0)), circuits.KeyStore{Dir: b.TempDir()}
	keys := must(store.Keys(b.Context(), circuit, nil))
	b.Run("Round", proving(circuit, keys, benchRound()))
	for i, name := range []string{"arena", "towers", "bridges"} {
		var rounds []*sim.Transcript
		for seed := range uint32(4) {
			rounds = append(rounds, must(duel.Program.Game().PlayBots(must(duel.Program.Game().Setup(i)), 2, 101+seed, uint64(101+seed))))
		}
		b.Run("Map/"+name, proving(circuit, keys, rounds...))
	}
	for _, ticks := range []int{900, 1800, 3600, 7200} {
		b.Run(fmt.Sprint("Length/", ticks), proving(circuit, keys, pacing(ticks)))
	}
	b.Run("Worst", proving(circuit, keys, grinding(100)))
	b.Run("VerifyChunk", func(b *testing.B) {
		chunks := must(keys.ProveChunks(b.Context(), pacing(1), nil))
		for b.Loop() {
			require.NoError(b, keys.VerifyingKey().Verify(chunks[0]))
		}
	})
	b.Run("LoadKeys", func(b *testing.B) {
		for b.Loop() {
			must(store.Keys(b.Context(), circuit, nil))
		}
	})
}

func BenchmarkRink(b *testing.B) {
	circuit := must(rink.Program.Circuit(0))
	keys := must(circuits.KeyStore{Dir: b.TempDir()}.Keys(b.Context(), circuit, nil))
	proving(circuit, keys, must(rink.Program.Game().PlayBots(nil, 8, 1, 1)))(b)
}

func proving(circuit *circuits.Circuit, keys *circuits.Keys, rounds ...*sim.Transcript) func(*testing.B) {
	return func(b *testing.B) {
		var ticks, proofs float64
		report := watchMemory(b)
		for b.Loop() {
			for _, round := range rounds {
				proof := must(keys.Prove(b.Context(), round, nil))
				ticks, proofs = ticks+float64(proof.Outcome.Ticks), proofs+float64(len(proof.Chunks))
			}
		}
		b.ReportMetric(ticks/b.Elapsed().Seconds(), "ticks/s")
		b.ReportMetric(proofs/float64(b.N), "proofs")
		b.ReportMetric(proofs*float64(circuit.Constraints())/ticks, "constraints/tick")
		report()
	}
}

// watchMemory starts the process's peak resident set afresh, where the system is Linux.
func watchMemory(b *testing.B) (report func()) {
	debug.FreeOSMemory()
	if os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) != nil {
		return func() {}
	}
	return func() {
		var kB float64
		_, peak, _ := bytes.Cut(must(os.ReadFile("/proc/self/status")), []byte("VmHWM:"))
		must(fmt.Sscan(string(peak), &kB))
		b.ReportMetric(kB*1024/1e6, "peak-MB")
	}
}

// scripted returns a duel that runs to its time limit. press gives a player's left, right and jump buttons.
func scripted(level string, ticks int, press func(tick int) [3]bool) *sim.Transcript {
	rows := make([][]int64, ticks+60)
	for tick := range rows {
		rows[tick] = make([]int64, 12)
		for button, down := range press(tick) {
			if down {
				rows[tick][button], rows[tick][6+button] = 1, 1
			}
		}
	}
	setup := fmt.Sprintf(`{"map": %s, "config": {"lives": 1, "duration": %d, "suddenDeath": 7200}}`, level, ticks)
	return must(duel.Program.Game().Record(json.RawMessage(setup), 2, 1, rows))
}

// pacing is a duel of any length in which no table runs out: both players hop to and fro.
func pacing(ticks int) *sim.Transcript {
	const level = `{"width": 960, "height": 540, "platforms": [[0, 512, 960, 32]], "spawns": [[100, 480], [600, 480]],
		"pickups": [[50, 50], [300, 50], [600, 50], [900, 50]]}`
	return scripted(level, ticks, func(tick int) [3]bool { return [3]bool{tick%120 >= 60, tick%120 < 60, tick%2 == 0} })
}

// grinding is the dearest duel that we know: both players fall along eight walls at once, and never cling to them.
func grinding(ticks int) *sim.Transcript {
	const wall = "[100, 0, 100, 2048]"
	level := fmt.Sprintf(`{"width": 300, "height": 2048, "platforms": [%[1]s, %[1]s, %[1]s, %[1]s, %[1]s, %[1]s, %[1]s, %[1]s],
		"spawns": [[76, 0], [200, 0]], "pickups": [[0, 0], [0, 0], [0, 0], [0, 0]]}`, wall)
	return scripted(level, ticks, func(int) [3]bool { return [3]bool{} })
}
