package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/pflag"

	"github.com/tickproof/tickproof/cli/internal/home"
	"github.com/tickproof/tickproof/cli/internal/ledgers"
	"github.com/tickproof/tickproof/cli/internal/network"
	"github.com/tickproof/tickproof/deploy/embedded"
)

const (
	ledgerVariable  = "TICKPROOF_LEDGER"
	rpcVariable     = "TICKPROOF_RPC"
	networkVariable = "TICKPROOF_NETWORK"
)

var errNoLedger = errors.New("there is no ledger yet")

// A ledgerChoice has at most one field set. With none it is the home's embedded ledger.
type ledgerChoice struct{ file, rpc, network text }

func (a *app) addLedgerFlags(flags *pflag.FlagSet) {
	flags.Var(&a.ledgerFlags.file, "ledger", "use this embedded ledger's `file` (default $"+ledgerVariable+", else the home's)")
	flags.Var(&a.ledgerFlags.rpc, "rpc", "use the Starknet node at this `URL` (default $"+rpcVariable+")")
	flags.Var(&a.ledgerFlags.network, "network", "use the network of this `name` in "+network.ConfigFile+" (default $"+networkVariable+")")
}

// chosenLedger returns the choice of the flags, else of the environment, with a node's settings if it is one.
func (a *app) chosenLedger() (file string, n network.Network, err error) {
	choice, names := a.ledgerFlags, []any{"--ledger", "--rpc", "--network"}
	if choice == (ledgerChoice{}) {
		choice = ledgerChoice{text(os.Getenv(ledgerVariable)), text(os.Getenv(rpcVariable)), text(os.Getenv(networkVariable))}
		names = []any{"$" + ledgerVariable, "$" + rpcVariable, "$" + networkVariable}
	}
	a.urls = append(a.urls, string(choice.file), string(choice.rpc), string(choice.network))
	switch choice {
	case ledgerChoice{file: choice.file}:
		if strings.Contains(string(choice.file), "://") {
			return "", n, misuse("%s takes a file; give a node's URL as %s", names[0], names[1])
		}
		return string(choice.file), n, nil
	case ledgerChoice{rpc: choice.rpc}:
		if err := network.CheckURL(string(choice.rpc)); err != nil {
			return "", n, misuse("%s: %w", names[1], err)
		}
		return "", network.Network{RPC: string(choice.rpc)}, nil
	case ledgerChoice{network: choice.network}:
		if strings.Contains(string(choice.network), "://") {
			return "", n, misuse("%s takes a name in %s; give a node's URL as %s", names[2], network.ConfigFile, names[1])
		}
		n, err = network.Named(projectFile(network.ConfigFile), string(choice.network))
		if errors.Is(err, fs.ErrNotExist) {
			err = fmt.Errorf(`%w; write one with a [networks.NAME] that has rpc = "URL", or give --rpc`, err)
		}
		a.urls = append(a.urls, n.RPC)
		return "", n, err
	}
	return "", n, misuse("give only one of %s, %s and %s", names...)
}

// projectFile returns the nearest file of a name, from the current folder up to the root of its
// module or repository. If there is none, it is the name itself.
func projectFile(name string) string {
	here, _ := os.Getwd() // without it, only the current folder counts
	for dir, up := here, "."; ; dir, up = filepath.Dir(dir), filepath.Join(up, "..") {
		switch {
		case exists(filepath.Join(up, name)):
			return filepath.Join(up, name)
		case exists(filepath.Join(up, "go.mod")), exists(filepath.Join(up, ".git")), dir == filepath.Dir(dir):
			return name
		}
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// An access is what a command does with its ledger.
type access int

const (
	reading   access = iota // needs no account
	sending                 // needs a ledger that exists
	deploying               // may make an embedded ledger
)

// A connection is the ledger that the user chose.
type connection struct {
	*ledgers.Ledger
	home    home.Home
	network network.Network
	sent    []ledgers.Transaction
	serving bool // it sends from many goroutines and for ever, so it keeps no list
}

func (a *app) connect(ctx context.Context, need access) (*connection, error) {
	file, n, err := a.chosenLedger()
	if err != nil {
		return nil, err
	}
	c := &connection{network: n, sent: []ledgers.Transaction{}}
	if c.home, err = a.home(); err != nil {
		return nil, err
	}
	record := func(t ledgers.Transaction) {
		if !c.serving {
			c.sent = append(c.sent, t)
		}
		if c.Node {
			a.progress.Say("%s: %s L2 gas, in %v", t.What, english.Sprint(t.L2Gas), t.Hash)
		}
	}
	if n.RPC == "" {
		c.Ledger, err = a.openFile(ctx, cmp.Or(file, c.home.Ledger()), need, record)
		return c, err
	}
	var account network.Account
	if need != reading {
		if account, err = a.account(n); err != nil {
			return nil, err
		}
	}
	c.Ledger, err = ledgers.Dial(ctx, n.RPC, account, record)
	return c, err
}

func (a *app) openFile(ctx context.Context, path string, need access, record func(ledgers.Transaction)) (*ledgers.Ledger, error) {
	if _, err := os.Stat(path); need != deploying && errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w; choose one with --ledger, --rpc or --network, or start this one with `%s`",
			path, errNoLedger, a.onLedger("deploy"))
	}
	ledger, err := ledgers.OpenFile(ctx, path, record)
	if errors.Is(err, embedded.ErrNotLedger) {
		err = fmt.Errorf("%s: it is not a ledger; move it away, or give another --home or --ledger", path)
	}
	return ledger, err
}

func (a *app) account(n network.Network) (network.Account, error) {
	account, err := n.LoadAccount()
	if account.KeyFile != "" {
		a.warnIfShared(account.KeyFile, "a private key")
	}
	return account, err
}

func (a *app) warnIfShared(file, what string) {
	if info, err := os.Stat(file); err == nil && info.Mode().Perm()&0o044 != 0 && runtime.GOOS != "windows" {
		a.progress.Say("warning: others can read %s; run `chmod 600 %s`", what, quote(file))
	}
}

func (c *connection) close() { _ = c.Close() } // every change is on the ledger already

func (c *connection) String() string {
	if c.Node {
		return c.Name + " at " + c.Place
	}
	return "the embedded ledger " + c.Place
}

func (c *connection) requireAccount() error {
	if c.Node && c.Account.IsZero() {
		return fmt.Errorf("%v is not a devnet, so a transaction needs an account: %s", c, network.AccountAdvice)
	}
	return nil
}

// send has the processes of one home take turns with an account, so that they do not race for its nonce.
func (c *connection) send(ctx context.Context, transact func() error) error {
	if err := c.requireAccount(); err != nil {
		return err
	}
	if !c.Node {
		return transact()
	}
	return c.home.Locked(ctx, filepath.Join("accounts", c.Name+" "+c.Account.String()), transact)
}

// onLedger is like [app.command], and keeps the flag that chose the ledger.
func (a *app) onLedger(args ...string) string {
	switch choice := a.ledgerFlags; {
	case choice.file != "":
		args = append(args, "--ledger", string(choice.file))
	case choice.network != "":
		args = append(args, "--network", string(choice.network))
	case choice.rpc != "" && network.Origin(string(choice.rpc)) == strings.TrimSuffix(string(choice.rpc), "/"):
		args = append(args, "--rpc", string(choice.rpc))
	case choice.rpc != "":
		args = append(args, "--rpc", "URL")
	}
	return a.command(args...)
}

// discreet returns an error's text with no more of a node's URL than its scheme and host.
func (a *app) discreet(err error, args []string) string {
	message := err.Error()
	for _, arg := range args {
		if strings.HasPrefix(arg, "-") {
			_, arg, _ = strings.Cut(arg, "=")
		}
		message = network.Hide(message, arg)
	}
	for _, url := range a.urls {
		message = network.Hide(message, url)
	}
	return message
}
