package host_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/host"
	"github.com/tickproof/tickproof/host/internal/protocol"
	"github.com/tickproof/tickproof/internal/matchdir"
	"github.com/tickproof/tickproof/prover"
)

func noWorker(f *fixture) {
	game := &f.options.Games[0]
	game.Keys, game.Key = nil, game.Keys.VerifyingKey()
}

// work starts a worker beside the host.
func (f *fixture) work() {
	game, err := dash()
	f.NoError(err)
	ctx, cancel := context.WithCancel(f.Context())
	done := make(chan error, 1)
	go func() { done <- f.host().Queue().Prove(ctx, prover.ProveOptions{Keys: []*circuits.Keys{game.Keys}}) }()
	f.Cleanup(func() {
		cancel()
		f.NoError(<-done)
	})
}

func (f *fixture) loseQueue() {
	files, err := filepath.Glob(filepath.Join(f.options.Dir, "queue.db*"))
	f.NoError(err)
	f.NotEmpty(files)
	for _, file := range files {
		f.NoError(os.Remove(file))
	}
}

// settlements waits until the queue has so many signed rounds.
func (f *fixture) settlements(n int) (jobs []prover.Job) {
	f.until("the rounds are queued", func() bool {
		all, err := f.host().Queue().Jobs(f.Context(), prover.JobFilter{})
		f.NoError(err)
		jobs = slices.DeleteFunc(all, func(j prover.Job) bool { return j.Kind != prover.SettleJob })
		return len(jobs) == n
	})
	return jobs
}

func (f *fixture) checkProofs(room host.Room, match deploy.Match) {
	f.Equal(deploy.Decided, match.Status)
	for number, round := range match.Rounds {
		proof, err := circuits.ReadProof(matchdir.Dir(room.Folder).ProofFile(number))
		f.NoError(err)
		f.Equal(round.Transcript, proof.Outcome.Transcript)
	}
}

func TestAHostWithNoKeysWaitsForAWorker(t *testing.T) {
	f := newFixture(t, noWorker)
	f.wire.block("settle")
	room := f.create(host.RoomSpec{})
	winner, _ := f.pair(room)
	f.settlements(2)
	told := func(done int) func() bool {
		return func() bool {
			return slices.Contains(heard[protocol.Progress](winner), protocol.Progress{Round: 1, Done: done, Total: 3})
		}
	}
	f.until("a player is told that nothing is proved", told(0))
	f.work()
	f.until("a player is told that all is proved", told(3))
	f.wire.intercept(nil)
	f.checkProofs(f.end(room.ID))
}

func TestARoundSettlesFromItsFolderOrFromTheQueue(t *testing.T) {
	for name, lose := range map[string]func(*fixture, host.Room){
		"the queue is lost": func(f *fixture, _ host.Room) { f.loseQueue() },
		"the files are lost": func(f *fixture, room host.Room) {
			f.NoError(os.Remove(filepath.Join(room.Folder, "round-0.proof.json")))
			f.NoError(os.Remove(filepath.Join(room.Folder, "round-0.json")))
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			room := f.signedButUnsettled(host.RoomSpec{Rounds: 1})
			lose(f, room)
			noWorker(f) // either has the proof
			f.start()
			f.checkProofs(f.end(room.ID))
		})
	}
}

func TestACancelledRoundIsPostedAndSettlesOnARetry(t *testing.T) {
	f := newFixture(t, noWorker)
	room := f.create(host.RoomSpec{Rounds: 1})
	f.pair(room)
	job := f.settlements(1)[0]
	_, err := f.host().Queue().Cancel(f.Context(), job.ID)
	f.NoError(err)
	f.until("the host gives up", func() bool { return strings.Contains(f.log.String(), "the host cannot settle round 0") })
	f.NotNil(f.match(f.reach(room.ID, host.Settling)).Posting)

	f.work()
	_, err = f.host().Queue().Retry(f.Context(), job.ID)
	f.NoError(err)
	f.checkProofs(f.end(room.ID))
}

func TestWithTheQueueDownPlayGoesOnAndTheRoundIsPostedInTime(t *testing.T) {
	f := newFixture(t)
	room := f.create(host.RoomSpec{})
	g, held := f.gate(0, 1)
	f.pair(room, held)
	f.until("the round is under way", g.reached.Load)
	f.NoError(f.host().Queue().Close())
	g.open()
	room = f.await(room.ID, "both rounds are signed", func(r host.Room) bool { return r.State == host.Settling && r.LastError != "" })
	f.Contains(room.LastError, "queue.db")
	f.Nil(f.match(room).Posting)
	f.pass(46 * time.Minute)
	f.until("the round is posted", func() bool { return f.match(room).Posting != nil })

	f.restart()
	f.checkProofs(f.end(room.ID))
}
