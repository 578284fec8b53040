package starknet_test

import (
	"slices"
	"testing"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/starknet"
	"github.com/tickproof/tickproof/deploy/starknet/internal/abi"
	"github.com/tickproof/tickproof/internal/devnet"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

func TestARoundOnChain(t *testing.T) {
	s := librarySite(t, devnet.Shared(t).URL, drift)
	m := s.draft(2, 3, lasting("4")).start()
	cursor := s.head()
	_, err := s.ledger.State(t.Context(), m.id)
	s.ErrorIs(err, deploy.ErrNotBegun)
	m.begin(0).agree()
	turn := m.turn()
	s.Equal(deploy.Turn{Turn: m.at(), Begun: true, Seed: m.played.Seed, Due: turn.Due, Waiting: []int{0, 1}}, turn)
	s.Equal(turn.Due+m.terms.Deadlines.Prove, m.state().Deadline)
	s.Nil(m.state().Posting)

	m.play(nil, []int64{-2, 2, 0})
	m.play([]int64{3, 2, 0}, nil)
	m.play(nil, nil)
	native := m.play([]int64{-1, 1, 0}, []int64{3, 1, 0})

	match := m.state()
	s.Equal(deploy.Round{Posting: deploy.Posting{Seed: m.played.Seed}, Winner: 1, Ticks: 4, Time: match.Rounds[0].Time}, match.Rounds[0])
	s.Equal(deploy.Turn{Turn: terms.Turn{Match: m.id, Round: 1}}, m.turn())

	// Only the chain can have told the transcript its setup, which is not the game's own.
	transcript, err := s.ledger.Transcript(t.Context(), m.id, 0, drift, nil)
	s.NoError(err)
	s.Equal([][][]int64{{{0, 1, 0}, {-2, 2, 0}}, {{3, 2, 0}, {-2, 2, 0}}, {{3, 2, 0}, {-2, 2, 0}}, {{-1, 1, 0}, {3, 1, 0}}}, transcript.Inputs)
	replayed, err := world.Replay(drift, transcript, nil)
	s.NoError(err)
	s.Equal(native.Values(), replayed.Values())
	_, err = s.ledger.Transcript(t.Context(), m.id, 1, drift, nil)
	s.ErrorIs(err, deploy.ErrNotBegun)
	_, err = s.ledger.Transcript(t.Context(), m.id, 0, comets, nil)
	s.ErrorIs(err, deploy.ErrOtherGame)

	events := m.changes(cursor)
	s.Equal([]string{
		"revealed", "changed", "began",
		"submitted", "changed", "stepped", "submitted", "changed", "stepped", "submitted", "changed", "stepped", "submitted", "changed", "stepped",
		"stored", "settled", "started",
	}, slices.Compact(kinds(events)))
	var missing []bool
	var stored []deploy.Component
	for _, event := range events {
		switch c := event.Change.(type) {
		case deploy.Changed:
			isRock, isEmptySeat := c.Entity == 4 || c.Entity == 5, c.Entity == 3
			s.False(c.Ticks > 0 && (isRock || isEmptySeat), "%+v", c)
		case deploy.Submitted:
			missing = append(missing, c.Missing)
		case deploy.Stored:
			stored = append(stored, c.Component)
		}
	}
	s.Equal([]bool{false, true, false, true, true, true, false, false}, missing)

	// The next round overwrites the contracts, but not what was posted.
	m.begin(1).agree()
	var posted []int64
	for i, value := range native.Values() {
		if s.registration.Description.Fields[i].Posted {
			posted = append(posted, value)
		}
	}
	components, err := s.ledger.Components(t.Context(), m.id)
	s.NoError(err)
	s.Equal(s.registration.Game().Components(2, posted), components)
	s.Equal(components, stored)
}

func TestInputIsRefused(t *testing.T) {
	s := librarySite(t, devnet.Shared(t).URL, drift)
	m := s.draft(2, 3, func(m *match) { m.terms.Seats[1].Account = s.accounts[3].Address }).start()
	submit := func(input terms.Input) error { return s.ledger.Submit(t.Context(), input) }
	first := terms.Turn{Match: m.id}
	s.refused(deploy.ErrNotBegun, "round has not begun", submit(m.inputFor(first, 0, 0, 1, 0)))
	m.begin(0)
	cursor := s.head()

	for seat := range 2 { // one has no account, and one has another
		s.refused(deploy.ErrWrongAccount, "caller does not hold the seat", submit(terms.Input{Turn: first, Seat: seat, Values: []int64{0, 1, 0}}))
	}
	honest := m.input(0, 0, 1, 0)
	s.reverts("caller is not the middleware", s.invoke(m.id.Game, "accept", abi.Submit(honest)[1:9]))

	for name, signed := range map[string]terms.Input{
		"seat":   m.input(1, 0, 1, 0),
		"values": m.input(0, 1, 1, 0),
		"turn":   m.inputFor(terms.Turn{Match: m.id, Tick: 1}, 0, 0, 1, 0),
		"round":  m.inputFor(terms.Turn{Match: m.id, Round: 1}, 0, 0, 1, 0),
		"match":  m.inputFor(terms.Turn{Match: terms.MatchID{Game: m.id.Game, Instance: terms.NewFelt(1)}}, 0, 0, 1, 0),
		"game":   m.inputFor(terms.Turn{Match: terms.MatchID{Game: terms.NewFelt(1), Instance: m.id.Instance}}, 0, 0, 1, 0),
	} {
		t.Log("signed for another", name)
		forged := honest
		forged.Signature = signed.Signature
		s.refused(terms.ErrBadSignature, "signature is false", submit(forged))
	}
	s.refused(deploy.ErrWrongTurn, "turn is not the next", submit(m.inputFor(terms.Turn{Match: m.id, Tick: 1}, 0, 0, 1, 0)))
	s.refused(deploy.ErrWrongRound, "round is not the next", submit(m.inputFor(terms.Turn{Match: m.id, Round: 1}, 0, 0, 1, 0)))
	s.refused(deploy.ErrUnknownMatch, "no such match", submit(m.inputFor(terms.Turn{Match: terms.MatchID{Game: m.id.Game}}, 0, 0, 1, 0)))
	unseated := honest
	unseated.Seat = 2
	s.refused(terms.ErrNoSeat, "no such seat", submit(unseated))

	for _, values := range [][]int64{{4, 1, 0}, {-4, 1, 0}, {0, 0, 0}, {0, 1}, {0, 1, 0, 0}} {
		s.ErrorIs(submit(m.input(0, values...)), deploy.ErrInputRange)
		s.reverts("input is out of range", s.invoke(s.deployment.Middleware.Address, "submit", abi.Submit(m.input(0, values...))))
	}
	s.EqualError(submit(m.input(0, 4, 1, 0)), "tick 0, player 0: the input is outside its ranges: X: 4 is outside -3..3")
	s.Empty(m.changes(cursor))

	s.NoError(submit(honest))
	s.refused(deploy.ErrInputSent, "input is already in", submit(honest))
	s.refused(deploy.ErrInputSent, "input is already in", submit(m.input(0, 1, 1, 0)))
	s.refused(deploy.ErrTooEarly, "deadline has not passed", s.ledger.Step(t.Context(), first))
	s.Equal([]int{1}, m.turn().Waiting)
	owner := dial(t, s.url, starknet.Options{Account: starknet.Account(s.accounts[3])})
	s.NoError(owner.Submit(t.Context(), terms.Input{Turn: first, Seat: 1, Values: []int64{2, 2, 0}}))
	s.NoError(s.ledger.Step(t.Context(), first))
	m.played.Inputs = [][][]int64{{{0, 1, 0}, {2, 2, 0}}}

	// The next turn is due, and still the first one's messages do nothing to it.
	m.wait(m.terms.Deadlines.Play)
	s.refused(deploy.ErrStepped, "turn has run", s.ledger.Step(t.Context(), first))
	s.refused(deploy.ErrStepped, "turn has run", submit(honest))
	s.refused(deploy.ErrTooLate, "deadline has passed", submit(m.input(0, 0, 1, 0)))
	s.Equal(m.at(), m.turn().Turn)
	m.agree()
}

func TestAFaultOfTheGameFailsTheTurnAndTheMatchCanEnd(t *testing.T) {
	s := librarySite(t, devnet.Shared(t).URL, drift)
	m := s.draft(2, 1).start().begin(0)
	m.play([]int64{0, 1, 0}, []int64{-3, 1, 0})
	m.play([]int64{0, 1, 0}, []int64{-3, 1, 0})

	err := s.ledger.Step(t.Context(), m.at(), m.input(0, 0, 1, 1), m.input(1, 0, 1, 0))
	s.refused(deploy.ErrFault, "constant has changed #0005", err)
	s.ErrorContains(err, "Players[0].Position.Z has no range")

	s.NoError(s.ledger.Submit(t.Context(), m.input(1, -3, 1, 0)))
	m.wait(m.terms.Deadlines.Play)
	err = s.ledger.Step(t.Context(), m.at())
	s.refused(deploy.ErrFault, "range is left #0012", err)
	s.ErrorContains(err, "Players[1].Position.X would leave -8..8")
	m.agree()

	s.ErrorIs(s.ledger.Abandon(t.Context(), m.id), deploy.ErrTooEarly, "a turn that is due may still be stepped")
	m.wait(m.terms.Deadlines.Prove)
	s.NoError(s.ledger.Abandon(t.Context(), m.id))
	s.Equal(deploy.Abandoned, m.state().Status)
	s.False(m.turn().Begun)
	s.refused(deploy.ErrMatchOver, "match has ended", s.ledger.Step(t.Context(), m.at()))
}
