//go:build full && linux

package prover_test

import (
	"flag"
	"math/rand/v2"
	"net/url"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/embedded"
	"github.com/tickproof/tickproof/deploy/starknet"
	"github.com/tickproof/tickproof/internal/devnet"
	"github.com/tickproof/tickproof/prover"
	"github.com/tickproof/tickproof/world"
)

var (
	killSeed     = flag.Uint64("kill-seed", 1, "chooses which process is killed, and when")
	devnetRounds = flag.Int("devnet-rounds", 20, "a multiple of 5, from 10; a node takes long over each")
)

const (
	roundsInAMatch = 5
	killedLease    = 3 * time.Second
)

// A storm is a service whose processes keep dying.
type storm struct {
	*site
	random    *rand.Rand
	server    *server
	processes []*process // the one that settles, then the workers
	kills     []int
	matches   []*match
	rounds    []prover.Submission
	winners   map[prover.RoundID]world.Winner
}

// newStorm opens the matches. The settling process reaches their ledger at an address.
func newStorm(t *testing.T, ledger deploy.Ledger, address string, rounds int) *storm {
	s := &storm{random: rand.New(rand.NewPCG(*killSeed, 0)), server: startServer(t), winners: map[prover.RoundID]world.Winner{}}
	keys := t.TempDir()
	s.site = &site{table: newTable(t, storedGame(keys, 0), ledger), queue: must(prover.Open(t.Context(), s.server.url, prover.Options{}))}
	t.Cleanup(func() { s.NoError(s.queue.Close()) })
	for range rounds / roundsInAMatch {
		m := s.start(roundsInAMatch)
		s.matches = append(s.matches, m)
		for number, winner := range [roundsInAMatch]world.Winner{0, world.Nobody, 1, world.Nobody, world.Winner(s.random.IntN(2))} {
			round := m.play(number, winner)
			round.MaxTicks = 2
			s.rounds, s.winners[round.ID()] = append(s.rounds, round), winner
		}
	}
	s.processes = []*process{spawn(t, role{Database: s.server.url, Lease: killedLease, Ledger: address})}
	for range 3 {
		s.processes = append(s.processes, spawn(t, role{Database: s.server.url, Lease: killedLease, Keys: keys}))
	}
	s.kills = make([]int, len(s.processes))
	return s
}

// queueing feeds the start of each round, and then submits it, as a host would.
func (s *storm) queueing(rounds []prover.Submission) {
	for _, round := range rounds {
		_ = s.follow(round).Add(s.Context(), rowsOf(round)[:2]) // Submit makes up for a failure
		s.until("a round is submitted", func() bool { return s.queue.Submit(s.Context(), round) == nil })
	}
}

// progress counts proofs and settled rounds, or gives zeros while the database is away.
func (s *storm) progress() (steps, settled int) {
	_, _ = s.queue.SQL(s.Context()).Get("SELECT (SELECT count(proof) FROM chunks), count(concluded) FROM rounds", nil, &steps, &settled)
	return steps + 2*settled, settled
}

// rage kills processes until so many rounds have settled. It lets some work be done between
// kills, so that a slow machine has the same number.
func (s *storm) rage(rounds int) {
	for last, settled := s.progress(); settled < rounds; {
		goal := last + 2 + s.random.IntN(10)
		s.until("there is progress", func() bool {
			last, settled = s.progress()
			return last >= goal || settled >= rounds
		})
		time.Sleep(time.Duration(s.random.IntN(150)) * time.Millisecond)
		victim := s.random.IntN(len(s.processes)+1) % len(s.processes) // the settler's chance is double
		s.ErrorContains(s.processes[victim].signal(syscall.SIGKILL), "signal: killed", "it had already died")
		s.processes[victim].start()
		s.kills[victim]++
	}
}

// weather settles every round, with a crash of the database after the first third and an upset after the second.
func (s *storm) weather(upset func()) {
	all := len(s.rounds)
	s.queueing(s.rounds[:2*all/3])
	s.rage(all / 3)

	s.NoError(s.server.signal(syscall.SIGQUIT)) // with no checkpoint, so it must recover
	time.Sleep(killedLease)
	s.server.start()
	s.queueing(s.rounds[all/2:]) // some for the second time
	s.rage(2 * all / 3)
	upset()
	s.rage(all)
	for _, m := range s.matches {
		s.until("the ledger has every round", func() bool { return m.state().Status == deploy.Decided })
	}
}

// check requires that each round has settled once, as it was played, and that the queue agrees.
// It returns how many chunks were taken from a dead worker.
func (s *storm) check() (rescued int) {
	settled := map[prover.RoundID]world.Winner{}
	for _, event := range s.settlements() {
		change := event.Change.(deploy.Settled)
		id := prover.RoundID{Chain: s.ledger.Chain(), Match: event.Match, Number: change.Round}
		s.NotContains(settled, id)
		settled[id] = change.Result.Winner
	}
	s.Equal(s.winners, settled)
	for _, round := range s.rounds {
		s.settles(round)
	}
	s.until("the queue is empty", func() bool { return must(s.queue.Stats(s.Context())).Depth == 0 })
	for _, job := range s.jobs() {
		s.Contains([]prover.JobState{prover.Done, prover.Watching}, job.State, "%+v", job)
		if rescued += job.Failures; job.Kind == prover.SettleJob {
			s.Zero(job.Failures)
		}
	}
	s.Logf("%d rounds; the settler and the workers were killed %v times; %d chunks were taken from a dead worker", len(s.rounds), s.kills, rescued)
	s.Positive(s.kills[0])
	s.Positive(s.kills[1] + s.kills[2] + s.kills[3])

	password, _ := must(url.Parse(s.server.url)).User.Password()
	for _, p := range s.processes {
		s.NotContains(p.log.String(), password)
	}
	return rescued
}

func TestFiftyRoundsSettleOnceWhileProcessesAreKilledAndTheDatabaseRestarts(t *testing.T) {
	path := filepath.Join(t.TempDir(), "ledger.db")
	ledger := must(embedded.Open(t.Context(), path))
	t.Cleanup(func() { require.NoError(t, ledger.Close()) })
	s := newStorm(t, ledger, path, 50)
	s.weather(func() {})
	s.Positive(s.check())
}

func TestTheSameOnDevnetWithLostRepliesAndAReorg(t *testing.T) {
	node := devnet.Start(t)
	ledger := must(starknet.Dial(t.Context(), node.URL, starknet.Options{}))
	t.Cleanup(func() { require.NoError(t, ledger.Close()) })
	var sent atomic.Int64
	lossy := node.Proxy(t, devnet.On("starknet_addInvokeTransaction", func(r *devnet.Request, next func() *devnet.Reply) *devnet.Reply {
		if sent.Add(1)%5 == 0 {
			return devnet.LoseReply(r, next)
		}
		return next()
	}))
	s := newStorm(t, ledger, lossy, *devnetRounds)
	s.weather(func() {
		const undone = roundsInAMatch + 1
		before := s.settlements()
		from := before[len(before)-undone].Transaction.Block
		node.Do(t, "devnet_abortBlocks", map[string]any{"starting_block_id": map[string]any{"block_number": from}})
	})
	s.check()
	s.GreaterOrEqual(sent.Load(), int64(len(s.rounds)+roundsInAMatch+1))
	s.Contains(s.processes[0].log.String(), "the ledger has gone back on a round")
}

func TestAWorkerThatIsTerminatedHandsItsJobBack(t *testing.T) {
	database, keys := startServer(t).url, t.TempDir()
	s := &site{table: newTable(t, storedGame(keys, 0), newChain(t)), queue: must(prover.Open(t.Context(), database, prover.Options{}))}
	t.Cleanup(func() { s.NoError(s.queue.Close()) })
	for range 10 {
		round := s.start(1).play(0, world.Nobody)
		round.MaxTicks = 1
		s.submit(round)
	}
	worker := spawn(t, role{Database: database, Keys: keys})
	s.until("it is at work", func() bool {
		return strings.Contains(worker.log.String(), "a chunk is proved") && len(s.jobs(prover.Running)) > 0
	})
	s.NoError(worker.signal(syscall.SIGTERM))
	for _, job := range s.jobs() {
		s.Contains([]prover.JobState{prover.Done, prover.Waiting}, job.State)
		s.Zero(job.Failures)
	}
}
