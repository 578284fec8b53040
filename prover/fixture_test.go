package prover_test

import (
	"context"
	"flag"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/ledgertest"
	"github.com/tickproof/tickproof/internal/testlog"
	"github.com/tickproof/tickproof/prover"
	"github.com/tickproof/tickproof/prover/internal/queuetest"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// actAsChild does not return in a process that a test has started.
var actAsChild = func() {}

func TestMain(m *testing.M) {
	actAsChild()
	check(flag.Set("test.parallel", "16")) // the tests mostly wait for River; -parallel still counts
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A game is the conformance suite's, with a circuit and keys.
type game struct {
	program *circuits.Program
	circuit *circuits.Circuit
	keys    *circuits.Keys
}

var dash = sync.OnceValue(func() game {
	program, keys, err := ledgertest.Game()
	return game{program, must(must(program, err).Circuit(0)), keys}
})

// A table is a game that is registered on a ledger.
type table struct {
	testing.TB
	*require.Assertions
	game
	ledger  deploy.Ledger
	address terms.Felt
}

func newTable(t testing.TB, g game, ledger deploy.Ledger) *table {
	address, err := ledger.Register(t.Context(), must(deploy.NewRegistration(g.program, g.keys.VerifyingKey())))
	require.NoError(t, err)
	return &table{t, require.New(t), g, ledger, address}
}

// A match has two players.
type match struct {
	*table
	terms   terms.Terms
	players []terms.PrivateKey
}

func (t *table) draft(rounds int, changes ...func(*terms.Terms)) *match {
	m := &match{table: t, players: []terms.PrivateKey{terms.NewPrivateKey(), terms.NewPrivateKey()}}
	draft := terms.Terms{
		Game: t.address, Key: t.keys.VerifyingKey().Hash(), Deadlines: terms.DefaultDeadlines(must(t.ledger.Now(t.Context()))),
		Seats: []terms.Seat{{Key: m.players[0].Public()}, {Key: m.players[1].Public()}},
	}
	for _, change := range changes {
		change(&draft)
	}
	m.terms = must(terms.New(t.program.Game(), must(terms.Setups(t.program.Game(), rounds)), draft))
	return m
}

func (t *table) start(rounds int, changes ...func(*terms.Terms)) *match {
	m := t.draft(rounds, changes...)
	t.NoError(t.ledger.Open(t.Context(), m.terms))
	for _, player := range m.players {
		t.NoError(t.ledger.Join(t.Context(), must(player.Join(t.ledger.Chain(), m.terms))))
	}
	return m
}

func (m *match) state() deploy.Match { return must(m.ledger.Match(m.Context(), m.terms.ID())) }

// play returns a round that a seat wins in three ticks, or that is drawn in six.
func (m *match) play(number int, winner world.Winner) prover.Submission {
	row, ticks := [][]int64{{0, 0}, {0, 0}}, 6
	if winner != world.Nobody {
		row[winner][0], ticks = 2, 3
	}
	return m.playing(number, slices.Repeat([][][]int64{row}, ticks))
}

func (m *match) playing(number int, inputs [][][]int64) prover.Submission {
	chain, definition := m.ledger.Chain(), m.program.Game()
	s := prover.Submission{
		Round:  prover.Round{Chain: chain, Terms: m.terms, Number: number, Circuit: m.circuit},
		Signed: terms.SignedTranscript{Match: m.terms.ID(), Round: number},
	}
	for _, player := range m.players {
		s.Signed.Secrets = append(s.Signed.Secrets, player.Secret(chain, m.terms.ID(), number))
	}
	s.Transcript = &sim.Transcript{Game: m.circuit.Name(), Setup: must(definition.Setup(number)), Seed: s.Signed.Seed(), Inputs: inputs}
	s.Signed.Transcript = must(terms.TranscriptHash(must(definition.Describe()), rowsOf(s)))
	for _, player := range m.players {
		m.NoError(s.Signed.Sign(chain, m.terms, player))
	}
	return s
}

func rowsOf(s prover.Submission) [][]int64 {
	_, rows, err := s.Circuit.Program().Game().Load(s.Transcript)
	return must(rows, err)
}

// settlements returns the ledger's events of that kind.
func (t *table) settlements() (found []deploy.Event) {
	for cursor := deploy.Cursor(""); ; {
		events, next, err := t.ledger.Events(t.Context(), cursor, 0)
		if t.NoError(err); len(events) == 0 {
			return found
		}
		for _, event := range events {
			if _, ok := event.Change.(deploy.Settled); ok {
				found = append(found, event)
			}
		}
		cursor = next
	}
}

// A site is a queue and a chain. Nothing works the queue until the test says so.
type site struct {
	*table
	chain *chain
	queue *prover.Queue
	log   *testlog.Buffer
}

func eachSite(t *testing.T, test func(*site)) {
	queuetest.EachEngine(t, func(t *testing.T, database string) {
		s := &site{chain: newChain(t), log: &testlog.Buffer{}}
		s.table = newTable(t, dash(), s.chain)
		s.queue = must(prover.Open(t.Context(), database, prover.Options{Log: slog.New(slog.NewTextHandler(s.log, nil)), Lease: time.Minute}))
		t.Cleanup(func() {
			if require.NoError(t, s.queue.Close()); t.Failed() {
				t.Log(s.log)
			}
		})
		test(s)
	})
}

func (s *site) proving() (stop func()) {
	return queuetest.Start(s.TB, func(ctx context.Context) error {
		return s.queue.Prove(ctx, prover.ProveOptions{Keys: []*circuits.Keys{s.keys}})
	})
}

func (s *site) settling(changes ...func(*prover.SettleOptions)) (stop func()) {
	options := prover.SettleOptions{Poll: 20 * time.Millisecond}
	for _, change := range changes {
		change(&options)
	}
	return queuetest.Start(s.TB, func(ctx context.Context) error { return s.queue.Settle(ctx, s.chain, options) })
}

func (s *site) submit(rounds ...prover.Submission) {
	s.Helper()
	for _, round := range rounds {
		s.NoError(s.queue.Submit(s.Context(), round))
	}
}

func (s *site) wait(round prover.Submission) (prover.Status, error) {
	ctx, cancel := context.WithTimeout(s.Context(), 3*time.Minute)
	defer cancel()
	return s.queue.Wait(ctx, round.ID(), nil)
}

func (s *site) settles(round prover.Submission) {
	s.Helper()
	status, err := s.wait(round)
	s.NoError(err)
	s.Equal(prover.Settled, status.Stage)
	s.Equal(round.Signed.Transcript, status.Result.Transcript)
}

func (s *site) status(round prover.Submission) prover.Status {
	return must(s.queue.Status(s.Context(), round.ID()))
}

func (s *site) jobs(states ...prover.JobState) []prover.Job {
	return must(s.queue.Jobs(s.Context(), prover.JobFilter{States: states}))
}

func (s *site) until(what string, condition func() bool) {
	s.Helper()
	queuetest.Until(s.TB, what, condition)
}

func (s *site) exec(statement string, args ...any) {
	s.Helper()
	s.NoError(s.queue.SQL(s.Context()).Exec(statement, args...))
}

// proofs counts those that workers have made.
func (s *site) proofs() int { return strings.Count(s.log.String(), "a chunk is proved") }

func (s *site) isEmpty() bool {
	return len(must(s.queue.SQL(s.Context()).IDs("SELECT id FROM rounds UNION ALL SELECT id FROM chunks UNION ALL SELECT id FROM river_job"))) == 0
}
