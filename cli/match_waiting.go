package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/internal/matchdir"
)

// command returns a match command for this match.
func (m *match) command(name string) string {
	args := []string{"match", name, m.name}
	if name == "settle" {
		args = args[1:]
	}
	if m.dir == "" && m.app.manifestFlag != "" {
		args = append(args, "--manifest", string(m.app.manifestFlag))
	}
	if m.dir == "" && !slices.Contains([]string{"status", "abandon", "forfeit", "input", "step"}, name) {
		args[slices.Index(args, m.name)] = "FOLDER"
	}
	if name == "input" {
		return m.app.onLedger(args...) + " FIELD=VALUE..."
	}
	return m.app.onLedger(args...)
}

func (m *match) step(name, when string) step { return step{m.command(name), when} }

// stepOf is a step for some seats, which may include this home's.
func (m *match) stepOf(seats []int, name string) step {
	if m.isAmong(seats) {
		return m.step(name, "you")
	}
	return m.stepElsewhere(name, players(seats)+", in their own home")
}

// stepElsewhere is a step for another home than this one.
func (m *match) stepElsewhere(name, when string) step {
	theirs, homeless := *m, *m.app
	theirs.app, homeless.homeFlag = &homeless, ""
	return theirs.step(name, when)
}

func (m *match) isAmong(seats []int) bool {
	_, me, err := m.player()
	return err == nil && slices.Contains(seats, int(me))
}

// waiting says who or what the match is waiting for, as far as the ledger and this copy of its folder show.
func (m *match) waiting() (what string, next []step) {
	owing := m.Owing()
	switch {
	case m.Over():
		return "", []step{}
	case owing != nil && m.now >= m.SecretsDue:
		return fmt.Sprintf("someone to claim the forfeit of %s, whose secret is overdue", players(owing)), []step{m.step("forfeit", "anyone")}
	case owing != nil:
		return fmt.Sprintf("%s to give the secret of round %d on the ledger by %s, or forfeit", players(owing), m.round.Number, m.when(m.SecretsDue)),
			[]step{m.stepOf(owing, "give"), m.step("forfeit", "anyone, after that time")}
	case m.Status == deploy.Joining && m.now >= m.Deadline:
		return "someone to abandon it, as the time to join has passed", []step{m.step("abandon", "anyone")}
	case m.Status == deploy.Joining:
		what, next = m.waitingToJoin()
	case m.game.OnChain():
		what, next = m.waitingOnChain()
	default:
		what, next = m.waitingInRound()
	}
	if m.now >= m.Deadline {
		return what + "; the deadline has passed", append(next, m.step("abandon", "anyone, to end it with no winner"))
	}
	return what, next
}

func (m *match) waitingToJoin() (what string, next []step) {
	var empty []int
	for i, seat := range m.Seats {
		if seat.Commitments != nil {
			continue
		}
		empty = append(empty, i)
		if !m.Terms.Seats[i].Account.IsZero() && m.dir != "" && !exists(m.dir.VoucherFile(i)) {
			next = append(next, m.step("vouch", fmt.Sprintf("the holder of player %d's account", i)))
		}
	}
	return players(empty) + " to join", append(next, m.stepOf(empty, "join"))
}

func (m *match) waitingInRound() (what string, next []step) {
	r, n := m.round, m.round.Number
	seed, seeded := r.Seed()
	_, agreed := r.Agreed()
	settle := m.step("settle", "whoever has the proving key")
	switch {
	case m.Posting != nil:
		return fmt.Sprintf("the proof of round %d, which is posted", n), []step{settle}
	case m.dir == "":
		return fmt.Sprintf("the players to play and sign round %d, which the ledger does not see", n), []step{m.step("status", "to see how far they are")}
	case agreed:
		return fmt.Sprintf("the proof of round %d, which is signed", n), []step{m.step("post", "anyone, if proving may outlast the deadline"), settle}
	case !seeded:
		return m.waitingForSecrets("play")
	case r.Disputed() && m.Terms.Referee.IsZero():
		return fmt.Sprintf("its deadline, as the players have signed different transcripts of round %d", n), []step{m.step("abandon", "anyone, after the deadline")}
	case !exists(m.dir.TranscriptFile(n)):
		return fmt.Sprintf("round %d to be played, from the seed %d", n, seed), []step{m.step("play", "each player")}
	}
	return m.waitingToSign()
}

// waitingForSecrets takes the command that follows them.
func (m *match) waitingForSecrets(then string) (what string, next []step) {
	withheld := m.round.Withheld()
	next = []step{m.stepOf(withheld, "secret")}
	if _, _, err := m.seated(); err == nil && !m.isAmong(withheld) {
		next = append(next, m.step(then, "you, once their files are in your folder"), m.step("ask", "you, if they withhold them"))
	}
	secrets := "secret"
	if len(withheld) > 1 {
		secrets += "s"
	}
	return fmt.Sprintf("the %s of %s for round %d", secrets, players(withheld), m.round.Number), next
}

func (m *match) waitingToSign() (what string, next []step) {
	r, unsigned := m.round, m.round.Unsigned()
	_, refereeSigned := r.Signatures[matchdir.Referee]
	who := players(unsigned)
	switch {
	case m.Terms.Referee.IsZero():
	case refereeSigned && unsigned == nil:
		return fmt.Sprintf("its deadline, as no player has signed the referee's transcript of round %d", r.Number), []step{m.step("abandon", "anyone, after the deadline")}
	case refereeSigned:
		who = "any one of " + who
	case r.Disputed():
		return fmt.Sprintf("the referee to sign round %d, as the players have signed different transcripts", r.Number), []step{m.step("sign", "the referee")}
	default:
		who += ", or the referee and one player,"
	}
	next = []step{m.stepOf(unsigned, "sign")}
	if _, me, err := m.player(); err == nil && me == matchdir.Referee && !refereeSigned {
		next[0] = m.step("sign", "you")
	} else if !m.isAmong(unsigned) {
		next = append(next, m.step("settle", "whoever has the proving key, once all the files are in their folder"))
	}
	return fmt.Sprintf("%s to sign round %d", who, r.Number), next
}

// cannot refuses an action that is not the one that the match is waiting for.
func (m *match) cannot(action string) error {
	what, next := m.waiting()
	if m.Over() {
		return fmt.Errorf("cannot %s: the match was %s", action, m.Status)
	}
	var text strings.Builder
	fmt.Fprintf(&text, "cannot %s: the match is waiting for %s", action, what)
	for _, problem := range m.round.Problems {
		fmt.Fprintf(&text, "\nThis file does not count: %v", problem)
	}
	writeSteps(&text, next)
	return errors.New(strings.TrimSpace(text.String()))
}

// when gives a time on the ledger's clock, and how far off it is.
func (m *match) when(seconds int64) string {
	date := time.Unix(seconds, 0).UTC().Format(time.RFC3339)
	if seconds <= m.now {
		return date + " (passed)"
	}
	return fmt.Sprintf("%s (in %v)", date, time.Duration(seconds-m.now)*time.Second)
}

// players names some seats, as in "players 0, 1 and 3".
func players(seats []int) string {
	names := strings.Fields(strings.Trim(fmt.Sprint(seats), "[]"))
	if last := len(names) - 1; last > 0 {
		return "players " + strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return "player " + strings.Join(names, "")
}
