package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/cli/internal/ledgers"
	"github.com/tickproof/tickproof/cli/internal/manifest"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/starknet"
	"github.com/tickproof/tickproof/internal/guard"
)

const onChainFlag = "on-chain"

// refuseOnChain refuses flags that only a proved game has a use for.
func refuseOnChain(cmd *cobra.Command, flags ...string) error {
	onChain, _ := cmd.Flags().GetBool(onChainFlag) // the command has it
	for _, name := range flags {
		if onChain && cmd.Flags().Changed(name) {
			return misuse("--%s is for a proved game; leave out either it or --%s", name, onChainFlag)
		}
	}
	return nil
}

// onChain returns a game's registration as one whose systems run in transactions.
func (a *app) onChain(ctx context.Context, g game) (deploy.Registration, error) {
	r, err := guard.Wait(ctx, func() (deploy.Registration, error) { return starknet.OnChain(g.Program) })
	if errors.Is(err, deploy.ErrInvalidGame) {
		err = fmt.Errorf("%w\nMend that, or leave out --%s to prove its rounds. `%s` writes a game that runs on chain",
			err, onChainFlag, a.command("new", "FOLDER"))
	}
	return r, err
}

// chosenOnChain checks all that --on-chain needs but for the node's answer. The game comes first, as no node would help it.
func (a *app) chosenOnChain(ctx context.Context) (game, deploy.Registration, error) {
	g, err := a.chosenGame()
	if err != nil {
		return g, deploy.Registration{}, err
	}
	r, err := a.onChain(ctx, g)
	if err != nil {
		return g, r, err
	}
	_, node, err := a.chosenLedger()
	if err == nil && node.RPC == "" {
		err = misuse("--%s needs a Starknet node, as the embedded ledger runs no contracts; give --rpc or --network. For one of your own, run "+
			"`starknet-devnet --host 127.0.0.1 --port 5050 --seed 0 --state-archive-capacity full`, and give --rpc http://127.0.0.1:5050", onChainFlag)
	}
	return g, r, err
}

// turns returns the ledger of a game on chain, which is always a node's.
func (c *connection) turns() deploy.TurnLedger { return c.Unwrap().(deploy.TurnLedger) }

func (a *app) deployOnChain(ctx context.Context, dryRun bool) (report, error) {
	g, registration, err := a.chosenOnChain(ctx)
	if err != nil {
		return nil, err
	}
	c, r, known, err := a.beginDeploying(ctx, g, dryRun, manifest.Manifest.CurrentOnChain)
	if err != nil {
		return nil, err
	}
	defer c.close()
	if known {
		if err := r.replaceIfGone(c.CheckGame(ctx, r.Address, registration), "the game has changed; its matches can still be played"); err != nil {
			return nil, err
		}
	}
	if !known || r.Replaces != nil {
		if err := a.putOnChain(ctx, c, registration, &r); err != nil {
			return nil, err
		}
	}
	r.Transactions = append(c.sent, r.Transactions...)
	r.L2Gas, r.Fee = ledgers.Total(r.Transactions)
	if r.Next = a.afterDeploying("--" + onChainFlag); dryRun && len(r.Transactions) > 0 {
		r.Next = []step{{a.onLedger(a.withGame("deploy", "--"+onChainFlag)...), "to do it"}}
	}
	return r, nil
}

func (a *app) putOnChain(ctx context.Context, c *connection, registration deploy.Registration, r *deployReport) error {
	if err := c.requireAccount(); err != nil {
		return err
	}
	if err := r.checkManifest(); err != nil {
		return err
	}
	err := a.planOrDeploy(ctx, c, registration, r)
	if r.OnChain, r.Key = true, registration.Game().Key; err != nil {
		return err
	}
	return r.record(ctx, c)
}
