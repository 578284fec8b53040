//go:build full

package host_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/embedded"
	"github.com/tickproof/tickproof/deploy/starknet"
	"github.com/tickproof/tickproof/host"
	"github.com/tickproof/tickproof/host/internal/protocol"
	"github.com/tickproof/tickproof/internal/devnet"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

func TestAMatchSettlesOnDevnet(t *testing.T) {
	url := devnet.Start(t).URL
	f := newFixture(t, func(f *fixture) {
		ledger, err := starknet.Dial(t.Context(), url, starknet.Options{})
		f.NoError(err)
		t.Cleanup(func() { f.NoError(ledger.Close()) })
		f.ledger, f.options.Poll = ledger, time.Second
	})
	room := f.create(host.RoomSpec{Rounds: 1})
	winner, _ := f.pair(room)
	_, match := f.end(room.ID)
	f.Equal(deploy.Decided, match.Status)
	f.Equal(world.Winner(0), match.Winner)
	f.Equal(terms.Signers{Seats: []int{0, 1}, Referee: true}, match.Rounds[0].Signers)
	f.Equal(protocol.Decided, winner.ending().Status)
}

func TestWithNoRefereeALeaverHasTheMatchAbandoned(t *testing.T) {
	f := newFixture(t)
	room := f.create(host.RoomSpec{Timeout: 2, Lockstep: true, Referee: noReferee})
	f.pair(room, leavesMidRound)
	room = f.reach(room.ID, host.Settling)
	f.Contains(room.Reason, "did not come back in time")
	f.Equal(deploy.Playing, f.match(room).Status)
	f.pass(time.Hour)

	_, match := f.end(room.ID)
	f.Equal(deploy.Abandoned, match.Status)
	f.Empty(match.Rounds)
}

const homeVariable = "TICKPROOF_TEST_HOST"

// TestHostToKill is the second process of TestNoSignedRoundIsLostToAKill. It inherits its listener.
func TestHostToKill(t *testing.T) {
	home := os.Getenv(homeVariable)
	if home == "" {
		t.Skip("only TestNoSignedRoundIsLostToAKill runs it")
	}
	must := require.New(t)
	listener, err := net.FileListener(os.NewFile(3, "listener"))
	must.NoError(err)
	ledger, err := embedded.Open(t.Context(), filepath.Join(home, "ledger.db"))
	must.NoError(err)
	game, err := dash()
	must.NoError(err)
	keys, err := circuits.KeyStore{Dir: filepath.Join(home, "keys")}.Keys(t.Context(), game.Circuit, nil) // the same for every host
	must.NoError(err)
	referee, err := terms.ParsePrivateKey("0x7")
	must.NoError(err)
	h, err := host.New(t.Context(), host.Options{
		Ledger: ledger, Games: []host.Game{{Circuit: game.Circuit, Keys: keys}}, Dir: filepath.Join(home, "matches"),
		Token: token, Referee: referee, URL: "http://" + listener.Addr().String(), Poll: 100 * time.Millisecond,
	})
	must.NoError(err)
	must.NoError(h.Serve(t.Context(), listener))
}

func TestNoSignedRoundIsLostToAKill(t *testing.T) {
	home := t.TempDir()
	f := &fixture{T: t, Assertions: require.New(t)}
	game, err := dash()
	f.NoError(err)
	ledger, err := embedded.Open(t.Context(), filepath.Join(home, "ledger.db"))
	f.NoError(err)
	t.Cleanup(func() { f.NoError(ledger.Close()) })
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	f.NoError(err)
	inherited, err := listener.File()
	f.NoError(err)
	t.Cleanup(func() { f.NoError(errors.Join(inherited.Close(), listener.Close())) })
	f.ledger, f.options = ledger, host.Options{Games: []host.Game{game}, URL: "http://" + listener.Addr().String()}

	start := func() (kill func()) {
		child := exec.Command(os.Args[0], "-test.run=^TestHostToKill$")
		child.Env, child.ExtraFiles = append(os.Environ(), homeVariable+"="+home), []*os.File{inherited}
		child.Stdout, child.Stderr = &f.log, &f.log
		f.NoError(child.Start())
		kill = sync.OnceFunc(func() {
			f.NoError(child.Process.Kill())
			f.Error(child.Wait())
		})
		t.Cleanup(kill)
		return kill
	}
	read := func(method, path, body string, status int) (room host.Room) {
		f.NoError(json.Unmarshal([]byte(f.operate(method, path, body, status)), &room))
		return room
	}

	// Each host dies some time after a round of its newest room is signed.
	random, witnesses := rand.New(rand.NewPCG(1, 2)), map[string]*player{}
	for i := range 6 {
		kill := start()
		room := read("POST", "/rooms", fmt.Sprintf(`{"players": 2, "timeout": 600, "referee": %t}`, i%2 == 0), http.StatusCreated)
		witnesses[room.ID], _ = f.pair(room)
		f.until("a round is signed", func() bool { return len(heard[protocol.Signed](witnesses[room.ID])) > 0 })
		time.Sleep(time.Duration(random.IntN(1+i*60)) * time.Millisecond)
		kill()
	}

	start()
	for id, witness := range witnesses {
		room := read("GET", "/rooms/"+id, "", http.StatusOK)
		for _, signed := range heard[protocol.Signed](witness) {
			f.until("the round is settled", func() bool { return len(f.match(room).Rounds) > signed.Transcript.Round })
			f.Equal(signed.Transcript.Transcript, f.match(room).Rounds[signed.Transcript.Round].Transcript)
		}
	}
	f.NotContains(f.log.String(), "ERROR")
}
