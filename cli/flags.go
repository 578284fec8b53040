package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/adrg/xdg"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/cli/internal/home"
)

const (
	homeVariable = "TICKPROOF_HOME"
	bitsVariable = "TICKPROOF_CHUNK_BITS"
)

// A text is a flag that cannot be set to nothing. Otherwise an unset shell variable
// would silently choose the default home, or skip the check of a transcript.
type text string

func (t *text) String() string { return string(*t) }
func (t *text) Type() string   { return "text" }

func (t *text) Set(value string) error {
	if value == "" {
		return errors.New("it is empty")
	}
	*t = text(value)
	return nil
}

// A number is a decimal flag with a range.
type number struct {
	value, least, most uint64
	set                bool
}

func (n *number) String() string { return strconv.FormatUint(n.value, 10) }
func (n *number) Type() string   { return "N" }

func (n *number) Set(digits string) error {
	value, err := strconv.ParseUint(digits, 10, 64)
	if err != nil || value < n.least || value > n.most {
		return fmt.Errorf("want a whole number from %d to %d", n.least, n.most)
	}
	n.value, n.set = value, true
	return nil
}

// flagError lists the flags that there are, after an unknown one.
func flagError(cmd *cobra.Command, err error) error {
	if _, unknown := errors.AsType[*pflag.NotExistError](err); !unknown {
		return usageError{err}
	}
	if cmd.HasSubCommands() { // the flag may well belong to a command that is misspelt
		if err := noArguments(cmd, cmd.Flags().Args()); err != nil {
			return err
		}
	}
	var names []string
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
	return misuse("%w; %s has %s", err, cmd.Name(), strings.Join(names, ", "))
}

// anyGiven returns the name of one of the flags that was given, or nothing.
func anyGiven(flags *pflag.FlagSet) (name string) {
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed {
			name = flag.Name
		}
	})
	return name
}

func (a *app) addGameFlag(cmd *cobra.Command) {
	cmd.Flags().Var(&a.gameFlag, "game", "the game's `name` (default: this program's first)")
}

func (a *app) addChunkBitsFlag(cmd *cobra.Command) {
	a.chunkBits = number{least: 1, most: circuits.MaxBits}
	cmd.Flags().Var(&a.chunkBits, "chunk-bits", "chunks of at most 2^N constraints (default $"+bitsVariable+", else the game's)")
}

// bits returns the chunk size that the user chose, or 0 for the game's own.
func (a *app) bits() (int, error) {
	if value := os.Getenv(bitsVariable); value != "" && !a.chunkBits.set {
		if err := a.chunkBits.Set(value); err != nil {
			return 0, misuse("$%s is %q: %w", bitsVariable, value, err)
		}
	}
	return int(a.chunkBits.value), nil
}

// home returns the home, and does not make it.
func (a *app) home() (home.Home, error) {
	for _, dir := range []string{string(a.homeFlag), os.Getenv(homeVariable)} {
		if dir != "" {
			return home.At(dir)
		}
	}
	return home.At(filepath.Join(xdg.DataHome, "tickproof"))
}
