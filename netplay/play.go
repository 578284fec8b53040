package netplay

import (
	"errors"
	"fmt"
)

// maxSteps is how many ticks one Update may simulate to catch up.
const maxSteps = 600

// play takes the round as far as the clock and the input allow.
func (s *Session[S]) play(input func(S, []int64)) (err error) {
	if !s.judges.Has(s.referee) {
		s.started = s.started || s.waiting() == 0
		if !s.timeline.over {
			s.record.assemble(min(s.game.Limit, s.timeline.sealed()+maxSteps))
		}
	}
	s.raiseHorizon()
	if s.seated() {
		err = s.playSeat(input)
	} else {
		s.watch()
	}
	s.compareChecks()
	s.finish()
	if s.isReferee() {
		s.keepTime()
	} else {
		s.wait()
	}
	return err
}

func (s *Session[S]) raiseHorizon() {
	horizon := s.record.rows.len() // a referee's row shows that it has this player's input
	if s.seated() && !s.refereed() {
		for m := range s.judges.All() {
			horizon = min(horizon, s.peers[m].Acked())
		}
	}
	if horizon > s.horizon {
		s.horizon, s.progressed = horizon, s.clock.awake
	}
}

// simulate brings the state as near to the target as the input allows, and reports whether it got there.
func (s *Session[S]) simulate() bool {
	t, frame := s.timeline, s.target
	if final := s.record.rows.len(); t.ring == nil || frame > min(final, t.sealed()+maxSteps)+s.options.lookahead() {
		frame = min(frame, final, t.sealed()+maxSteps) // one who is catching up has no use for predictions
	}
	if err := t.advance(frame); err != nil {
		s.stop(err)
	}
	return t.frame == s.target && !t.over && s.err == nil
}

// playSeat gives this player's input for each tick that is due, and simulates it.
func (s *Session[S]) playSeat(input func(S, []int64)) error {
	if !s.started {
		return nil
	}
	tick := s.options.tick()
	s.clock.due += s.pace()
	for s.simulate() && s.clock.due >= tick && s.target < min(s.horizon+s.options.lookahead(), s.game.Limit) {
		for s.own().len() < min(s.target+s.options.Delay+1, s.game.Limit) {
			if err := s.ask(input); err != nil {
				s.clock.due = tick
				return err
			}
		}
		s.target++
		s.clock.due -= tick
	}
	s.clock.due = min(s.clock.due, tick) // the time of a stall is not made up
	return nil
}

func (s *Session[S]) ask(input func(S, []int64)) error {
	if input == nil {
		return errors.New("netplay: a player must give Update an input function")
	}
	frame, last := s.own().len(), s.record.idle[:]
	if frame > 0 {
		last = s.own().at(frame - 1)
	}
	s.record.Unpack(s.values, last)
	input(s.timeline.state, s.values)
	if err := s.give(s.values); err != nil {
		return fmt.Errorf("netplay: this player's input for frame %d: %w", frame, err)
	}
	return nil
}

// give adds this player's next input.
func (s *Session[S]) give(values []int64) error {
	input := s.row[:s.record.Width]
	if err := s.record.Pack(input, values); err != nil {
		return err
	}
	s.own().add(input)
	return nil
}

// watch follows the final rows. They come in bursts, so any member but the referee may lag a little to show them evenly.
func (s *Session[S]) watch() {
	final, tick := s.record.rows.len(), s.options.tick()
	if s.isReferee() {
		s.target = final
	} else {
		s.clock.due += s.clock.passed.awake
		s.target = min(max(s.target+int(s.clock.due/tick), final-int(watchLag/tick)), final)
		s.clock.due %= tick
	}
	s.simulate()
}

// finish ends the round once it is over and all whose word counts agree.
func (s *Session[S]) finish() {
	t := s.timeline
	if t.over && s.isReferee() {
		s.replay() // it cannot wait for the players, who may lie, so it checks itself
	}
	if !t.over && t.sealed() == s.game.Limit {
		s.stop(fmt.Errorf("%w, %d; have the game end it by then", ErrEndless, s.game.Limit))
	}
	s.finished = t.over && s.err == nil
	for m := range s.judges.All() {
		s.finished = s.finished && s.peers[m].agreed > t.sealed()
	}
}
