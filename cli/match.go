package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/cli/internal/manifest"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/internal/matchdir"
	"github.com/tickproof/tickproof/terms"
)

func (a *app) matchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "match",
		Short: "Walk a match by hand, from opening to result",
		Long: "A match is a folder of small files. Each player keeps a copy, and passes the others each new file.\n\n" +
			"  once:         key, open, (vouch), join\n" +
			"  each round:   secret, play, sign, (post), and then `" + a.name + " settle`\n" +
			"  or on chain:  secret and step, and then each turn: input, step\n" +
			"  if it stalls: ask, give, forfeit, abandon\n\n" +
			"Each command says what comes next, and `match status` says what the match is waiting for.",
		Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(a.keyCommand(), a.openCommand(), a.vouchCommand(), a.playRoundCommand(), a.inputCommand(), a.stepCommand(),
		a.move("join", "Check a match against your own game, and take your seat", sending, (*match).join),
		a.move("secret", "Write your secret for the round, check the others', and get the seed", reading, (*match).secret),
		a.move("sign", "Sign the round's transcript, as its true inputs; you can sign only one", reading, (*match).sign),
		a.move("post", "Fix the signed transcript on the ledger, which gains time to prove it", sending, (*match).post),
		a.move("ask", "Demand the round's secrets on the ledger", sending, (*match).ask),
		a.move("give", "Answer a demand for your secret on the ledger", sending, (*match).give),
		a.orByID(a.move("forfeit", "End a match against those whose secrets are overdue", sending, (*match).forfeit)),
		a.orByID(a.move("abandon", "End a match that is past its deadline, with no winner", sending, (*match).abandon)),
		a.orByID(a.move("status", "Show a match, and what it is waiting for", reading, nil)),
	)
	return cmd
}

// A match is one command's view of a match.
type match struct {
	deploy.Match
	app    *app
	ledger *connection
	id     terms.MatchID
	game   deploy.Game
	now    int64
	round  matchdir.Round // the current one, while the match is being played
	turn   deploy.Turn    // if the game is on chain

	name       string       // as the user gave it
	dir        matchdir.Dir // empty if the match was named by its id
	invitation matchdir.Invitation

	did   []string // what the command has done, in sentences
	files []string // that it wrote

	showState bool // whether to report the state on chain, even in brief

	typedData json.RawMessage // for a wallet to sign
}

const byID = "by id" // the annotation of a command that needs no folder

// move makes a command that does something to a match, and then reports on it. With no do, it reports in full.
func (a *app) move(name, short string, need access, do func(*match, context.Context) error) *cobra.Command {
	cmd := &cobra.Command{Use: name + " FOLDER", Short: short, Args: oneArgument("match's folder")}
	cmd.RunE = a.action(func(ctx context.Context, args []string) (report, error) {
		m := &match{app: a, name: args[0]}
		err := m.locate(cmd.Annotations[byID] != "")
		if err != nil {
			return nil, err
		}
		if m.ledger, err = a.connect(ctx, need); errors.Is(err, errNoLedger) && m.dir != "" { // a new one would lack the match
			return nil, m.elsewhere("there is no ledger here")
		} else if err != nil {
			return nil, err
		}
		defer m.ledger.close()
		if err := m.load(ctx); err != nil {
			return nil, err
		}
		if do == nil {
			return m.report(ctx, true)
		}
		if err := m.checkMode(name); err != nil {
			return nil, err
		}
		if err := do(m, ctx); err != nil {
			return nil, err
		}
		if err := m.refresh(ctx); err != nil {
			return nil, err
		}
		return m.report(ctx, m.Over())
	})
	a.addLedgerFlags(cmd.Flags())
	return cmd
}

func (a *app) orByID(cmd *cobra.Command) *cobra.Command {
	cmd.Use += "|ID"
	cmd.Long = cmd.Short + ".\n\nAn ID is GAME/INSTANCE, or the instance id alone if the manifest has its game."
	cmd.Annotations = map[string]string{byID: "yes"}
	a.addManifestFlag(cmd)
	return cmd
}

// locate reads the match's name as a folder or, if that is allowed, as an id.
func (m *match) locate(allowID bool) (err error) {
	if allowID && !exists(m.name) && strings.HasPrefix(strings.ToLower(m.name), "0x") {
		instance := m.name
		if game, rest, both := strings.Cut(m.name, "/"); both {
			m.id.Game, err = terms.ParseFelt(game)
			instance = rest
		}
		if err == nil {
			m.id.Instance, err = terms.ParseFelt(instance)
		}
		if err != nil {
			return misuse("there is no such folder, and it is not a match's id: %w", err)
		}
		return nil
	}
	if info, err := os.Stat(m.name); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a file; name the match's folder, and unpack it first if it is in an archive", m.name)
	}
	m.dir = matchdir.Dir(m.name)
	m.invitation, err = m.dir.Invitation()
	if err != nil && !exists(m.dir.InvitationFile()) {
		return fmt.Errorf("%w; name the folder that `match open` made, or a copy of it", err)
	}
	m.id = m.invitation.Match
	return err
}

func (m *match) load(ctx context.Context) (err error) {
	if m.dir != "" && m.invitation.Chain != m.ledger.Name && m.invitation.Chain != m.ledger.Chain().String() {
		return m.elsewhere(fmt.Sprintf("%s is %q", m.ledger.Place, m.ledger.Name))
	}
	if m.id.Game.IsZero() {
		err = m.search(ctx)
	} else {
		err = m.refresh(ctx)
	}
	if errors.Is(err, deploy.ErrUnknownGame) || errors.Is(err, deploy.ErrUnknownMatch) {
		return fmt.Errorf("%v: %w; it is on another ledger, or this one was reset, or the game was deployed by a release with other contracts", m.ledger, err)
	} else if err != nil {
		return err
	}
	if m.dir != "" && len(m.invitation.Setups) != len(m.Terms.Starts) {
		return fmt.Errorf("%s: it has %s for %s; get the file again",
			m.dir.InvitationFile(), count(len(m.invitation.Setups), "setup"), count(len(m.Terms.Starts), "round"))
	}
	if m.game, err = m.ledger.Game(ctx, m.id.Game); err != nil {
		return err
	}
	return m.readTurn(ctx)
}

func (m *match) elsewhere(but string) error {
	return fmt.Errorf("%s: the match is on %.80q, but %s; choose its ledger with --ledger, --rpc or --network", m.dir.InvitationFile(), m.invitation.Chain, but)
}

// search looks for the instance among all of the manifest's deployments.
func (m *match) search(ctx context.Context) error {
	path := m.app.manifestPath()
	recorded, err := manifest.Read(path)
	if err != nil {
		return err
	}
	for _, d := range recorded.All(m.ledger.Name) {
		m.id.Game = d.Address
		if err := m.refresh(ctx); !errors.Is(err, deploy.ErrUnknownGame) && !errors.Is(err, deploy.ErrUnknownMatch) {
			return err
		}
	}
	return fmt.Errorf("no game in %s has the match %v on %v; name it as GAME/INSTANCE, or by its folder", path, m.id.Instance, m.ledger)
}

// refresh reads the ledger and the folder again.
func (m *match) refresh(ctx context.Context) (err error) {
	if m.Match, err = m.ledger.Match(ctx, m.id); err != nil {
		return err
	}
	if m.round = (matchdir.Round{}); m.Status == deploy.Playing {
		m.round = m.dir.Round(m.ledger.Chain(), m.Match)
	}
	if m.now, err = m.ledger.Now(ctx); err != nil {
		return err
	}
	return m.readTurn(ctx)
}

func (m *match) readTurn(ctx context.Context) (err error) {
	if m.game.OnChain() {
		m.turn, err = m.ledger.turns().Turn(ctx, m.id)
	}
	return err
}

func (m *match) say(format string, args ...any) { m.did = append(m.did, fmt.Sprintf(format, args...)) }

func (m *match) wrote(path string, err error) error {
	if err == nil {
		m.files = append(m.files, path)
	}
	return err
}

func (m *match) setup() json.RawMessage { return m.invitation.Setups[m.round.Number] }

// player returns the home's key and its part in the match.
func (m *match) player() (terms.PrivateKey, matchdir.Signer, error) {
	h := m.ledger.home
	key, err := h.Player()
	if errors.Is(err, fs.ErrNotExist) {
		return key, 0, fmt.Errorf("the home %s has no player's key; give the --home in which you ran `match key`", h.Dir)
	} else if err != nil {
		return key, 0, err
	}
	if key.Public() == m.Terms.Referee {
		return key, matchdir.Referee, nil
	}
	seat, err := m.Terms.SeatOf(key.Public())
	if err != nil {
		return key, 0, fmt.Errorf("the key %v of the home %s has no part in this match; give the --home of a player", key.Public(), h.Dir)
	}
	return key, matchdir.Signer(seat), nil
}

// seated is like player, for what a referee cannot do.
func (m *match) seated() (terms.PrivateKey, int, error) {
	key, signer, err := m.player()
	if signer == matchdir.Referee {
		err = errors.New("this home's key is the referee's, which has no seat and no secret; a referee only signs")
	}
	return key, int(signer), err
}

// vet returns this program's copy of the match's game, if it is the very one that the ledger has,
// and the folder's setups are those of the terms. A game on chain has no circuit.
func (m *match) vet(ctx context.Context) (game, *circuits.Circuit, error) {
	if m.game.OnChain() {
		g, err := m.vetOnChain(ctx)
		return g, nil, err
	}
	g, err := m.app.game(m.game.Description.Name)
	if err != nil {
		return g, nil, fmt.Errorf("the match is of an %w", err)
	}
	circuit, err := m.app.circuitOfSize(ctx, g, m.invitation.ChunkBits)
	var registration deploy.Registration
	if err == nil {
		registration, err = deployed(ctx, m.ledger, g, circuit, m.id.Game, m.Terms.Key)
	}
	if errors.Is(err, deploy.ErrOtherGame) || errors.Is(err, errChunkSize) {
		return g, nil, m.otherVersion(g)
	} else if err != nil {
		return g, nil, err
	}
	if err := registration.Vet(ctx, m.ledger, m.Terms, g.Game(), m.invitation.Setups); err != nil {
		return g, nil, fmt.Errorf("%s: %w", m.dir.InvitationFile(), err)
	}
	return g, circuit, nil
}

func (m *match) otherVersion(g game) error {
	return fmt.Errorf("the match is of another version of %s than this program's, at %v; use the version that was deployed there. %s", g.Name, m.id.Game, versionNote)
}
