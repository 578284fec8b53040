package devnet_test

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/internal/devnet"
)

func TestProxy(t *testing.T) {
	d := devnet.Start(t, "--accounts", "1")
	post := func(url, method, params string) string {
		response, err := http.Post(url, "application/json",
			strings.NewReader(`{"jsonrpc":"2.0","id":7,"method":"`+method+`","params":`+params+`}`))
		if err != nil {
			return "cut"
		}
		defer func() { require.NoError(t, response.Body.Close()) }()
		body, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		return response.Status + " " + response.Header.Get("Retry-After") + string(body)
	}

	faulty := d.Proxy(t, devnet.First(1, devnet.Drop), devnet.First(1, devnet.RateLimit(3)), devnet.First(1, devnet.LoseReply),
		devnet.Delay(time.Millisecond))
	for _, want := range []string{"cut", "429 Too Many Requests 3", "cut", `"id":7,"result":{"block_hash"`} {
		require.Contains(t, post(faulty, "devnet_createBlock", "[]"), want)
	}
	require.EqualValues(t, "2", d.Do(t, "starknet_blockNumber", nil), "only the last two got through")

	const block, latest = "starknet_getBlockWithTxs", `{"block_id":"latest"}`
	old := d.Proxy(t, devnet.RPC09)
	require.Contains(t, post(old, "starknet_specVersion", "[]"), `"0.9.0"`)
	require.Contains(t, post(d.URL, block, latest), "event_commitment")
	require.Contains(t, post(old, block, latest), "block_hash")
	require.NotContains(t, post(old, block, latest), "commitment")
	require.Contains(t, post(old, block, `{"block_id":"latest","response_flags":[]}`), "Invalid params")
}
