package netplay_test

import (
	"crypto/ecdh"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/netplay"
	"github.com/tickproof/tickproof/netplay/internal/simnet"
	"github.com/tickproof/tickproof/world"
)

const frameTime = time.Second / 60

var (
	lan     = simnet.Conditions{}
	far     = simnet.Conditions{Delay: 50 * time.Millisecond}
	hostile = simnet.Conditions{Delay: 200 * time.Millisecond, Jitter: 50 * time.Millisecond, Loss: 0.3, Duplicate: 0.1, Reorder: 0.1}
)

// A tally is the state of a game in which every input changes all that follows.
type tally struct {
	Tick, End int
	Mix       uint64
}

// tallyGame lasts some ticks. A missing player's first value runs down to 0.
func tallyGame(ticks int) netplay.Game[*tally] {
	return netplay.Game[*tally]{
		Input:   []netplay.Range{{Min: 0, Max: 9}, {Min: -100, Max: 100}},
		Start:   &tally{End: ticks},
		Clone:   func(s *tally) *tally { return new(*s) },
		Restore: func(dst, src *tally) { *dst = *src },
		Step: func(s *tally, row []int64) {
			for _, v := range row {
				s.Mix = (s.Mix^uint64(v))*0x100000001b3 + 1
			}
			s.Tick++
		},
		Hash:    func(s *tally) uint64 { return s.Mix + uint64(s.Tick) },
		Over:    func(s *tally) bool { return s.Tick >= s.End },
		Missing: func(last []int64) { last[0] = max(last[0]-1, 0) },
	}
}

func worldGame(t testing.TB, definition world.Definition, setup string, players int) netplay.Game[world.Machine] {
	start, err := definition.Boot([]byte(setup), players, 7)
	require.NoError(t, err)
	game, err := netplay.World(definition, start)
	require.NoError(t, err)
	return game
}

// A plan says who is at a table. The referee, if there is one, comes just after the players.
type plan struct {
	netplay.Options
	players, spectators int // 0 players means 2
	referee             bool
	network             simnet.Conditions
	seed                uint64
}

// A table is every member of a round, on a simulated network.
type table[S any] struct {
	t testing.TB
	*simnet.Network
	plan    plan
	game    netplay.Game[S]
	members []*member[S]
}

type member[S any] struct {
	*netplay.Session[S]
	config netplay.Options
	input  func(S, []int64)
	gave   [][]int64
	paused bool
	speed  float64 // of its clock
	err    error
}

func seedOf(member int) [32]byte { return [32]byte{1: byte(member + 1)} }

func secretOf(t testing.TB, member int) *ecdh.PrivateKey {
	seed := seedOf(member)
	key, err := ecdh.X25519().NewPrivateKey(seed[:])
	require.NoError(t, err)
	return key
}

var keys = func() (keys [netplay.MaxMembers]netplay.PrivateKey) {
	for i := range keys {
		keys[i] = netplay.KeyFrom(seedOf(i))
	}
	return keys
}()

func (p plan) config(self int) netplay.Options {
	roles := slices.Repeat([]netplay.Role{netplay.Player}, max(p.players, 2))
	if p.referee {
		roles = append(roles, netplay.Referee)
	}
	config := p.Options
	for i, role := range append(roles, slices.Repeat([]netplay.Role{netplay.Spectator}, p.spectators)...) {
		config.Members = append(config.Members, netplay.Member{Role: role, Key: keys[i].Public()})
	}
	config.Self, config.Key = self, keys[self]
	return config
}

// newTable seats players who change their input at random, on about one tick in four.
func newTable[S any](t testing.TB, game netplay.Game[S], p plan) *table[S] {
	p.players = max(p.players, 2)
	count := len(p.config(0).Members)
	b := &table[S]{t: t, Network: simnet.New(p.seed, count, p.network), plan: p, game: game}
	for i := range count {
		m, random := &member[S]{config: p.config(i), speed: 1}, rand.New(rand.NewPCG(p.seed, uint64(i)+1))
		m.input = func(_ S, values []int64) {
			if random.IntN(4) == 0 {
				for i, r := range game.Input {
					values[i] = r.Min + random.Int64N(r.Max-r.Min+1)
				}
			}
		}
		b.members = append(b.members, m)
		b.open(i, game, b.Port(i))
	}
	return b
}

// open gives a member a new session.
func (b *table[S]) open(i int, game netplay.Game[S], transport netplay.Transport) {
	m := b.members[i]
	m.Session, m.err = netplay.New(game, m.config, transport)
	require.NoError(b.t, m.err)
}

// reload has a member start again with all that it has played.
func (b *table[S]) reload(i int) {
	m := b.members[i]
	m.config.Epoch++
	m.config.Played = m.Played()
	b.open(i, b.game, b.Port(i))
}

func (b *table[S]) referee() *member[S] { return b.members[b.plan.players] }

func (b *table[S]) now(m *member[S]) time.Time {
	return time.Unix(1e9, 0).Add(time.Duration(float64(b.Elapsed()) * m.speed))
}

// tick updates each member once. As a real caller would, it gives up on one that has returned an error.
func (b *table[S]) tick() {
	b.Advance(frameTime)
	for _, m := range b.members {
		if !m.paused && m.err == nil {
			m.err = m.Update(b.now(m), func(s S, values []int64) {
				m.input(s, values)
				m.gave = append(m.gave, slices.Clone(values))
			})
		}
	}
}

func (b *table[S]) run(d time.Duration) {
	for end := b.Elapsed() + d; b.Elapsed() < end; {
		b.tick()
	}
}

func (b *table[S]) until(done func() bool) {
	b.t.Helper()
	for end := b.Elapsed() + 10*time.Minute; !done(); b.tick() {
		if b.Elapsed() > end {
			for i, m := range b.members {
				s := m.Status()
				b.t.Logf("member %d: frame %d, confirmed %d, waiting %b, %v, %v", i, s.Frame, s.Confirmed, s.Waiting, m.Events(), m.err)
			}
			b.t.Fatal("the round is stuck")
		}
	}
}

// end runs until these members, or else all, have finished or stopped.
func (b *table[S]) end(members ...int) []*member[S] {
	b.t.Helper()
	chosen := b.members
	if len(members) > 0 {
		chosen = nil
		for _, i := range members {
			chosen = append(chosen, b.members[i])
		}
	}
	b.until(func() bool {
		return !slices.ContainsFunc(chosen, func(m *member[S]) bool { return !m.Finished() && m.err == nil })
	})
	return chosen
}

// finish requires these members, or else all, to finish with the same rows, with
// the state that those lead to, and each with the input that it gave.
func (b *table[S]) finish(members ...int) [][]int64 {
	b.t.Helper()
	chosen := b.end(members...)
	rows, state := chosen[0].Rows(), b.game.Clone(b.game.Start)
	for _, m := range chosen {
		require.NoError(b.t, m.err, "member %d", m.config.Self)
	}
	for _, row := range rows {
		require.False(b.t, b.game.Over(state))
		b.game.Step(state, row)
	}
	require.True(b.t, b.game.Over(state))
	for _, m := range chosen {
		require.True(b.t, slices.EqualFunc(rows, m.Rows(), slices.Equal), "member %d has other rows", m.config.Self)
		require.Equal(b.t, b.game.Hash(state), b.game.Hash(m.State()))
		require.Equal(b.t, len(rows), m.Status().Frame)
		b.requireOwnInput(m)
	}
	return rows
}

func (b *table[S]) requireOwnInput(m *member[S]) {
	seat, width, rows := m.config.Self, len(b.game.Input), m.Rows()
	if own := m.Status().Members[seat]; own.Dropped {
		rows = rows[:min(own.Missing, len(rows))]
	}
	for frame := 0; frame < len(rows) && seat < b.plan.players; frame++ {
		if !slices.Equal(m.gave[frame], rows[frame][seat*width:][:width]) {
			b.t.Fatalf("frame %d: player %d gave %v, and has the row %v", frame, seat, m.gave[frame], rows[frame])
		}
	}
}

// isolate cuts a member off in both directions.
func (b *table[S]) isolate(i int) { b.Cut = func(from, to int) bool { return from == i || to == i } }

// eventsOf returns the members of whom a session has told of one kind.
func (m *member[S]) eventsOf(kind netplay.EventKind) (members []int) {
	for _, e := range m.Events() {
		if e.Kind == kind {
			members = append(members, e.Member)
		}
	}
	return members
}

// eachMode runs a test with rollback and in lockstep, with a referee and without.
func eachMode(t *testing.T, test func(t *testing.T, p plan)) {
	eachReferee(t, func(t *testing.T, p plan) {
		t.Run("rollback", func(t *testing.T) { test(t, p) })
		p.Lockstep, p.Delay = true, 8
		t.Run("lockstep", func(t *testing.T) { test(t, p) })
	})
}

func eachReferee(t *testing.T, test func(t *testing.T, p plan)) {
	t.Run("alone", func(t *testing.T) { test(t, plan{network: far}) })
	t.Run("refereed", func(t *testing.T) { test(t, plan{network: far, referee: true}) })
}
