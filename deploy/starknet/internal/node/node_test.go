package node_test

import (
	"context"
	"math/big"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy/starknet/internal/node"
	"github.com/tickproof/tickproof/internal/devnet"
	"github.com/tickproof/tickproof/terms"
)

const (
	addInvoke  = "starknet_addInvokeTransaction"
	getReceipt = "starknet_getTransactionReceipt"
	estimate   = "starknet_estimateFee"
)

var strk = must(terms.ParseFelt("0x04718f5a0fc34cc1af16a1cdee98ffb20c31f5cd61d6ab07201858f4287c938d"))

func TestMain(m *testing.M) { devnet.Main(m) }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// A rig is a funded account on a devnet, reached through hooks, and a new address for it to pay.
type rig struct {
	*node.Node
	*node.Sender
	t       *testing.T
	ctx     context.Context
	net     *devnet.Devnet
	direct  *node.Node
	account node.Account
	payee   node.Felt
}

// accounts holds each devnet's first, as listing them is slow.
var accounts = map[*devnet.Devnet]node.Account{}

func newRig(t *testing.T, net *devnet.Devnet, hooks ...devnet.Hook) *rig {
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	t.Cleanup(cancel)
	r := &rig{t: t, ctx: ctx, net: net, payee: terms.RandomFelt()}
	r.Node, r.direct = must(node.Dial(ctx, net.Proxy(t, hooks...))), must(node.Dial(ctx, net.URL))
	t.Cleanup(r.Close)
	t.Cleanup(r.direct.Close)
	r.ResendAfter(50 * time.Millisecond)
	if _, listed := accounts[net]; !listed {
		accounts[net] = must(r.direct.Predeployed(ctx))[0]
	}
	r.account = accounts[net]
	r.Sender = r.Node.Sender(r.account)
	return r
}

func transfer(to node.Felt, amount uint64) node.Call {
	return node.Call{To: strk, Function: "transfer", Data: []node.Felt{to, terms.NewFelt(amount), {}}}
}

// overdraft is a transfer that reverts.
func overdraft(to node.Felt) node.Call {
	return node.Call{To: strk, Function: "transfer", Data: []node.Felt{to, {}, terms.NewFelt(1)}}
}

func balanceOf(address node.Felt) node.Call {
	return node.Call{To: strk, Function: "balance_of", Data: []node.Felt{address}}
}

func (r *rig) pay(amount uint64) (node.Receipt, error) {
	return r.Invoke(r.ctx, transfer(r.payee, amount))
}

func (r *rig) requirePaid(amount uint64) {
	r.t.Helper()
	require.Equal(r.t, terms.NewFelt(amount), must(r.direct.Call(r.ctx, balanceOf(r.payee)))[0])
}

func number(hex any) *big.Int {
	n, _ := new(big.Int).SetString(hex.(string), 0)
	return n
}

func refuse(code int, data any) devnet.Hook {
	return devnet.Answer(devnet.Reply{Error: &devnet.Error{Code: code, Message: "refused", Data: data}})
}

func count(n *atomic.Int64) devnet.Hook {
	return func(_ *devnet.Request, next func() *devnet.Reply) *devnet.Reply {
		defer n.Add(1)
		return next()
	}
}

// versions runs a test against the node as it is, and as one of JSON-RPC 0.9.
func versions(t *testing.T, test func(t *testing.T, hooks ...devnet.Hook)) {
	t.Run("0.10", func(t *testing.T) { test(t) })
	t.Run("0.9", func(t *testing.T) { test(t, devnet.RPC09) })
}

func TestDialLearnsTheChain(t *testing.T) {
	r := newRig(t, devnet.Shared(t))
	require.Equal(t, must(terms.ParseFelt("0x534e5f5345504f4c4941")), r.Chain())
	require.True(t, r.Devnet())
	require.False(t, r.Mainnet())

	for _, unknown := range []devnet.Hook{refuse(-32601, nil), devnet.Refuse(403), devnet.Refuse(500)} {
		r = newRig(t, devnet.Shared(t), devnet.On("devnet_getConfig", unknown),
			devnet.On("starknet_chainId", devnet.Answer(devnet.Reply{Result: "0x534e5f4d41494e"})))
		require.True(t, r.Mainnet())
		require.False(t, r.Devnet())
		require.ErrorContains(t, r.Mine(r.ctx), "is not a devnet")
	}
}

func TestDialChecksTheVersion(t *testing.T) {
	net := devnet.Shared(t)
	for version, ok := range map[string]bool{"0.9.0": true, "0.10.0-rc.1": true, "0.8.1": false, "0.11.0": false, "0.100.0": false, "1.9.0": false} {
		n, err := node.Dial(t.Context(), net.Proxy(t, devnet.On("starknet_specVersion", devnet.Answer(devnet.Reply{Result: version}))))
		if ok {
			require.NoError(t, err)
			n.Close()
		} else {
			require.ErrorContains(t, err, `"`+version+`": want 0.9 or 0.10`)
		}
	}
}

func TestDialRidesOutAHiccup(t *testing.T) {
	r := newRig(t, devnet.Shared(t), devnet.First(1, devnet.Drop), devnet.First(1, devnet.Refuse(502)),
		devnet.On("devnet_getConfig", devnet.First(2, devnet.RateLimit(0))))
	require.True(t, r.Devnet())
}

func TestDialErrorsKeepTheAPIKey(t *testing.T) {
	const key = "s3cr3t-api-key"
	serve := func(handler http.HandlerFunc) string {
		server := httptest.NewServer(handler)
		t.Cleanup(server.Close)
		return server.URL
	}
	say := func(status int, body string) string {
		return serve(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", "/"+key)
			w.WriteHeader(status)
			_, _ = w.Write([]byte(body))
		})
	}
	closed := httptest.NewServer(nil)
	closed.Close()
	silence := make(chan struct{})
	defer close(silence)

	for base, want := range map[string]string{
		closed.URL:               "refused",
		say(401, "bad "+key):     "HTTP 401 Unauthorized",
		say(404, key):            "HTTP 404 Not Found",
		say(503, key):            "HTTP 503",
		say(307, ""):             "HTTP 307",
		say(200, "<html>"+key):   "not JSON-RPC",
		say(200, `{"ok":true}`):  "not JSON-RPC",
		say(200, `{"result":7}`): "malformed reply",
		say(200, `{"error":{"code":-32000,"message":"no key\n`+key+`"}}`): "no key ...",
		serve(func(http.ResponseWriter, *http.Request) { <-silence }):     "no answer within 100ms",
	} {
		limit := time.Minute
		if strings.HasPrefix(want, "no answer") {
			limit = 100 * time.Millisecond
		}
		_, err := node.DialWithin(t.Context(), strings.Replace(base, "//", "//me:"+key+"@", 1)+"/v2/"+key+"?key="+key, limit)
		require.ErrorContains(t, err, want)
		require.ErrorContains(t, err, "node "+base+": ")
		require.NotContains(t, err.Error(), key)
		require.NotContains(t, err.Error(), "/v2")
	}
	for _, url := range []string{"", key, "127.0.0.1:0/" + key, "ws://127.0.0.1:0/" + key, "http:///" + key, "http://127.0.0.1:x/" + key} {
		_, err := node.Dial(t.Context(), url)
		require.ErrorContains(t, err, "not a node's URL")
		require.NotContains(t, err.Error(), key)
	}
}

func TestReads(t *testing.T) {
	versions(t, func(t *testing.T, hooks ...devnet.Hook) {
		r := newRig(t, devnet.Shared(t), hooks...)
		before := must(r.Head(r.ctx))
		receipt := must(r.pay(7))
		head := must(r.Head(r.ctx))
		require.Equal(t, before.Number+1, head.Number)
		require.Equal(t, head.Number, receipt.Block)
		require.Positive(t, receipt.L2Gas)
		require.Positive(t, receipt.Fee.Sign())
		require.Equal(t, receipt, must(r.Receipt(r.ctx, receipt.Transaction)))
		require.Equal(t, before, must(r.Block(r.ctx, before.Number)))
		require.Equal(t, terms.NewFelt(7), must(r.Call(r.ctx, balanceOf(r.payee)))[0])
		require.Zero(t, must(r.Call(r.ctx, balanceOf(r.payee), before))[0])
		require.True(t, must(r.Declared(r.ctx, must(r.ClassAt(r.ctx, r.account.Address)))))
		require.False(t, must(r.Declared(r.ctx, r.payee)))

		_, err := r.Block(r.ctx, head.Number+1)
		require.ErrorIs(t, err, node.ErrNoBlock)
		_, err = r.Call(r.ctx, balanceOf(r.payee), node.Block{Hash: r.payee})
		require.ErrorIs(t, err, node.ErrNoBlock)
		_, err = r.Call(r.ctx, node.Call{To: r.payee, Function: "name"})
		require.ErrorIs(t, err, node.ErrNoContract)
		_, err = r.ClassAt(r.ctx, r.payee)
		require.ErrorIs(t, err, node.ErrNoContract)
		_, err = r.Receipt(r.ctx, r.payee)
		require.ErrorIs(t, err, node.ErrNoReceipt)
		_, err = r.Call(r.ctx, transfer(r.payee, 1))
		require.Equal(t, &node.Revert{Reason: "ERC20: transfer from 0"}, err)
		_, err = r.Call(r.ctx, node.Call{To: strk, Function: "missing"})
		require.Equal(t, &node.Revert{Reason: "ENTRYPOINT_NOT_FOUND"}, err)
	})
}

func TestRetryAfterIsObeyed(t *testing.T) {
	var asked atomic.Int64
	r := newRig(t, devnet.Shared(t), devnet.On("starknet_call", count(&asked)), devnet.On("starknet_call", devnet.RateLimit(60)),
		devnet.On("starknet_getClass", devnet.RateLimit(86400)))
	ctx, cancel := context.WithTimeout(r.ctx, 400*time.Millisecond)
	defer cancel()
	_, err := r.Call(ctx, balanceOf(r.payee))
	require.ErrorIs(t, err, context.DeadlineExceeded)
	require.LessOrEqual(t, asked.Load(), int64(1))

	_, err = r.Declared(r.ctx, r.payee)
	require.ErrorContains(t, err, "HTTP 429 Too Many Requests (try again in 24h0m0s)")
}

func TestARequestGivesUp(t *testing.T) {
	r := newRig(t, devnet.Shared(t), devnet.On("starknet_call", devnet.Refuse(503)))
	r.LimitRequest(300 * time.Millisecond)
	_, err := r.Call(r.ctx, balanceOf(r.payee))
	require.ErrorContains(t, err, "starknet_call: no answer within 300ms")
}

func TestAdvance(t *testing.T) {
	r := newRig(t, devnet.Shared(t))
	r.net.Do(t, "devnet_setTime", map[string]any{"time": 1000}) // far behind the wall clock
	for _, d := range []time.Duration{time.Hour, 1500 * time.Millisecond, 0} {
		before := must(r.Head(r.ctx))
		from := time.Unix(max(before.Time, time.Now().Unix()), 0)
		require.NoError(t, r.Advance(r.ctx, d))
		after := must(r.Head(r.ctx))
		require.Greater(t, after.Number, before.Number)
		require.GreaterOrEqual(t, time.Unix(after.Time, 0).Sub(from), d)
		require.NoError(t, r.Mine(r.ctx))
		require.GreaterOrEqual(t, must(r.Head(r.ctx)).Time, after.Time)
	}
	require.ErrorContains(t, r.Advance(r.ctx, -time.Second), "only goes forward")
}
