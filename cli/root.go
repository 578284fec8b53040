package cli

import (
	"bufio"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/cli/internal/progress"
	"github.com/tickproof/tickproof/sim"
)

// An app is one run of the command line.
type app struct {
	name     string
	binary   string // as the process was started
	programs []*circuits.Program
	stdout   *bufio.Writer
	progress *progress.Display
	report   report
	urls     []string // of nodes, which no error may show in full

	// The flags that commands share.
	json      bool
	homeFlag  text
	gameFlag  text
	chunkBits number

	ledgerFlags  ledgerChoice
	manifestFlag text
}

func (a *app) rootCommand() *cobra.Command {
	var version bool
	root := &cobra.Command{
		Use:   a.name,
		Short: "Play, prove and settle rounds of a game",
		Long: fmt.Sprintf("Play, prove and settle rounds of a game. Start with `%s demo`.\n\n"+
			"Winners are seats, counted from 0. %s\n%s", a.name, transcriptLimits, proofLimits),
		Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if version {
				a.report = a.version()
				return nil
			}
			return cmd.Help()
		},
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.Flags().BoolVar(&version, "version", false, "print which build this is")
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print one JSON object")
	root.PersistentFlags().Var(&a.homeFlag, "home",
		"`folder` of keys, ledger and matches (default $"+homeVariable+", else the user's data folder)")
	root.SetFlagErrorFunc(flagError)
	root.SetHelpCommand(helpCommand())
	root.AddCommand(a.demoCommand(), a.replayCommand(), a.profileCommand(), a.proveCommand(), a.verifyCommand(), a.keysCommand(), a.ceremonyCommand(),
		a.checkCommand(), a.newCommand(), a.compileCommand(), a.deployCommand(), a.matchCommand(), a.settleCommand(), a.serveCommand(),
		a.playCommand(), a.hostCommand(), a.joinCommand(), a.pageCommand(), a.workerCommand(), a.jobsCommand())
	return root
}

var (
	transcriptLimits = fmt.Sprintf("A transcript is at most %d MiB and %d ticks.", sim.MaxTranscriptBytes>>20, sim.MaxTicks)
	proofLimits      = fmt.Sprintf("A proof is at most %d MiB and %d chunks.", circuits.MaxProofBytes>>20, circuits.MaxProofChunks)
)

// action makes a command's RunE. A report that comes with an error must hold that error's text.
func (a *app) action(do func(ctx context.Context, args []string) (report, error)) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) (err error) {
		a.report, err = do(cmd.Context(), args)
		return err
	}
}

// helpCommand differs from cobra's in that an unknown topic is an error.
func helpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "help [COMMAND]",
		Short: "Explain a command",
		RunE: func(cmd *cobra.Command, args []string) error {
			topic, rest, _ := cmd.Root().Find(args) // what it does not find is in rest
			if err := noArguments(topic, rest); err != nil {
				return err
			}
			topic.InitDefaultHelpFlag()
			return topic.Help()
		},
	}
}

// A usageError is a mistake in the arguments themselves.
type usageError struct{ error }

func misuse(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func noArguments(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if !cmd.HasSubCommands() {
		return misuse("%s takes no argument, but got %q; the usage is `%s`", cmd.Name(), args[0], cmd.UseLine())
	}
	var names []string
	for _, sub := range cmd.Commands() {
		if sub.IsAvailableCommand() {
			names = append(names, sub.Name())
		}
	}
	return misuse("unknown command %q; %s has %s", args[0], cmd.Name(), strings.Join(names, ", "))
}

func oneArgument(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 || args[0] == "" {
			return misuse("%s takes one %s, but got %q; the usage is `%s`", cmd.Name(), what, args, cmd.UseLine())
		}
		return nil
	}
}
