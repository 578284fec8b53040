package room

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/host/internal/protocol"
	"github.com/tickproof/tickproof/netplay"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// A round is one that has been called.
type round struct {
	terms.SignedTranscript             // as far as it is on disk
	held                   netplay.Set // the seats whose secrets are

	// What has been checked, and has yet to be written.
	secrets    map[int]terms.Secret
	played     *played
	signatures map[int]protocol.Signature

	stalled  bool
	ask      *terms.Ask
	begin    *protocol.Begin
	finished bool // its transcript is on disk
	agreed   bool // it has enough signatures
	ripe     bool // and waits for no more
	hopeless bool

	submitted   bool   // to the queue, by this process
	accompanied bool   // a goroutine is following it there
	trouble     string // what holds it up there
	refusal     error  // why the queue has given up
}

func (r *Room) current() *round {
	if len(r.rounds) == 0 {
		return nil
	}
	return r.rounds[len(r.rounds)-1]
}

// round returns nil for one that has not been called.
func (r *Room) round(number int) *round {
	if number >= len(r.rounds) {
		return nil
	}
	return r.rounds[number]
}

// decided returns the results of the rounds that are settled or signed, and whether they decide the match.
func (r *Room) decided() (results []Result, decided bool) {
	results = slices.Clone(r.record.Settled)
	for len(results) < len(r.rounds) && r.rounds[len(results)].agreed {
		results = append(results, r.record.Played[len(results)])
	}
	winners := make([]world.Winner, len(results))
	for i, result := range results {
		winners[i] = result.Winner
	}
	_, decided = world.MatchWinner(winners, r.game.Description.Wins, len(r.record.Setups))
	return results, decided
}

// advance does all that is due. It fails only if the disk does, and then loses nothing.
func (r *Room) advance() error {
	for i := 0; r.record.Started; i++ {
		if i == len(r.rounds) {
			if results, decided := r.decided(); i > len(results) || i == len(results) && decided {
				break
			}
			r.call(i)
		}
		n := r.rounds[i]
		for _, step := range []func(*round) error{r.keepSecrets, r.begin, r.keepTranscript, r.keepSignatures, r.submit} {
			if err := step(n); err != nil {
				return err
			}
		}
	}
	return nil
}

// call starts a round from what the folder has of it, which is nothing unless the host has restarted.
// It is called even when play has stopped: the host then has the secrets, if anyone asks on the ledger.
func (r *Room) call(number int) {
	seats := make([]deploy.Seat, len(r.record.Seats))
	for seat := range seats {
		seats[seat].Commitments = r.record.Accepts[seat].Join.Commitments
	}
	kept := r.folder().Round(r.chain, deploy.Match{Terms: *r.record.Terms, Seats: seats, Rounds: make([]deploy.Round, number)})
	for _, problem := range kept.Problems {
		r.log.Warn("a file of the match is passed over", "error", problem)
	}
	result, finished := r.record.Played[number]
	n := &round{SignedTranscript: kept.Signed(result.Transcript), finished: finished, secrets: map[int]terms.Secret{}, signatures: map[int]protocol.Signature{}}
	for seat := range kept.Secrets {
		n.held = n.held.With(seat)
	}
	r.rounds = append(r.rounds, n)
	switch {
	case finished:
		// A player who has yet to sign is waiting in this round.
		n.begin = &protocol.Begin{Round: number, Secrets: slices.Clone(n.Secrets)}
		r.count(n)
		n.ripe = n.agreed
	case number < r.record.Begun && number >= len(r.record.Settled):
		r.stop(fmt.Sprintf("the host restarted during round %d", number))
	}
	if r.last != nil || number < max(r.record.Begun, len(r.record.Settled)) {
		return
	}
	r.tell(protocol.Call{Round: number})
	r.after(r.house.Secret, func() {
		if n.stalled = true; n.begin == nil && r.record.Stopped == "" && r.last == nil {
			r.tell(protocol.Stall{Round: number})
		}
		r.nudge()
	})
}

func (r *Room) takeSecret(seat, number int, secret terms.Secret) error {
	n := r.round(number)
	if n == nil || n.held.Has(seat) {
		return nil
	}
	err := terms.Reveal{Match: n.Match, Round: number, Seat: seat, Secret: secret}.Check(r.record.Accepts[seat].Join.Commitments)
	if err == nil {
		n.secrets[seat] = secret
	}
	return err
}

// takeAsk keeps one demand for the ledger, and only if the host invited it, since it costs gas.
func (r *Room) takeAsk(seat int, ask terms.Ask) error {
	n := r.round(ask.Round)
	if n == nil || !n.stalled || n.begin != nil {
		return nil
	}
	if ask.Seat != seat || ask.Match != n.Match {
		return fmt.Errorf("ask: it is not for seat %d of this match", seat)
	}
	if err := cmp.Or(ask.CheckSignature(r.chain, *r.record.Terms), ask.Check(r.record.Accepts[seat].Join.Commitments)); err != nil {
		return err
	}
	if n.ask == nil {
		n.ask = &ask
		r.nudge()
	}
	return r.takeSecret(seat, ask.Round, ask.Secret)
}

func (r *Room) keepSecrets(n *round) error {
	for seat, secret := range n.secrets {
		_, err := r.folder().SaveSecret(terms.Reveal{Match: n.Match, Round: n.Round, Seat: seat, Secret: secret})
		if err := synced(string(r.folder()), err); err != nil {
			return err
		}
		n.Secrets[seat], n.held = secret, n.held.With(seat)
		delete(n.secrets, seat)
		if r.match.SecretsDue != 0 || r.record.Stopped != "" {
			r.nudge()
		}
	}
	return nil
}

// complete reports whether every secret of a round is on disk.
func (n *round) complete() bool { return n.held == 1<<len(n.Secrets)-1 }

func (r *Room) begin(n *round) error {
	if !n.complete() || n.Round < max(r.record.Begun, len(r.record.Settled)) || r.record.Stopped != "" || r.last != nil || r.running == nil {
		return nil
	}
	if err := r.save(func(next *Record) { next.Begun = n.Round + 1 }); err != nil {
		return err
	}
	n.begin = &protocol.Begin{Round: n.Round, Secrets: slices.Clone(n.Secrets)}
	for _, m := range r.members[r.self()+1:] {
		if !m.key.IsZero() { // places are taken in order
			n.begin.Spectators = append(n.begin.Spectators, m.netplay)
		}
	}
	r.play(n)
	r.tell(*n.begin)
	return nil
}
