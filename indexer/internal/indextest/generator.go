package indextest

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/games/duel"
	"github.com/tickproof/tickproof/games/rink"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// Options shape a stream of events. They may all be left zero.
type Options struct {
	Seed         uint64
	Games        []*world.Description // by default the duel, the rink, and the duel again; the later ones register on the way
	Players      int                  // to draw from, a few of them far more often than the rest; 40 by default
	Live         int                  // matches that are under way at once; 6 by default
	Start        int64                // the time of the first event; by default the start of 2026
	Pace         int64                // the mean seconds between transactions; 20 by default
	Transactions bool                 // as on Starknet, with gas
	Turns        int                  // if it is not 0, the first game is the starter on chain, with rounds of so many turns
}

// Describe returns a game's description, which must be sound.
func Describe(game world.Definition) *world.Description { return must(game.Describe()) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// SmallGames returns the default games with only their posted fields, which makes them quick to register.
func SmallGames() []*world.Description {
	games := defaultGames()
	for i, d := range games {
		small := *d
		small.Fields, small.Components, small.Systems = d.Posted(), nil, nil
		games[i] = &small
	}
	return games
}

func defaultGames() []*world.Description {
	return []*world.Description{Describe(&duel.Game), Describe(&rink.Game), Describe(&duel.Game)}
}

// Events returns a stream in which so many matches open. The last few are still under way.
func Events(options Options, matches int) (events []deploy.Event) {
	for g := NewGenerator(options); g.opened < matches; {
		events = append(events, g.Next()...)
	}
	return events
}

// A Generator makes an endless stream of events that follow a ledger's rules. Its hashes and keys are random numbers.
type Generator struct {
	options Options
	random  *rand.Rand
	games   []game
	live    []match
	opened  int

	time    int64
	block   uint64
	count   int // of events
	current deploy.Transaction
	out     []deploy.Event
}

type game struct {
	deploy.Game
	address terms.Felt
	posted  []world.Field
	layouts map[int][]deploy.Component // by the number of players; each value is an index into posted
}

// NewGenerator returns one that has made no event.
func NewGenerator(o Options) *Generator {
	if o.Games == nil {
		o.Games = defaultGames()
	}
	if o.Turns != 0 {
		o.Games = slices.Concat([]*world.Description{Describe(Starter)}, o.Games)
	}
	o.Players, o.Live, o.Pace = max(cmp.Or(o.Players, 40), terms.MaxSeats/8), cmp.Or(o.Live, 6), cmp.Or(o.Pace, 20)
	return &Generator{options: o, random: rand.New(rand.NewPCG(o.Seed, 0)), time: cmp.Or(o.Start, 1767225600)}
}

// Fork returns a generator that goes on from the same past with another future.
func (g *Generator) Fork(seed uint64) *Generator {
	fork := *g
	fork.random, fork.games, fork.live = rand.New(rand.NewPCG(seed, 1)), slices.Clone(g.games), slices.Clone(g.live)
	return &fork
}

// Next returns the events of the next transaction, which has a block to itself.
func (g *Generator) Next() []deploy.Event {
	g.out, g.block = nil, g.block+1
	if g.options.Transactions {
		g.current = deploy.Transaction{Hash: g.felt(), Block: g.block, L2Gas: 2_000_000 + g.random.Uint64N(3_000_000)}
	}
	switch {
	case len(g.games) < len(g.options.Games) && g.opened >= 2*len(g.games):
		g.register(g.options.Games[len(g.games)])
	case len(g.live) == 0 || len(g.live) < g.options.Live && g.chance(50):
		g.open()
	default:
		i := g.random.IntN(len(g.live))
		if over := g.step(&g.live[i]); over {
			g.live = slices.Delete(g.live, i, i+1)
		}
	}
	g.time += g.random.Int64N(2*g.options.Pace + 1)
	return g.out
}

func (g *Generator) register(d *world.Description) {
	registered := deploy.Game{Description: d, Costs: map[string]int{}, Key: g.felt().Bytes(), Development: len(g.games) != 1}
	for _, system := range d.Systems {
		registered.Costs[system.Name] = g.random.IntN(400)
	}
	if g.options.Turns != 0 && len(g.games) == 0 {
		registered = deploy.Registration{Description: d, Schedule: must(Starter.Schedule())}.Game()
	}
	added := game{Game: registered, address: g.felt(), posted: d.Posted(), layouts: map[int][]deploy.Component{}}
	indices := make([]int64, len(added.posted))
	for i := range indices {
		indices[i] = int64(i)
	}
	for players := d.MinPlayers; players <= d.Seats; players++ {
		added.layouts[players] = registered.Components(players, indices)
	}
	g.games = append(g.games, added)
	g.emit(terms.MatchID{Game: added.address}, deploy.Registered{Game: registered})
}

func (g *Generator) emit(id terms.MatchID, change deploy.Change) {
	g.count++
	cursor := deploy.Cursor(fmt.Sprint(g.count))
	if g.options.Transactions {
		cursor = deploy.Cursor(fmt.Sprintf("%d-%d-%v-%v", g.block, len(g.out)+1, terms.NewFelt(g.block), g.current.Hash))
	}
	g.out = append(g.out, deploy.Event{Cursor: cursor, Time: g.time, Match: id, Change: change, Transaction: g.current})
}

func (g *Generator) chance(percent int) bool { return g.random.IntN(100) < percent }

func (g *Generator) felt() terms.Felt { return randomFelt(g.random) }

func randomFelt(random *rand.Rand) terms.Felt {
	var h terms.Hash
	for i := 0; i < len(h); i += 8 {
		binary.BigEndian.PutUint64(h[i:], random.Uint64())
	}
	h[0] = 0
	f, _ := h.Felt() // 248 bits always fit
	return f
}

// PlayerKey returns the key of the nth player of every stream. Player 0 plays the most.
func PlayerKey(n int) terms.Felt { return randomFelt(rand.New(rand.NewPCG(uint64(n), 2))) }

// Account returns the nth account of every stream. It often vouches for players 2n and 2n+1.
func Account(n int) terms.Felt { return randomFelt(rand.New(rand.NewPCG(uint64(n), 3))) }

func (g *Generator) seat() terms.Seat {
	n := int(math.Pow(g.random.Float64(), 3) * float64(g.options.Players))
	seat := terms.Seat{Key: terms.PublicKey{Felt: PlayerKey(n)}}
	if g.chance(40) {
		seat.Account = Account(n/2 + g.random.IntN(10)/9)
	}
	return seat
}
