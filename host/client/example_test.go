package client_test

import (
	"context"
	"fmt"
	"os"

	"github.com/tickproof/tickproof/games/duel"
	"github.com/tickproof/tickproof/host/client"
	"github.com/tickproof/tickproof/world"
)

// The game's bot plays the seat of a link.
func ExampleJoin() {
	member, err := client.Join(context.Background(), client.Options{Link: os.Getenv("LINK"), Games: []world.Definition{&duel.Game}})
	if err == nil {
		err = member.Run(nil)
	}
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(member.Status().Winner, "wins")
}

func ExampleCheckLink() {
	fmt.Println(client.CheckLink("http://127.0.0.1:7420/play/"))
	// Output: the link admits nobody: it has no room and ticket after a #; want the whole link that the host gave, http://HOST/play/#ROOM.TICKET
}
