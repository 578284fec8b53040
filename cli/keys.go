package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/cli/internal/home"
)

func (a *app) keysCommand() *cobra.Command {
	inHome := func(do func(context.Context, home.Home, []string) (report, error)) func(*cobra.Command, []string) error {
		return a.action(func(ctx context.Context, args []string) (report, error) {
			h, err := a.home()
			if err != nil {
				return nil, err
			}
			return do(ctx, h, args)
		})
	}
	keys := &cobra.Command{
		Use:   "keys",
		Short: "Make, list, check and move keys",
		Long: "Make a game's keys if the home lacks them, check them in full, and list all of the home's.\n" +
			"It exits non-zero if a file is damaged or stale. Keys are never replaced unasked.\n\n" +
			"Keys made here are development keys: " + developmentWarning + ". `ceremony` makes the other kind.",
		Args: noArguments, RunE: inHome(a.readyKeys),
	}
	create := &cobra.Command{
		Use: "make", Short: "Make a game's development keys, unless the home has them",
		Args: noArguments, RunE: inHome(a.makeKeys),
	}
	for _, cmd := range []*cobra.Command{keys, create} {
		a.addGameFlag(cmd)
		a.addChunkBitsFlag(cmd)
	}
	keys.AddCommand(a.moveKeysCommands()...)
	keys.AddCommand(create, &cobra.Command{
		Use: "list", Short: "List all keys, and test their checksums",
		Args: noArguments, RunE: inHome(a.listKeys),
	}, &cobra.Command{
		Use: "check", Short: "Check that all keys of this program's games are well formed, and made for their circuits",
		Args: noArguments, RunE: inHome(a.checkKeys),
	}, &cobra.Command{
		Use: "remove CIRCUIT", Short: "Delete one pair of keys",
		Long: "Delete one pair of keys, damaged or not. CIRCUIT is the circuit's hash, or the start of it, with any .N that\n" +
			"`keys list` shows after it. New keys will differ: they verify no earlier proof, and fit no earlier match.",
		Args: oneArgument("circuit's hash"), RunE: inHome(a.removeKeys),
	})
	return keys
}

// provingKeys loads or makes a game's keys, at the size that the user chose.
func (a *app) provingKeys(ctx context.Context, h home.Home, g game) (*circuits.Keys, error) {
	circuit, err := a.circuit(ctx, g)
	if err != nil {
		return nil, err
	}
	return a.keysOf(ctx, h, circuit)
}

func (a *app) keysOf(ctx context.Context, h home.Home, c *circuits.Circuit) (*circuits.Keys, error) {
	keys, err := h.Keys().Keys(ctx, c, a.progress.Report)
	if spoilt(err) {
		list, _ := h.Keys().List() // only to tell which of the circuit's pairs it is
		for _, info := range list {
			if strings.Contains(err.Error(), info.Path+string(filepath.Separator)) { // any other may be a deployment's
				info.Game, info.Bits = c.Name(), c.Bits()
				return nil, fmt.Errorf("%w.\n%s", err, a.remedy(info))
			}
		}
	}
	return keys, err
}

func spoilt(err error) bool {
	return errors.Is(err, circuits.ErrDamagedKey) || errors.Is(err, circuits.ErrStaleKey)
}

// remedy says how to remove a pair of keys and, if this program can, how to make them again.
func (a *app) remedy(keys circuits.KeyInfo) string {
	text := "To remove these keys: " + a.command("keys", "remove", pairName(keys))
	if keys.Ceremony != (circuits.CeremonyRecord{}) {
		return text + "\nTo get them again:    " + a.command("ceremony", "finish", "FILE", "--has", keys.Ceremony.Hash.String())
	}
	if g, err := a.game(keys.Game); err == nil {
		return text + "\nTo make new ones:     " + a.command("keys", "make", "--game", g.Name, "--chunk-bits", strconv.Itoa(keys.Bits))
	}
	return text + "\nThe next command that needs them makes new ones"
}

func (a *app) chosenCircuit(ctx context.Context) (*circuits.Circuit, error) {
	g, err := a.chosenGame()
	if err != nil {
		return nil, err
	}
	return a.circuit(ctx, g)
}

func (a *app) readyKeys(ctx context.Context, h home.Home, _ []string) (report, error) {
	circuit, err := a.chosenCircuit(ctx)
	if err != nil {
		return nil, err
	}
	if _, err := h.Keys().VerifyingKey(circuit); errors.Is(err, circuits.ErrNoKeys) {
		if _, err := a.keysOf(ctx, h, circuit); err != nil {
			return nil, err
		}
	}
	list, err := a.survey(ctx, h)
	if err != nil {
		return nil, err
	}
	for i, entry := range list.Keys {
		if entry.Circuit == circuit.Hash() || entry.Game == circuit.Name() && entry.Bits == circuit.Bits() {
			if err := a.check(ctx, h, &list.Keys[i], circuit); err != nil {
				return nil, err
			}
		}
	}
	return a.conclude(list)
}

func (a *app) makeKeys(ctx context.Context, h home.Home, _ []string) (report, error) {
	circuit, err := a.chosenCircuit(ctx)
	if err != nil {
		return nil, err
	}
	if _, err := a.keysOf(ctx, h, circuit); err != nil {
		return nil, err
	}
	list, err := a.survey(ctx, h)
	if err != nil {
		return nil, err
	}
	list.Keys = slices.DeleteFunc(list.Keys, func(e keyEntry) bool { return e.Circuit != circuit.Hash() })
	return a.conclude(list)
}

func (a *app) listKeys(ctx context.Context, h home.Home, _ []string) (report, error) {
	list, err := a.survey(ctx, h)
	if err != nil {
		return nil, err
	}
	return a.conclude(list)
}

func (a *app) checkKeys(ctx context.Context, h home.Home, _ []string) (report, error) {
	list, err := a.survey(ctx, h)
	if err != nil {
		return nil, err
	}
	for i, entry := range list.Keys {
		g, err := a.game(entry.Game)
		if entry.Problem != "" || errors.Is(err, errUnknownGame) { // several programs may share a home
			continue
		}
		var circuit *circuits.Circuit
		if err == nil {
			circuit, err = a.circuitOfSize(ctx, g, entry.Bits)
		}
		if errors.Is(err, errChunkSize) {
			list.Keys[i].outdate()
			continue
		}
		if err == nil {
			err = a.check(ctx, h, &list.Keys[i], circuit)
		}
		if err != nil {
			return nil, err
		}
	}
	return a.conclude(list)
}

// shortestPrefix keeps a slip, such as a chunk size, from naming keys.
const shortestPrefix = 6

func (a *app) removeKeys(ctx context.Context, h home.Home, args []string) (report, error) {
	list, err := a.survey(ctx, h)
	if err != nil {
		return nil, err
	}
	digits, number, _ := strings.Cut(strings.TrimPrefix(strings.ToLower(args[0]), "0x"), ".")
	named := slices.DeleteFunc(list.Keys, func(e keyEntry) bool {
		return !strings.HasPrefix(e.Circuit.String(), "0x"+digits) || strconv.Itoa(e.Number) != cmp.Or(number, "0")
	})
	if len(named) != 1 || len(digits) < shortestPrefix {
		return nil, fmt.Errorf("%.70q is not the hash of one circuit in %s, or its first %d or more digits; `%s` shows them",
			args[0], list.Dir, shortestPrefix, a.command("keys", "list"))
	}
	if err := h.Keys().Remove(ctx, named[0].Circuit, named[0].Number); err != nil {
		return nil, err
	}
	return removedKeys{named[0].KeyInfo}, nil
}
