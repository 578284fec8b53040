package host_test

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"github.com/tickproof/tickproof/deploy/embedded"
	"github.com/tickproof/tickproof/deploy/ledgertest"
	"github.com/tickproof/tickproof/host"
	"github.com/tickproof/tickproof/host/client"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// Two bots play one round through a host, which referees, proves and settles it.
func Example() {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	dir, err := os.MkdirTemp("", "host")
	check(err)
	defer func() { check(os.RemoveAll(dir)) }()
	ledger, err := embedded.Open(ctx, filepath.Join(dir, "ledger.db"))
	check(err)
	program, keys, err := ledgertest.Game()
	check(err)
	circuit, err := program.Circuit(0)
	check(err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(err)

	h, err := host.New(ctx, host.Options{
		Ledger: ledger, Games: []host.Game{{Circuit: circuit, Keys: keys}}, Dir: dir,
		URL: "http://" + listener.Addr().String(), Referee: terms.NewPrivateKey(), Log: slog.New(slog.DiscardHandler),
	})
	check(err)
	var serving, playing errgroup.Group
	serving.Go(func() error { return h.Serve(ctx, listener) })

	room, err := h.CreateRoom(ctx, host.RoomSpec{Players: 2, Rounds: 1})
	check(err)
	for _, seat := range room.Seats {
		bot, err := client.Join(ctx, client.Options{Link: seat.Link, Games: []world.Definition{program.Game()}})
		check(err)
		playing.Go(func() error { return bot.Run(nil) })
	}
	check(playing.Wait())

	room, err = h.Room(room.ID)
	check(err)
	fmt.Println(room.State, room.Status, room.Rounds[0].Settled)

	stop()
	check(serving.Wait())
	check(h.Close())
	check(ledger.Close())
	// Output: ended decided true
}
