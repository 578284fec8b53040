package fold

import (
	"errors"
	"fmt"
	"math"

	"github.com/tickproof/tickproof/deploy"
)

var (
	errProved  = errors.New("the game is proved, and has no turns")
	errOnChain = errors.New("the game is on chain, and has no proofs")
)

// A Play is a round on chain. It is zero until that has begun.
type Play struct {
	Begun   bool
	Began   int64
	Seed    uint32
	Turns   int    // that have run
	Due     int64  // the next one's; 0 if there is none
	given   uint64 // the seats whose input for it is in
	TurnGas Meter  // of the inputs and the steps
	charged int64  // how much of that the turns that have run took
	LastGas int64  // how much the last of them took
}

// Waiting returns the seats whose input a round awaits.
func (m *Match) Waiting(p Play) (seats []int) {
	for seat := range m.Seats {
		if p.Due != 0 && p.given&(1<<seat) == 0 {
			seats = append(seats, seat)
		}
	}
	return seats
}

// Values returns what a component holds before a change to it, or nil if the change is not a turn's.
func (m *Match) Values(c deploy.Changed) []int64 {
	if c.Ticks == 0 {
		return nil
	}
	return m.state[c.Field]
}

func (m *Match) applyTurn(game *Game, e deploy.Event) error {
	if !m.OnChain {
		return errProved
	}
	switch c := e.Change.(type) {
	case deploy.Changed:
		return m.change(game, c)
	case deploy.Began:
		return m.begin(c, e)
	case deploy.Submitted:
		return m.submit(game, c, e)
	default:
		return m.step(e.Change.(deploy.Stepped), e)
	}
}

func (m *Match) change(game *Game, c deploy.Changed) error {
	if err := m.checkCurrent(c.Round); err != nil {
		return err
	}
	if c.Ticks != 0 || m.Rounds[c.Round].Begun {
		if err := m.checkTurn(c.Round, c.Ticks-1); err != nil {
			return err
		}
	}
	if fields, known := game.cells[component{c.Entity, c.Name}]; !known || fields != (span{c.Field, len(c.Values)}) {
		return fmt.Errorf("entity %d has no component %.40q of %d values from field %d", c.Entity, c.Name, len(c.Values), c.Field)
	}
	if m.changed[c.Field] {
		return fmt.Errorf("entity %d's %q has already changed in tick %d", c.Entity, c.Name, c.Ticks)
	}
	m.changed[c.Field], m.state[c.Field] = true, c.Values
	return nil
}

func (m *Match) begin(c deploy.Began, e deploy.Event) error {
	if err := m.checkCurrent(c.Round); err != nil {
		return err
	}
	round := &m.Rounds[c.Round]
	if round.Begun {
		return fmt.Errorf("round %d has already begun", c.Round)
	}
	round.Play, m.Deadline = Play{Begun: true, Began: e.Time, Seed: c.Seed, Due: c.Due}, c.Deadline
	round.Gas.add(e.Transaction)
	clear(m.changed)
	return nil
}

func (m *Match) submit(game *Game, c deploy.Submitted, e deploy.Event) error {
	if err := errors.Join(m.checkTurn(c.Round, c.Tick), m.checkSeats(c.Seat)); err != nil {
		return err
	}
	round := &m.Rounds[c.Round]
	if len(c.Values) != game.inputs {
		return fmt.Errorf("an input needs %d values, not %d", game.inputs, len(c.Values))
	} else if round.given&(1<<c.Seat) != 0 {
		return fmt.Errorf("seat %d's input for tick %d is already in", c.Seat, c.Tick)
	}
	round.given |= 1 << c.Seat
	round.charge(e.Transaction)
	return nil
}

func (m *Match) step(c deploy.Stepped, e deploy.Event) error {
	if err := m.checkTurn(c.Round, c.Tick); err != nil {
		return err
	}
	round := &m.Rounds[c.Round]
	round.charge(e.Transaction)
	round.LastGas, round.charged = round.TurnGas.Total-round.charged, round.TurnGas.Total
	round.Turns, round.given, round.Due, m.Deadline = c.Tick+1, 0, c.Due, c.Deadline
	clear(m.changed)
	return nil
}

func (r *Round) charge(t deploy.Transaction) {
	r.Gas.add(t)
	r.TurnGas.add(t)
}

func (m *Match) checkTurn(round, tick int) error {
	if err := m.checkCurrent(round); err != nil {
		return err
	}
	if p := m.Rounds[round].Play; p.Due == 0 || tick != p.Turns || tick == math.MaxInt32 {
		return fmt.Errorf("tick %d of round %d is not being played", tick, round)
	}
	return nil
}

// checkPlayed refuses a result on chain that is not of the turns that have run.
func (m *Match) checkPlayed(c deploy.Settled) error {
	if p := m.Rounds[c.Round].Play; p.Turns == 0 || p.Due != 0 || p.Turns != c.Result.Ticks {
		return fmt.Errorf("round %d has not ended after %d turns", c.Round, c.Result.Ticks)
	}
	return nil
}
