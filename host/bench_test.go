//go:build unix

package host_test

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"log/slog"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy/embedded"
	"github.com/tickproof/tickproof/games/duel"
	"github.com/tickproof/tickproof/host"
	"github.com/tickproof/tickproof/host/client"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

var duels = flag.Int("duels", 200, "how many duels BenchmarkDuels plays at once")

const (
	linksVariable = "TICKPROOF_TEST_LINKS"
	longRound     = `{"map": "arena", "config": {"lives": 9, "duration": 7200, "suddenDeath": 7200}}`
	settling      = 2 * time.Second // after the last duel has started
	measured      = 10 * time.Second
)

// A load is what the players' process saw while it was measuring.
type load struct {
	Ticks    []int // by player
	Received int64 // packets, over UDP
	Seconds  float64
	CPU      time.Duration
}

// BenchmarkDuels has one host referee many duels at 60 Hz, and relay all their packets over UDP on loopback.
// The players are real clients in a second process, so host-cores is the host's own CPU. They cannot run
// more than a second ahead of the referee, so their rate of ticks is the host's too. Nothing is proved.
func BenchmarkDuels(b *testing.B) {
	must := require.New(b)
	small, err := dash()
	must.NoError(err)
	ledger, err := embedded.Open(b.Context(), filepath.Join(b.TempDir(), "ledger.db"))
	must.NoError(err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must.NoError(err)
	socket, err := net.ListenPacket("udp", "127.0.0.1:0")
	must.NoError(err)
	h, err := host.NewUnproved(b.Context(), host.Options{
		Ledger: ledger, Games: []host.Game{small}, Dir: b.TempDir(), Referee: terms.NewPrivateKey(), URL: "http://" + listener.Addr().String(), Relay: socket,
		Limits: host.Limits{Rooms: *duels, Hello: time.Minute}, Log: slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn})),
	}, &duel.Game)
	must.NoError(err)
	served := make(chan error, 1)
	go func() { served <- h.Serve(b.Context(), listener) }()
	b.Cleanup(func() { must.NoError(cmp.Or(<-served, h.Close(), ledger.Close())) })

	var links []string
	for range *duels {
		room, err := h.CreateRoom(b.Context(), host.RoomSpec{Players: 2, Rounds: 1, Setups: []json.RawMessage{[]byte(longRound)}, Timeout: 60})
		must.NoError(err)
		links = append(links, room.Seats[0].Link, room.Seats[1].Link)
	}
	players := exec.CommandContext(b.Context(), os.Args[0], "-test.run=^TestPlayersOfTheBenchmark$")
	players.Env, players.Stderr = append(os.Environ(), linksVariable+"="+strings.Join(links, " ")), os.Stderr
	output, err := players.StdoutPipe()
	must.NoError(err)
	must.NoError(players.Start())
	b.Cleanup(func() { _ = players.Wait() }) // it may have been killed
	lines := bufio.NewReader(output)
	line := func() []byte {
		text, err := lines.ReadBytes('\n')
		must.NoError(err)
		return text
	}

	must.Equal("measuring\n", string(line()))
	before, cpu := h.RelayStats(), usedCPU()
	var seen load
	report := line()
	after, cpu := h.RelayStats(), usedCPU()-cpu
	must.NoError(json.Unmarshal(report, &seen), "%s", report)
	must.EqualValues(len(links), after.Addresses, "every player is still on UDP")

	total := 0
	for _, ticks := range seen.Ticks {
		total += ticks
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(*duels), "duels")
	b.ReportMetric(float64(total)/float64(len(links))/seen.Seconds, "mean-Hz")
	b.ReportMetric(float64(slices.Min(seen.Ticks))/seen.Seconds, "slowest-Hz")
	b.ReportMetric(float64(after.Received-before.Received)/seen.Seconds, "packets-in/s")
	b.ReportMetric(float64(seen.Received)/seen.Seconds, "datagrams-out/s")
	b.ReportMetric(cpu.Seconds()/seen.Seconds, "host-cores")
	b.ReportMetric(seen.CPU.Seconds()/seen.Seconds, "player-cores")
}

func usedCPU() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// TestPlayersOfTheBenchmark is the second process of [BenchmarkDuels].
func TestPlayersOfTheBenchmark(t *testing.T) {
	links := strings.Fields(os.Getenv(linksVariable))
	if len(links) == 0 {
		t.Skip("only BenchmarkDuels runs it")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	var received atomic.Int64
	ticks, clients := make([]int, len(links)), make([]*client.Client, len(links))
	for i, link := range links {
		var err error
		clients[i], err = client.Join(ctx, client.Options{
			Link: link, Games: []world.Definition{&duel.Game}, Dial: viaRelay(&received),
			Input: func(round, seat int, m world.Machine) func() ([]int64, error) {
				bot := client.Bot(round, seat, m)
				return func() ([]int64, error) {
					ticks[i]++
					return bot()
				}
			},
		})
		require.NoError(t, err)
	}
	frames := time.NewTicker(time.Second / 60)
	defer frames.Stop()
	playUntil := func(done func() bool) {
		for ; !done(); <-frames.C {
			for _, c := range clients {
				if err := c.Update(time.Now()); err != nil {
					t.Fatal(err)
				}
			}
		}
	}
	playFor := func(d time.Duration) {
		end := time.Now().Add(d)
		playUntil(func() bool { return time.Now().After(end) })
	}
	playUntil(func() bool { return slices.Min(ticks) > 0 })
	playFor(settling)

	clear(ticks)
	received.Store(0)
	_, err := os.Stdout.WriteString("measuring\n")
	require.NoError(t, err)
	start, cpu := time.Now(), usedCPU()
	playFor(measured)
	require.NoError(t, json.NewEncoder(os.Stdout).Encode(load{ticks, received.Load(), time.Since(start).Seconds(), usedCPU() - cpu}))
}
