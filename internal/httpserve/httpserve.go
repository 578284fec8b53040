// Package httpserve runs the indexer's and the host's HTTP servers, with the same time-outs and guard.
package httpserve

import (
	"context"
	"encoding/json"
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

	"github.com/danielgtaylor/huma/v2"
)

// grace is how long the requests in progress get once serving stops.
const grace = 3 * time.Second

// A Server answers on a listener.
type Server struct {
	Handler http.Handler
	Base    context.Context // of every request
	Hosts   []string        // further names to answer to on loopback
	Reply   time.Duration   // the longest that writing one may take
	Log     *slog.Logger
}

// Serve serves until the context ends. It then closes the listener, lets requests finish, and returns nil.
//
// On a loopback listener it answers only to IP addresses, localhost and Hosts. Any site could
// otherwise reach it through a visitor's browser, by pointing a name of its own at 127.0.0.1.
func (s Server) Serve(ctx context.Context, listener net.Listener) error {
	handler := s.Handler
	if address, ok := listener.Addr().(*net.TCPAddr); ok && address.IP.IsLoopback() {
		handler = http.HandlerFunc(s.serveKnownHost)
	}
	server := &http.Server{
		Handler:           handler,
		BaseContext:       func(net.Listener) context.Context { return s.Base },
		ErrorLog:          slog.NewLogLogger(s.Log.Handler(), slog.LevelError),
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       30 * time.Second,
		WriteTimeout:      s.Reply,
		IdleTimeout:       time.Minute,
		MaxHeaderBytes:    64 << 10,
	}
	served := make(chan error, 1)
	go func() { served <- server.Serve(listener) }()
	select {
	case err := <-served:
		return errors.Join(err, server.Close())
	case <-ctx.Done():
	}
	waiting, cancel := context.WithTimeout(context.WithoutCancel(ctx), grace)
	defer cancel()
	var closing error
	if server.Shutdown(waiting) != nil {
		closing = server.Close()
	}
	if err := <-served; !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return closing
}

func (s Server) serveKnownHost(w http.ResponseWriter, r *http.Request) {
	name := hostname(r.Host)
	_, notAddress := netip.ParseAddr(name)
	if notAddress == nil || strings.HasSuffix("."+name, ".localhost") ||
		slices.ContainsFunc(s.Hosts, func(known string) bool { return hostname(known) == name }) {
		s.Handler.ServeHTTP(w, r)
		return
	}
	Refuse(w, http.StatusForbidden, fmt.Sprintf("this server does not answer to the name %.80q; use localhost, or start it with --allow-host", name))
}

func hostname(hostPort string) string {
	return strings.TrimSuffix(strings.ToLower((&url.URL{Host: hostPort}).Hostname()), ".")
}

// Causes lists what huma found wrong with a request, whose detail would otherwise say only that it failed.
func Causes(problem *huma.ErrorModel) string {
	var causes []string
	for _, cause := range problem.Errors {
		causes = append(causes, strings.TrimPrefix(cause.Location+": "+strings.TrimPrefix(cause.Message, "invalid value: "), ": "))
	}
	return strings.Join(causes, "; ")
}

// Refuse answers with an error in the form that huma's routes give.
func Refuse(w http.ResponseWriter, status int, detail string) {
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(huma.NewError(status, detail)) // a client that has left cannot be told
}
