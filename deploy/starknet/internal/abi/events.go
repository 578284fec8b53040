package abi

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/internal/felts"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// The first key of every game's event, and the second of the two that its constructor emits.
var (
	Tickproof  = felts.Selector("Tickproof")
	Described  = felts.Selector("Described")
	Registered = felts.Selector("Registered")
)

// An Emitter is the game whose events are read.
type Emitter struct {
	Game   deploy.Game
	Layout Layout
	Rules  Rules // of a game on chain
}

// Read returns an event's instance, time and change. `Described` has no change, as `Registered` stands for it.
func (e Emitter) Read(keys, data []terms.Felt) (event deploy.Event, err error) {
	r := reader{rest: data}
	switch {
	case len(keys) == 2 && keys[1] == Described:
		return event, nil
	case len(keys) == 2 && keys[1] == Registered:
		event.Time, _, event.Change = r.time(), r.felt(), deploy.Registered{Game: e.Game}
	case len(keys) == 3 && changes[keys[1]] != nil:
		event.Match.Instance, event.Time, event.Change = keys[2], r.time(), changes[keys[1]](e, &r)
	default:
		return event, errors.New("it is of no known kind")
	}
	if err := r.done(); err != nil {
		return deploy.Event{}, fmt.Errorf("as %s: %w", event.Kind(), err)
	}
	return event, nil
}

var changes = map[terms.Felt]func(Emitter, *reader) deploy.Change{
	felts.Selector("Opened"):  func(_ Emitter, r *reader) deploy.Change { return deploy.Opened{Terms: r.terms()} },
	felts.Selector("Spawned"): Emitter.spawned,
	felts.Selector("Joined"): func(_ Emitter, r *reader) deploy.Change {
		return deploy.Joined{Seat: r.count(), Commitments: r.span()}
	},
	felts.Selector("Started"): func(_ Emitter, r *reader) deploy.Change {
		return deploy.Started{Round: r.count(), Deadline: r.time()}
	},
	felts.Selector("Asked"): func(_ Emitter, r *reader) deploy.Change {
		return deploy.Asked{Round: r.count(), Seat: r.count(), Due: r.time(), Deadline: r.time()}
	},
	felts.Selector("Revealed"): func(_ Emitter, r *reader) deploy.Change {
		return deploy.Revealed{Round: r.count(), Seat: r.count(), Secret: terms.Secret{Felt: r.felt()}}
	},
	felts.Selector("Posted"): func(_ Emitter, r *reader) deploy.Change {
		return deploy.Posted{Round: r.count(), Posting: r.posting(), Deadline: r.time()}
	},
	felts.Selector("Advanced"): func(_ Emitter, r *reader) deploy.Change {
		round, _, chunks, _ := r.count(), r.felt(), r.count(), r.hash()
		return deploy.Advanced{Round: round, Chunks: chunks}
	},
	felts.Selector("Stored"): Emitter.stored,
	felts.Selector("Settled"): func(_ Emitter, r *reader) deploy.Change {
		return deploy.Settled{Round: r.count(), Result: r.round(terms.MaxSeats)}
	},
	felts.Selector("Ended"): func(_ Emitter, r *reader) deploy.Change {
		return deploy.Ended{Status: r.status(), Winner: r.winner(terms.MaxSeats), Forfeited: r.seats()}
	},
	felts.Selector("Changed"):   Emitter.changed,
	felts.Selector("Began"):     began,
	felts.Selector("Submitted"): submitted,
	felts.Selector("Stepped"):   stepped,
}

func (e Emitter) spawned(r *reader) deploy.Change {
	kinds := e.Game.Description.Kinds
	kind := r.upTo(uint64(len(kinds) - 1))
	return deploy.Spawned{Kind: kinds[kind].Name, First: world.ID(r.upTo(math.MaxUint16)), Count: r.count(), Players: kind == 0}
}

func (e Emitter) stored(r *reader) deploy.Change {
	round, contract, entity, fields := r.count(), r.felt(), r.count(), r.length()
	at := slices.IndexFunc(e.Layout.Slots, func(s Slot) bool {
		return s.Contract == contract && int(s.Entity) == entity && len(s.fields) == fields
	})
	if at < 0 {
		r.fail("the game posts no such component")
		return deploy.Stored{}
	}
	return deploy.Stored{Round: round, Component: e.Layout.Slots[at].read(r)}
}
