package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/cli/internal/home"
	"github.com/tickproof/tickproof/host"
	"github.com/tickproof/tickproof/terms"
)

const tokenVariable = "TICKPROOF_HOST_TOKEN"

func (a *app) hostCommand() *cobra.Command {
	var options venueOptions
	var tokenFile text
	cmd := &cobra.Command{
		Use:   "host",
		Short: "Run a lobby and a relay, and settle what is played there",
		Long: "Take matches from their players to the ledger, until interrupted: a lobby, a UDP relay, the play\n" +
			"page and the dashboard. It deploys what the ledger lacks of the game, and pays for every match.\n\n" +
			"Rooms are made over HTTP with the operator's token: that of --token-file, else of $" + tokenVariable + ",\n" +
			"else of host.token in the home, which is made on first use. It is never printed.",
		Args: noArguments,
		RunE: a.action(func(ctx context.Context, _ []string) (report, error) {
			return nil, a.host(ctx, options, string(tokenFile))
		}),
	}
	cmd.Flags().BoolVar(&options.referee, "referee", false, "referee the rounds, with a key that is kept in the home")
	cmd.Flags().Var(&tokenFile, "token-file", "the `file` that holds the operator's token")
	a.addVenueFlags(cmd, &options)
	return cmd
}

func (a *app) host(ctx context.Context, options venueOptions, tokenFile string) error {
	g, err := a.chosenGame()
	if err != nil {
		return err
	}
	if err := options.check(); err != nil {
		return err
	}
	token, tokenFile, err := a.token(ctx, tokenFile)
	if err != nil {
		return err
	}
	v, err := a.openVenue(ctx, g, options, host.Options{Token: token}, nil)
	if err != nil {
		return err
	}
	defer v.close()
	if err := a.printNow(hostReport{v.venueReport, tokenFile}); err != nil {
		return err
	}
	return v.serve(ctx)
}

// token returns the operator's, with its file unless it is from the environment.
func (a *app) token(ctx context.Context, file string) (token, from string, err error) {
	if value := os.Getenv(tokenVariable); file == "" && value != "" {
		if token, err = home.ParseToken(value); err != nil {
			return "", "", misuse("$%s: %w", tokenVariable, err)
		}
		return token, "", nil
	}
	if file == "" {
		h, err := a.home()
		if err == nil {
			file, err = h.MakeToken(ctx)
		}
		if err != nil {
			return "", "", err
		}
	}
	if token, err = home.ReadToken(file); errors.Is(err, fs.ErrNotExist) { // the name may be the token itself
		return "", "", errors.New("--token-file: there is no such file; put the token in a file of its own, and give that file's path")
	}
	a.warnIfShared(file, "the operator's token")
	return token, file, err
}

// A venueReport says where a host is.
type venueReport struct {
	serveReport
	Game        string          `json:"game"`
	Address     terms.Felt      `json:"address"`
	Key         terms.Hash      `json:"key"`
	Development bool            `json:"development"`
	Listen      string          `json:"listen"`
	Relay       string          `json:"relay,omitempty"`
	Referee     terms.PublicKey `json:"referee,omitzero"`
	Page        bool            `json:"page"`
	Queue       string          `json:"queue"`
	Worker      bool            `json:"worker"`
}

type hostReport struct {
	venueReport
	TokenFile string `json:"tokenFile,omitempty"`
}

func (r hostReport) writeText(w io.Writer) {
	relay, referee, token := "none; every player uses a WebSocket", "none", "$"+tokenVariable
	if r.Relay != "" {
		relay = r.Relay + " (UDP)"
	}
	if !r.Referee.IsZero() {
		referee = r.Referee.String()
	}
	queue := r.Queue
	if !r.Worker {
		queue += ", for workers to prove"
	}
	if r.TokenFile != "" {
		token = "$(cat " + quote(r.TokenFile) + ")"
	}
	columns(w, "Game:\t"+r.Game+" at "+r.Address.String(), "Dashboard:\t"+r.URL, "Relay:\t"+relay, "Referee:\t"+referee, "Ledger:\t"+r.Ledger, "Queue:\t"+queue)
	if r.Development {
		fmt.Fprintf(w, "\nThe keys are development keys: %s.\n", developmentWarning)
	}
	fmt.Fprintf(w, "\nTo make a room, with a link for each seat:\n  curl -H \"Authorization: Bearer %s\" -d '{}' %s\n\n%s\n",
		token, quote(r.URL+"rooms"), howToStop)
}
