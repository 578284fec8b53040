package client

import (
	"context"
	"errors"
)

// connect has no WebSocket to offer in a browser, as net/http would double the module's size.
func connect(context.Context, string) (Socket, error) {
	return nil, errors.New("in a browser, a client needs Options.Connect")
}
