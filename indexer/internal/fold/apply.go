package fold

import (
	"errors"
	"fmt"
	"math"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/world"
)

// Apply takes the match's next event, which has the given number, or says why it cannot.
// It checks only what the tables rely on; the ledger has checked the rest.
func (m *Match) Apply(game *Game, number int64, e deploy.Event) (err error) {
	if e.Match != m.MatchID {
		return errors.New("the match is another game's")
	}
	if m.Over() {
		return errors.New("the match has ended")
	}
	switch c := e.Change.(type) {
	case deploy.Opened:
		err = errors.New("the match is already open")
	case deploy.Spawned:
		err = m.spawn(c)
	case deploy.Joined:
		err = m.join(c, number, e.Time)
	case deploy.Started:
		err = m.start(c, e.Time)
	case deploy.Asked:
		if err = errors.Join(m.checkCurrent(c.Round), m.checkSeats(c.Seat)); err == nil {
			m.Deadline = c.Deadline
		}
	case deploy.Revealed:
		err = errors.Join(m.checkCurrent(c.Round), m.checkSeats(c.Seat))
	case deploy.Posted:
		err = m.post(c, e)
	case deploy.Advanced:
		if err = m.checkProving(c.Round); err == nil {
			m.Rounds[c.Round].Gas.add(e.Transaction)
		}
	case deploy.Stored:
		err = m.store(game, c)
	case deploy.Settled:
		err = m.settle(c, e)
	case deploy.Ended:
		err = m.end(c, e.Time)
	case deploy.Changed, deploy.Began, deploy.Submitted, deploy.Stepped:
		err = m.applyTurn(game, e)
	default:
		err = errors.New("it is of no known kind")
	}
	if err == nil {
		m.Gas.add(e.Transaction)
	}
	return err
}

func (m *Match) spawn(c deploy.Spawned) error {
	if err := checkNames(c.Kind); err != nil {
		return err
	}
	if int64(c.First) < m.nextEntity || c.Count < 1 || c.Count > math.MaxInt32-int(c.First) || c.Players && c.Count != len(m.Seats) {
		return fmt.Errorf("%d entities from %d are out of range", c.Count, c.First)
	}
	m.nextEntity = int64(c.First) + int64(c.Count)
	return nil
}

func (m *Match) join(c deploy.Joined, number, time int64) error {
	if err := m.checkSeats(c.Seat); err != nil {
		return err
	}
	seat := &m.Seats[c.Seat]
	if seat.JoinedEvent != 0 {
		return fmt.Errorf("seat %d is already taken", c.Seat)
	}
	seat.JoinedEvent, seat.Joined = number, time
	return nil
}

func (m *Match) start(c deploy.Started, time int64) error {
	if c.Round != m.Settled || c.Round != len(m.Rounds) || c.Round >= m.Limit {
		return fmt.Errorf("round %d is not the next", c.Round)
	}
	m.Status, m.Deadline, m.Rounds = deploy.Playing, c.Deadline, append(m.Rounds, Round{Started: time})
	return nil
}

func (m *Match) post(c deploy.Posted, e deploy.Event) error {
	if err := errors.Join(m.checkProving(c.Round), m.checkSigners(c.Posting)); err != nil {
		return err
	}
	round := &m.Rounds[c.Round]
	if round.Posting != nil {
		return fmt.Errorf("round %d is already posted", c.Round)
	}
	round.Posted, round.Posting, m.Deadline = e.Time, &c.Posting, c.Deadline
	round.Gas.add(e.Transaction)
	return nil
}

func (m *Match) store(game *Game, c deploy.Stored) error {
	first, err := game.FirstField(c.Component)
	if err = errors.Join(m.checkCurrent(c.Round), err); err != nil {
		return err
	}
	if m.stored[first] {
		return fmt.Errorf("entity %d's %q is already stored for round %d", c.Entity, c.Name, c.Round)
	}
	if m.stored == nil {
		m.stored = map[int]bool{}
	}
	m.stored[first] = true
	return nil
}

func (m *Match) settle(c deploy.Settled, e deploy.Event) error {
	result := c.Result
	if err := errors.Join(m.checkCurrent(c.Round), m.checkSigners(result.Posting), m.checkWinner(result.Winner)); err != nil {
		return err
	}
	if min(result.Ticks, result.Chunks) < 0 || max(result.Ticks, result.Chunks) > math.MaxInt32 {
		return fmt.Errorf("%d ticks in %d chunks are out of range", result.Ticks, result.Chunks)
	}
	result.Time = e.Time
	round := &m.Rounds[c.Round]
	if !m.OnChain {
		round.Posting = &result.Posting
	} else if err := m.checkPlayed(c); err != nil {
		return err
	}
	round.Result = &result
	round.Gas.add(e.Transaction)
	if result.Winner != world.Nobody {
		m.Seats[result.Winner].Wins++
	}
	m.Settled, m.stored = m.Settled+1, nil
	return nil
}

func (m *Match) end(c deploy.Ended, time int64) error {
	if c.Status != deploy.Decided && c.Status != deploy.Forfeited && c.Status != deploy.Abandoned {
		return fmt.Errorf("%.40q is not a way to end", c.Status)
	}
	if err := errors.Join(m.checkWinner(c.Winner), m.checkSeats(c.Forfeited...)); err != nil {
		return err
	}
	for _, seat := range c.Forfeited {
		m.Seats[seat].Forfeited = true
	}
	if m.Settled < len(m.Rounds) {
		m.Rounds[m.Settled].Due = 0
	}
	m.Status, m.Winner, m.Ended, m.Deadline = c.Status, c.Winner, time, 0
	return nil
}

func (m *Match) checkCurrent(round int) error {
	if round != m.Settled || round >= len(m.Rounds) {
		return fmt.Errorf("round %d is not being played", round)
	}
	return nil
}

func (m *Match) checkProving(round int) error {
	if m.OnChain {
		return errOnChain
	}
	return m.checkCurrent(round)
}

func (m *Match) checkSeats(seats ...int) error {
	for _, seat := range seats {
		if seat < 0 || seat >= len(m.Seats) {
			return fmt.Errorf("the match has no seat %d", seat)
		}
	}
	return nil
}

func (m *Match) checkSigners(p deploy.Posting) error {
	if len(p.Signers.Seats) > len(m.Seats) {
		return fmt.Errorf("%d signers are more than the seats", len(p.Signers.Seats))
	}
	return m.checkSeats(p.Signers.Seats...)
}

func (m *Match) checkWinner(winner world.Winner) error {
	if winner == world.Nobody {
		return nil
	}
	return m.checkSeats(int(winner))
}
