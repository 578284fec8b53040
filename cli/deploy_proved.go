package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/cli/internal/ledgers"
	"github.com/tickproof/tickproof/cli/internal/manifest"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/terms"
)

func (a *app) deploy(ctx context.Context, options deployOptions) (report, error) {
	g, err := a.chosenGame()
	if err != nil {
		return nil, err
	}
	bits, err := a.bits()
	if err != nil {
		return nil, err
	}
	c, r, known, err := a.beginDeploying(ctx, g, options.dryRun, manifest.Manifest.Current)
	if err != nil {
		return nil, err
	}
	defer c.close()
	current := r.Deployment
	circuit, err := a.sizedCircuit(ctx, g, cmp.Or(bits, current.ChunkBits))
	if err != nil {
		return nil, err
	}

	standing := false
	own, noOwn := c.home.Keys().VerifyingKey(circuit)
	if known {
		switch _, err := deployed(ctx, c, g, circuit, current.Address, current.Key); {
		case err == nil && options.ownKeys && (noOwn != nil || own.Hash() != current.Key):
			r.Replaces = &replaced{current.Address, "it is under other keys"}
		case err == nil && current.Development && noOwn == nil && !own.Development():
			r.Replaces = &replaced{current.Address, "it is under development keys, and the home has a ceremony's; its matches can still settle"}
		case err == nil:
			standing = true
		default:
			if err := r.replaceIfGone(err, "the game or its chunk size has changed; its matches stay readable"); err != nil {
				return nil, err
			}
		}
	}
	if !standing {
		if r.Replaces != nil {
			a.progress.Say("%s needs a new deployment in place of %v, as %s", g.Name, current.Address, r.Replaces.Reason)
		}
		if err := a.deployAnew(ctx, c, g, circuit, &r); err != nil {
			return nil, err
		}
	}
	r.Transactions = append(r.Transactions, c.sent...)
	a.concludeDeployment(c, circuit, &r)
	return r, nil
}

// deployed returns the registration of a game with the key that the ledger has, if it is this program's game, at this
// circuit and under the key with that hash. Otherwise the error is deploy.ErrOtherGame or deploy.ErrUnknownGame.
func deployed(ctx context.Context, c *connection, g game, circuit *circuits.Circuit, address terms.Felt, hash terms.Hash) (deploy.Registration, error) {
	key, err := c.VerifyingKey(ctx, address)
	if err != nil {
		return deploy.Registration{}, err
	}
	if key.Hash() != hash || key.Circuit() != circuit.Hash() {
		return deploy.Registration{}, fmt.Errorf("game %v: %w", address, deploy.ErrOtherGame)
	}
	registration, err := deploy.NewRegistration(g.Program, key)
	if err == nil {
		err = c.CheckGame(ctx, address, registration)
	}
	return registration, err
}

// deployAnew deploys under the home's keys, or plans to, and fills in the report.
func (a *app) deployAnew(ctx context.Context, c *connection, g game, circuit *circuits.Circuit, r *deployReport) error {
	if err := a.checkDeployable(c, circuit); err != nil {
		return err
	}
	if err := r.checkManifest(); err != nil {
		return err
	}
	key, err := c.home.Keys().VerifyingKey(circuit)
	if err != nil {
		keys, err := a.keysOf(ctx, c.home, circuit) // makes them, or says how to mend them
		if err != nil {
			return err
		}
		key = keys.VerifyingKey()
	}
	registration, err := deploy.NewRegistration(g.Program, key)
	if err != nil {
		return err
	}
	err = a.planOrDeploy(ctx, c, registration, r)
	r.Key, r.Development, r.Ceremony = key.Hash(), key.Development(), key.Ceremony()
	r.Circuit, r.ChunkBits = circuit.Hash(), circuit.Bits()
	if err != nil {
		return err
	}
	return r.record(ctx, c)
}

// checkDeployable refuses, before any keys are made, what the ledger would refuse after.
func (a *app) checkDeployable(c *connection, circuit *circuits.Circuit) error {
	key, err := c.home.Keys().VerifyingKey(circuit)
	if c.Mainnet && (errors.Is(err, circuits.ErrNoKeys) || err == nil && key.Development()) {
		return fmt.Errorf("%v is mainnet, where development keys are refused: %s. The home has no other keys for %s; "+
			"make some with `%s`, or use a test network", c, developmentWarning, circuit.Name(), a.command("ceremony"))
	}
	return c.requireAccount()
}

func (a *app) concludeDeployment(c *connection, circuit *circuits.Circuit, r *deployReport) {
	if r.Transactions == nil {
		r.Transactions = []ledgers.Transaction{}
	}
	r.L2Gas, r.Fee = ledgers.Total(r.Transactions)
	if r.CanProve = c.home.CanProve(circuit, r.Key); !r.CanProve {
		r.advice = fmt.Sprintf("%s\nTo deploy the game again under keys of your own: %s",
			a.cannotProve(c, circuit, r.Key), a.onLedger(a.withGame("deploy", "--own-keys")...))
	}
	r.Next = a.afterDeploying()
	if r.DryRun && len(r.Transactions) > 0 {
		args := a.withGame("deploy", "--chunk-bits", fmt.Sprint(r.ChunkBits))
		if r.Replaces != nil {
			args = append(args, "--own-keys")
		}
		r.Next = []step{{a.onLedger(args...), "to do it"}}
	}
}

// cannotProve says why a home cannot prove a deployment's rounds, and how it could.
func (a *app) cannotProve(c *connection, circuit *circuits.Circuit, key terms.Hash) string {
	has := "no proving key for it"
	if own, err := c.home.Keys().VerifyingKey(circuit); err == nil && own.Hash() != key {
		has = "other keys than the game's"
	}
	return fmt.Sprintf("The home %s has %s, so it can open and play matches but not prove their rounds.\n"+
		"To prove them, have the home that deployed the game run `keys export FILE`, and run `%s`.",
		c.home.Dir, has, a.command("keys", "import", "FILE", "--key", key.String()))
}
