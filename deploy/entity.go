package deploy

import (
	"slices"

	"github.com/tickproof/tickproof/world"
)

// A Component is one posted component of an entity, or one posted resource.
type Component struct {
	Entity world.ID `json:"entity"` // None for a resource
	Name   string   `json:"name"`   // such as "components.Position"
	Values []int64  `json:"values"` // of its posted fields, in order
}

// Fields names the component's values.
func (c Component) Fields(game *world.Description) []world.Field {
	return slices.DeleteFunc(game.Posted(), func(f world.Field) bool { return !c.has(f) })
}

func (c Component) has(f world.Field) bool { return f.Entity == c.Entity && f.Component == c.Name }

// Components sorts the posted values of a round of so many players into the components that a
// ledger stores. Empty seats have none. There must be a value for each of [world.Description.Posted].
func (g Game) Components(players int, posted []int64) (components []Component) {
	for i, f := range g.Description.Posted() {
		if f.Entity >= world.Seat(players) && f.Entity < world.Seat(g.Description.Seats) {
			continue
		}
		at := slices.IndexFunc(components, func(c Component) bool { return c.has(f) })
		if at < 0 {
			at, components = len(components), append(components, Component{Entity: f.Entity, Name: f.Component})
		}
		components[at].Values = append(components[at].Values, posted[i])
	}
	return components
}

// Spawns returns the entities with which a match of so many players opens. Those of a pool
// come and go within a round, and a ledger never sees them.
func (g Game) Spawns(players int) (spawns []Spawned) {
	for i, kind := range g.Description.Kinds {
		switch {
		case i == 0:
			spawns = append(spawns, Spawned{Kind: kind.Name, First: kind.First, Count: players, Players: true})
		case !kind.Pool:
			spawns = append(spawns, Spawned{Kind: kind.Name, First: kind.First, Count: kind.Count})
		}
	}
	return spawns
}
