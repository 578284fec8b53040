package indextest

import (
	"slices"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// A match is one that a generator has under way. A copy shares nothing that changes.
type match struct {
	id       terms.MatchID
	game     int
	terms    *terms.Terms
	joined   int
	winners  []world.Winner
	deadline int64
	asked    bool // by seat 0, whose secret is then on the ledger
	posting  *deploy.Posting

	machine world.Machine // on chain, once the round has begun
	inputs  [][]int64     // of its next turn, by seat so far
}

func (g *Generator) open() {
	m := match{game: g.random.IntN(len(g.games))}
	game := g.games[m.game]
	d := game.Description
	t := terms.Terms{Game: game.address, Key: game.Key, Deadlines: terms.DefaultDeadlines(g.time), Nonce: g.felt()}
	for players := d.MinPlayers + g.random.IntN(min(d.Seats-d.MinPlayers, 2)+1); len(t.Seats) < players; {
		seat := g.seat()
		if _, err := t.SeatOf(seat.Key); err != nil {
			t.Seats = append(t.Seats, seat)
		}
	}
	for range 2*d.Wins - 1 {
		t.Starts = append(t.Starts, g.felt().Bytes())
	}
	if game.OnChain() {
		t.Starts = slices.Repeat([]terms.Hash{must(terms.StateHash(d, g.boot(len(t.Seats), 0).Values()))}, len(t.Starts))
	} else if g.chance(20) {
		t.Referee.Felt = g.felt()
	}
	m.id, m.terms = terms.MatchID{Game: game.address, Instance: g.felt()}, &t
	g.emit(m.id, deploy.Opened{Terms: t})
	for _, spawned := range game.Spawns(len(t.Seats)) {
		g.emit(m.id, spawned)
	}
	g.live, g.opened = append(g.live, m), g.opened+1
}

// step sends a match its next message.
func (g *Generator) step(m *match) (over bool) {
	seats, round := len(m.terms.Seats), len(m.winners)
	switch {
	case m.asked && m.posting == nil && seats > 1 && g.chance(50):
		g.emit(m.id, deploy.Ended{Status: deploy.Forfeited, Winner: 0, Forfeited: count(seats)[1:]})
		return true
	case !m.asked && g.chance(2) && (!g.games[m.game].OnChain() || g.chance(10)): // on chain, a match has many more messages
		g.emit(m.id, deploy.Ended{Status: deploy.Abandoned, Winner: world.Nobody})
		return true
	case m.joined < seats:
		g.join(m)
	case g.games[m.game].OnChain():
		return g.play(m)
	case m.posting == nil && !m.asked && g.chance(7):
		due := g.time + m.terms.Deadlines.Secret
		m.asked, m.deadline = true, due+m.terms.Deadlines.Play
		g.emit(m.id, deploy.Asked{Round: round, Due: due, Deadline: m.deadline})
		g.emit(m.id, deploy.Revealed{Round: round, Secret: terms.Secret{Felt: g.felt()}})
	case m.posting == nil && g.chance(80):
		g.fix(m)
		m.deadline += m.terms.Deadlines.Prove
		g.emit(m.id, deploy.Posted{Round: round, Posting: *m.posting, Deadline: m.deadline})
	case m.posting != nil && g.options.Transactions && g.chance(10):
		g.current.L2Gas *= 100
		g.emit(m.id, deploy.Advanced{Round: round, Chunks: 1})
	default:
		return g.settle(m)
	}
	return false
}

func count(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

func (g *Generator) join(m *match) {
	joined := deploy.Joined{Seat: m.joined}
	for range m.terms.Starts {
		joined.Commitments = append(joined.Commitments, g.felt())
	}
	g.emit(m.id, joined)
	if m.joined++; m.joined == len(m.terms.Seats) {
		g.start(m)
	}
}

func (g *Generator) start(m *match) {
	m.asked, m.posting, m.deadline = false, nil, g.time+m.terms.Deadlines.Play
	g.emit(m.id, deploy.Started{Round: len(m.winners), Deadline: m.deadline})
}

func (g *Generator) fix(m *match) {
	signers := terms.Signers{Seats: count(len(m.terms.Seats))}
	for _, seat := range signers.Seats {
		if seat > 0 || !m.asked {
			g.emit(m.id, deploy.Revealed{Round: len(m.winners), Seat: seat, Secret: terms.Secret{Felt: g.felt()}})
		}
	}
	if !m.terms.Referee.IsZero() {
		signers = terms.Signers{Seats: []int{g.random.IntN(len(signers.Seats))}, Referee: true}
	}
	m.posting = &deploy.Posting{Seed: g.random.Uint32(), Transcript: g.felt().Bytes(), Signers: signers}
}

func (g *Generator) settle(m *match) (over bool) {
	g.current.L2Gas *= 100
	if m.posting == nil {
		g.fix(m)
	}
	game, seats, round := g.games[m.game], len(m.terms.Seats), len(m.winners)
	for _, c := range game.layouts[seats] {
		c.Values = slices.Clone(c.Values)
		for i, index := range c.Values {
			f := game.posted[index]
			c.Values[i] = f.Min + g.random.Int64N(f.Max-f.Min+1)
		}
		g.emit(m.id, deploy.Stored{Round: round, Component: c})
	}
	result := deploy.Round{Posting: *m.posting, Winner: world.Winner(g.random.IntN(seats)), Ticks: 300 + g.random.IntN(3000), Time: g.time}
	if result.Chunks = 1 + result.Ticks/600; g.chance(8) {
		result.Winner = world.Nobody
	}
	return g.record(m, result)
}

func (g *Generator) record(m *match, result deploy.Round) (over bool) {
	g.emit(m.id, deploy.Settled{Round: len(m.winners), Result: result})
	m.winners = append(slices.Clip(m.winners), result.Winner)
	winner, over := world.MatchWinner(m.winners, g.games[m.game].Description.Wins, len(m.terms.Starts))
	if over {
		g.emit(m.id, deploy.Ended{Status: deploy.Decided, Winner: winner})
	} else {
		g.start(m)
	}
	return over
}
