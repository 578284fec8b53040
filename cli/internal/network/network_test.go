package network

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	secret = "0x5ec7e75ec7e75ec7e7"
	local  = "[networks.local]\nrpc = 'http://127.0.0.1:5050'\n"
)

var refused = map[string]string{
	local + "private_key = '" + secret + "'":              `line 3: the key "networks.local.private_key" is unknown`,
	local + "key_file = '" + secret + "'":                 "networks.local: key_file: it looks like a key",
	local + "account = " + secret:                         "line 3",
	local + "account = '" + secret + "z'":                 "account: it is not an address",
	local + "rpc = '" + secret + "'":                      "once",
	local + strings.ToUpper(local):                        "twice",
	"[networks.a]\nrpc = http://127.0.0.1/" + secret:      "line 2, column 7",
	"[networks.a]\nrpc = 'ws://127.0.0.1/" + secret + "'": "rpc: want a URL that starts with http",
	"[networks.a]":         "rpc: want a URL",
	"[network.a]":          `line 1: the key "network.a" is unknown`,
	"format = 2\nmore = 1": "newer release",
}

func TestAConfigIsRefusedWithoutQuotingIt(t *testing.T) {
	for text, want := range refused {
		_, err := parse([]byte(text))
		require.ErrorContains(t, err, want, text)
		assert.NotContains(t, err.Error(), secret[2:])
	}
}

func TestAnAccountComesFromTheEnvironmentAndThenTheNetwork(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, ConfigFile)
	require.NoError(t, os.WriteFile(path, []byte("\ufeff"+strings.ReplaceAll(local+"account = '0x1'\nkey_file = 'a.key'\n", "\n", "\r\n")), 0o644))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "a.key"), []byte("0x2\n"), 0o600))
	named, err := Named(path, "LOCAL")
	require.NoError(t, err)

	load := func(n Network, address, key, file string) string {
		t.Setenv(AccountVariable, address)
		t.Setenv(KeyVariable, key)
		t.Setenv(KeyFileVariable, file)
		account, err := n.LoadAccount()
		if err != nil {
			assert.NotContains(t, err.Error(), secret[2:])
			return err.Error()
		}
		return strings.TrimLeft(account.Address.String(), "0x") + ":" + strings.TrimLeft(account.Key.Export(), "0x")
	}
	t.Setenv("HOME", dir)
	assert.Equal(t, ":", load(Network{}, "", "", ""))
	assert.Equal(t, "1:2", load(named, "", "", ""))
	assert.Equal(t, "3:4", load(named, "0x3", "0x4", ""))
	assert.Equal(t, "3:2", load(Network{}, "0x3", "", "~/a.key"))
	assert.Contains(t, load(Network{}, "0x3", "", ""), "no key")
	assert.Contains(t, load(Network{}, "", secret, ""), "no address")
	assert.Contains(t, load(named, "", secret, "a.key"), "unset one")
	assert.Contains(t, load(named, "", "", secret), "looks like a key")
	assert.Contains(t, load(named, "", secret+"z", ""), "$TICKPROOF_ACCOUNT_KEY: not a private key")
}

func TestHide(t *testing.T) {
	const rpc = "https://me:password@node.test:8443/v1/a-long-api-key?also=this"
	for text, want := range map[string]string{
		`Post "https://me:***@node.test:8443/v1/a-long-api-key?also=this": EOF`: `Post "https://node.test:8443": EOF`,
		"cut short: https://node.test:8443/v1/a-lo; try again":                  "cut short: https://node.test:8443; try again",
		"a-long-api-key is unknown":                                             "... is unknown",
		"see https://other.test/v1/docs":                                        "see https://other.test/v1/docs",
	} {
		assert.Equal(t, want, Hide(text, rpc))
	}
}

func FuzzConfig(f *testing.F) {
	for text := range refused {
		f.Add([]byte(text))
	}
	f.Add([]byte(local))
	f.Fuzz(func(t *testing.T, data []byte) {
		networks, _ := parse(data)
		for _, n := range networks {
			require.NoError(t, CheckURL(n.RPC))
			require.Equal(t, 2, strings.Count(Origin(n.RPC), "/"))
			require.NotEmpty(t, Hide(n.RPC, n.RPC))
		}
	})
}
