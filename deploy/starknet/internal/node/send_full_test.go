//go:build full

package node_test

import (
	"sync/atomic"
	"testing"

	"github.com/tickproof/tickproof/deploy/starknet/internal/node"
	"github.com/tickproof/tickproof/internal/devnet"
)

func TestTwentySeparateSenders(t *testing.T) {
	for _, blocks := range []string{"transaction", "1"} { // for each transaction, or each second
		t.Run(blocks, func(t *testing.T) {
			var sent atomic.Int64
			r := newRig(t, devnet.Start(t, "--block-generation-on", blocks), devnet.On(addInvoke,
				func(request *devnet.Request, next func() *devnet.Reply) *devnet.Reply {
					if sent.Add(1)%3 == 0 {
						return devnet.LoseReply(request, next)
					}
					return next()
				}))
			payAtOnce(r, 20, func() *node.Sender { return r.Node.Sender(r.account) })
		})
	}
}
