package udp_test

import (
	"context"
	"fmt"
	"net"
	"time"

	"github.com/tickproof/tickproof/netplay"
	"github.com/tickproof/tickproof/netplay/relay"
	"github.com/tickproof/tickproof/netplay/udp"
)

func Example() {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()

	// The host runs a relay, and gives each member a ticket.
	conn, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		panic(err)
	}
	server := relay.New(relay.Options{})
	go func() { _ = server.Serve(ctx, conn) }()
	room := server.Open()
	defer room.Close()

	var meshes [2]*udp.Mesh
	for self := range meshes {
		meshes[self], err = udp.Dial(ctx, udp.Options{
			Relay:  conn.LocalAddr().String(),
			Ticket: room.Ticket(self),
			Self:   self,
			// Between machines, signals go through the lobby.
			Signal: func(to int, data []byte) { meshes[to].Signal(self, data) },
		})
		if err != nil {
			panic(err)
		}
		defer func() { _ = meshes[self].Close() }()
	}
	meshes[0].Connect(1)
	meshes[1].Connect(0)

	// Packets flow at once, while the meshes look for a shorter way.
	buffer, n := make([]byte, netplay.MaxPacket), 0
	for ; n == 0; n = meshes[1].Receive(buffer) {
		if err := meshes[0].Send(netplay.Set(0).With(1), []byte("hello")); err != nil {
			panic(err)
		}
		time.Sleep(time.Second / 60)
	}
	fmt.Printf("%s\n", buffer[:n])
	// Output: hello
}
