// Package devnet gives tests a real Starknet node on loopback.
//
//   - A node of one's own: [Start].
//   - One node for a package's tests: [Shared], with [Main] in TestMain.
//   - A node that misbehaves, or an older one: [Devnet.Proxy], with [Drop], [LoseReply], [Refuse],
//     [RateLimit], [Delay], [Answer], [Rewrite], [RPC09] or a [Hook] of one's own; [On] and [First] aim them.
//   - Any request, such as devnet_abortBlocks: [Devnet.Do].
package devnet

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

const (
	program    = "starknet-devnet"
	startLimit = 2 * time.Minute
)

var listening = regexp.MustCompile(`listening on (127\.0\.0\.1:\d+)`)

// A Devnet is a running node.
type Devnet struct {
	URL  string
	stop func()
}

// Start runs a fresh node on a free port until the test ends. Unless the flags say otherwise, it has
// seed 0 and keeps the state of every block. Without the program, the test is skipped, or fails in CI.
func Start(t testing.TB, flags ...string) *Devnet {
	t.Helper()
	require(t)
	d, err := start(flags)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(d.stop)
	return d
}

var shared struct {
	sync.Mutex
	allowed bool
	node    *Devnet
}

// Shared returns the package's one node, which starts on first use. It needs [Main].
func Shared(t testing.TB) *Devnet {
	t.Helper()
	require(t)
	shared.Lock()
	defer shared.Unlock()
	if !shared.allowed {
		t.Fatal("devnet.Shared needs: func TestMain(m *testing.M) { devnet.Main(m) }")
	}
	if shared.node == nil {
		var err error
		if shared.node, err = start(nil); err != nil {
			t.Fatal(err)
		}
	}
	return shared.node
}

// Main runs the tests, and then stops the shared node. Like [testing.M.Run], it returns the exit code.
func Main(m interface{ Run() int }) int {
	shared.allowed = true
	defer func() {
		if shared.node != nil {
			shared.node.stop()
		}
	}()
	return m.Run()
}

func require(t testing.TB) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		const reason = program + " is not on PATH; .ci/install-starknet builds it"
		if os.Getenv("CI") != "" {
			t.Fatal(reason)
		}
		t.Skip(reason)
	}
}

func start(flags []string) (*Devnet, error) {
	args := slices.Concat([]string{"--host", "127.0.0.1", "--port", "0"}, flags)
	for flag, value := range map[string]string{"--seed": "0", "--state-archive-capacity": "full"} {
		if !slices.Contains(flags, flag) {
			args = append(args, flag, value)
		}
	}
	cmd := exec.Command(program, args...)
	cmd.Env = []string{"RUST_LOG=warn,starknet_devnet=info"} // it would take options from ours, such as PORT
	dieWithParent(cmd)
	output, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	cmd.Stderr = cmd.Stdout
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	kill := func() { _ = cmd.Process.Kill() } // fails only if it has ended
	stop := func() { kill(); _ = cmd.Wait() }
	defer time.AfterFunc(startLimit, kill).Stop()

	var said strings.Builder
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if address := listening.FindStringSubmatch(lines.Text()); address != nil {
			go func() { _, _ = io.Copy(io.Discard, output) }()
			return &Devnet{URL: "http://" + address[1], stop: stop}, nil
		}
		fmt.Fprintln(&said, lines.Text())
	}
	stop()
	return nil, fmt.Errorf("%v ended, or was not listening after %v:\n%s", cmd, startLimit, &said)
}
