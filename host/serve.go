package host

import (
	"context"
	"net"
	"net/http"
	"net/url"
	"time"

	"golang.org/x/net/netutil"
	"golang.org/x/sync/errgroup"

	"github.com/tickproof/tickproof/host/internal/protocol"
	"github.com/tickproof/tickproof/host/internal/socket"
	"github.com/tickproof/tickproof/internal/httpserve"
)

func (h *Host) route() error {
	api, description, err := h.api()
	if err != nil {
		return err
	}
	h.routes = http.NewServeMux()
	h.routes.Handle("/rooms", api)
	h.routes.Handle("/rooms/", api)
	h.routes.HandleFunc("GET /rooms/{room}/socket", h.serveSocket)
	h.routes.HandleFunc("GET /rooms/openapi.json", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(description) // a client that has left cannot be told
	})
	if h.options.Page != nil {
		h.routes.Handle("/play/", http.StripPrefix("/play", h.options.Page))
	} else {
		h.routes.HandleFunc("/play/", func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, "This host has no play page. Give the link to `tickproof join`, or to the game's own program.", http.StatusNotFound)
		})
	}
	if h.options.Site != nil {
		h.routes.Handle("/", h.options.Site)
	}
	return nil
}

// ServeHTTP serves the rooms API and the lobby under /rooms, [Options.Page] under /play/, and [Options.Site] elsewhere.
func (h *Host) ServeHTTP(w http.ResponseWriter, r *http.Request) { h.routes.ServeHTTP(w, r) }

func (h *Host) serveSocket(w http.ResponseWriter, r *http.Request) {
	conn, err := socket.Accept(w, r, h.options.Limits.Messages)
	if err != nil {
		return // it has been answered
	}
	defer conn.Close()
	// A page cannot read the status of a handshake, so it is refused over the socket.
	if room := h.find(r.PathValue("room")); room != nil {
		room.Serve(conn)
	} else {
		conn.Send(protocol.Refused{Reason: ErrNoRoom.Error(), Code: protocol.BadLink})
	}
}

// Serve is [Host.Run] with an HTTP server that has time-outs and [Limits.Connections]. When the context
// ends it closes the listener and returns nil.
// On a loopback listener it answers only to IP addresses, localhost, [Options.URL] and [Options.Hosts].
func (h *Host) Serve(ctx context.Context, listener net.Listener) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	group, ctx := errgroup.WithContext(ctx)
	public, _ := url.Parse(h.options.URL) // New has checked it
	server := httpserve.Server{
		Handler: h,
		Base:    ctx, // which ends the site's event streams
		Hosts:   append([]string{public.Host}, h.options.Hosts...),
		Reply:   5 * time.Minute, // the page's program is large
		Log:     h.options.Log,
	}
	group.Go(func() error {
		defer stop() // as when the host is closed
		return h.Run(ctx)
	})
	group.Go(func() error { return server.Serve(ctx, netutil.LimitListener(listener, h.options.Limits.Connections)) })
	return group.Wait()
}
