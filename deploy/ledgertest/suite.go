package ledgertest

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/terms"
)

// The periods of every match, in seconds. No two are alike, so one cannot stand in for another.
const (
	joinPeriod   = 5 * 3600
	playPeriod   = 7 * 3600
	provePeriod  = 3 * 3600
	secretPeriod = 2 * 3600

	margin = 600 // how close to a deadline a message that must be in time is sent
)

var refusals = []error{
	deploy.ErrInvalidGame, deploy.ErrUnknownGame, deploy.ErrUnknownMatch, deploy.ErrWrongKey, deploy.ErrBadCursor,
	deploy.ErrSeatTaken, deploy.ErrNotVouched, deploy.ErrNotStarted, deploy.ErrSettled, deploy.ErrWrongRound,
	deploy.ErrMatchOver, deploy.ErrTranscriptFixed, deploy.ErrTooEarly, deploy.ErrTooLate, deploy.ErrNothingOwed,
	deploy.ErrSecretOwed, terms.ErrInvalid, terms.ErrNoSeat, terms.ErrCommitments, terms.ErrBadSignature,
	terms.ErrUnsigned, terms.ErrWrongSecret, terms.ErrWrongStart, terms.ErrBrokenChain, terms.ErrNotOver,
	terms.ErrWrongTranscript, terms.ErrWrongResult, circuits.ErrFalseProof,
}

// A suite is one test's ledger, with the game registered and the events followed.
type suite struct {
	*testing.T
	Fixture
	*require.Assertions
	ctx context.Context

	keys         *circuits.Keys
	registration deploy.Registration
	game         terms.Felt

	cursor deploy.Cursor
	mirror *mirror
}

func newSuite(t *testing.T, fixture Fixture) *suite {
	s := &suite{T: t, Fixture: fixture, Assertions: require.New(t), ctx: t.Context(), mirror: newMirror()}
	program, keys, err := Game()
	s.NoError(err)
	s.keys = keys
	s.registration, err = deploy.NewRegistration(program, keys.VerifyingKey())
	s.NoError(err)
	s.news() // earlier tests' matches are not this one's to follow
	s.game = s.register(s.registration)
	return s
}

func (s *suite) register(r deploy.Registration) terms.Felt {
	s.Helper()
	address, err := s.Ledger.Register(s.ctx, r)
	s.NoError(err)
	s.follow()
	return address
}

// news returns the events since it was last called.
func (s *suite) news() (events []deploy.Event) {
	s.Helper()
	for {
		page, next, err := s.Ledger.Events(s.ctx, s.cursor, 0)
		s.NoError(err)
		if s.cursor = next; len(page) == 0 {
			return events
		}
		events = append(events, page...)
	}
}

// follow returns the new events, and checks that the ledger holds what they say and no more.
func (s *suite) follow() []deploy.Event {
	s.Helper()
	events := s.news()
	for _, event := range events {
		s.mirror.apply(s, event)
	}
	s.mirror.compare(s)
	return events
}

// accepts checks that a message succeeded and emitted exactly these kinds of event.
func (s *suite) accepts(err error, kinds ...string) []deploy.Event {
	s.Helper()
	s.NoError(err)
	events := s.follow()
	var emitted []string
	for _, event := range events {
		emitted = append(emitted, event.Kind())
	}
	s.Equal(kinds, emitted)
	return events
}

// refuses checks that a message failed for this reason and no other, and changed nothing.
func (s *suite) refuses(want, err error, what string) {
	s.Helper()
	s.ErrorIs(err, want, what)
	for _, other := range refusals {
		if other != want { //nolint:errorlint // both are sentinels
			s.NotErrorIs(err, other, what)
		}
	}
	s.Empty(s.follow(), what)
}

func (s *suite) now() int64 {
	s.Helper()
	now, err := s.Ledger.Now(s.ctx)
	s.NoError(err)
	return now
}

// waitUntil advances the ledger to a Unix time.
func (s *suite) waitUntil(when int64) {
	s.Helper()
	wait := when - s.now()
	s.Positive(wait)
	s.Advance(time.Duration(wait) * time.Second)
	s.GreaterOrEqual(s.now(), when)
}
