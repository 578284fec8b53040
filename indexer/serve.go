package indexer

import (
	"context"
	"net"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tickproof/tickproof/indexer/internal/api"
	"github.com/tickproof/tickproof/internal/httpserve"
)

// Serve follows the ledger as [Indexer.Run] does, and serves HTTP with time-outs, until the context
// ends. It then closes the listener, ends the event streams, lets other requests finish, and returns nil.
// On a loopback listener it answers only to IP addresses, localhost and [Options.Hosts].
func (x *Indexer) Serve(ctx context.Context, listener net.Listener) error {
	group, ctx := errgroup.WithContext(ctx)
	server := httpserve.Server{Handler: x, Base: api.WithStop(ctx), Hosts: x.options.Hosts, Reply: time.Minute, Log: x.options.Log}
	group.Go(func() error { return x.Run(ctx) })
	group.Go(func() error { return server.Serve(ctx, listener) })
	return group.Wait()
}
