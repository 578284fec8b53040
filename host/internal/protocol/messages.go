package protocol

import (
	"encoding/json"

	"github.com/tickproof/tickproof/netplay"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// A Challenge is the host's first message on a socket.
type Challenge struct {
	Chain terms.Felt `json:"chainId"`
	Nonce terms.Felt `json:"nonce"` // new for each socket
}

// A Hello answers the challenge: see [NewHello]. The first for a seat binds it to a key. A later one
// needs the same key, and replaces the old socket.
type Hello struct {
	Ticket    string          `json:"ticket"`
	Key       terms.PublicKey `json:"key"`
	Account   terms.Felt      `json:"account,omitzero"` // one that will vouch for the key
	Netplay   terms.Hash      `json:"netplay"`          // the member's netplay key
	UDP       bool            `json:"udp"`              // it asks for a ticket to the relay
	Signature terms.Signature `json:"signature"`
}

// A Welcome admits a member.
type Welcome struct {
	Member      int      `json:"member"`
	Game        string   `json:"game"`
	Fingerprint string   `json:"fingerprint"` // of the game's description
	Settings    Settings `json:"settings"`
	UDP         *UDP     `json:"udp,omitempty"` // if a player asked, and the host has a relay
}

// Settings are what every session of a room is given alike.
type Settings struct {
	Seats     int  `json:"seats"`
	Lockstep  bool `json:"lockstep"`
	Delay     int  `json:"delay"`     // ticks
	Rate      int  `json:"rate"`      // ticks a second; 0 for the game's own
	TimeoutMS int  `json:"timeoutMs"` // for a player who drops; 0 for netplay's default
}

// UDP is how a native member reaches the relay.
type UDP struct {
	Relay  string          `json:"relay"` // HOST:PORT
	Ticket json.RawMessage `json:"ticket"`
	STUN   []string        `json:"stun,omitempty"`
}

// A Lobby says who is connected, whenever that changes.
type Lobby struct {
	Present netplay.Set `json:"present"`
	UDP     netplay.Set `json:"udp"` // those who have a ticket to the relay, and may be reached directly
}

// An Offer is the match that the host proposes. A room has only one.
type Offer struct {
	Terms     terms.Terms       `json:"terms"`
	Setups    []json.RawMessage `json:"setups"` // one for each round
	ChunkBits int               `json:"chunkBits"`
}

// An Accept takes a seat: see [NewAccept].
type Accept struct {
	Join    terms.Join  `json:"join"`
	Netplay Certificate `json:"netplay"`
}

// A Roster says that the match has started on the ledger.
type Roster struct {
	Seats []Accept    `json:"seats"`
	Host  Certificate `json:"host"` // with no referee, it has no signature
}

// A Call asks the players for a round's secrets.
type Call struct {
	Round int `json:"round"`
}

// A Secret answers a Call.
type Secret struct {
	Round  int          `json:"round"`
	Secret terms.Secret `json:"secret"`
}

// A Stall says that another player's secret is overdue.
type Stall struct {
	Round int `json:"round"`
}

// An Ask answers a Stall with a demand that the host relays to the ledger.
type Ask struct {
	Ask terms.Ask `json:"ask"`
}

// A Begin starts a round, and fixes its members.
type Begin struct {
	Round   int            `json:"round"`
	Secrets []terms.Secret `json:"secrets"` // by seat

	// Spectators has the netplay keys of the members after the host, in order. A place
	// that has been left keeps its last key.
	Spectators []terms.Hash `json:"spectators,omitempty"`
}

// A Signature is a player's word on the round that it has played.
type Signature struct {
	Round      int             `json:"round"`
	Transcript terms.Hash      `json:"transcript"`
	Signature  terms.Signature `json:"signature"`
}

// A Signed holds the signatures that the host has of a round so far.
type Signed struct {
	Transcript terms.SignedTranscript `json:"transcript"`

	// The result is only the host's word, for a member who did not see the round end.
	Winner world.Winner `json:"winner"`
	Ticks  int          `json:"ticks"`
}

// Progress says how many of a round's chunks are proved.
type Progress struct {
	Round int `json:"round"`
	Done  int `json:"done"`
	Total int `json:"total"`
}

// Settled says that the ledger has a round's result.
type Settled struct {
	Round  int          `json:"round"`
	Winner world.Winner `json:"winner"`
	Ticks  int          `json:"ticks"`
}

// Ended is the last message of a room.
type Ended struct {
	Status string       `json:"status"` // the ledger's "decided", "forfeited" or "abandoned"; or else "closed"
	Winner world.Winner `json:"winner"`
	Reason string       `json:"reason,omitempty"`
}

// Refused is the last message on a socket that the host will not serve.
type Refused struct {
	Reason string `json:"reason"`
	Code   string `json:"code,omitempty"`  // for the refusals that a page explains by itself
	Retry  bool   `json:"retry,omitempty"` // it may later; if not, the member must not come back by itself
}

// The codes of [Refused].
const (
	BadLink   = "link"     // there is no such room or ticket, or no longer
	SeatTaken = "taken"    // by another key
	RoomFull  = "full"     // of spectators
	Replaced  = "replaced" // by a later socket of the same member
)

// Quit is the last message of a member who will not go on, as with terms that it does not accept.
type Quit struct {
	Reason string `json:"reason"`
}

// A Signal carries what two native members need to reach each other directly.
type Signal struct {
	Member int    `json:"member"` // upward the one it is for, and downward the one it is from
	Data   []byte `json:"data"`
}
