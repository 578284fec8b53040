package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/cli/internal/manifest"
	"github.com/tickproof/tickproof/deploy"
)

type deployOptions struct{ dryRun, ownKeys, onChain bool }

func (a *app) deployCommand() *cobra.Command {
	var options deployOptions
	cmd := &cobra.Command{
		Use:   "deploy",
		Short: "Put a game on a ledger, and record where",
		Long: "Declare and deploy whatever a ledger lacks of a game, and record it in a manifest to commit.\n" +
			"It is safe to run again. A changed game is a new deployment, and the earlier ones stay.\n" +
			"If it needs keys and the home has none, it makes development keys, except on mainnet.\n" +
			"A ceremony's keys in the home take over from a deployment under development keys.\n\n" +
			"With --on-chain, the game's systems run in transactions on a Starknet node, and nothing is proved.\n" +
			"A game may be deployed both ways.",
		Args: noArguments,
		RunE: a.action(func(ctx context.Context, _ []string) (report, error) {
			if options.onChain {
				return a.deployOnChain(ctx, options.dryRun)
			}
			return a.deploy(ctx, options)
		}),
		PreRunE: func(cmd *cobra.Command, _ []string) error { return refuseOnChain(cmd, "own-keys", "chunk-bits") },
	}
	cmd.Flags().BoolVar(&options.onChain, onChainFlag, false, "run the game's systems in transactions, in place of proving its rounds")
	cmd.Flags().BoolVar(&options.dryRun, "dry-run", false, "show the plan and its fees, and change neither the ledger nor the manifest")
	cmd.Flags().BoolVar(&options.ownKeys, "own-keys", false, "deploy under this home's keys, even if the game is deployed under others")
	a.addGameFlag(cmd)
	a.addChunkBitsFlag(cmd)
	a.addLedgerFlags(cmd.Flags())
	a.addManifestFlag(cmd)
	return cmd
}

func (a *app) addManifestFlag(cmd *cobra.Command) {
	cmd.Flags().Var(&a.manifestFlag, "manifest", "the manifest's `file` (default: the project's "+manifest.File+")")
}

func (a *app) manifestPath() string {
	return cmp.Or(string(a.manifestFlag), projectFile(manifest.File))
}

// withGame adds the flags that chose the game and the manifest to a command's arguments.
func (a *app) withGame(args ...string) []string {
	if a.gameFlag != "" {
		args = append(args, "--game", string(a.gameFlag))
	}
	if a.manifestFlag != "" {
		args = append(args, "--manifest", string(a.manifestFlag))
	}
	return args
}

// beginDeploying connects, and starts the report with the deployment that current finds in the manifest, if it knows one.
func (a *app) beginDeploying(ctx context.Context, g game, dryRun bool,
	current func(m manifest.Manifest, chain, game string) (manifest.Deployment, bool),
) (c *connection, r deployReport, known bool, err error) {
	path := a.manifestPath()
	recorded, err := manifest.Read(path)
	if err != nil {
		return nil, r, false, err
	}
	if c, err = a.connect(ctx, deploying); err != nil {
		return nil, r, false, err
	}
	r = deployReport{Game: g.Name, Chain: c.Name, Ledger: c.Place, Manifest: path, DryRun: dryRun, ledger: c.String(), node: c.Node}
	r.Deployment, known = current(recorded, c.Name, g.Name)
	return c, r, known, nil
}

// replaceIfGone takes the ledger's verdict on the current deployment. It returns only an error that deploying would not mend.
func (r *deployReport) replaceIfGone(verdict error, whenChanged string) error {
	switch {
	case errors.Is(verdict, deploy.ErrUnknownGame):
		r.Replaces = &replaced{r.Address, "the ledger does not have it"}
	case errors.Is(verdict, deploy.ErrOtherGame):
		r.Replaces = &replaced{r.Address, whenChanged}
	default:
		return verdict
	}
	return nil
}

func (a *app) planOrDeploy(ctx context.Context, c *connection, registration deploy.Registration, r *deployReport) (err error) {
	if r.DryRun {
		a.progress.Begin("planning")
		r.Deployment, r.Transactions, err = c.Plan(ctx, registration)
		return err
	}
	a.progress.Say("deploying what %v lacks of %s", c, r.Game)
	return c.send(ctx, func() (err error) {
		r.Deployment, err = c.Deploy(ctx, registration)
		return err
	})
}

// record writes the manifest, unless this is a dry run.
func (r *deployReport) record(ctx context.Context, c *connection) error {
	if r.DryRun {
		return nil
	}
	return c.home.Locked(ctx, "manifest", func() (err error) {
		r.Recorded, err = manifest.Add(r.Manifest, c.Name, r.Game, r.Deployment)
		return err
	})
}

// checkManifest refuses, before anything is sent, a manifest that could not be written after.
func (r *deployReport) checkManifest() error {
	if r.DryRun {
		return nil
	}
	if _, err := writable(r.Manifest, ""); err != nil {
		return fmt.Errorf("%s: %w; give another --manifest", r.Manifest, err)
	}
	return nil
}

func (a *app) afterDeploying(flags ...string) []step {
	open := append([]string{"match", "open", "FOLDER", "--seat", "KEY", "--seat", "KEY"}, flags...)
	return []step{{a.command("match", "key"), "each player makes a key"}, {a.onLedger(a.withGame(open...)...), "anyone opens a match"}}
}
