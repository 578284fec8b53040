package host

import (
	"encoding/json"
	"errors"
	"time"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// The ways in which the rooms API refuses a call.
var (
	ErrBadSpec = errors.New("the room cannot be made")
	ErrNoRoom  = errors.New("there is no such room: it may have expired")
	ErrFull    = errors.New("the host has as many rooms as its limit allows: try again when one has ended")
)

// A RoomSpec says what match a room is for. Each zero value takes a default.
type RoomSpec struct {
	Game    string            `json:"game,omitempty" doc:"The game's name. It may be left out if the host has only one."`
	Players int               `json:"players,omitempty" doc:"2 to 8. By default, as many as there are keys, or else every seat."`
	Keys    []terms.PublicKey `json:"keys,omitempty" doc:"The key that may take each seat. A seat with none, or with 0x0, goes to the first key that shows its link."`
	Rounds  int               `json:"rounds,omitempty" doc:"The round limit. By default, the number of setups if there are several, or else enough for someone to win."`
	Setups  []json.RawMessage `json:"setups,omitempty" doc:"One setup for each round, or one for all. By default, the game's own."`

	Referee  *bool `json:"referee,omitempty" doc:"Whether the host referees. By default it does, if it has a referee's key."`
	Lockstep bool  `json:"lockstep,omitempty" doc:"Wait for every input, and never roll back."`
	Delay    int   `json:"delay,omitempty" doc:"The ticks by which each player's input is delayed."`
	Rate     int   `json:"rate,omitempty" doc:"Ticks a second. By default, the game's own."`
	Timeout  int   `json:"timeout,omitempty" doc:"The seconds within which a player who drops may come back: 15 by default. With a referee, at most half of the play deadline."`

	Accounts bool `json:"accounts,omitempty" doc:"Let a player bring an account that vouches for its key. The account's code then runs on the host's gas."`

	Deadlines Deadlines `json:"deadlines,omitzero" required:"false"`
}

// Deadlines are the periods of a match's terms, in seconds. See [terms.Deadlines].
type Deadlines struct {
	Join   int64 `json:"join,omitempty" doc:"From the offer of the terms to their joinBy: 600 by default."`
	Play   int64 `json:"play,omitempty" doc:"From a round's start to its deadline: 3600 by default."`
	Prove  int64 `json:"prove,omitempty" doc:"Added when a round is posted: 3600 by default."`
	Secret int64 `json:"secret,omitempty" doc:"To give a secret that is asked for on the ledger: 600 by default."`
}

// A State is how far a room has come.
type State string

// A room goes through its states in this order, and may skip to the last two.
const (
	Waiting  State = "waiting"  // for its players to come and accept the terms
	Playing  State = "playing"  // its rounds are played, and settled meanwhile
	Settling State = "settling" // no more is played, and the match has yet to end on the ledger
	Ended    State = "ended"
)

// A Room is a room as it stands. Its links admit whoever has them, so give each only to its player.
type Room struct {
	ID        string    `json:"id"`
	Game      string    `json:"game"`
	State     State     `json:"state" enum:"waiting,playing,settling,ended"`
	Created   time.Time `json:"created"`
	Refereed  bool      `json:"refereed"`
	Seats     []Seat    `json:"seats" nullable:"false"`
	Spectate  string    `json:"spectate" doc:"The link for spectators."`
	Watching  int       `json:"watching" doc:"The spectators who are connected."`
	Rounds    []Round   `json:"rounds" nullable:"false" doc:"Those that are signed."`
	Reason    string    `json:"reason,omitempty" doc:"Why play stopped before the match was decided."`
	LastError string    `json:"lastError,omitempty" doc:"What holds up the ledger's side of the match, while the host tries again."`

	Match  terms.MatchID `json:"match,omitzero" required:"false" doc:"Once every player has accepted the terms."`
	Folder string        `json:"folder,omitempty" doc:"The path of the match's folder."`
	Status deploy.Status `json:"status,omitempty" doc:"The match's, once it is on the ledger."`
	Winner world.Winner  `json:"winner"`
}

// A Seat is one player's place in a room.
type Seat struct {
	Link    string          `json:"link"`
	Key     terms.PublicKey `json:"key,omitzero" required:"false"`
	Present bool            `json:"present"`
}

// A Round is a round that has enough signatures to settle.
type Round struct {
	Winner  world.Winner `json:"winner"`
	Ticks   int          `json:"ticks"`
	Settled bool         `json:"settled"`
}
