package host

import (
	"context"
	"errors"
	"net"
	"net/http"
)

var errUnbuilt = errors.New("the host is not built yet")

// A Host keeps rooms. It is safe for concurrent use.
type Host struct{}

// New returns a host.
func New(_ context.Context, options Options) (*Host, error) {
	return nil, errors.Join(options.complete(), errUnbuilt)
}

// Close releases Dir.
func (h *Host) Close() error { return errUnbuilt }

// Run runs the rooms and the relay until the context ends.
func (h *Host) Run(context.Context) error { return errUnbuilt }

// Serve is Run with an HTTP server.
func (h *Host) Serve(context.Context, net.Listener) error { return errUnbuilt }

func (h *Host) ServeHTTP(http.ResponseWriter, *http.Request) {}

// CreateRoom makes a room.
func (h *Host) CreateRoom(context.Context, RoomSpec) (Room, error) { return Room{}, errUnbuilt }

// Room returns a room.
func (h *Host) Room(string) (Room, error) { return Room{}, errUnbuilt }

// Rooms returns every room.
func (h *Host) Rooms() []Room { return nil }

// CloseRoom stops play in a room.
func (h *Host) CloseRoom(string) error { return errUnbuilt }
