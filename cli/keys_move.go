package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/terms"
)

// A hashFlag is a whole hash, or zero if it was not given.
type hashFlag struct{ hash terms.Hash }

func (h *hashFlag) String() string { return "" }
func (h *hashFlag) Type() string   { return "hash" }

func (h *hashFlag) Set(value string) error {
	err := h.hash.UnmarshalText([]byte(value))
	if err == nil && h.hash == (terms.Hash{}) {
		return errors.New("no key has the hash zero")
	}
	return err
}

func (a *app) moveKeysCommands() []*cobra.Command {
	var key hashFlag
	export := &cobra.Command{
		Use: "export FILE", Short: "Write a game's keys to one new file, for another machine",
		Long: "Write the keys that this home proves a game with to one new file, for `keys import`. It holds no secret.",
		Args: oneArgument("file"),
		RunE: a.action(func(ctx context.Context, args []string) (report, error) { return a.exportKeys(ctx, args[0], key.hash) }),
	}
	export.Flags().Var(&key, "key", "export the keys with this `hash`, as in a manifest (default: the preferred ones)")
	a.addGameFlag(export)
	a.addChunkBitsFlag(export)
	take := &cobra.Command{
		Use: "import FILE", Short: "Check exported keys, and add them to the home",
		Long: "Check exported keys for damage, and add them beside any that the home has. The home then trusts them, and may\n" +
			"prefer them, so give --key unless you trust the way that the file came. Only `ceremony verify` shows how they were made.",
		Args: oneArgument("file"),
		RunE: a.action(func(ctx context.Context, args []string) (report, error) { return a.importKeys(ctx, args[0], key.hash) }),
	}
	take.Flags().Var(&key, "key", "refuse any keys but those with this `hash`, as in a manifest")
	return []*cobra.Command{export, take}
}

type movedKeys struct {
	File        string                  `json:"file"`
	Game        string                  `json:"game"`
	Bits        int                     `json:"chunkBits"`
	Key         terms.Hash              `json:"key"`
	Development bool                    `json:"development"`
	Ceremony    circuits.CeremonyRecord `json:"ceremony,omitzero"`
	Folder      string                  `json:"folder,omitempty"` // in the home, after an import
	Next        []step                  `json:"next,omitempty"`
}

func (a *app) exportKeys(ctx context.Context, path string, hash terms.Hash) (report, error) {
	h, err := a.home()
	if err != nil {
		return nil, err
	}
	circuit, err := a.chosenCircuit(ctx)
	if err != nil {
		return nil, err
	}
	key, err := h.Keys().VerifyingKey(circuit)
	if hash != (terms.Hash{}) {
		key, err = h.Keys().Find(circuit.Hash(), hash)
	}
	if err == nil {
		err = h.Keys().Export(ctx, circuit, key.Hash(), path, a.progress.Report)
	}
	switch {
	case errors.Is(err, circuits.ErrNoKeys):
		return nil, fmt.Errorf("%w; `%s` shows those that there are", err, a.command("keys", "list"))
	case errors.Is(err, fs.ErrExist):
		return nil, fmt.Errorf("%w; name another file", err)
	case err != nil:
		return nil, err
	}
	return movedKeys{
		File: path, Game: circuit.Name(), Bits: circuit.Bits(), Key: key.Hash(), Development: key.Development(), Ceremony: key.Ceremony(),
		Next: []step{{fmt.Sprintf("%s keys import %s --key %v", quote(a.name), quote(path), key.Hash()), "on the other machine"}},
	}, nil
}

func (a *app) importKeys(ctx context.Context, path string, hash terms.Hash) (report, error) {
	h, err := a.home()
	if err != nil {
		return nil, err
	}
	info, err := h.Keys().Import(ctx, path, func(file circuits.KeyInfo) (*circuits.Circuit, error) {
		if file.Key != cmp.Or(hash, file.Key) {
			return nil, fmt.Errorf("it has the key %v, not %v", file.Key, hash)
		}
		return a.namedCircuit(ctx, file.Game, file.Bits)
	}, a.progress.Report)
	if err != nil {
		return nil, err
	}
	return movedKeys{File: path, Game: info.Game, Bits: info.Bits, Key: info.Key, Development: info.Development, Ceremony: info.Ceremony, Folder: info.Path}, nil
}

func (m movedKeys) writeText(w io.Writer) {
	if m.Folder == "" {
		fmt.Fprintf(w, "Exported the keys of %s at 2^%d to %s\n", m.Game, m.Bits, m.File)
	} else {
		fmt.Fprintf(w, "Checked the keys of %s at 2^%d. They are in %s\n", m.Game, m.Bits, m.Folder)
	}
	fmt.Fprintf(w, "The verifying key is %v.\n", m.Key)
	if m.Development {
		fmt.Fprintf(w, "The keys are development keys: %s.\n", developmentWarning)
	} else {
		fmt.Fprintf(w, "By their label, they are from %s.\n", madeBy(m.Ceremony))
	}
	writeSteps(w, m.Next)
}
