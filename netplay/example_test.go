package netplay_test

import (
	"fmt"
	"time"

	"github.com/tickproof/tickproof/games/duel"
	"github.com/tickproof/tickproof/netplay"
	"github.com/tickproof/tickproof/world"
)

// A pipe joins members in one process.
type pipe struct {
	inboxes []netplay.Inbox
	self    int
}

func (p pipe) Receive(buffer []byte) int { return p.inboxes[p.self].Receive(buffer) }

func (p pipe) Send(to netplay.Set, packet []byte) error {
	for member := range to.All() {
		p.inboxes[member].Put(packet)
	}
	return nil
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Two bots play a duel, each with its own session, and end with the same transcript.
func Example() {
	const seed = 7
	game := must(netplay.World(&duel.Game, must(duel.Game.Boot(nil, 2, seed))))
	keys := []netplay.PrivateKey{netplay.NewPrivateKey(), netplay.NewPrivateKey()}
	members := []netplay.Member{{Key: keys[0].Public()}, {Key: keys[1].Public()}}
	inboxes := make([]netplay.Inbox, 2)

	var sessions [2]*netplay.Session[world.Machine]
	var bots [2]func() ([]int64, error)
	for seat := range sessions {
		config := netplay.Options{ID: [32]byte{1}, Members: members, Self: seat, Key: keys[seat], Delay: 2}
		sessions[seat] = must(netplay.New(game, config, pipe{inboxes, seat}))
		bots[seat] = sessions[seat].State().Bot(seat, 1)
	}

	for now := time.Now(); !sessions[0].Finished() || !sessions[1].Finished(); now = now.Add(time.Second / 60) {
		for seat, session := range sessions {
			if err := session.Update(now, func(_ world.Machine, values []int64) { copy(values, must(bots[seat]())) }); err != nil {
				panic(err)
			}
		}
	}

	transcript := must(duel.Game.Record(nil, 2, seed, sessions[0].Rows()))
	end := must(world.Replay(&duel.Game, transcript, nil))
	fmt.Println(end.Round().Over, end.Hash() == sessions[1].State().Hash())
	// Output: true true
}

// This game's snapshots share their scores, because copying a struct does not copy its slice.
func ExampleCheckDeterminism() {
	type race struct{ scores []int64 }
	game := netplay.Game[*race]{
		Input:   []netplay.Range{{Min: 0, Max: 3}},
		Start:   &race{scores: make([]int64, 2)},
		Clone:   func(s *race) *race { return &race{append([]int64(nil), s.scores...)} },
		Restore: func(dst, src *race) { *dst = *src },
		Step:    func(s *race, row []int64) { s.scores[0] += row[0]; s.scores[1] += row[1] },
		Hash:    func(s *race) uint64 { return uint64(s.scores[0]<<8 | s.scores[1]) },
		Over:    func(s *race) bool { return max(s.scores[0], s.scores[1]) >= 5 },
	}
	rows := [][]int64{{1, 2}, {3, 0}, {1, 1}}
	fmt.Println(netplay.CheckDeterminism(game, rows))

	game.Restore = func(dst, src *race) { copy(dst.scores, src.scores) }
	fmt.Println(netplay.CheckDeterminism(game, rows))
	// Output:
	// frame 0: a copy of the state has the hash 0000000000000503, not 0000000000000000; have Clone and Restore copy all of it
	// <nil>
}
