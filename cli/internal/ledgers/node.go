package ledgers

import (
	"bytes"
	"context"
	"regexp"

	"github.com/tickproof/tickproof/cli/internal/manifest"
	"github.com/tickproof/tickproof/cli/internal/network"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/starknet"
	"github.com/tickproof/tickproof/terms"
)

// Dial opens the ledger of a Starknet node. It tells sent of each transaction once that is accepted.
func Dial(ctx context.Context, rpc string, account network.Account, sent func(Transaction)) (*Ledger, error) {
	ledger, err := starknet.Dial(ctx, rpc, starknet.Options{
		Account: starknet.Account{Address: account.Address, Key: account.Key},
		Sent:    func(r starknet.Receipt) { sent(Transaction{r.What, r.Transaction, r.L2Gas, Fee{r.Fee}}) },
	})
	if err != nil {
		return nil, err
	}
	return &Ledger{
		backend: node{ledger}, Place: network.Origin(rpc), Name: chainName(ledger.Chain(), ledger.Devnet()),
		Node: true, Mainnet: ledger.Mainnet(), Account: ledger.Account(),
	}, nil
}

var shortString = regexp.MustCompile(`^[\w.-]+$`)

// chainName keeps a devnet apart from the network whose chain id it borrows.
func chainName(chain terms.Felt, devnet bool) string {
	id := chain.Bytes()
	name := string(bytes.TrimLeft(id[:], "\x00"))
	if !shortString.MatchString(name) {
		name = chain.String()
	}
	if devnet {
		return "devnet " + name
	}
	return name
}

type node struct{ *starknet.Ledger }

func (n node) Unwrap() deploy.Ledger { return n.Ledger }

func (n node) Plan(ctx context.Context, r deploy.Registration) (manifest.Deployment, []Transaction, error) {
	d, steps, err := n.Ledger.Plan(ctx, r)
	var transactions []Transaction
	for _, step := range steps {
		transactions = append(transactions, Transaction{What: step.What, L2Gas: step.L2Gas, Fee: Fee{step.Fee}})
	}
	return entry(d), transactions, err
}

func (n node) Deploy(ctx context.Context, r deploy.Registration) (manifest.Deployment, error) {
	d, err := n.Ledger.Deploy(ctx, r)
	return entry(d), err
}

func entry(d starknet.Deployment) manifest.Deployment {
	e := manifest.Deployment{Address: d.Game.Address, Block: d.Block}
	add := func(role string, contracts ...starknet.Contract) {
		for _, c := range contracts {
			e.Contracts = append(e.Contracts, manifest.Contract{Role: role, Name: c.Name, Class: c.Class, Address: c.Address})
		}
	}
	add("game", d.Game)
	if d.Middleware.Address.IsZero() {
		add("verifier", d.Verifier)
	} else {
		add("middleware", d.Middleware)
	}
	add("component", d.Components...)
	add("system", d.Systems...)
	return e
}
