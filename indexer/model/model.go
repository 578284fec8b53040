// Package model is what an indexer knows: the values that its Go API returns, and its HTTP API as JSON.
//
//   - To read an index, use a [Reader]. A list comes a [Page] at a time, as [Paging] asks.
//   - For what was played: [Game], [Match], [Round] and [Turn]; for the state: [Entity] and [Component].
//   - For totals: [Player] and [Stats]; for the indexer itself: [Health].
//
// Times are Unix seconds. Rounds and seats count from 0. Gas is L2 gas, and 0 on the embedded ledger.
package model

import (
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// A Game is one deployment of a game.
type Game struct {
	Address     terms.Felt `json:"address"`
	Name        string     `json:"name"`
	OnChain     bool       `json:"onChain"` // its systems run in transactions, and its rounds are not proved
	Key         terms.Hash `json:"key"`     // the hash of its verifying key; on chain, of its rules
	Development bool       `json:"development"`
	Registered  int64      `json:"registered"`
	Matches     int        `json:"matches"`

	// Lists leave these out.
	Description *world.Description `json:"description,omitempty"`
	Costs       map[string]int     `json:"costs,omitempty"`    // each system's constraints
	HasRules    bool               `json:"hasRules,omitempty"` // the indexer's program has the game, and so can replay it
}

// A Match is an instance of a game. Its instance id is unique, as it hashes the game's address.
type Match struct {
	Instance terms.Felt    `json:"instance"`
	Game     terms.Felt    `json:"game"`
	GameName string        `json:"gameName"`
	OnChain  bool          `json:"onChain"`
	Status   deploy.Status `json:"status"`
	Winner   world.Winner  `json:"winner"`
	Seats    []Seat        `json:"seats"`
	Rounds   int           `json:"rounds"` // that are settled
	Limit    int           `json:"limit"`  // of rounds
	Opened   int64         `json:"opened"`
	Ended    int64         `json:"ended,omitempty"`
	Deadline int64         `json:"deadline,omitempty"`
	L2Gas    uint64        `json:"l2Gas"` // of all its transactions

	Terms *terms.Terms `json:"terms,omitempty"` // lists leave it out
}

// A Seat is a player's place in a match. Anyone can name any key in terms, so it counts as the
// key's and the account's only once it is joined.
type Seat struct {
	Seat      int        `json:"seat"`
	Key       terms.Felt `json:"key"`
	Account   terms.Felt `json:"account,omitzero"`
	Joined    bool       `json:"joined"`
	Wins      int        `json:"wins"`
	Forfeited bool       `json:"forfeited"`
}

// A Round is one that has started.
type Round struct {
	Round   int   `json:"round"`
	Started int64 `json:"started"`
	Posted  int64 `json:"posted,omitempty"` // when its transcript hash was fixed, if that was before it settled

	Posting    *deploy.Posting `json:"posting,omitempty"`    // its seed, transcript hash and signers, once they are fixed
	Play       *Play           `json:"play,omitempty"`       // in its place on chain, once the round has begun
	Settlement *Settlement     `json:"settlement,omitempty"` // once it is settled
}

// A Settlement is a round's result. On chain it has no chunks, and no transcript is stored.
type Settlement struct {
	Time   int64        `json:"time"`
	Winner world.Winner `json:"winner"`
	Ticks  int          `json:"ticks"`
	Chunks int          `json:"chunks"` // the number of proofs
	L2Gas  uint64       `json:"l2Gas"`  // of the transactions that posted, advanced and settled it, or that played it

	HasTranscript bool `json:"hasTranscript"`
}

// A Transaction is one that changed a match, on Starknet.
type Transaction struct {
	deploy.Transaction
	Time   int64    `json:"time"`
	Round  int      `json:"round"`  // the match's current one before it
	Events []string `json:"events"` // the kinds that it emitted, each once
}

// An Entity is a player or an NPC of a match; or entity 0, which holds the resources.
type Entity struct {
	ID         world.ID    `json:"id"`
	Kind       string      `json:"kind"`           // such as "Players"; "" for the resources
	Seat       *int        `json:"seat,omitempty"` // of a player
	Components []Component `json:"components"`     // the posted ones, as the last settled round left them; on chain all, as they are now
}

// A Component is a component or a resource, as one round or one turn left it.
type Component struct {
	Entity world.ID `json:"entity"`
	Name   string   `json:"name"` // such as "components.Position"
	Round  int      `json:"round"`
	Ticks  int      `json:"ticks,omitempty"` // on chain, those that had run when it last changed
	Fields []Field  `json:"fields"`
}

// A Field is one of a component's values.
type Field struct {
	Name  string `json:"name"`  // within the component, such as "X" or "Heights[2][3]"
	Type  string `json:"type"`  // "bool", "int32" and so on
	Value int64  `json:"value"` // 0 or 1 for a bool

	Was *int64 `json:"was,omitempty"` // in a turn's changes, its value before
}

// A Player is a key's record, in one game or in all. A match counts once it has started.
type Player struct {
	Key       terms.Felt `json:"key"`
	Account   terms.Felt `json:"account,omitzero"` // the last that vouched for it
	Rank      int        `json:"rank,omitempty"`   // on a leaderboard, from 1
	Matches   int        `json:"matches"`
	Won       int        `json:"won"`
	Lost      int        `json:"lost"`
	Drawn     int        `json:"drawn"`
	Abandoned int        `json:"abandoned"`
	RoundsWon int        `json:"roundsWon"`
	LastSeen  int64      `json:"lastSeen"`
}

// Stats are totals over all time, and a series over a period.
type Stats struct {
	Games    int                   `json:"games"`
	Matches  map[deploy.Status]int `json:"matches"`
	Players  int                   `json:"players"`
	Rounds   int                   `json:"rounds"` // that are proved
	Ticks    int64                 `json:"ticks"`  // in those
	Turns    int64                 `json:"turns"`  // that have run on chain
	L2Gas    uint64                `json:"l2Gas"`
	Interval int64                 `json:"interval"` // the seconds in a bucket
	Series   []Bucket              `json:"series"`   // oldest first, with none missing; the last has the latest event
}

// A Bucket is what happened in one interval.
type Bucket struct {
	Time    int64 `json:"time"` // its start
	Matches int   `json:"matches"`
	Rounds  int   `json:"rounds"` // that were settled by proof

	// Means over those rounds. The time to settle runs from a round's posting, or from its start if it had none.
	SettleSeconds float64 `json:"settleSeconds"`
	RoundGas      float64 `json:"roundGas"`

	Turns   int     `json:"turns"`   // in the rounds on chain that ended
	TurnGas float64 `json:"turnGas"` // their mean
}

// A Notice tells a listener what to read again.
type Notice struct {
	ID int64 `json:"id"` // rises, and is never used twice

	// Type is "change" for a ledger's event, or for a transcript that is stored; "reorg" when events
	// are undone; and then "removal" for each game or match that is gone, and "change" for each that is left.
	Type     string     `json:"type"`
	Kind     string     `json:"kind,omitempty"` // of a change: the event's kind, "transcript" or "undone"
	Game     terms.Felt `json:"game,omitzero"`
	Instance terms.Felt `json:"instance,omitzero"`
	Time     int64      `json:"time"`
}

// Health is how an indexer is doing.
type Health struct {
	OK         bool       `json:"ok"`              // it has reached the ledger lately
	Error      string     `json:"error,omitempty"` // why not
	Ledger     string     `json:"ledger"`          // "embedded" or "starknet"
	Chain      terms.Felt `json:"chainId"`
	Events     int64      `json:"events"`
	Unreadable int64      `json:"unreadable"` // events that were kept but not decoded
	Reorgs     int64      `json:"reorgs"`
	LagSeconds float64    `json:"lagSeconds"`      // how far it is behind the ledger; 0 when it has every event
	Queue      *Queue     `json:"queue,omitempty"` // if the indexer is shown one; it has no bearing on OK
}

// A Queue is the state of the proving queue.
type Queue struct {
	Unreadable     bool    `json:"unreadable"` // its database does not answer, so the rest is zero
	Waiting        int     `json:"waiting"`    // jobs
	Running        int     `json:"running"`
	Failed         int     `json:"failed"`
	OldestSeconds  float64 `json:"oldestSeconds"`  // the age of the oldest job that waits or runs
	TicksPerSecond float64 `json:"ticksPerSecond"` // proved lately, by all workers
}
