package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tickproof/tickproof/host/internal/protocol"
	"github.com/tickproof/tickproof/host/internal/room"
)

// CreateRoom makes a room, which is on disk when it returns. It sends nothing to the ledger: the match
// is opened when every player has accepted its terms. It refuses with [ErrBadSpec] or [ErrFull].
func (h *Host) CreateRoom(ctx context.Context, spec RoomSpec) (Room, error) {
	game, plan, err := h.plan(spec)
	if err != nil {
		return Room{}, fmt.Errorf("%w: %w", ErrBadSpec, err)
	}
	h.creating.Lock()
	defer h.creating.Unlock()
	live := slices.DeleteFunc(h.list(), func(r *room.Room) bool { return r.Over() })
	switch {
	case ctx.Err() != nil:
		return Room{}, ctx.Err()
	case h.stopped:
		return Room{}, errStopped
	case len(live) >= h.options.Limits.Rooms:
		return Room{}, ErrFull
	}
	r, err := room.Create(h.house, game, plan)
	if errors.Is(err, room.ErrTooLarge) {
		err = fmt.Errorf("%w: %w", ErrBadSpec, err)
	}
	if err != nil {
		return Room{}, err
	}
	made := h.view(r)
	h.options.Log.Info("a room is made", "room", made.ID, "game", made.Game)
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.rooms[made.ID] = r; h.run != nil {
		h.start(made.ID, r)
	}
	return made, nil
}

// Room returns a room as it stands, or [ErrNoRoom].
func (h *Host) Room(id string) (Room, error) {
	r := h.find(id)
	if r == nil {
		return Room{}, ErrNoRoom
	}
	return h.view(r), nil
}

// Rooms returns every room that has not expired, oldest first.
func (h *Host) Rooms() []Room {
	rooms := []Room{}
	for _, r := range h.list() {
		rooms = append(rooms, h.view(r))
	}
	slices.SortFunc(rooms, func(a, b Room) int { return cmp.Or(a.Created.Compare(b.Created), cmp.Compare(a.ID, b.ID)) })
	return rooms
}

// CloseRoom stops play in a room. Its signed rounds still settle, and a match that they leave
// undecided is abandoned at its deadline. Closing a room again does nothing.
func (h *Host) CloseRoom(id string) error {
	r := h.find(id)
	if r == nil {
		return ErrNoRoom
	}
	r.Close()
	return nil
}

func (h *Host) find(id string) *room.Room {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.rooms[id]
}

func (h *Host) list() []*room.Room {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Collect(maps.Values(h.rooms))
}

func (h *Host) view(r *room.Room) Room {
	s := r.Status()
	link := func(i int) string {
		return protocol.Link{Base: h.options.URL, Room: s.ID, Ticket: s.Tickets[i]}.String()
	}
	v := Room{
		ID: s.ID, Game: s.Game, State: Waiting, Created: s.Created, Refereed: s.Refereed, Spectate: link(len(s.Seats)), Rounds: []Round{},
		Reason: s.Reason, LastError: s.Trouble, Match: s.Match, Folder: s.Folder, Status: s.Ledger, Winner: s.Winner,
	}
	switch {
	case !s.Ended.IsZero():
		v.State = Ended
	case s.Finished:
		v.State = Settling
	case s.Started:
		v.State = Playing
	}
	for i, seat := range s.Seats {
		v.Seats = append(v.Seats, Seat{Link: link(i), Key: seat.Key, Present: s.Present.Has(i)})
	}
	for member := range s.Present.All() {
		if member > len(s.Seats) {
			v.Watching++
		}
	}
	for i, result := range s.Rounds {
		v.Rounds = append(v.Rounds, Round{Winner: result.Winner, Ticks: result.Ticks, Settled: i < s.Settled})
	}
	return v
}
