package host

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/netutil"
	"golang.org/x/sync/errgroup"

	"github.com/tickproof/tickproof/host/internal/protocol"
	"github.com/tickproof/tickproof/host/internal/socket"
)

// farewell is how long the requests in progress get once serving stops.
const farewell = 2 * time.Second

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
//
// On a loopback listener it answers only to IP addresses, localhost, [Options.URL] and [Options.Hosts]. Any site
// could otherwise reach it through a visitor's browser, by pointing a name of its own at 127.0.0.1.
func (h *Host) Serve(ctx context.Context, listener net.Listener) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	group, ctx := errgroup.WithContext(ctx)
	var handler http.Handler = h
	if address, ok := listener.Addr().(*net.TCPAddr); ok && address.IP.IsLoopback() {
		public, _ := url.Parse(h.options.URL) // New has checked it
		handler = onlyKnownHosts(handler, append([]string{public.Host}, h.options.Hosts...))
	}
	server := &http.Server{
		Handler:           handler,
		BaseContext:       func(net.Listener) context.Context { return ctx }, // which ends the site's event streams
		ErrorLog:          slog.NewLogLogger(h.options.Log.Handler(), slog.LevelError),
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       30 * time.Second,
		WriteTimeout:      5 * time.Minute, // the page's program is large
		IdleTimeout:       time.Minute,
		MaxHeaderBytes:    64 << 10,
	}
	group.Go(func() error {
		defer stop() // as when the host is closed
		return h.Run(ctx)
	})
	group.Go(func() error {
		if err := server.Serve(netutil.LimitListener(listener, h.options.Limits.Connections)); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	group.Go(func() error {
		<-ctx.Done()
		waiting, cancel := context.WithTimeout(context.WithoutCancel(ctx), farewell)
		defer cancel()
		if server.Shutdown(waiting) != nil {
			return server.Close()
		}
		return nil
	})
	return group.Wait()
}

func onlyKnownHosts(next http.Handler, hosts []string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := hostname(r.Host)
		_, notAddress := netip.ParseAddr(name)
		if notAddress == nil || strings.HasSuffix("."+name, ".localhost") ||
			slices.ContainsFunc(hosts, func(known string) bool { return hostname(known) == name }) {
			next.ServeHTTP(w, r)
			return
		}
		refuse(w, http.StatusForbidden, fmt.Sprintf("this server does not answer to the name %.80q; use localhost, or start it with --allow-host", name))
	})
}

func hostname(hostPort string) string {
	return strings.TrimSuffix(strings.ToLower((&url.URL{Host: hostPort}).Hostname()), ".")
}
