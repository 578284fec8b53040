package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/internal/guard"
	"github.com/tickproof/tickproof/world"
)

type inputOptions struct {
	values []string
	bot    bool
	turn   number
}

func (a *app) inputCommand() *cobra.Command {
	var o inputOptions
	cmd := a.orByID(a.move("input", "Send your input for the turn, in a match on chain", sending,
		func(m *match, ctx context.Context) error { return m.input(ctx, o) }))
	cmd.Use += " FIELD=VALUE..."
	cmd.Long += "\n\nA value is decimal, hex after 0x, true or false. A field that is left out is 0, or as near as its range allows.\n" +
		"`match status` lists the fields. An input is public as soon as it is sent, and cannot be changed."
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) > 1 {
			args, o.values = args[:1], args[1:]
		}
		if o.bot && o.values != nil {
			return misuse("give either --bot or the values")
		}
		return oneArgument("match's folder")(cmd, args)
	}
	cmd.Flags().BoolVar(&o.bot, "bot", false, "have the game's bot choose the input")
	addTurnFlag(cmd, &o.turn)
	return cmd
}

func (m *match) input(ctx context.Context, o inputOptions) error {
	key, seat, err := m.seated()
	if err != nil {
		return err
	}
	var values []int64
	if !o.bot {
		if values, err = parseInput(m.game.Description.Input, o.values); err != nil {
			return usageError{err}
		}
	}
	t := m.turn
	if err := m.checkTurn("send an input", o.turn); err != nil {
		return err
	} else if !slices.Contains(t.Waiting, seat) {
		return m.cannot(fmt.Sprintf("send a second input for turn %d", t.Tick))
	}
	if o.bot {
		if values, err = m.botInput(ctx, seat); err != nil {
			return err
		}
	}
	input, err := key.Input(m.ledger.Chain(), m.Terms, t.Round, t.Tick, values)
	if err != nil {
		return err
	}
	m.say("Sent player %d's input for turn %d of round %d: %s.", seat, t.Tick, t.Round, inputText(m.game.Description.Input, values))
	err = m.ledger.send(ctx, func() error { return m.ledger.turns().Submit(ctx, input) })
	return m.explain(ctx, fmt.Sprintf("send an input for turn %d", t.Tick), err,
		deploy.ErrTooLate, deploy.ErrInputSent, deploy.ErrStepped, deploy.ErrSettled, deploy.ErrMatchOver)
}

func (m *match) botInput(ctx context.Context, seat int) ([]int64, error) {
	g, transcript, err := m.rebuild(ctx, m.turn.Round)
	if err != nil {
		return nil, err
	}
	return guard.Wait(ctx, func() ([]int64, error) {
		_, rows, err := g.Game().Load(transcript)
		if err != nil {
			return nil, err
		}
		// A transcript with no ticks does not say how many play.
		machine, err := g.Game().Boot(transcript.Setup, len(m.Seats), transcript.Seed)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			machine.Step(row)
		}
		return machine.Bot(seat, choice(uint64(transcript.Seed), len(rows), seat))()
	})
}

// parseInput reads words such as Opcode=1 into a value for each field.
func parseInput(fields []world.Field, words []string) ([]int64, error) {
	advice := "the fields are " + inputRanges(fields)
	if len(words) == 0 {
		return nil, fmt.Errorf("give the input as FIELD=VALUE, or --bot; %s", advice)
	}
	values, given := make([]int64, len(fields)), map[int]bool{}
	for i, f := range fields {
		values[i] = min(max(0, f.Min), f.Max)
	}
	for _, word := range words {
		name, text, assigns := strings.Cut(word, "=")
		i := slices.IndexFunc(fields, func(f world.Field) bool { return f.Path == name })
		if i < 0 {
			i = slices.IndexFunc(fields, func(f world.Field) bool { return strings.EqualFold(f.Path, name) })
		}
		switch {
		case !assigns || i < 0:
			return nil, fmt.Errorf("%.40q is not FIELD=VALUE for a field of the input; %s", word, advice)
		case given[i]:
			return nil, fmt.Errorf("%s is given twice", fields[i].Path)
		}
		f := fields[i]
		value, err := parseValue(text)
		if errors.Is(err, strconv.ErrSyntax) {
			return nil, fmt.Errorf("%s: %.40q is not a whole number, true or false", f.Path, text)
		} else if err != nil || value < f.Min || value > f.Max {
			return nil, fmt.Errorf("%s: %.40s is outside %d..%d", f.Path, text, f.Min, f.Max)
		}
		values[i], given[i] = value, true
	}
	return values, nil
}

func parseValue(text string) (int64, error) {
	text = strings.ToLower(text)
	if truth := slices.Index([]string{"false", "true"}, text); truth >= 0 {
		return int64(truth), nil
	}
	if strings.Contains(text, "0x") {
		return strconv.ParseInt(text, 0, 64)
	}
	return strconv.ParseInt(text, 10, 64) // in which a leading zero is not octal
}

func inputText(fields []world.Field, values []int64) string {
	words := make([]string, len(fields))
	for i, f := range fields {
		words[i] = fmt.Sprintf("%s=%d", f.Path, values[i])
	}
	return strings.Join(words, " ")
}

func inputRanges(fields []world.Field) string {
	words := make([]string, len(fields))
	for i, f := range fields {
		if words[i] = fmt.Sprintf("%s=%d", f.Path, f.Min); f.Max != f.Min {
			words[i] += fmt.Sprintf("..%d", f.Max)
		}
	}
	return strings.Join(words, " ")
}
