package circuits_test

import (
	"fmt"
	"io"
	"net"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/tickproof/tickproof/circuits"
	duel "github.com/tickproof/tickproof/games/duel/circuit"
)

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
