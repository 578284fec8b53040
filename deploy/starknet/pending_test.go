//go:build full

package starknet_test

import (
	"context"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/starknet"
	"github.com/tickproof/tickproof/internal/devnet"
)

// A slowSite is on a node that makes a block for each transaction, unless it is held.
type slowSite struct {
	*site
	devnet *devnet.Devnet
	url    string
	held   atomic.Pointer[context.CancelFunc]
}

func newSlowSite(t *testing.T) *slowSite {
	s := newSlowNode(t)
	s.site = dashSite(t, s.url)
	return s
}

// newSlowNode has no site yet.
func newSlowNode(t *testing.T) *slowSite {
	s := &slowSite{devnet: devnet.Start(t, "--block-generation-on", "demand")}
	mine := func(r *devnet.Request, next func() *devnet.Reply) *devnet.Reply {
		reply := next()
		if r.Method == "starknet_addInvokeTransaction" || r.Method == "starknet_addDeclareTransaction" {
			if cancel := s.held.Swap(nil); cancel != nil {
				(*cancel)()
			} else {
				s.devnet.Do(t, "devnet_createBlock", nil)
			}
		}
		return reply
	}
	s.url = s.devnet.Proxy(t, mine)
	return s
}

// interrupt stops a call once its first transaction is pre-confirmed.
func (s *slowSite) interrupt(call func(context.Context) error) {
	ctx, cancel := context.WithCancel(s.Context())
	s.held.Store(&cancel)
	s.ErrorIs(call(ctx), context.Canceled)
}

// another returns a ledger of another account, under which a block is made only after so many requests of a method.
func (s *slowSite) another(method string, requests int64) (*starknet.Ledger, *atomic.Bool) {
	var seen atomic.Int64
	var mined atomic.Bool
	late := func(r *devnet.Request, next func() *devnet.Reply) *devnet.Reply {
		if r.Method == method && r.Param("block_id") == "pre_confirmed" && seen.Add(1) == requests {
			s.devnet.Do(s.T, "devnet_createBlock", nil)
			mined.Store(true)
		}
		if r.Method == "starknet_addInvokeTransaction" {
			defer s.devnet.Do(s.T, "devnet_createBlock", nil)
		}
		return next()
	}
	return dial(s.T, s.devnet.Proxy(s.T, notDevnet, late), starknet.Options{Account: starknet.Account(s.accounts[2])}), &mined
}

func TestWhatIsOnlyPreConfirmedIsWaitedFor(t *testing.T) {
	s := newSlowSite(t)
	m := s.draft(2, 1).start()
	settlement := m.prove(0, dashWin(0))
	s.interrupt(func(ctx context.Context) error { return s.ledger.Settle(ctx, settlement) })
	s.Empty(m.state().Rounds)
	ledger, mined := s.another("starknet_estimateFee", 3)
	s.ErrorIs(ledger.Settle(t.Context(), settlement), deploy.ErrSettled)
	s.True(mined.Load())
	s.Len(m.state().Rounds, 1)

	registration, changed := s.registration, *s.registration.Description
	changed.Systems = append(slices.Clone(changed.Systems), changed.Systems[0])
	changed.Systems[len(changed.Systems)-1].Name = "dash.Again"
	registration.Description = &changed
	s.interrupt(func(ctx context.Context) error { _, err := s.ledger.Deploy(ctx, registration); return err })
	ledger, mined = s.another("starknet_getClassHashAt", 3)
	address, err := ledger.Register(t.Context(), registration)
	s.NoError(err)
	s.True(mined.Load())
	s.NoError(ledger.CheckGame(t.Context(), address, registration))
}
