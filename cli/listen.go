package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"
	"syscall"
)

// An address is a flag with a host and a port.
type address string

func (a *address) String() string { return string(*a) }
func (a *address) Type() string   { return "address" }

func (a *address) Set(value string) error {
	_, port, err := net.SplitHostPort(value)
	if _, outOfRange := strconv.ParseUint(port, 10, 16); err != nil || outOfRange != nil {
		return errors.New("want a host and a port from 0 to 65535, such as " + defaultListen)
	}
	*a = address(value)
	return nil
}

func listen(ctx context.Context, address string) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil, fmt.Errorf("%s: the port is in use; stop what listens there, or give another --listen, such as 127.0.0.1:0 for any free port", address)
	} else if err != nil {
		return nil, fmt.Errorf("%w; give another --listen", err)
	}
	return listener, nil
}

func siteURL(listener net.Listener) string {
	if address, ok := listener.Addr().(*net.TCPAddr); ok && address.IP.IsUnspecified() {
		return fmt.Sprintf("http://localhost:%d/", address.Port)
	}
	return "http://" + listener.Addr().String() + "/"
}
