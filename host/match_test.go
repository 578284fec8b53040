package host_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/host"
	"github.com/tickproof/tickproof/host/client"
	"github.com/tickproof/tickproof/host/internal/protocol"
	"github.com/tickproof/tickproof/internal/matchdir"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

var noReferee = new(false)

func TestAMatchSettles(t *testing.T) {
	for name, spec := range map[string]host.RoomSpec{
		"refereed":   {},
		"unrefereed": {Referee: noReferee, Lockstep: true},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			room := f.create(spec)
			winner, loser := f.pair(room)
			room, match := f.end(room.ID)

			f.Equal(deploy.Decided, match.Status)
			f.Equal(world.Winner(0), match.Winner)
			f.Equal([]host.Round{{Ticks: 3, Settled: true}, {Ticks: 3, Settled: true}}, room.Rounds)
			for _, round := range match.Rounds {
				f.Equal(terms.Signers{Seats: []int{0, 1}, Referee: room.Refereed}, round.Signers)
			}
			f.Equal(spec.Referee == nil, room.Refereed)
			f.Zero(f.wire.count("post")+f.wire.count("ask"), "no gas is spent that no deadline calls for")
			f.Equal(filepath.Join(f.options.Dir, room.Match.Instance.String()[:18]), room.Folder)
			for _, p := range []*player{winner, loser} {
				f.Equal(protocol.Ended{Status: protocol.Decided}, p.ending())
				f.Contains(p.kept(), "round-1.signature-0.json")
				f.Contains(p.kept(), "round-1.signature-1.json")
				for name, data := range p.kept() {
					onDisk, err := os.ReadFile(filepath.Join(room.Folder, name))
					f.NoError(err)
					f.Equal(string(data), string(onDisk), name)
				}
			}
		})
	}
}

func TestThreePlayOnASetupOfTheirOwnOverUDP(t *testing.T) {
	f := newFixture(t, withRelay)
	room := f.create(host.RoomSpec{Players: 3, Rounds: 1, Setups: []json.RawMessage{[]byte(`{"length": 10}`)}})
	var received atomic.Int64
	overUDP := func(p *player) { p.options.Dial = viaRelay(&received) }
	f.player(room.Seats[0].Link, overUDP)
	f.player(room.Seats[2].Link, overUDP, winning)
	f.until("two have reached the relay", func() bool { return f.host().RelayStats().Addresses == 2 })
	f.player(room.Seats[1].Link)
	room, match := f.end(room.ID)
	f.Equal([]host.Round{{Winner: 2, Ticks: 5, Settled: true}}, room.Rounds)
	f.Equal([]int{0, 1, 2}, match.Rounds[0].Signers.Seats)
	f.Positive(received.Load())
}

func TestASpectatorSeesTheRounds(t *testing.T) {
	f := newFixture(t)
	room := f.create(host.RoomSpec{Rounds: 1})
	f.wire.block("settle")
	spectator := f.player(room.Spectate)
	f.await(room.ID, "the spectator is in", func(r host.Room) bool { return r.Watching == 1 })
	winner, _ := f.pair(room)
	f.until("the spectator has seen the round end", func() bool { return spectator.kept()["round-0.json"] != nil })
	f.wire.intercept(nil)

	f.Equal(protocol.Decided, spectator.ending().Status)
	f.Equal(winner.kept()["round-0.json"], spectator.kept()["round-0.json"])

	late := f.player(room.Spectate)
	f.Equal(protocol.Decided, late.ending().Status)
	f.Len(heard[protocol.Settled](late), 1)
}

func TestAPlayerReconnectsWithinARound(t *testing.T) {
	f := newFixture(t)
	room := f.create(host.RoomSpec{Rounds: 1})
	g, held := f.gate(0, 1)
	_, loser := f.pair(room, held)
	f.until("the round is under way", g.reached.Load)
	loser.cut()
	f.await(room.ID, "the host has noticed", func(r host.Room) bool { return !r.Seats[1].Present })
	g.open()

	_, match := f.end(room.ID)
	f.Equal([]int{0, 1}, match.Rounds[0].Signers.Seats)
	f.Equal(protocol.Decided, loser.ending().Status)
	f.Len(heard[protocol.Welcome](loser), 2)
}

func leavesMidRound(p *player) {
	p.onTick = func(_, tick int) {
		if tick >= 1 {
			p.leave()
		}
	}
}

func TestWithARefereeALeaverLosesTheRoundAndForfeits(t *testing.T) {
	f := newFixture(t, limits(func(l *host.Limits) { l.Secret, l.Grace = time.Second, time.Millisecond }))
	room := f.create(host.RoomSpec{Timeout: 3, Lockstep: true})
	winner, _ := f.pair(room, leavesMidRound)
	room = f.await(room.ID, "the round is settled", func(r host.Room) bool { return len(r.Rounds) == 1 && r.Rounds[0].Settled })
	f.until("the secret is asked for", func() bool { return f.match(room).SecretsDue != 0 })
	f.Equal([]int{1}, f.match(room).Owing())
	f.pass(10 * time.Minute)

	_, match := f.end(room.ID)
	f.Equal(deploy.Forfeited, match.Status)
	f.Equal(world.Winner(0), match.Winner)
	f.Equal(terms.Signers{Seats: []int{0}, Referee: true}, match.Rounds[0].Signers)
	f.Equal(protocol.Forfeited, winner.ending().Status)
}

func TestWithARefereeALoserCannotWithholdASignature(t *testing.T) {
	f := newFixture(t, limits(func(l *host.Limits) { l.Grace = time.Millisecond }))
	room := f.create(host.RoomSpec{Rounds: 1})
	f.pair(room, withholds(always[protocol.Signature]))
	_, match := f.end(room.ID)
	f.Equal(world.Winner(0), match.Winner)
	f.Equal(terms.Signers{Seats: []int{0}, Referee: true}, match.Rounds[0].Signers)
}

func TestWithNoRefereeAWithheldSignatureHasTheMatchAbandoned(t *testing.T) {
	f := newFixture(t)
	room := f.create(host.RoomSpec{Referee: noReferee})
	winner, loser := f.pair(room, withholds(always[protocol.Signature]))
	room = f.reach(room.ID, host.Playing)
	f.awaitFile(room, "round-0.signature-0.json")
	f.pass(time.Hour)

	_, match := f.end(room.ID)
	f.Equal(deploy.Abandoned, match.Status)
	f.Equal(protocol.Abandoned, winner.ending().Status)
	f.Empty(heard[protocol.Signed](loser), "the loser is not handed the choice of whether the round counts")
}

func (f *fixture) awaitFile(room host.Room, name string) {
	f.Helper()
	f.until(name+" is on disk", func() bool {
		_, err := os.Stat(filepath.Join(room.Folder, name))
		return err == nil
	})
}

func TestASecretThatComesAfterTheAskIsGivenAndPlayGoesOn(t *testing.T) {
	f := newFixture(t, hasty)
	room := f.create(host.RoomSpec{Rounds: 1, Players: 3})
	var relented atomic.Bool
	f.player(room.Seats[0].Link, winning)
	f.player(room.Seats[1].Link, withholds(func(protocol.Secret) bool { return false }))
	slow := f.player(room.Seats[2].Link, withholds(func(protocol.Secret) bool { return !relented.Load() }))
	room = f.reach(room.ID, host.Playing)
	f.until("only the withheld secret is owed", func() bool {
		owing := f.match(room).Owing()
		return len(owing) == 1 && owing[0] == 2
	})
	relented.Store(true)
	slow.cut()

	_, match := f.end(room.ID)
	f.Equal(deploy.Decided, match.Status)
	f.Equal(1, f.wire.count("ask"))
}

func TestTheHostAnswersAnAskThatGoesAroundIt(t *testing.T) {
	f := newFixture(t)
	room := f.create(host.RoomSpec{Rounds: 1})
	g, held := f.gate(0, 1)
	_, loser := f.pair(room, held)
	f.until("the round is under way", g.reached.Load)
	room = f.reach(room.ID, host.Playing)
	ask, err := loser.options.Key.Ask(f.ledger.Chain(), f.match(room).Terms, 0)
	f.NoError(err)
	f.NoError(f.ledger.Ask(f.Context(), ask))

	f.until("the winner's secret is given", func() bool { return f.match(room).Owing() == nil })
	f.pass(11 * time.Minute)
	g.open()
	_, match := f.end(room.ID)
	f.Equal(deploy.Decided, match.Status)
	f.Equal(world.Winner(0), match.Winner)
}

func TestARoundIsPostedWhenItsDeadlineNears(t *testing.T) {
	f := newFixture(t)
	f.wire.block("settle")
	room := f.create(host.RoomSpec{Rounds: 1})
	f.pair(room)
	room = f.await(room.ID, "settling fails", func(r host.Room) bool { return r.LastError != "" })
	f.Equal(errDown.Error(), room.LastError)
	f.Nil(f.match(room).Posting)

	f.pass(31 * time.Minute)
	f.until("the round is posted", func() bool { return f.match(room).Posting != nil })
	f.pass(3 * time.Hour) // even so, the host does not give up a result
	tried := f.wire.count("settle")
	f.until("it has tried again", func() bool { return f.wire.count("settle") > tried+1 })
	f.wire.intercept(nil)

	room, match := f.end(room.ID)
	f.Equal(deploy.Decided, match.Status)
	f.Empty(room.LastError)
	f.Equal(1, f.wire.count("post"))
}

func TestAPlayerMaySettleFirst(t *testing.T) {
	f := newFixture(t)
	room := f.create(host.RoomSpec{Rounds: 1})
	ahead, arrived := make(chan struct{}), make(chan struct{})
	f.wire.intercept(func(message string, send func() error) error {
		if message == "settle" {
			close(arrived)
			select {
			case <-ahead:
			case <-f.Context().Done():
			}
		}
		return send()
	})
	winner, _ := f.pair(room)
	room = f.reach(room.ID, host.Settling)
	f.until("the winner has the loser's signature", func() bool { return winner.kept()["round-0.signature-1.json"] != nil })
	<-arrived

	own := matchdir.Dir(t.TempDir())
	for name, data := range winner.kept() {
		f.NoError(os.WriteFile(filepath.Join(string(own), name), data, 0o600))
	}
	signed, agreed := own.Round(f.ledger.Chain(), f.match(room)).Agreed()
	f.True(agreed)
	transcript, err := sim.ReadTranscript(own.TranscriptFile(0))
	f.NoError(err)
	proof, err := f.options.Games[0].Keys.Prove(f.Context(), transcript, nil)
	f.NoError(err)
	f.NoError(f.ledger.Settle(f.Context(), deploy.NewSettlement(signed, proof)))
	close(ahead)

	_, match := f.end(room.ID)
	f.Equal(deploy.Decided, match.Status)
	f.NotContains(f.log.String(), "WARN")
	_, err = circuits.ReadProof(matchdir.Dir(room.Folder).ProofFile(0))
	f.NoError(err)
}

func TestLostRepliesChangeNothing(t *testing.T) {
	f := newFixture(t)
	f.wire.intercept(func(_ string, send func() error) error { return errors.Join(send(), errDown) })
	room := f.create(host.RoomSpec{})
	f.pair(room)
	_, match := f.end(room.ID)
	f.Len(match.Rounds, 2)
	f.Equal([]int{1, 2, 2}, []int{f.wire.count("open"), f.wire.count("join"), f.wire.count("settle")})
}

func TestTermsThatAPlayerRefusesCostNothing(t *testing.T) {
	f := newFixture(t)
	room := f.create(host.RoomSpec{})
	other, wary := f.pair(room, func(p *player) {
		p.options.Vet = func(context.Context, client.Offer) error { return errors.New("no") }
	})
	f.ErrorIs(wary.wait(), client.ErrTerms)
	ended := other.ending()
	f.Equal(protocol.Closed, ended.Status)
	f.Contains(ended.Reason, "player 1 did not accept the terms")
	f.Zero(f.wire.count("open"))
}

// unvouched has play stop with seat 0 taken on the ledger, as seat 1 gives a false voucher of an account.
func (f *fixture) unvouched(account terms.PrivateKey) (room host.Room, joined, refused *player) {
	room = f.create(host.RoomSpec{Accounts: true})
	joined, refused = f.pair(room, func(p *player) {
		p.options.Account = account.Public().Felt
		p.options.Vouch = func(context.Context, terms.Message) ([]terms.Felt, error) { return make([]terms.Felt, 2), nil }
	})
	return f.reach(room.ID, host.Settling), joined, refused
}

func TestAnAccountThatDoesNotVouchEndsTheRoom(t *testing.T) {
	f := newFixture(t)
	room, other, _ := f.unvouched(terms.NewPrivateKey())
	f.pass(10 * time.Minute)
	f.Contains(other.ending().Reason, "the account of player 1 has not vouched")
	_, match := f.end(room.ID)
	f.Equal(deploy.Abandoned, match.Status)
	f.Equal(2, f.wire.count("join"))
}

func TestAPlayerWhoStartsAStoppedMatchOnTheLedgerWinsNoForfeit(t *testing.T) {
	f := newFixture(t)
	account, chain := terms.NewPrivateKey(), f.ledger.Chain()
	room, honest, sly := f.unvouched(account)
	looks := f.wire.looks.Load()
	f.until("the host has looked at the stopped match", func() bool { return f.wire.looks.Load() > looks+1 })

	key, agreed := sly.options.Key, f.match(room).Terms
	join, err := key.Join(chain, agreed)
	f.NoError(err)
	voucher := account.Sign(terms.VouchMessage(chain, room.Match, key.Public()))
	join.Voucher = []terms.Felt{voucher.R, voucher.S}
	f.NoError(f.ledger.Join(f.Context(), join))
	ask, err := key.Ask(chain, agreed, 0)
	f.NoError(err)
	f.NoError(f.ledger.Ask(f.Context(), ask))

	f.Equal(protocol.Closed, honest.ending().Status)
	f.NotEmpty(heard[protocol.Call](honest), "it was sent away with its secret")
	f.until("the secret is given", func() bool { return f.match(room).Owing() == nil })
}

func TestAClosedRoomStillSettlesWhatWasSigned(t *testing.T) {
	f := newFixture(t)
	f.wire.block("settle")
	room := f.create(host.RoomSpec{})
	g, held := f.gate(1, 1)
	winner, _ := f.pair(room, held)
	f.until("round 1 is under way", g.reached.Load)
	f.NoError(f.host().CloseRoom(room.ID))
	f.wire.intercept(nil)

	f.Equal(protocol.Ended{Status: protocol.Closed, Winner: world.Nobody, Reason: "the operator closed the room"}, winner.ending())
	f.Len(heard[protocol.Settled](winner), 1)
	f.pass(time.Hour)
	_, match := f.end(room.ID)
	f.Equal(deploy.Abandoned, match.Status)
	f.Len(match.Rounds, 1)
}

// faulty is a game whose rounds of one setup panic.
type faulty struct{ world.Definition }

func (g faulty) Boot(setup json.RawMessage, players int, seed uint32) (world.Machine, error) {
	m, err := g.Definition.Boot(setup, players, seed)
	if err == nil && seed != 0 && strings.Contains(string(setup), "11") {
		panic("a course of 11")
	}
	return m, err
}

func TestAPanicInAGameEndsOneRoom(t *testing.T) {
	f := newFixture(t, func(f *fixture) {
		f.open = func() (*host.Host, error) {
			return host.NewUnproved(f.Context(), f.options, faulty{f.options.Games[0].Circuit.Program().Game()})
		}
	})
	doomed, sound := f.create(host.RoomSpec{Setups: []json.RawMessage{[]byte(`{"length": 11}`)}}), f.create(host.RoomSpec{})
	p, _ := f.pair(doomed)
	f.Equal("round 0 broke off: the game has a bug", p.ending().Reason)
	f.Contains(f.log.String(), "a course of 11")
	f.Contains(f.log.String(), "match_test.go")

	f.pair(sound)
	sound = f.reach(sound.ID, host.Settling)
	f.Len(sound.Rounds, 2)
	f.Empty(sound.Reason)
}
