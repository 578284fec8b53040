package world

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"
)

// A Key names an instance. Ids are the caller's, and each game has its own.
type Key struct{ Game, ID string }

// An Instance is a [*Match] of any game.
type Instance interface {
	Results() []Winner
	Winner() (winner Winner, decided bool)
	Entities() []Entity

	sealed()
}

func (*Match[S, U, I]) sealed() {}

// A World keeps the instances of any number of games. It holds no component data and no rules.
// The zero World is empty. It is safe for concurrent use, though each instance is for one goroutine at a time.
type World struct {
	mu        sync.Mutex
	instances map[Key]Instance
}

// Open adds a new match of the game to a world, as [Game.NewMatch] makes it.
func (g *Game[S, U, I]) Open(w *World, id string, players, limit int) (*Match[S, U, I], error) {
	match, err := g.NewMatch(players, limit)
	if err != nil {
		return nil, err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	key := Key{g.Name, id}
	if w.instances[key] != nil {
		return nil, fmt.Errorf("%s already has an instance %q; close it, or choose another id", g.Name, id)
	}
	if w.instances == nil {
		w.instances = map[Key]Instance{}
	}
	w.instances[key] = match
	return match, nil
}

// Find returns the game's instance with an id, or nil.
func (g *Game[S, U, I]) Find(w *World, id string) *Match[S, U, I] {
	match, _ := w.Instance(Key{g.Name, id}).(*Match[S, U, I])
	return match
}

// Instance returns an instance of any game, or nil.
func (w *World) Instance(key Key) Instance {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.instances[key]
}

// Keys lists the instances, by game and then by id.
func (w *World) Keys() []Key {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.SortedFunc(maps.Keys(w.instances), func(a, b Key) int {
		return cmp.Or(cmp.Compare(a.Game, b.Game), cmp.Compare(a.ID, b.ID))
	})
}

// Close forgets an instance, if there is one.
func (w *World) Close(key Key) {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.instances, key)
}
