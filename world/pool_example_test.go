package world_test

import (
	"fmt"

	"github.com/tickproof/tickproof/world"
)

type (
	// Siege is a game in which a player sends creeps past a tower.
	Siege struct {
		Players [1]struct{ Send }
		Towers  [1]struct{ Gun }
		Creeps  world.Pool[Creep, [4]Creep]
		Round   world.Round
		Horde   Horde
	}
	Creep struct{ March }

	Send  struct{ Now bool }
	March struct {
		X int32 `range:"0..9"`
	}
	Gun struct {
		Wait int32 `range:"0..3"`
	}
	Horde struct {
		Count int32 `range:"0..4"`
	}

	// Tower is the second entity of a pair whose first is a creep.
	Tower struct {
		world.Other
		Gun *Gun
	}
)

func sendCreep(s Send, creeps *world.Spawner[Creep]) {
	if s.Now {
		creeps.Add(Creep{})
	}
}

func reload(g *Gun)       { g.Wait = max(g.Wait-1, 0) }
func clearCount(h *Horde) { h.Count = 0 }
func march(m *March)      { m.X = min(m.X+1, 9) }
func countCreep(h *Horde) { h.Count++ }

// takeFire meets the oldest creep first, and the tower then has to wait. So it shoots the oldest in range.
func takeFire(m March, t Tower) world.Fate {
	if t.Gun.Wait > 0 || m.X < 2 {
		return world.Keep
	}
	t.Gun.Wait = 3
	return world.Remove
}

// Systems never see a pool. To choose among its entities, or to count them, make a pass over it.
func ExamplePool() {
	game := world.Game[Siege, struct{}, Send]{
		Name: "siege",
		Tick: []world.Step{sendCreep, reload, clearCount, world.Each[Creep](march, takeFire, countCreep)},
	}
	play, err := game.NewPlay(&struct{}{}, 1, 0)
	for tick := 0; err == nil && tick < 5; tick++ {
		if err = play.Submit(0, Send{Now: tick < 3}); err == nil {
			err = play.Step()
		}
	}
	fmt.Println(play.State.Horde.Count, "left, at", play.State.Creeps.At(0).X, err)
	// Output: 1 left, at 3 <nil>
}
