package cli

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/circuits"
)

type ceremonyOptions struct {
	output, beacon, from, name, value, key text
	has                                    []string
}

func (a *app) ceremonyCommand() *cobra.Command {
	var o ceremonyOptions
	onFile := func(do func(context.Context, *openCeremony, ceremonyOptions) (report, error)) func(*cobra.Command, []string) error {
		return a.action(func(ctx context.Context, args []string) (report, error) {
			c, err := a.openCeremony(ctx, args[0], o.has)
			if err != nil {
				return nil, err
			}
			return do(ctx, c, o)
		})
	}
	start := &cobra.Command{
		Use: "init --beacon NAME [--from FILE]", Short: "Start the first phase or, with --from, a game's second",
		Long: "Start a phase, and write its first file. The first phase serves any game up to a chunk size.\n" +
			"The second is for one game, and builds on any file whose first phase is sealed.\n\n" +
			"The beacon is a public random value that will come out after the phase's last contribution,\n" +
			"such as \"drand quicknet round 40000000\". Announce it, with the hash that this prints.",
		Args: noArguments,
		RunE: a.action(func(ctx context.Context, _ []string) (report, error) { return a.initCeremony(ctx, o) }),
	}
	start.Flags().Var(&o.beacon, "beacon", "the `name` of the public random value that is to seal the phase")
	start.Flags().Var(&o.from, "from", "start the second phase, on the sealed first phase in this `file`")
	a.addGameFlag(start)
	a.addChunkBitsFlag(start)

	contribute := &cobra.Command{
		Use: "contribute FILE --name NAME", Short: "Verify a file, and add your own secrets to it",
		Long: "Verify a ceremony's file, and write the next one, with secrets that are drawn here and then wiped.\n" +
			"Publish the hash that it prints, and pass the new file on.",
		Args: oneArgument("file"), RunE: onFile(a.contribute),
	}
	contribute.Flags().Var(&o.name, "name", "the `name` to list your contribution under")

	verify := &cobra.Command{
		Use: "verify FILE", Short: "Check a whole ceremony against this program's game",
		Long: "Check every contribution and every point of a ceremony's file, and list its contributions.\n" +
			"It writes nothing. Compare the hashes and the beacons' values with the published ones yourself.",
		Args: oneArgument("file"), RunE: onFile(a.verifyCeremony),
	}
	verify.Flags().Var(&o.key, "key", "require that it made this key: a `hash`, as in a manifest, or a verifying.key")

	finish := &cobra.Command{
		Use: "finish FILE [--value HEX]", Short: "Seal a phase with its beacon; after the second, put the keys in the home",
		Long: "Verify a ceremony's file, and seal its phase with the beacon's value. After the second phase it puts the keys\n" +
			"in the home, beside any that are there. Given a file that is already sealed, it needs no value.",
		Args: oneArgument("file"), RunE: onFile(a.finishCeremony),
	}
	finish.Flags().Var(&o.value, "value", "the beacon's value, in `hex`")

	for _, cmd := range []*cobra.Command{start, contribute, finish} {
		cmd.Flags().VarP(&o.output, "output", "o", "write this new `file` (default: one named after the step, in this folder)")
	}
	ceremony := &cobra.Command{
		Use: "ceremony", Short: "Make a game's keys among many people, so that none of them can forge proofs",
		Long: "Make a game's keys by passing a file from person to person. They are safe if one contributor to each phase is honest.\n" +
			"Each of the two phases is one init, two or more contributions, and one finish. Every command names the next.",
		Args: noArguments, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	for _, cmd := range []*cobra.Command{start, contribute, verify, finish} {
		cmd.Flags().StringArrayVar(&o.has, "has", nil, "require the step with this published `hash`; may be repeated")
		ceremony.AddCommand(cmd)
	}
	return ceremony
}

func (a *app) initCeremony(ctx context.Context, o ceremonyOptions) (report, error) {
	if o.beacon == "" {
		return nil, misuse("init needs --beacon, the name of a public random value that will come out after the last contribution")
	}
	if o.from == "" && len(o.has) > 0 {
		return nil, misuse("--has needs --from, the file to look in")
	}
	var first *openCeremony
	if o.from != "" {
		var err error
		if first, err = a.openCeremony(ctx, string(o.from), o.has); err != nil {
			return nil, err
		}
	}
	circuit, err := a.chosenCircuit(ctx)
	if err != nil {
		return nil, err
	}
	var started *circuits.Ceremony
	if first == nil {
		started, err = circuits.StartCeremony(ctx, o.path(nil, "0"), circuit.Bits(), string(o.beacon), a.progress.Report)
	} else {
		started, err = first.Begin(ctx, o.path(circuit, "0"), circuit, string(o.beacon), a.progress.Report)
	}
	if err != nil {
		return nil, adviseOutput(err)
	}
	return a.ceremonyReport(started, "Started phase %d. Announce its beacon, and this hash:\n\n  %v", len(started.Phases()), started.Hash()), nil
}

func (a *app) contribute(ctx context.Context, c *openCeremony, o ceremonyOptions) (report, error) {
	if o.name == "" {
		return nil, misuse("contribute needs --name, the name to list your contribution under")
	}
	if c.phase.Sealed() {
		return nil, fmt.Errorf("%s: phase %d is sealed, and takes no more contributions; the next step is `%s`",
			c.Path(), len(c.Phases()), a.afterCeremony(c.Ceremony)[0].Command)
	}
	circuit, err := a.ceremonyCircuit(ctx, c)
	if err != nil {
		return nil, err
	}
	number := len(c.phase.Contributions) + 1
	next, err := c.Contribute(ctx, o.path(circuit, fmt.Sprint(number)), circuit, string(o.name), a.progress.Report)
	if err != nil {
		return nil, adviseOutput(err)
	}
	return a.ceremonyReport(next, "Yours is contribution %d to phase %d, and its secrets are wiped. Publish its hash under your name:\n\n  %v",
		number, len(next.Phases()), next.Hash()), nil
}

func (a *app) finishCeremony(ctx context.Context, c *openCeremony, o ceremonyOptions) (report, error) {
	value, err := hex.DecodeString(strings.TrimPrefix(strings.ToLower(strings.TrimSpace(string(o.value))), "0x"))
	switch {
	case err != nil:
		return nil, misuse("--value: %.80q is not bytes in hex", string(o.value))
	case !c.phase.Sealed() && o.value == "":
		return nil, misuse("finish needs --value, the value of the beacon %q", c.phase.Beacon)
	case c.phase.Sealed() && o.value != "" && hex.EncodeToString(value) != c.phase.Value:
		return nil, fmt.Errorf("%s: it is already sealed, with the value %s", c.Path(), c.phase.Value)
	}
	h, err := a.home()
	if err != nil {
		return nil, err
	}
	circuit, err := a.ceremonyCircuit(ctx, c)
	if err != nil {
		return nil, err
	}
	sealed := c.Ceremony
	if !c.phase.Sealed() {
		path := o.path(circuit, "sealed")
		if sealed, err = c.Seal(ctx, path, circuit, value, a.progress.Report); errors.Is(err, fs.ErrExist) {
			return nil, fmt.Errorf("%w, or go on from that one with `%s`", adviseOutput(err), a.command("ceremony", "finish", path))
		} else if err != nil {
			return nil, err
		}
	}
	keys, err := sealed.Verify(ctx, circuit, a.progress.Report) // as everyone else will
	if err != nil {
		return nil, err
	}
	if keys == nil {
		return a.ceremonyReport(sealed, "Phase 1 is sealed. Publish the file: it serves any game of at most 2^%d constraints a chunk.", c.phase.Bits), nil
	}
	info, err := h.Keys().Add(ctx, keys, a.progress.Report)
	if err != nil {
		return nil, fmt.Errorf("%w; to try again: %s", err, a.command("ceremony", "finish", sealed.Path()))
	}
	r := a.ceremonyReport(sealed, "The ceremony is over. Publish the file, so that anyone can verify it.")
	r.Key, r.Folder, r.Next = info.Key, info.Path, a.afterKeys(info)
	return r, nil
}

// path returns the file to write for a step of the second phase or, with no circuit, of the first.
func (o ceremonyOptions) path(circuit *circuits.Circuit, step string) string {
	switch {
	case o.output != "":
		return string(o.output)
	case circuit == nil:
		return "phase1-" + step + ".ceremony"
	}
	return circuit.Name() + "-phase2-" + step + ".ceremony"
}

func adviseOutput(err error) error {
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%w; give -o another file", err)
	}
	return err
}
