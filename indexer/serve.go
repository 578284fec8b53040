package indexer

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

	"golang.org/x/sync/errgroup"

	"github.com/tickproof/tickproof/indexer/internal/api"
)

// grace is how long the requests in progress get once serving stops.
const grace = 3 * time.Second

// Serve follows the ledger as [Indexer.Run] does, and serves HTTP with time-outs, until the context
// ends. It then closes the listener, ends the event streams, lets other requests finish, and returns nil.
//
// On a loopback listener it answers only to IP addresses, localhost and [Options.Hosts]. Any site
// could otherwise reach it through a visitor's browser, by pointing a name of its own at 127.0.0.1.
func (x *Indexer) Serve(ctx context.Context, listener net.Listener) error {
	group, ctx := errgroup.WithContext(ctx)
	var handler http.Handler = x
	if address, ok := listener.Addr().(*net.TCPAddr); ok && address.IP.IsLoopback() {
		handler = onlyKnownHosts(handler, x.options.Hosts)
	}
	server := &http.Server{
		Handler:           handler,
		BaseContext:       func(net.Listener) context.Context { return api.WithStop(ctx) },
		ErrorLog:          slog.NewLogLogger(x.options.Log.Handler(), slog.LevelError),
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       30 * time.Second,
		WriteTimeout:      time.Minute,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
	}
	group.Go(func() error { return x.Run(ctx) })
	group.Go(func() error {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	group.Go(func() error {
		<-ctx.Done()
		waiting, cancel := context.WithTimeout(context.WithoutCancel(ctx), grace)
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
		host := hostname(r.Host)
		_, notAddress := netip.ParseAddr(host)
		if notAddress == nil || strings.HasSuffix("."+host, ".localhost") ||
			slices.ContainsFunc(hosts, func(known string) bool { return hostname(known) == host }) {
			next.ServeHTTP(w, r)
			return
		}
		api.Refuse(w, http.StatusForbidden, fmt.Sprintf("this server does not answer to the name %.80q; use localhost, or start it with --allow-host", host))
	})
}

func hostname(hostPort string) string {
	return strings.TrimSuffix(strings.ToLower((&url.URL{Host: hostPort}).Hostname()), ".")
}
