package abi

import (
	"math"
	"slices"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// statuses are in the order of Cairo's Status.
var statuses = []deploy.Status{"", deploy.Joining, deploy.Playing, deploy.Decided, deploy.Forfeited, deploy.Abandoned}

func (r *reader) status() deploy.Status { return statuses[r.upTo(uint64(len(statuses)-1))] }

// winner reads an entity, which is the seat plus one.
func (r *reader) winner(seats int) world.Winner { return world.Winner(r.upTo(uint64(seats))) - 1 }

func (r *reader) terms() terms.Terms {
	t := terms.Terms{Game: r.felt(), Key: r.felt().Bytes()}
	for range r.length() {
		t.Seats = append(t.Seats, terms.Seat{Key: terms.PublicKey{Felt: r.felt()}, Account: r.felt()})
	}
	t.Referee.Felt = r.felt()
	for range r.length() {
		t.Starts = append(t.Starts, r.hash())
	}
	t.Deadlines = terms.Deadlines{JoinBy: r.time(), Play: r.time(), Prove: r.time(), Secret: r.time()}
	t.Nonce = r.felt()
	return t
}

func (r *reader) posting() deploy.Posting {
	return deploy.Posting{
		Transcript: r.hash(), Seed: uint32(r.upTo(math.MaxUint32)),
		Signers: terms.Signers{Seats: r.seats(), Referee: r.bool()},
	}
}

func (r *reader) round(seats int) deploy.Round {
	return deploy.Round{Posting: r.posting(), Winner: r.winner(seats), Ticks: r.count(), Chunks: r.count(), Time: r.time()}
}

// ReadMatch reads what `snapshot` answers: a match without its commitments, and the seats that have some.
func ReadMatch(answer []terms.Felt) (m deploy.Match, joined []int, err error) {
	r := reader{rest: answer}
	m.Terms = r.terms()
	m.Seats = make([]deploy.Seat, len(m.Terms.Seats))
	m.Status, m.Winner = r.status(), r.winner(len(m.Seats))
	settled := r.count()
	m.Deadline, m.SecretsDue = r.time(), r.time()
	r.bool() // whether it is posted, which the rounds also say
	joined = r.seats()
	revealed, secrets := r.seats(), r.span()

	for round := range r.length() {
		result := r.round(len(m.Seats))
		if round >= settled {
			m.Posting = &result.Posting
			continue
		}
		if m.Rounds = append(m.Rounds, result); result.Winner != world.Nobody {
			m.Seats[result.Winner].Wins++
		}
	}
	if len(secrets) != len(revealed) || slices.Max(slices.Concat([]int{0}, joined, revealed)) >= len(m.Seats) {
		r.fail("it names a seat that the terms lack")
	}
	if err := r.done(); err != nil {
		return deploy.Match{}, nil, err
	}
	for i, seat := range revealed {
		m.Seats[seat].Secret = &terms.Secret{Felt: secrets[i]}
	}
	for seat := range m.Seats {
		m.Seats[seat].Forfeited = m.Status == deploy.Forfeited && m.Seats[seat].Secret == nil
	}
	return m, joined, nil
}
