package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/internal/guard"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// checkMode refuses a command that is for the other mode of match.
func (m *match) checkMode(command string) error {
	switch onChain := m.game.OnChain(); {
	case onChain && slices.Contains([]string{"play", "sign", "post", "settle"}, command):
		return m.cannot(command + ", as a match on chain goes by `match input` and `match step`")
	case !onChain && slices.Contains([]string{"input", "step"}, command):
		return m.cannot("use `match " + command + "`, as a proved match goes by `match play`, `match sign` and `settle`")
	}
	return nil
}

func addTurnFlag(cmd *cobra.Command, turn *number) {
	turn.most = sim.MaxTicks
	cmd.Flags().Var(turn, "turn", "refuse unless the round is at this turn, so that a late or repeated command cannot touch the next")
}

// checkTurn refuses unless a turn is being played, and is the one that the user named, if any.
func (m *match) checkTurn(action string, named number) error {
	if !m.turn.Begun {
		return m.cannot(action)
	} else if named.set && int(named.value) != m.turn.Tick {
		return m.cannot(fmt.Sprintf("%s for turn %d", action, named.value))
	}
	return nil
}

// explain turns some of the ledger's refusals into what the match is now waiting for.
func (m *match) explain(ctx context.Context, action string, err error, refusals ...error) error {
	for _, refusal := range refusals {
		if errors.Is(err, refusal) && m.refresh(ctx) == nil {
			return m.cannot(fmt.Sprintf("%s, as %v", action, refusal))
		}
	}
	return err
}

func (a *app) stepCommand() *cobra.Command {
	var turn number
	cmd := a.orByID(a.move("step", "Run the turn of a match on chain, or begin its round", sending,
		func(m *match, ctx context.Context) error { return m.stepTurn(ctx, turn) }))
	cmd.Long += "\n\nAnyone may send it. A turn runs once every input is in or its time is up. A round begins once the\n" +
		"folder or the ledger has every secret. The step that ends a round saves its transcript in the folder."
	addTurnFlag(cmd, &turn)
	return cmd
}

func (m *match) stepTurn(ctx context.Context, named number) error {
	t := m.turn
	if _, seeded := m.seed(); seeded && !t.Begun && !named.set {
		return m.begin(ctx)
	}
	if err := m.checkTurn("step", named); err != nil {
		return err
	}
	m.showState = true
	switch err := m.ledger.send(ctx, func() error { return m.ledger.turns().Step(ctx, t.Turn) }); {
	case errors.Is(err, deploy.ErrStepped), errors.Is(err, deploy.ErrSettled):
		m.say("Someone else has just run turn %d of round %d.", t.Tick, t.Round)
	case errors.Is(err, deploy.ErrTooEarly):
		return m.cannot("step before every input is in or the turn is due")
	case errors.Is(err, deploy.ErrFault):
		return fmt.Errorf("%w\nThat is a bug in the game, which `%s` looks for. From %s, end the match with `%s`",
			err, m.app.command("check"), m.when(m.Deadline), m.command("abandon"))
	case err != nil:
		return m.explain(ctx, "step", err, deploy.ErrMatchOver)
	case t.Waiting != nil:
		m.say("Ran turn %d of round %d, without waiting longer for %s.", t.Tick, t.Round, players(t.Waiting))
	default:
		m.say("Ran turn %d of round %d.", t.Tick, t.Round)
	}
	if err := m.refresh(ctx); err != nil || len(m.Rounds) <= t.Round {
		return err
	}
	m.say("The round is over: %s after %s.", verdict(m.Rounds[t.Round].Winner), count(m.Rounds[t.Round].Ticks, "turn"))
	if err := m.saveTranscript(ctx, t.Round); err != nil {
		m.say("Its transcript was not saved: %v. The dashboard can rebuild it.", err) // the step stands all the same
	}
	return nil
}

func (m *match) begin(ctx context.Context) error {
	g, err := m.ownGame(ctx)
	if err != nil {
		return err
	}
	n := m.round.Number
	opening, err := guard.Wait(ctx, func() (deploy.Opening, error) {
		return deploy.NewOpening(g.Game(), m.Terms, n, m.setupOf(n), m.round.Signed(terms.Hash{}).Secrets)
	})
	if errors.Is(err, terms.ErrOtherStart) && m.dir == "" {
		return fmt.Errorf("round %d does not start from the game's own setup; name the match by its folder, which has the agreed one", n)
	} else if err != nil {
		return err
	}
	m.showState = true
	m.say("Began round %d.", n)
	err = m.ledger.send(ctx, func() error { return m.ledger.turns().Begin(ctx, opening) })
	return m.explain(ctx, fmt.Sprintf("begin round %d", n), err, deploy.ErrTooLate, deploy.ErrMatchOver)
}

// setupOf returns nil without the folder.
func (m *match) setupOf(round int) json.RawMessage {
	if m.dir == "" {
		return nil
	}
	return m.invitation.Setups[round]
}

// ownGame returns this program's copy of a game on chain, if it is the very one that the ledger has.
func (m *match) ownGame(ctx context.Context) (game, error) {
	g, err := m.app.game(m.game.Description.Name)
	if err != nil {
		return g, fmt.Errorf("the match is of an %w", err)
	}
	registration, err := m.app.onChain(ctx, g)
	if err == nil {
		err = m.ledger.CheckGame(ctx, m.id.Game, registration)
	}
	if errors.Is(err, deploy.ErrOtherGame) {
		err = m.otherVersion(g)
	}
	return g, err
}

func (m *match) vetOnChain(ctx context.Context) (game, error) {
	g, err := m.ownGame(ctx)
	if err != nil {
		return g, err
	}
	if m.Terms.Key != m.game.Key {
		return g, m.otherVersion(g)
	}
	if err := m.Terms.CheckStarts(g.Game(), m.invitation.Setups); err != nil {
		return g, fmt.Errorf("%s: %w", m.dir.InvitationFile(), err)
	}
	return g, nil
}

// rebuild returns a round so far, from the chain's events.
func (m *match) rebuild(ctx context.Context, round int) (game, *sim.Transcript, error) {
	g, err := m.ownGame(ctx)
	if err != nil {
		return g, nil, err
	}
	transcript, err := guard.Wait(ctx, func() (*sim.Transcript, error) {
		return m.ledger.turns().Transcript(ctx, m.id, round, g.Game(), m.setupOf(round))
	})
	return g, transcript, err
}

func (m *match) saveTranscript(ctx context.Context, round int) error {
	if m.dir == "" {
		return nil
	}
	_, transcript, err := m.rebuild(ctx, round)
	if err != nil {
		return err
	}
	path := m.dir.TranscriptFile(round)
	return m.wrote(path, transcript.WriteFile(path))
}

// state returns what the component contracts hold, or nil before the first round has begun.
func (m *match) state(ctx context.Context) (values []value, err error) {
	state, err := m.ledger.turns().State(ctx, m.id)
	if errors.Is(err, deploy.ErrNotBegun) {
		return nil, nil
	}
	for i, n := range state {
		f := m.game.Description.Fields[i]
		isEmptySeat := f.Entity >= world.Seat(len(m.Seats)) && f.Entity < world.Seat(m.game.Description.Seats)
		if f.Role != world.RoleInput && f.Role != world.RoleEvent && !isEmptySeat {
			values = append(values, value{f.Path, n})
		}
	}
	return values, err
}

func (m *match) waitingOnChain() (what string, next []step) {
	t := m.turn
	switch _, seeded := m.seed(); {
	case !t.Begun && !seeded:
		return m.waitingForSecrets("step")
	case !t.Begun:
		return fmt.Sprintf("round %d to begin", t.Round), []step{m.step("step", "anyone")}
	case t.Waiting == nil:
		return fmt.Sprintf("turn %d of round %d to be run, as every input is in", t.Tick, t.Round), []step{m.step("step", "anyone")}
	case m.now >= t.Due:
		return fmt.Sprintf("turn %d of round %d to be run without the input of %s, whose time is up", t.Tick, t.Round, players(t.Waiting)),
			[]step{m.step("step", "anyone")}
	}
	return fmt.Sprintf("the input of %s for turn %d of round %d, until %s", players(t.Waiting), t.Tick, t.Round, m.when(t.Due)),
		[]step{m.stepOf(t.Waiting, "input"), m.step("step", "anyone, once every input is in or that time has passed")}
}
