package node

import (
	"context"
	"fmt"
	"time"

	"github.com/tickproof/tickproof/terms"
)

// Predeployed returns a devnet's funded accounts.
func (n *Node) Predeployed(ctx context.Context) ([]Account, error) {
	var listed []struct {
		Address Felt   `json:"address"`
		Key     string `json:"private_key"`
	}
	if err := n.askDevnet(ctx, &listed, "devnet_getPredeployedAccounts", nil); err != nil {
		return nil, err
	}
	accounts := make([]Account, len(listed))
	for i, a := range listed {
		key, err := terms.ParsePrivateKey(a.Key)
		if err != nil {
			return nil, fmt.Errorf("node %s: account %v: %w", n.name, a.Address, err)
		}
		accounts[i] = Account{a.Address, key}
	}
	return accounts, nil
}

// Mine makes a devnet close a block, or more than one if a reply is lost.
func (n *Node) Mine(ctx context.Context) error {
	return n.askDevnet(ctx, new(struct{}), "devnet_createBlock", nil)
}

// Advance makes a devnet close a block whose time is at least d past both the head's and the wall
// clock's. Calls and transactions see that time from then on.
func (n *Node) Advance(ctx context.Context, d time.Duration) error {
	if d < 0 {
		return fmt.Errorf("cannot advance by %v: time only goes forward", d)
	}
	head, err := n.Head(ctx)
	if err != nil {
		return err
	}
	step := int64(d / time.Second)
	if d%time.Second != 0 {
		step++
	}
	target := max(head.Time, time.Now().Unix()) + step
	// Setting the time could undo another client's advance; adding to it cannot.
	// A second step makes up for a node whose clock is behind.
	for range 3 {
		if err := n.askDevnet(ctx, new(struct{}), "devnet_increaseTime", params{"time": step}); err != nil {
			return err
		}
		if head, err = n.Head(ctx); err != nil || head.Time >= target {
			return err
		}
		step = target - head.Time
	}
	return fmt.Errorf("node %s: its time stays at %d, short of %d", n.name, head.Time, target)
}

func (n *Node) askDevnet(ctx context.Context, result any, method string, p params) error {
	if !n.devnet {
		return fmt.Errorf("node %s is not a devnet, so it has no %s", n.name, method)
	}
	return n.request(ctx, result, method, p)
}
