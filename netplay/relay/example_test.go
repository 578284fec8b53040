package relay_test

import (
	"fmt"

	"github.com/tickproof/tickproof/netplay"
	"github.com/tickproof/tickproof/netplay/relay"
)

// Members in one process need no socket. For members on UDP, see package udp.
func Example() {
	server := relay.New(relay.Options{})
	room := server.Open()
	defer room.Close()

	var inbox netplay.Inbox
	detach := room.Attach(1, inbox.Put)
	defer detach()
	room.Send(0, netplay.Set(0).With(1), []byte("hello"))

	buffer := make([]byte, netplay.MaxPacket)
	fmt.Printf("%s, %d delivered\n", buffer[:inbox.Receive(buffer)], server.Stats().Delivered)
	// Output: hello, 1 delivered
}
