package host_test

import (
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/host"
	"github.com/tickproof/tickproof/host/client"
	"github.com/tickproof/tickproof/host/internal/protocol"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// signedButUnsettled has a whole match played while no round can settle, and its players leave.
func (f *fixture) signedButUnsettled(spec host.RoomSpec) host.Room {
	f.wire.block("settle")
	room := f.create(spec)
	winner, loser := f.pair(room)
	room = f.reach(room.ID, host.Settling)
	f.awaitFile(room, "round-0.proof.json")
	winner.leave()
	loser.leave()
	f.stop()
	f.wire.intercept(nil)
	return room
}

func TestANewHostSettlesEverySignedRound(t *testing.T) {
	f := newFixture(t)
	room := f.signedButUnsettled(host.RoomSpec{})
	f.NoError(os.WriteFile(filepath.Join(room.Folder, "round-0.proof.json"), []byte("{"), 0o600))
	f.pass(48 * time.Hour)
	f.options.Referee = terms.NewPrivateKey()
	f.start()

	ended, match := f.end(room.ID)
	f.Equal(deploy.Decided, match.Status)
	f.Len(match.Rounds, 2)
	f.Equal(room.Seats[0].Link, ended.Seats[0].Link)

	f.restart()
	again, err := f.host().Room(room.ID)
	f.NoError(err)
	f.Equal(ended, again)
}

func TestARoundThatCannotBeProvedIsPostedForThePlayers(t *testing.T) {
	f := newFixture(t)
	room := f.signedButUnsettled(host.RoomSpec{Rounds: 1})
	f.NoError(os.Remove(filepath.Join(room.Folder, "round-0.proof.json")))
	f.NoError(os.Remove(filepath.Join(room.Folder, "round-0.json")))
	f.loseQueue()
	f.start()

	f.await(room.ID, "the host gives up", func(r host.Room) bool { return r.Reason == "the host cannot settle round 0" })
	f.NotNil(f.match(room).Posting)
	f.Contains(f.log.String(), "round-0.json")
	f.pass(2 * time.Hour)
	_, match := f.end(room.ID)
	f.Equal(deploy.Abandoned, match.Status)
}

func TestPlayOutlastsAnOutageOfTheLedger(t *testing.T) {
	f := newFixture(t)
	room := f.create(host.RoomSpec{})
	g, held := f.gate(0, 1)
	f.pair(room, held)
	f.until("the round is under way", g.reached.Load)
	f.wire.down.Store(true)
	g.open()
	room = f.await(room.ID, "both rounds are signed", func(r host.Room) bool { return r.State == host.Settling && r.LastError != "" })
	f.Empty(f.match(room).Rounds)
	f.pass(2 * time.Hour)
	f.wire.down.Store(false)

	_, match := f.end(room.ID)
	f.Equal(deploy.Decided, match.Status)
}

func TestARoundThatARestartBreaksIsNeverPlayedAgain(t *testing.T) {
	f := newFixture(t)
	f.wire.block("settle")
	room := f.create(host.RoomSpec{})
	g, held := f.gate(1, 1)
	winner, _ := f.pair(room, held)
	f.until("round 1 is under way", g.reached.Load)
	f.restart()
	f.await(room.ID, "the winner is back", func(r host.Room) bool { return r.Seats[0].Present })
	f.wire.intercept(nil)
	g.open()

	f.Equal(protocol.Ended{Status: protocol.Closed, Winner: world.Nobody, Reason: "the host restarted during round 1"}, winner.ending())
	f.Len(heard[protocol.Begin](winner), 2)
	f.pass(time.Hour)
	room, match := f.end(room.ID)
	f.Equal(deploy.Abandoned, match.Status)
	f.Len(match.Rounds, 1)
	f.NoFileExists(filepath.Join(room.Folder, "round-1.signature-referee.json"))
}

func TestSignaturesThatComeAfterARestartCountAndTheMatchGoesOn(t *testing.T) {
	f := newFixture(t)
	room := f.create(host.RoomSpec{})
	var restarted atomic.Bool
	late := withholds(func(protocol.Signature) bool { return !restarted.Load() })
	players := []*player{f.player(room.Seats[0].Link, winning, late), f.player(room.Seats[1].Link, late)}
	room = f.reach(room.ID, host.Playing)
	f.awaitFile(room, "round-0.signature-referee.json")
	for _, p := range players {
		f.until("the player has finished", func() bool { return p.kept()["round-0.json"] != nil })
	}
	f.stop()
	before, err := os.ReadFile(filepath.Join(room.Folder, "round-0.signature-referee.json"))
	f.NoError(err)
	restarted.Store(true)
	f.start()

	_, match := f.end(room.ID)
	f.Equal(deploy.Decided, match.Status)
	f.Len(match.Rounds, 2)
	after, err := os.ReadFile(filepath.Join(room.Folder, "round-0.signature-referee.json"))
	f.NoError(err)
	f.Equal(before, after)
}

func TestAWaitingRoomKeepsItsLinksAndSeats(t *testing.T) {
	f := newFixture(t)
	room := f.create(host.RoomSpec{Rounds: 1})
	f.player(room.Seats[0].Link, winning)
	f.await(room.ID, "the seat is taken", func(r host.Room) bool { return r.Seats[0].Present })
	f.restart()
	f.ErrorIs(f.player(room.Seats[0].Link).wait(), client.ErrSeatTaken)
	f.player(room.Seats[1].Link)
	_, match := f.end(room.ID)
	f.Equal(world.Winner(0), match.Winner)
}

func TestNothingIsSentUntilItIsOnDisk(t *testing.T) {
	f := newFixture(t)
	room := f.create(host.RoomSpec{Rounds: 1})
	g, held := f.gate(0, 1)
	winner, loser := f.pair(room, held)
	f.until("the round is under way", g.reached.Load)
	room = f.reach(room.ID, host.Playing)
	obstacle := filepath.Join(room.Folder, "round-0.json")
	f.NoError(os.Mkdir(obstacle, 0o700))
	g.open()

	f.await(room.ID, "the write fails", func(r host.Room) bool { return strings.Contains(r.LastError, "round-0.json") })
	for _, p := range []*player{winner, loser} {
		f.until("the player has signed", func() bool { return p.kept()["round-0.json"] != nil })
		f.Empty(heard[protocol.Signed](p))
	}
	f.NoFileExists(filepath.Join(room.Folder, "round-0.signature-referee.json"))
	f.NoError(os.Remove(obstacle))
	_, match := f.end(room.ID)
	f.Equal(deploy.Decided, match.Status)
}

func TestWhatANewHostMakesOfItsFolder(t *testing.T) {
	f := newFixture(t)
	room := f.create(host.RoomSpec{})
	_, err := f.open()
	f.ErrorIs(err, host.ErrInUse)
	f.stop()

	file := filepath.Join(f.options.Dir, "rooms", room.ID+".json")
	info, err := os.Stat(file)
	f.NoError(err)
	f.Equal(os.FileMode(0o600), info.Mode().Perm())
	data, err := os.ReadFile(file)
	f.NoError(err)
	rewrite := func(from, to string) {
		f.Contains(string(data), from)
		f.NoError(os.WriteFile(file, []byte(strings.Replace(string(data), from, to, 1)), 0o600))
	}

	rewrite(`"format": 1`, `"format": 2`)
	_, err = f.open()
	f.ErrorContains(err, "upgrade tickproof")

	for to, logged := range map[[2]string]string{
		{`"started": false`, `"started": true`}:                "its parts do not fit together",
		{`"created"`, `created`}:                               room.ID + ".json",
		{f.ledger.Chain().String(), terms.NewFelt(1).String()}: "of another ledger",
	} {
		rewrite(to[0], to[1])
		f.restart()
		f.Empty(f.host().Rooms())
		f.Contains(f.log.String(), logged)
		f.FileExists(file)
	}
}
