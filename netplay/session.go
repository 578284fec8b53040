package netplay

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tickproof/tickproof/netplay/internal/auth"
	"github.com/tickproof/tickproof/netplay/internal/wire"
)

// A Session is one member's part in one round. It has no goroutine, clock or socket:
// it acts only in [Session.Update]. It is for one goroutine at a time.
type Session[S any] struct {
	game      Game[S]
	options   Options
	transport Transport
	keys      *auth.Keyring

	roster
	contacts Set // with whom it exchanges packets
	judges   Set // who must agree with it: the referee, or else the other players
	peers    []peer

	record   *record
	timeline *timeline[S]
	clock    clock
	sender   sender

	started, finished bool
	target            int           // the frame that the clock has granted
	horizon           int           // the target may be the lookahead past this
	progressed        time.Duration // when the horizon last rose
	refereeHas        [MaxPlayers]int
	err               error // that stopped it
	events            []Event
	refused           int

	packet wire.Packet
	buffer [MaxPacket]byte
	row    [MaxPlayers * len(packed{})]byte
	values []int64
}

// New returns a member's session. It starts by itself once every player is there.
func New[S any](game Game[S], options Options, transport Transport) (*Session[S], error) {
	if transport == nil {
		return nil, errors.New("netplay: a session needs a Transport")
	}
	game.Input, options.Members = slices.Clone(game.Input), slices.Clone(options.Members)
	members, err := options.check(game.Rate)
	if err := cmp.Or(game.check(), err); err != nil {
		return nil, err
	}
	format, err := game.format(members.players)
	if err != nil {
		return nil, err
	}
	s := &Session[S]{
		game: game, options: options, transport: transport, roster: members,
		peers: make([]peer, len(options.Members)), record: newRecord(&game, format), values: make([]int64, len(game.Input)),
	}
	if err := s.meet(); err != nil {
		return nil, err
	}
	lookahead := 0
	if s.seated() && !options.Lockstep {
		lookahead = options.lookahead()
	}
	if s.timeline, err = newTimeline(&s.game, s.record, options.ID, lookahead); err != nil {
		return nil, err
	}
	if err := s.resume(options.Played); err != nil {
		return nil, err
	}
	s.options.Played = nil
	return s, nil
}

// meet works out whom this member talks to, and the keys for that.
func (s *Session[S]) meet() (err error) {
	self := s.options.Self
	switch role := s.options.Members[self].Role; {
	case role == Referee:
		s.contacts = s.everyone
	case s.refereed():
		s.judges = only(s.referee)
		if s.contacts = s.judges; role == Player {
			s.contacts |= s.seats
		}
	case role == Player:
		s.contacts, s.judges = s.everyone, s.seats.Without(self)
	default:
		s.contacts, s.judges = s.seats, s.seats
	}
	s.contacts = s.contacts.Without(self)
	keys := make([][32]byte, len(s.peers))
	for i, m := range s.options.Members {
		keys[i] = m.Key
	}
	if s.keys, err = auth.New(s.options.ID, self, s.options.Key.secret(), keys); err != nil {
		return fmt.Errorf("netplay: %w", err)
	}
	return nil
}

func (s *Session[S]) resume(played [][]int64) error {
	if len(played) > s.game.Limit {
		return fmt.Errorf("netplay: Options.Played has %d inputs, and a round has at most %d ticks", len(played), s.game.Limit)
	}
	for frame, values := range played {
		if len(values) != len(s.values) {
			return fmt.Errorf("netplay: Options.Played[%d] has %d values; want %d", frame, len(values), len(s.values))
		}
		if err := s.give(values); err != nil {
			return fmt.Errorf("netplay: Options.Played[%d]: %w", frame, err)
		}
	}
	s.target = max(0, len(played)-s.options.Delay)
	return nil
}

// Update receives, rolls back, simulates the ticks that are due, and sends. Call it about 60 times
// a second, whatever the game's rate, and after the round until no other member can still need it.
//
// It calls input once for each of this player's frames, in order, with the present state and with values
// holding the last input, for it to change. The first Delay frames are asked for at the start.
// For a member with no seat, input may be nil.
//
// An illegal input is an error and is asked for again, and the transport's errors are passed on.
// Any other error stops the session, and every later call returns it too.
func (s *Session[S]) Update(now time.Time, input func(state S, values []int64)) error {
	s.clock.set(now, s.options.Timeout)
	s.receive()
	var err error
	if s.err == nil && !s.finished {
		err = s.play(input)
	}
	if errors.Is(s.err, ErrAbandoned) {
		return s.err
	}
	return cmp.Or(s.err, err, s.send())
}

// stop ends the session, unless it has ended already.
func (s *Session[S]) stop(err error) {
	if s.err == nil && !s.finished {
		s.err = err
	}
}

// State returns the present state, which may rest on predictions. It is the same S for the
// whole round, so a bot may go on watching it. The caller must not change it.
func (s *Session[S]) State() S { return s.timeline.state }

// Finished reports whether the round is over on final input, and the referee, or else every player,
// has the same rows and the same state. Only then may the rows be signed.
func (s *Session[S]) Finished() bool { return s.finished }

// Rows returns the confirmed input, as the game's Step takes it, with what is missing filled in.
// It ends at the first tick at which the round is over.
func (s *Session[S]) Rows() [][]int64 { return s.RowsFrom(0) }

// RowsFrom is like [Session.Rows], without the rows before a frame.
func (s *Session[S]) RowsFrom(frame int) [][]int64 {
	sealed := s.timeline.sealed()
	return s.record.unpackRows(min(max(frame, 0), sealed), sealed)
}

// Played returns every input that this player has given, for [Options.Played]. An input leaves in the
// Update that asks for it, so to outlive a crash it must be stored by the input function itself.
func (s *Session[S]) Played() [][]int64 {
	if !s.seats.Has(s.options.Self) {
		return nil
	}
	played := make([][]int64, s.own().len())
	for frame := range played {
		played[frame] = make([]int64, len(s.values))
		s.record.Unpack(played[frame], s.own().at(frame))
	}
	return played
}

func (s *Session[S]) own() *tape { return &s.record.given[s.options.Self] }

// seated reports whether this member is a player who is not dropped.
func (s *Session[S]) seated() bool {
	return s.seats.Has(s.options.Self) && s.record.live(s.options.Self)
}

func (s *Session[S]) isReferee() bool { return s.options.Self == s.referee }
