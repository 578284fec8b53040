package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/cli/internal/manifest"
	"github.com/tickproof/tickproof/cli/internal/network"
	"github.com/tickproof/tickproof/internal/devnet"
)

// runText runs a command in this process, and returns all that it printed.
func runText(t *testing.T, code int, args ...string) string {
	t.Helper()
	var output strings.Builder
	require.Equal(t, code, run(t.Context(), append([]string{"games"}, args...), &output, &output, testPrograms), "%s", &output)
	return output.String()
}

// predeployed returns one of a devnet's accounts. The first pays unless another is given.
func predeployed(t *testing.T, node *devnet.Devnet, i int) (address, key string) {
	account := node.Do(t, "devnet_getPredeployedAccounts", map[string]any{}).([]any)[i].(map[string]any)
	return account["address"].(string), account["private_key"].(string)
}

// sentBy counts the transactions of a devnet's first account.
func sentBy(t *testing.T, node *devnet.Devnet) (nonce int) {
	address, _ := predeployed(t, node, 0)
	_, err := fmt.Sscan(node.Do(t, "starknet_getNonce", map[string]any{"block_id": "latest", "contract_address": address}).(string), &nonce)
	require.NoError(t, err)
	return nonce
}

// asPublic makes a devnet look like any other node.
func asPublic(r *devnet.Request, next func() *devnet.Reply) *devnet.Reply {
	if strings.HasPrefix(r.Method, "devnet_") {
		return &devnet.Reply{Error: &devnet.Error{Code: -32601, Message: "Method not found"}}
	}
	return next()
}

func TestMainnetRefusesDevelopmentKeys(t *testing.T) {
	t.Parallel()
	node, home, path := devnet.Start(t, "--chain-id", "MAINNET"), t.TempDir(), filepath.Join(t.TempDir(), manifest.File)
	refuses := func() {
		for _, command := range [][]string{{"deploy", "--manifest", path}, {"deploy", "--manifest", path, "--dry-run"}, {"demo"}} {
			assert.Contains(t, runText(t, exitFailure, append(command, "--rpc", node.URL, "--home", home)...), "development keys are refused")
		}
	}
	refuses()
	assert.NoDirExists(t, filepath.Join(home, "keys"), "it could tell before making any")
	runText(t, 0, "keys", "make", "--home", home)
	refuses()
	assert.NoFileExists(t, path)
	assert.Zero(t, sentBy(t, node))
}

func TestANamedNetworkKeepsItsSecrets(t *testing.T) {
	const apiKey = "an-api-key-for-nobody-else"
	node := devnet.Start(t)
	public := node.Proxy(t, asPublic)
	echo := node.Proxy(t, devnet.Answer(devnet.Reply{Error: &devnet.Error{Code: 1, Message: "no such key: " + apiKey}}))
	t.Chdir(t.TempDir())
	t.Setenv(homeVariable, "home")
	require.NoError(t, os.WriteFile(network.ConfigFile, fmt.Appendf(nil, `
[networks.public]
rpc = "%[1]s/%[3]s"
[networks.keyless]
rpc = "%[1]s/%[3]s"
account = "0x1"
key_file = "missing.key"
[networks.echo]
rpc = "%[2]s/rpc?key=%[3]s"
`, public, echo, apiKey), 0o644))

	for command, want := range map[string]string{
		"deploy --network Public":                     "SN_SEPOLIA at " + public + " is not a devnet, so a transaction needs an account",
		"demo --rpc " + public + "/" + apiKey:         "needs an account",
		"deploy --network keyless":                    "missing.key: no such file",
		"match status 0x1/0x2 --network keyless":      "the ledger has no such match", // reading needs no key
		"match status 0x1/0x2 --network echo --json":  "no such key: ...",
		"match status 0x1/0x2 --network other --json": `it names [\"echo\" \"keyless\" \"public\"]`,
	} {
		output := runText(t, exitFailure, strings.Fields(command)...)
		assert.Contains(t, output, want)
		assert.NotContains(t, output, apiKey)
	}
	assert.NoDirExists(t, "home/keys")
}
