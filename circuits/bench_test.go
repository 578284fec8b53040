package circuits_test

import (
	"fmt"
	"io"
	"net"
	"os"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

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

// BenchmarkEchoWhileProving shows what proving does to a relay in the same process: how late a
// timer fires and a byte comes back over loopback, with every core proving and with one left free.
func BenchmarkEchoWhileProving(b *testing.B) {
	const pause = 10 * time.Millisecond
	keys := must(circuits.KeyStore{Dir: b.TempDir()}.Keys(b.Context(), must(duel.Program.Circuit(0)), nil))
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	near, far := must(net.Dial("tcp", listener.Addr().String())), must(listener.Accept())
	require.NoError(b, listener.Close())
	defer func() { require.NoError(b, near.Close()) }()
	go func() { _, _ = io.Copy(far, far) }() // until near closes

	transcript, packet := benchRound(), []byte{0}
	for _, cores := range []int{0, max(runtime.GOMAXPROCS(0)-1, 1)} {
		b.Run(fmt.Sprint("cores=", cores), func(b *testing.B) {
			var late []time.Duration
			for b.Loop() {
				var proving errgroup.Group
				proved := make(chan struct{}, 1)
				proving.Go(func() error {
					_, err := keys.OnCores(cores).Prove(b.Context(), transcript, nil)
					proved <- struct{}{}
					return err
				})
				for len(proved) == 0 {
					due := time.Now().Add(pause)
					time.Sleep(pause)
					must(near.Write(packet))
					must(near.Read(packet))
					late = append(late, time.Since(due))
				}
				require.NoError(b, proving.Wait())
			}
			slices.Sort(late)
			for name, share := range map[string]float64{"median-ms": 0.5, "p99-ms": 0.99, "worst-ms": 1} {
				b.ReportMetric(1000*late[int(share*float64(len(late)-1))].Seconds(), name)
			}
		})
	}
}
