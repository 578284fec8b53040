package store_test

import (
	"slices"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// An oracle works out the answers from the events in the plainest way, and shares no code with the store.
type oracle struct {
	events  []deploy.Event
	matches []*story // newest first
}

type story struct {
	model.Match
	rounds       []model.Round
	transactions []model.Transaction
	components   []deploy.Stored
}

func newOracle(events []deploy.Event) oracle {
	o, names, byID := oracle{events: events}, map[terms.Felt]string{}, map[terms.MatchID]*story{}
	for _, e := range events {
		switch c := e.Change.(type) {
		case deploy.Registered:
			names[e.Match.Game] = c.Description.Name
			continue
		case deploy.Opened:
			s := &story{Match: model.Match{
				Instance: e.Match.Instance, Game: e.Match.Game, GameName: names[e.Match.Game], Status: deploy.Joining,
				Winner: world.Nobody, Limit: len(c.Terms.Starts), Opened: e.Time, Deadline: c.Terms.Deadlines.JoinBy,
			}}
			for i, seat := range c.Terms.Seats {
				s.Seats = append(s.Seats, model.Seat{Seat: i, Key: seat.Key.Felt, Account: seat.Account})
			}
			byID[e.Match], o.matches = s, slices.Insert(o.matches, 0, s)
		}
		byID[e.Match].add(e)
	}
	return o
}

func (s *story) add(e deploy.Event) {
	if n := len(s.transactions); n == 0 || s.transactions[n-1].Hash != e.Transaction.Hash {
		s.transactions = append(s.transactions, model.Transaction{Transaction: e.Transaction, Time: e.Time, Round: s.Rounds})
		s.L2Gas += e.Transaction.L2Gas
	}
	if last := &s.transactions[len(s.transactions)-1]; !slices.Contains(last.Events, e.Kind()) {
		last.Events = append(last.Events, e.Kind())
	}
	switch c := e.Change.(type) {
	case deploy.Joined:
		s.Seats[c.Seat].Joined = true
	case deploy.Started:
		s.Status, s.Deadline, s.rounds = deploy.Playing, c.Deadline, append(s.rounds, model.Round{Round: c.Round, Started: e.Time})
	case deploy.Asked:
		s.Deadline = c.Deadline
	case deploy.Posted:
		s.Deadline, s.rounds[c.Round].Posted, s.rounds[c.Round].Posting = c.Deadline, e.Time, &c.Posting
	case deploy.Stored:
		s.components = append(s.components, c)
	case deploy.Settled:
		r := c.Result
		settlement := model.Settlement{Time: e.Time, Winner: r.Winner, Ticks: r.Ticks, Chunks: r.Chunks}
		for _, t := range s.transactions {
			if t.Round == c.Round && slices.ContainsFunc(t.Events, func(k string) bool { return k == "posted" || k == "advanced" || k == "settled" }) {
				settlement.L2Gas += t.L2Gas
			}
		}
		s.Rounds, s.rounds[c.Round].Posting, s.rounds[c.Round].Settlement = s.Rounds+1, &r.Posting, &settlement
		if r.Winner != world.Nobody {
			s.Seats[r.Winner].Wins++
		}
	case deploy.Ended:
		s.Status, s.Winner, s.Ended, s.Deadline = c.Status, c.Winner, e.Time, 0
		for _, seat := range c.Forfeited {
			s.Seats[seat].Forfeited = true
		}
	}
}

func picks[T comparable](filter, value T) bool {
	var all T
	return filter == all || filter == value
}

func (o oracle) filter(f model.MatchFilter) (matches []model.Match) {
	for _, s := range o.matches {
		player := f.Player.IsZero() || slices.ContainsFunc(s.Seats, func(s model.Seat) bool { return s.Joined && s.Key == f.Player })
		account := f.Account.IsZero() || slices.ContainsFunc(s.Seats, func(s model.Seat) bool { return s.Joined && s.Account == f.Account })
		if picks(f.Game, s.Game) && picks(f.Status, s.Status) && player && account {
			matches = append(matches, s.Match)
		}
	}
	return matches
}

// players returns the last seen first.
func (o oracle) players(game terms.Felt) (players []model.Player) {
	for _, e := range o.events {
		joined, ok := e.Change.(deploy.Joined)
		if !ok || !picks(game, e.Match.Game) {
			continue
		}
		s := o.matches[slices.IndexFunc(o.matches, func(s *story) bool { return s.Instance == e.Match.Instance })]
		seat := s.Seats[joined.Seat]
		p := model.Player{Key: seat.Key}
		if i := slices.IndexFunc(players, func(p model.Player) bool { return p.Key == seat.Key }); i >= 0 {
			p = players[i]
			players = slices.Delete(players, i, i+1)
		}
		if p.LastSeen = e.Time; !seat.Account.IsZero() {
			p.Account = seat.Account
		}
		if s.rounds != nil {
			p.Matches, p.RoundsWon = p.Matches+1, p.RoundsWon+seat.Wins
			switch {
			case s.Status == deploy.Abandoned:
				p.Abandoned++
			case int(s.Winner) == seat.Seat:
				p.Won++
			case s.Winner != world.Nobody || seat.Forfeited:
				p.Lost++
			case s.Status != deploy.Playing:
				p.Drawn++
			}
		}
		players = slices.Insert(players, 0, p)
	}
	return players
}

func (o oracle) stats(game terms.Felt, seconds int64, buckets int) model.Stats {
	stats := model.Stats{Players: len(o.players(game)), Interval: seconds, Matches: map[deploy.Status]int{}}
	for _, status := range statuses {
		stats.Matches[status] = len(o.filter(model.MatchFilter{Game: game, Status: status}))
	}
	for i, e := range o.events {
		if !picks(game, e.Match.Game) {
			continue
		}
		if i == 0 || e.Transaction != o.events[i-1].Transaction {
			stats.L2Gas += e.Transaction.L2Gas
		}
		switch c := e.Change.(type) {
		case deploy.Registered:
			stats.Games++
		case deploy.Settled:
			stats.Rounds, stats.Ticks = stats.Rounds+1, stats.Ticks+int64(c.Result.Ticks)
		}
	}
	last := o.events[len(o.events)-1].Time / seconds
	for n := last - int64(buckets) + 1; n <= last; n++ {
		stats.Series = append(stats.Series, o.bucket(game, seconds, n))
	}
	return stats
}

func (o oracle) bucket(game terms.Felt, seconds, n int64) model.Bucket {
	b := model.Bucket{Time: n * seconds}
	for _, s := range o.matches {
		if picks(game, s.Game) && s.Opened/seconds == n {
			b.Matches++
		}
		for _, r := range s.rounds[:s.Rounds] {
			if picks(game, s.Game) && r.Settlement.Time/seconds == n {
				b.Rounds++
				b.SettleSeconds += float64(r.Settlement.Time - max(r.Started, r.Posted))
				b.RoundGas += float64(r.Settlement.L2Gas)
			}
		}
	}
	if b.Rounds > 0 {
		b.SettleSeconds, b.RoundGas = b.SettleSeconds/float64(b.Rounds), b.RoundGas/float64(b.Rounds)
	}
	return b
}
