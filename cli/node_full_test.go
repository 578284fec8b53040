//go:build full && unix

package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/cli/internal/ledgers"
	"github.com/tickproof/tickproof/cli/internal/manifest"
	"github.com/tickproof/tickproof/cli/internal/network"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/starknet"
	"github.com/tickproof/tickproof/internal/devnet"
	"github.com/tickproof/tickproof/internal/matchdir"
	"github.com/tickproof/tickproof/terms"
)

// TestOnADevnet shares one node among its parts, as declaring the classes is slow.
func TestOnADevnet(t *testing.T) {
	node, dir := devnet.Start(t), t.TempDir()
	t.Setenv(homeVariable, filepath.Join(dir, "home"))
	path := filepath.Join(dir, manifest.File)
	require.True(t, t.Run("killed deploy", func(t *testing.T) { killedDeploy(t, node, path) }))
	t.Run("demo", func(t *testing.T) { demoOnNode(t, node) })
	t.Run("twenty at once", func(t *testing.T) { twentyAtOnce(t, node, path) })
	t.Run("own account", func(t *testing.T) { ownAccount(t, node, path) })
	t.Run("new game", func(t *testing.T) { newGameOnNode(t, node) })
	t.Run("both ways", func(t *testing.T) { bothWays(t, node, path) })
	t.Run("new game on chain", func(t *testing.T) { newGameOnChain(t, node) })
	t.Run("scripts", func(t *testing.T) { scriptsOnNode(t, node) })
}

// killedDeploy kills each run as soon as the node has taken a transaction from it.
func killedDeploy(t *testing.T, node *devnet.Devnet, path string) {
	plan := runJSON[deployReport](t, "deploy", "--dry-run", "--rpc", node.URL, "--manifest", path)
	require.Greater(t, len(plan.Transactions), 4)
	for _, step := range plan.Transactions {
		assert.Positive(t, step.L2Gas, step.What)
		assert.NotEqual(t, "0.000000 STRK", step.Fee.String(), step.What)
	}
	require.Zero(t, sentBy(t, node))

	victims := make(chan *os.Process, 1)
	deadly := node.Proxy(t, func(r *devnet.Request, next func() *devnet.Reply) *devnet.Reply {
		reply := next()
		if strings.HasPrefix(r.Method, "starknet_add") {
			assert.NoError(t, (<-victims).Kill())
		}
		return reply
	})
	for i, step := range plan.Transactions {
		cmd := exec.CommandContext(t.Context(), "games", "deploy", "--rpc", deadly, "--manifest", path)
		require.NoError(t, cmd.Start())
		victims <- cmd.Process
		require.ErrorContains(t, cmd.Wait(), "killed", step.What)
		require.Equal(t, i+1, sentBy(t, node), step.What)
		require.NoFileExists(t, path)
	}

	done := runJSON[deployReport](t, "deploy", "--rpc", node.URL, "--manifest", path)
	assert.Equal(t, plan.Contracts, done.Contracts)
	assert.Equal(t, plan.Address, done.Address)
	assert.Positive(t, done.Block)
	assert.Equal(t, "devnet SN_SEPOLIA", done.Chain)
	written, err := os.Stat(path)
	require.NoError(t, err)

	assert.Contains(t, runText(t, 0, "deploy", "--rpc", node.URL, "--manifest", path), "Nothing was sent")
	assert.Equal(t, len(plan.Transactions), sentBy(t, node))
	after, err := os.Stat(path)
	require.NoError(t, err)
	assert.True(t, os.SameFile(written, after))
}

// requireSettledOnNode checks a demo's report against the node.
func requireSettledOnNode(t *testing.T, node *devnet.Devnet, demo demoReport) {
	t.Helper()
	ledger, err := starknet.Dial(t.Context(), node.URL, starknet.Options{})
	require.NoError(t, err)
	defer func() { require.NoError(t, ledger.Close()) }()
	match, err := ledger.Match(t.Context(), demo.Match)
	require.NoError(t, err)
	require.Equal(t, deploy.Decided, match.Status)
	require.Equal(t, match.Winner, demo.Winner)
	require.Len(t, demo.Rounds, len(match.Rounds))
	for i, r := range demo.Rounds {
		assert.Equal(t, match.Rounds[i].Seed, transcripts(t, demo)[i].Seed)
		var gas int64
		for _, sent := range r.Transactions {
			receipt := node.Do(t, "starknet_getTransactionReceipt", map[string]any{"transaction_hash": "0x" + strings.TrimLeft(sent.Hash.String(), "0x")})
			used, err := receipt.(map[string]any)["execution_resources"].(map[string]any)["l2_gas"].(json.Number).Int64()
			require.NoError(t, err)
			gas += used
		}
		assert.GreaterOrEqual(t, len(r.Transactions), 2, "a posting and a settlement")
		assert.EqualValues(t, gas, r.L2Gas)
	}
}

func demoOnNode(t *testing.T, node *devnet.Devnet) {
	t.Chdir(t.TempDir())
	requireSettledOnNode(t, node, runJSON[demoReport](t, "demo", "--rpc", node.URL, "--seed", "1"))
	files, err := os.ReadDir(".")
	require.NoError(t, err)
	assert.Empty(t, files)

	reverting := node.Proxy(t, devnet.On("starknet_estimateFee", devnet.Answer(devnet.Reply{Error: &devnet.Error{
		Code: 41, Message: "Transaction execution error", Data: map[string]any{"transaction_index": 0, "execution_error": "Error at pc=0:\n0x6e6f ('out of luck')"},
	}})))
	assert.Regexp(t, `\ngames: [^\n]*out of luck[^\n]*\n$`, runText(t, exitFailure, "demo", "--rpc", reverting))
}

func opening(folder, path string) []string {
	return []string{"match", "open", folder, "--manifest", path,
		"--seat", terms.NewPrivateKey().Public().String(), "--seat", terms.NewPrivateKey().Public().String()}
}

// twentyAtOnce has processes take turns within a home, and race between homes.
func twentyAtOnce(t *testing.T, node *devnet.Devnet, path string) {
	const matches, homes = 20, 4
	dir, before := t.TempDir(), sentBy(t, node)
	var all sync.WaitGroup
	for i := range matches {
		all.Go(func() {
			args := append(opening(filepath.Join(dir, fmt.Sprint(i)), path), "--rpc", node.URL, "--home", filepath.Join(dir, fmt.Sprint("home", i%homes)))
			output, err := exec.CommandContext(t.Context(), "games", args...).CombinedOutput()
			assert.NoError(t, err, "%s", output)
		})
	}
	all.Wait()
	opened := map[terms.MatchID]deploy.Status{}
	for i := range matches {
		status := runJSON[matchReport](t, "match", "status", filepath.Join(dir, fmt.Sprint(i)), "--rpc", node.URL)
		opened[status.Match] = status.Status
	}
	assert.Len(t, opened, matches)
	assert.Equal(t, before+matches, sentBy(t, node))
}

// ownAccount uses a node that is no devnet, as far as it can tell.
func ownAccount(t *testing.T, node *devnet.Devnet, path string) {
	t.Chdir(t.TempDir())
	address, key := predeployed(t, node, 2)
	require.NoError(t, os.WriteFile("account.key", []byte(key+"\r\n"), 0o600))
	require.NoError(t, os.WriteFile(network.ConfigFile, fmt.Appendf(nil,
		"[networks.test]\nrpc = '%s/hushed'\naccount = '%s'\nkey_file = 'account.key'\n", node.Proxy(t, asPublic), address), 0o644))
	t.Setenv(networkVariable, "test")

	before := sentBy(t, node)
	assert.Contains(t, runText(t, exitFailure, opening("m", path)...), "has no deployment of tug on SN_SEPOLIA", "a devnet's is not the network's")
	output := runText(t, 0, "deploy", "--manifest", path) + runText(t, 0, opening("m", path)...)
	assert.Contains(t, output, "That took 1 transaction")
	assert.NotContains(t, output, "hushed")
	assert.NotContains(t, output, strings.TrimLeft(key, "0x"))
	assert.Equal(t, before, sentBy(t, node))
}

func newGameOnNode(t *testing.T, node *devnet.Devnet) {
	dir := filepath.Join(t.TempDir(), "hills")
	runText(t, 0, "new", dir)
	goCommand := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), "go", args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOPROXY=off", "GOWORK=off")
		return cmd
	}
	succeeds := func(args ...string) {
		output, err := goCommand(args...).CombinedOutput()
		require.NoError(t, err, "%s", output)
	}
	settles := func() (demo demoReport) {
		demo = finishDemo(t, goCommand("run", ".", "demo", "--json", "--rpc", node.URL))
		status := runJSON[matchReport](t, "match", "status", demo.Match.Game.String()+"/"+demo.Match.Instance.String(), "--rpc", node.URL)
		require.Equal(t, deploy.Decided, status.Status)
		require.Len(t, status.Rounds, len(demo.Rounds))
		return demo
	}
	succeeds("generate", "./...")
	first := settles()

	path := filepath.Join(dir, "game", "game.go")
	source, err := os.ReadFile(path)
	require.NoError(t, err)
	changed := strings.NewReplacer(
		"type Player struct {\n", "type Player struct {\n\tAge `tick:\"post\"`\n",
		"\t\tearn,\n", "\t\tearn,\n\t\tage,\n",
	).Replace(string(source)) + "\ntype Age struct {\n\tTurns int32 `range:\"0..7\"`\n}\n\nfunc age(a *Age) { a.Turns = min(a.Turns+1, 7) }\n"
	require.NoError(t, os.WriteFile(path, []byte(changed), 0o644))
	succeeds("generate", "./...")
	runText(t, 0, "compile", dir)
	second := settles()
	assert.NotEqual(t, first.Match.Game, second.Match.Game)
	assert.Contains(t, second.Posted, value{"Players[1].Age.Turns", 7})
}

func scriptsOnNode(t *testing.T, node *devnet.Devnet) {
	address, key := predeployed(t, node, 1)
	var turn sync.Mutex // the scripts share the node's clock
	testscript.Run(t, matchScripts(t, func(env *testscript.Env) {
		turn.Lock()
		env.Defer(turn.Unlock)
		env.Setenv(rpcVariable, node.URL)
		env.Setenv("ACCOUNT", address)
		env.Setenv("ACCOUNT_KEY", key)
	}, func(_ *testscript.TestScript, _ matchdir.Dir, d time.Duration) {
		node.Do(t, "devnet_increaseTime", map[string]any{"time": int(d.Seconds())})
	}))
}

// builtInGamesOnADevnet settles a duel, whose keys the home has, and then a rink.
func builtInGamesOnADevnet(t *testing.T, home string) {
	node := devnet.Start(t)
	tickproof := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), "tickproof", append(args, "--json", "--rpc", node.URL, "--home", home)...)
		cmd.Dir = t.TempDir()
		return cmd
	}
	plan := func(game string) (plan deployReport) {
		stdout, err := tickproof("deploy", "--dry-run", "--game", game).Output()
		require.NoError(t, err, "%s", stdout)
		require.NoError(t, json.Unmarshal(stdout, &plan))
		return plan
	}
	duel := finishDemo(t, tickproof("demo", "--game", "duel"))
	requireSettledOnNode(t, node, duel)
	deployed, planned := plan("duel"), plan("rink")
	assert.Equal(t, duel.Match.Game, deployed.Address)
	assert.Empty(t, deployed.Transactions)

	shared := map[string]int{}
	for _, contract := range planned.Contracts {
		if slices.Contains(deployed.Contracts, contract) {
			shared[contract.Role]++
			assert.False(t, slices.ContainsFunc(planned.Transactions, func(step ledgers.Transaction) bool {
				return step.What == "declare "+contract.Name
			}), contract.Name)
		}
	}
	assert.Equal(t, 1, shared["verifier"])
	assert.Positive(t, shared["component"])
	assert.Positive(t, shared["system"])

	rink := finishDemo(t, tickproof("demo", "--game", "rink"))
	assert.Equal(t, planned.Address, rink.Match.Game)
	requireSettledOnNode(t, node, rink)
	t.Logf("duel: %+v\nrink: %+v\nshared: %v", duel.Rounds, rink.Rounds, shared)
}
