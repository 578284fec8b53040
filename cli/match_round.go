package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/cli/internal/home"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/internal/guard"
	"github.com/tickproof/tickproof/internal/matchdir"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/terms"
)

// secret gives none before its round is the current one, as the seed would then be known too soon.
func (m *match) secret(context.Context) error {
	key, seat, err := m.seated()
	if err != nil {
		return err
	}
	if m.Status != deploy.Playing {
		return m.cannot("give a secret")
	}
	if err := m.wrote(m.dir.SaveSecret(m.reveal(key, seat))); err != nil {
		return err
	}
	m.round = m.dir.Round(m.ledger.Chain(), m.Match)
	if seed, known := m.round.Seed(); known {
		m.say("Every secret of round %d is there and true. The seed is %d.", m.round.Number, seed)
	} else if len(m.round.Problems) > 0 {
		return m.cannot("get the seed, though your own secret is written")
	} else {
		m.say("Wrote your secret for round %d.", m.round.Number)
	}
	return nil
}

func (m *match) reveal(key terms.PrivateKey, seat int) terms.Reveal {
	return terms.Reveal{Match: m.id, Round: m.round.Number, Seat: seat, Secret: key.Secret(m.ledger.Chain(), m.id, m.round.Number)}
}

func (m *match) seed() (uint32, bool) {
	if m.Status != deploy.Playing {
		return 0, false
	}
	return m.round.Seed()
}

func (a *app) playRoundCommand() *cobra.Command {
	var transcript text
	cmd := a.move("play", "Have bots play the round, or bring in its transcript", reading,
		func(m *match, ctx context.Context) error { return m.play(ctx, string(transcript)) })
	cmd.Long = "Put the round's transcript in the match's folder. Bots play it from the round's setup and seed,\n" +
		"the same way for everyone, so it need not be passed on. With --transcript it is that file's,\n" +
		"which must have the round's setup and seed, and end the round."
	cmd.Flags().Var(&transcript, "transcript", "take the round from this `file`")
	return cmd
}

func (m *match) play(ctx context.Context, source string) error {
	seed, known := m.seed()
	if !known {
		return m.cannot("play")
	}
	g, _, err := m.vet(ctx)
	if err != nil {
		return err
	}
	path := m.dir.TranscriptFile(m.round.Number)
	var r round
	if source != "" {
		r, err = m.app.readRound(ctx, source)
	} else {
		r = round{path: path, game: g}
		r.transcript, err = guard.Wait(ctx, func() (*sim.Transcript, error) {
			return g.Game().PlayBots(m.setup(), len(m.Seats), seed, uint64(seed))
		})
	}
	if err != nil {
		return err
	}
	played, err := m.check(ctx, r)
	if err != nil {
		return err
	}
	if exists(path) {
		if there, err := m.transcript(ctx); err != nil || there.hash != played.hash {
			return fmt.Errorf("%s: another transcript is there; do not sign it unless it is the round that you played, and move it away to replace it", path)
		}
	} else if err := m.wrote(path, r.transcript.WriteFile(path)); err != nil {
		return err
	}
	m.say("Played round %d. %v", m.round.Number, played.summary)
	return nil
}

// A playedRound is a transcript that could settle the current round.
type playedRound struct {
	round
	summary summary
	hash    terms.Hash
}

// transcript returns the folder's transcript of the current round.
func (m *match) transcript(ctx context.Context) (playedRound, error) {
	path := m.dir.TranscriptFile(m.round.Number)
	if !exists(path) {
		return playedRound{}, fmt.Errorf("%s: the round's transcript is missing; get it from a player, or run `%s`", path, m.command("play"))
	}
	r, err := m.app.readRound(ctx, path)
	if err != nil {
		return playedRound{}, err
	}
	return m.check(ctx, r)
}

// check refuses a transcript that could never settle, as signing it would lose the round.
func (m *match) check(ctx context.Context, r round) (playedRound, error) {
	refuse := func(format string, args ...any) (playedRound, error) {
		return playedRound{}, fmt.Errorf("%s: it is not round %d of this match: %s", r.path, m.round.Number, fmt.Sprintf(format, args...))
	}
	seed, _ := m.seed()
	switch {
	case !strings.EqualFold(r.game.Name, m.game.Description.Name):
		return refuse("its game is %s, not %s", r.game.Name, m.game.Description.Name)
	case r.transcript.Seed != seed:
		return refuse("its seed is %d, not %d", r.transcript.Seed, seed)
	}
	s, err := r.play(ctx, nil)
	if err != nil {
		return playedRound{}, err
	}
	start, inputs, err := r.game.Game().Load(r.transcript)
	if err != nil {
		return playedRound{}, err
	}
	dealt, err := r.game.Game().Boot(m.setup(), len(m.Seats), seed)
	switch {
	case err != nil:
		return playedRound{}, err
	case s.Players != len(m.Seats):
		return refuse("it has %s, not %d", count(s.Players, "player"), len(m.Seats))
	case !slices.Equal(start.Values(), dealt.Values()):
		return refuse("its setup is not %s", dealt.Setup())
	case !s.Over:
		return refuse("it stops after %s, before the round is over", count(s.Ticks, "tick"))
	}
	hash, err := terms.TranscriptHash(r.game.Description, inputs[:s.Ticks])
	return playedRound{r, s, hash}, err
}

func (m *match) sign(ctx context.Context) error {
	key, signer, err := m.player()
	if err != nil {
		return err
	}
	seed, known := m.seed()
	if !known {
		return m.cannot("sign")
	}
	if _, _, err := m.vet(ctx); err != nil {
		return err
	}
	played, err := m.transcript(ctx)
	if err != nil {
		return err
	}
	n := m.round.Number
	if m.Posting != nil && m.Posting.Transcript != played.hash {
		return fmt.Errorf("%s: %w: %v", played.path, deploy.ErrTranscriptFixed, m.Posting.Transcript)
	}
	if earlier, signed := m.round.Signatures[signer]; signed && earlier.Transcript != played.hash { // from a copy of this home
		err = fmt.Errorf("%w, whose hash is %v", home.ErrSignedAnother, earlier.Transcript)
	} else {
		err = m.ledger.home.Pledge(ctx, m.id, n, played.hash)
	}
	if errors.Is(err, home.ErrSignedAnother) {
		return fmt.Errorf("%s: %w; signing two would let others choose between them", played.path, err)
	} else if err != nil {
		return err
	}
	m.say("Signed round %d as %v. %v", n, signer, played.summary)
	return m.wrote(m.dir.SaveSignature(signer, matchdir.Signature{
		Match: m.id, Round: n, Seed: seed, Transcript: played.hash,
		Signature: key.Sign(terms.TranscriptMessage(m.ledger.Chain(), m.id, n, seed, played.hash)),
	}))
}

// agreed returns the current round, if it is posted or has the signatures to be.
func (m *match) agreed() (terms.SignedTranscript, bool) {
	if m.Status != deploy.Playing {
		return terms.SignedTranscript{}, false
	}
	return m.round.Agreed()
}

func (m *match) post(ctx context.Context) error {
	signed, agreed := m.agreed()
	switch {
	case !agreed:
		return m.cannot("post")
	case m.Posting != nil:
		m.say("Round %d is already posted. Nothing was sent.", signed.Round)
		return nil
	}
	m.say("Posted round %d.", signed.Round)
	return m.ledger.send(ctx, func() error { return m.ledger.Post(ctx, signed) })
}
