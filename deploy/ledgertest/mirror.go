package ledgertest

import (
	"slices"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// A mirror is a ledger's state rebuilt from its events alone, as an indexer would.
type mirror struct {
	time       int64
	games      map[terms.Felt]deploy.Game
	matches    map[terms.MatchID]*deploy.Match
	components map[terms.MatchID][]deploy.Component
}

func newMirror() *mirror {
	return &mirror{
		games:      map[terms.Felt]deploy.Game{},
		matches:    map[terms.MatchID]*deploy.Match{},
		components: map[terms.MatchID][]deploy.Component{},
	}
}

func (r *mirror) apply(s *suite, event deploy.Event) {
	s.GreaterOrEqual(event.Time, r.time)
	r.time = event.Time
	switch c := event.Change.(type) {
	case deploy.Registered:
		s.Zero(event.Match.Instance)
		s.NotContains(r.games, event.Match.Game)
		r.games[event.Match.Game] = c.Game
	case deploy.Opened:
		s.Equal(c.Terms.ID(), event.Match)
		s.NotContains(r.matches, event.Match)
		r.matches[event.Match] = &deploy.Match{
			Terms: c.Terms, Status: deploy.Joining, Winner: world.Nobody,
			Seats: make([]deploy.Seat, len(c.Terms.Seats)), Deadline: c.Terms.Deadlines.JoinBy,
		}
	default:
		s.Contains(r.matches, event.Match)
		s.False(r.matches[event.Match].Over(), "an event after the end")
		r.applyToMatch(s, event, r.matches[event.Match])
	}
}

func (r *mirror) applyToMatch(s *suite, event deploy.Event, m *deploy.Match) {
	round := len(m.Rounds)
	switch c := event.Change.(type) {
	case deploy.Joined:
		m.Seats[c.Seat].Commitments = c.Commitments
	case deploy.Started:
		s.Equal(deploy.Started{Round: round, Deadline: event.Time + m.Terms.Deadlines.Play}, c)
		m.Status, m.Deadline = deploy.Playing, c.Deadline
	case deploy.Asked:
		s.Equal(round, c.Round)
		m.SecretsDue, m.Deadline = c.Due, c.Deadline
	case deploy.Revealed:
		s.Equal(round, c.Round)
		m.Seats[c.Seat].Secret = &c.Secret
	case deploy.Posted:
		s.Equal(round, c.Round)
		m.Posting, m.Deadline = &c.Posting, c.Deadline
	case deploy.Stored:
		s.Equal(round, c.Round)
		others := slices.DeleteFunc(r.components[event.Match], func(old deploy.Component) bool {
			return old.Entity == c.Entity && old.Name == c.Name
		})
		r.components[event.Match] = append(others, c.Component) //nolint:gocritic // others is the same list
	case deploy.Settled:
		s.Equal(round, c.Round)
		s.Equal(event.Time, c.Result.Time)
		m.Rounds, m.SecretsDue, m.Posting = append(m.Rounds, c.Result), 0, nil
		for seat := range m.Seats {
			m.Seats[seat].Secret = nil
		}
		if c.Result.Winner != world.Nobody {
			m.Seats[c.Result.Winner].Wins++
		}
	case deploy.Ended:
		m.Status, m.Winner, m.Deadline = c.Status, c.Winner, 0
		for _, seat := range c.Forfeited {
			m.Seats[seat].Forfeited = true
		}
	}
}

func (r *mirror) compare(s *suite) {
	s.Helper()
	for address, want := range r.games {
		game, err := s.Ledger.Game(s.ctx, address)
		s.NoError(err)
		s.Equal(want, game, "the game is not what its event says")
	}
	for id, want := range r.matches {
		match, err := s.Ledger.Match(s.ctx, id)
		s.NoError(err)
		s.Equal(*want, match, "the match is not what its events say")
		components, err := s.Ledger.Components(s.ctx, id)
		s.NoError(err)
		s.Equal(r.components[id], components, "the components are not what their events say")
	}
}
