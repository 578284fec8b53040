package world

import (
	"errors"
	"fmt"
	"slices"
)

// The ways in which [Match.Next] refuses to start a round.
var (
	ErrRoundInPlay  = errors.New("the last round is not over")
	ErrMatchDecided = errors.New("the match is decided")
)

// MatchWinner is the rule of a match, given the winner of each round so far. The first seat to
// win the needed number takes it. After limit rounds, most wins takes it, and a tie is a draw.
// A drawn round counts toward the limit and for no seat.
func MatchWinner(rounds []Winner, needed, limit int) (winner Winner, decided bool) {
	wins, most := map[Winner]int{}, 0
	winner = Nobody
	for i, seat := range rounds {
		if seat != Nobody {
			switch wins[seat]++; {
			case wins[seat] > most:
				winner, most = seat, wins[seat]
			case wins[seat] == most:
				winner = Nobody
			}
		}
		if most >= needed || i+1 >= limit {
			return winner, true
		}
	}
	return Nobody, false
}

// A Match is several rounds among the same players, which take the game's Setups in turn.
// It is for one goroutine at a time.
type Match[S, U, I any] struct {
	rules   *rules[S, U, I]
	players int
	limit   int
	earlier []Winner // of the rounds before the current one
	current *Play[S, U, I]
}

// NewMatch returns a match of at most limit rounds, none of them started.
func (g *Game[S, U, I]) NewMatch(players, limit int) (*Match[S, U, I], error) {
	r, err := g.check()
	if err != nil {
		return nil, err
	}
	if err := r.checkPlayers(players); err != nil {
		return nil, err
	}
	if limit < 1 {
		return nil, fmt.Errorf("a match has at least 1 round, not %d", limit)
	}
	return &Match[S, U, I]{rules: r, players: players, limit: limit}, nil
}

// Next starts the next round.
func (m *Match[S, U, I]) Next(seed uint32) (*Play[S, U, I], error) {
	if m.current != nil && !m.current.Round().Over {
		return nil, ErrRoundInPlay
	}
	if _, decided := m.Winner(); decided {
		return nil, ErrMatchDecided
	}
	results := m.Results()
	play, err := m.rules.NewPlay(m.rules.setupOf(len(results)), m.players, seed)
	if err != nil {
		return nil, err
	}
	m.earlier, m.current = results, play
	return play, nil
}

// Current returns the latest round, or nil before the first.
func (m *Match[S, U, I]) Current() *Play[S, U, I] { return m.current }

// Results returns the winner of each round that is over.
func (m *Match[S, U, I]) Results() []Winner {
	results := slices.Clone(m.earlier)
	if m.current != nil && m.current.Round().Over {
		results = append(results, m.current.Round().Result())
	}
	return results
}

// Winner returns who has won the match, if it is decided.
func (m *Match[S, U, I]) Winner() (winner Winner, decided bool) {
	return MatchWinner(m.Results(), m.rules.description.Wins, m.limit)
}

// Entities lists the entities of the latest round.
func (m *Match[S, U, I]) Entities() []Entity {
	if m.current == nil {
		return nil
	}
	return m.current.Entities()
}
