package world_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

// In the yard, each system notes a digit, so that a number shows what ran and in which order.
type (
	Yard struct {
		Players [3]Runner
		Balls   world.Pool[Ball, [4]Ball]
		Dogs    [1]Dog
		Round   world.Round
		Notes   Notes
		Bark    Bark
		Rand    sim.Rand
	}
	Dog  struct{ Place }
	Ball struct {
		Place
		Air
	}
	Air   struct{ Full bool }
	Bark  struct{ Loud int32 }
	Notes struct {
		Digits int64 `range:"0..999999999999999"`
	}
	Someone struct {
		world.Other
		Place *Place
	}
)

func (n *Notes) add(digit int32) { n.Digits = 10*n.Digits + int64(digit) }

func noteID(n *Notes, id world.ID)              { n.add(int32(id)) }
func notePlace(n *Notes, p Place)               { n.add(p.X) }
func noteNine(n *Notes)                         { n.add(9) }
func noteOther(n *Notes, _ Input, o Someone)    { n.add(int32(o.ID)) }
func noteSeats(n *Notes, places []Place)        { n.add(int32(len(places))) }
func blank(n *Notes) bool                       { return n.Digits == 0 }
func bark(b *Bark)                              { b.Loud = 3 }
func noteBark(n *Notes, b Bark)                 { n.add(b.Loud) }
func popEven(p Place, _ Air) world.Fate         { return p.X%2 == 0 }
func popOnSight(n *Notes, o Someone) world.Fate { n.add(int32(o.ID)); return world.Remove }

func throw(balls *world.Spawner[struct{ Place }]) {
	for x := range int32(6) {
		balls.Add(struct{ Place }{Place{X: x + 1}})
	}
}

func yard(steps ...world.Step) *world.Game[Yard, struct{}, Input] {
	return &world.Game[Yard, struct{}, Input]{Name: "yard", MinPlayers: 1, Tick: steps}
}

func TestScheduling(t *testing.T) {
	for name, c := range map[string]struct {
		steps []world.Step
		want  int64
	}{
		"Each finishes an entity before the next":        {[]world.Step{world.Each[Runner](noteID, noteNine)}, 1929},
		"a loose system covers every kind, in order":     {[]world.Step{throw, noteID}, 1200004},
		"a system with no entity runs once":              {[]world.Step{noteNine}, 9},
		"If asks once":                                   {[]world.Step{world.If(blank, noteNine, noteNine), world.If(blank, noteNine)}, 99},
		"On runs once for a raised event":                {[]world.Step{world.On[Bark](noteNine), bark, world.On[Bark](noteBark), world.On[Bark](noteNine)}, 3},
		"a view skips self, empty seats and pools":       {[]world.Step{throw, noteOther}, 2414},
		"a column has the seats taken":                   {[]world.Step{noteSeats}, 2},
		"a full pool drops spawns":                       {[]world.Step{throw, throw, world.Each[Ball](notePlace)}, 1234},
		"a removed entity sees no further step":          {[]world.Step{throw, world.Each[Ball](popEven, notePlace), world.Each[Ball](notePlace)}, 1313},
		"a removed entity meets no further other":        {[]world.Step{throw, world.Each[Ball](popOnSight)}, 1111},
		"an event is zeroed even if its handler removes": {[]world.Step{throw, world.Each[Ball](bark, world.On[Bark](popOnSight)), noteBark}, 11110},
		"Rare changes nothing":                           {[]world.Step{noteNine, sim.Rare, noteNine}, 99},
	} {
		play := must(yard(c.steps...).NewPlay(nil, 2, 0))
		require.NoError(t, play.Step())
		require.Equal(t, c.want, play.State.Notes.Digits, name)
	}
}

func TestPoolKeepsOrderAndZeroesFreedSlots(t *testing.T) {
	var pool, want world.Pool[Place, [2]Place]
	for x := range int32(3) {
		pool.Add(Place{X: x + 1})
	}
	require.Equal(t, []int{2, 0}, []int{pool.Len(), pool.Room()})
	pool.Remove(0)
	want.Add(Place{X: 2})
	require.Equal(t, want, pool)
}

func TestEntitiesAndDefaultTraceLeaveOutTheAbsent(t *testing.T) {
	game := yard(throw, popEven)
	play := must(game.NewPlay(nil, 1, 77))
	require.NoError(t, play.Step())
	require.Equal(t, []world.Entity{
		{ID: 1, Kind: "Players", Player: true}, {Kind: "Balls"}, {Kind: "Balls", Index: 1}, {ID: 4, Kind: "Dogs"},
	}, play.Entities())

	trace := must(world.Replay(game, play.Transcript(), nil)).Trace()
	require.Subset(t, trace, map[string]any{"Balls.Len": int64(2), "Balls[1].Place.X": int64(3), "Round.Over": false, "Rand.State": int64(77)})
	require.NotContains(t, trace, "Balls[2].Place.X")
	require.NotContains(t, trace, "Players[1].Place.X")
}
