package deploy

import (
	"encoding/json"
	"fmt"

	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// MaxEvents is the most that [Ledger.Events] returns at once.
const MaxEvents = 1000

// A Cursor is a place in one ledger's events. The empty Cursor is before the first.
type Cursor string

// An Event is one change to a ledger. Its events, in order, rebuild all that a ledger holds.
type Event struct {
	Cursor Cursor        // just after this event
	Time   int64         // Unix seconds
	Match  terms.MatchID // with no instance if the change is [Registered]
	Change Change

	Transaction Transaction // zero on the embedded ledger
}

// A Transaction is where on Starknet an event was emitted.
type Transaction struct {
	Hash  terms.Felt `json:"hash"`
	Block uint64     `json:"block"`
	L2Gas uint64     `json:"l2Gas"` // of the whole transaction
}

// A Change is what an [Event] says: a [Registered], [Opened], [Spawned], [Joined], [Started],
// [Asked], [Revealed], [Posted], [Stored], [Settled] or [Ended]; on Starknet also an [Advanced]
// or an [Unreadable], which change nothing that a ledger can be asked; and of a game on chain,
// a [Began], [Submitted], [Changed] or [Stepped].
type Change interface{ kind() string }

// Registered is a new game.
type Registered struct{ Game }

// Opened is a new match, whose deadline is the terms' JoinBy.
type Opened struct {
	Terms terms.Terms `json:"terms"`
}

// Spawned is an array of players or NPCs, whose IDs count up from First. A ledger stores nothing for it.
type Spawned struct {
	Kind    string   `json:"kind"`
	First   world.ID `json:"first"`
	Count   int      `json:"count"`
	Players bool     `json:"players"` // in the order of the seats
}

// Joined is a seat taken.
type Joined struct {
	Seat        int          `json:"seat"`
	Commitments []terms.Felt `json:"commitments"`
}

// Started is a round becoming the current one.
type Started struct {
	Round    int   `json:"round"`
	Deadline int64 `json:"deadline"`
}

// Asked is one seat's demand for every secret of the current round.
type Asked struct {
	Round    int   `json:"round"`
	Seat     int   `json:"seat"`
	Due      int64 `json:"due"`
	Deadline int64 `json:"deadline"` // the round's new one
}

// Revealed is a secret reaching the ledger.
type Revealed struct {
	Round  int          `json:"round"`
	Seat   int          `json:"seat"`
	Secret terms.Secret `json:"secret"`
}

// Posted is the current round's transcript hash being fixed.
type Posted struct {
	Round int `json:"round"`
	Posting
	Deadline int64 `json:"deadline"` // the round's new one
}

// Stored is a posted component taking its proven value.
type Stored struct {
	Round int `json:"round"`
	Component
}

// Settled is a round's result. It clears the match's secrets, demand and posting.
type Settled struct {
	Round  int   `json:"round"`
	Result Round `json:"result"`
}

// Ended is a match's result.
type Ended struct {
	Status    Status       `json:"status"`
	Winner    world.Winner `json:"winner"`
	Forfeited []int        `json:"forfeited,omitempty"` // the seats that withheld a secret
}

// Advanced is a transaction that verified chunks of a round that is too long to settle in one.
type Advanced struct {
	Round  int `json:"round"`
	Chunks int `json:"chunks"` // so far
}

// Unreadable is an event that claims to be a game's, but is malformed or from some other contract.
type Unreadable struct {
	Reason string       `json:"reason"`
	Keys   []terms.Felt `json:"keys"`
	Data   []terms.Felt `json:"data"`
}

func (Registered) kind() string { return "registered" }
func (Opened) kind() string     { return "opened" }
func (Spawned) kind() string    { return "spawned" }
func (Joined) kind() string     { return "joined" }
func (Started) kind() string    { return "started" }
func (Asked) kind() string      { return "asked" }
func (Revealed) kind() string   { return "revealed" }
func (Posted) kind() string     { return "posted" }
func (Stored) kind() string     { return "stored" }
func (Settled) kind() string    { return "settled" }
func (Ended) kind() string      { return "ended" }
func (Advanced) kind() string   { return "advanced" }
func (Unreadable) kind() string { return "unreadable" }

var decoders = map[string]func([]byte) (Change, error){
	"registered": decode[Registered], "opened": decode[Opened], "spawned": decode[Spawned],
	"joined": decode[Joined], "started": decode[Started], "asked": decode[Asked],
	"revealed": decode[Revealed], "posted": decode[Posted], "stored": decode[Stored],
	"settled": decode[Settled], "ended": decode[Ended], "advanced": decode[Advanced],
	"unreadable": decode[Unreadable], "changed": decode[Changed], "began": decode[Began],
	"submitted": decode[Submitted], "stepped": decode[Stepped],
}

func decode[C Change](data []byte) (Change, error) {
	var change C
	err := json.Unmarshal(data, &change)
	return change, err
}

// Kind returns the name of the change's type in lower case, such as "settled".
func (e Event) Kind() string {
	if e.Change == nil {
		return ""
	}
	return e.Change.kind()
}

type eventJSON[C any] struct {
	Cursor Cursor `json:"cursor,omitempty"`
	Time   int64  `json:"time"`
	terms.MatchID
	Kind   string `json:"kind"`
	Change C      `json:"change"`

	Transaction Transaction `json:"transaction,omitzero"`
}

// MarshalJSON writes an object with the keys cursor, time, game, instance, kind and change,
// and transaction if there is one.
func (e Event) MarshalJSON() ([]byte, error) {
	return json.Marshal(eventJSON[Change]{e.Cursor, e.Time, e.Match, e.Kind(), e.Change, e.Transaction})
}

// UnmarshalJSON reads what MarshalJSON writes.
func (e *Event) UnmarshalJSON(data []byte) error {
	var raw eventJSON[json.RawMessage]
	if err := json.Unmarshal(data, &raw); err != nil {
		return err
	}
	decoder, known := decoders[raw.Kind]
	if !known {
		return fmt.Errorf("%.40q is not a kind of event that this release knows", raw.Kind)
	}
	change, err := decoder(raw.Change)
	if err != nil {
		return fmt.Errorf("%s event: %w", raw.Kind, err)
	}
	*e = Event{raw.Cursor, raw.Time, raw.MatchID, change, raw.Transaction}
	return nil
}
