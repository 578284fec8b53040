package visit

import (
	"errors"

	"github.com/tickproof/tickproof/host/client"
	"github.com/tickproof/tickproof/internal/matchdir/matchfile"
	"github.com/tickproof/tickproof/world"
)

// A Report is what the page shows besides the scene. The page's types.js repeats it.
type Report struct {
	Phase     client.Phase `json:"phase"`
	Connected bool         `json:"connected"`
	Problem   *Problem     `json:"problem,omitempty"`

	Game  string       `json:"game"`
	Wins  int          `json:"wins"` // rounds that take the match
	Help  []world.Hint `json:"help,omitempty"`
	Seat  int          `json:"seat"` // -1 for a spectator
	Seats []Seat       `json:"seats"`

	Instance   string  `json:"instance,omitempty"`
	Folder     string  `json:"folder,omitempty"`
	Refereed   bool    `json:"refereed"`
	Accepted   bool    `json:"accepted"`
	RoundLimit int     `json:"roundLimit"` // 0 until the terms are offered
	Round      int     `json:"round"`      // that the scene shows
	Rounds     []Round `json:"rounds"`

	Tick      int  `json:"tick"`
	Started   bool `json:"started"`   // the round's session has heard everyone
	RoundTrip int  `json:"roundTrip"` // to the slowest member, in milliseconds; -1 if none is known
	WaitsHost bool `json:"waitsHost"` // the referee holds up the round

	Outcome string       `json:"outcome,omitempty"`
	Winner  world.Winner `json:"winner"`
	Reason  string       `json:"reason,omitempty"`
}

// A Seat is one player.
type Seat struct {
	Present bool `json:"present"`
	Awaited bool `json:"awaited"` // the player holds up the round
	Dropped bool `json:"dropped"` // from this round, by the referee
}

// A Round is a [client.Round] with its proof's progress.
type Round struct {
	client.Round
	Proved int `json:"proved"`
	Chunks int `json:"chunks"`
}

// A Problem is why a visit has ended early. The page has advice for each kind.
type Problem struct {
	Kind string `json:"kind"`
	Text string `json:"text"`
}

var kinds = map[string]error{
	"link": client.ErrBadLink, "taken": client.ErrSeatTaken, "full": client.ErrRoomFull, "replaced": client.ErrReplaced,
	"unreachable": client.ErrUnreachable, "refused": client.ErrRefused, "game": client.ErrOtherGame, "terms": client.ErrTerms,
	"dishonest": client.ErrDishonest, "draw": errNoDraw, "controls": errNoControls,
}

// Report returns the visit as it was at the last update.
func (v *Visit) Report() Report {
	room := client.Status{Phase: client.Connecting, Seat: -1, Winner: world.Nobody}
	if v.client != nil {
		room = v.client.Status()
	}
	r := describe(room)
	if r.Wins, r.Help = v.wins, v.help; v.err != nil {
		r.Problem = &Problem{"other", v.err.Error()}
		for kind, sentinel := range kinds {
			if errors.Is(v.err, sentinel) {
				r.Problem.Kind = kind
			}
		}
	}
	return r
}

func describe(room client.Status) Report {
	session, playing := room.Session, room.Phase == client.Playing
	r := Report{
		Phase: room.Phase, Connected: room.Connected, Game: room.Game, Seat: room.Seat, Seats: []Seat{},
		Refereed: room.Refereed, Accepted: room.Accepted, RoundLimit: room.RoundLimit, Round: room.Round, Rounds: []Round{},
		Tick: session.Frame, Started: session.Started, RoundTrip: -1, WaitsHost: playing && session.Waiting.Has(room.Seats),
		Outcome: room.Outcome, Winner: room.Winner, Reason: room.Reason,
	}
	if !room.Match.Instance.IsZero() {
		r.Instance, r.Folder = room.Match.Instance.String(), matchfile.FolderName(room.Match)
	}
	for seat := range room.Seats {
		r.Seats = append(r.Seats, Seat{room.Present.Has(seat), playing && session.Waiting.Has(seat), playing && session.Members[seat].Dropped})
	}
	for member, other := range session.Members[:room.Seats+1] {
		if playing && member != room.Seat && other.RoundTrip > 0 && !other.Dropped {
			r.RoundTrip = max(r.RoundTrip, int(other.RoundTrip.Milliseconds()))
		}
	}
	for _, round := range room.Rounds {
		r.Rounds = append(r.Rounds, Round{round, round.Proved, round.Chunks})
	}
	return r
}
