package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"
	"syscall"
)

// maxSTUN is how many servers a native player asks.
const maxSTUN = 4

// check finds slips in the flags before anything slow is done.
func (o venueOptions) check() error {
	if u, err := url.Parse(string(o.url)); o.url != "" &&
		(err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || u.User != nil || strings.ContainsAny(string(o.url), "?#")) {
		return misuse("--url: want where players reach this host, such as https://play.example.org or http://192.0.2.7:7420")
	}
	if o.relayAddress != "" && !reachable(string(o.relayAddress)) {
		return misuse("--relay-address: want the host and port at which players reach the relay, such as play.example.org:7420")
	}
	for _, server := range o.stun {
		if !reachable(server) || len(o.stun) > maxSTUN {
			return misuse("--stun: want a server's host and port, such as stun.example.org:3478, and at most %d servers", maxSTUN)
		}
	}
	return nil
}

// reachable reports whether an address names one host and one port.
func reachable(address string) bool {
	name, port, _ := net.SplitHostPort(address) // a malformed one has neither
	number, err := strconv.ParseUint(port, 10, 16)
	return err == nil && number != 0 && name != "" && !net.ParseIP(name).IsUnspecified()
}

// openPorts settles the URL that links start with, and opens the relay's socket.
func (a *app) openPorts(ctx context.Context, v *venue, o venueOptions) (err error) {
	listening := v.site.listener.Addr().(*net.TCPAddr)
	if o.url != "" {
		v.URL = strings.TrimRight(string(o.url), "/") + "/"
	} else if listening.IP.IsUnspecified() {
		own, _ := net.InterfaceAddrs() // without any, the notice says what to do
		var notice string
		v.URL, notice = wildcardURL(own, listening.Port)
		a.progress.Say("%s", notice)
	}
	public, err := url.Parse(v.URL)
	if err != nil {
		return err
	}
	if listening.IP.IsLoopback() && !isLoopback(public.Hostname()) && o.relay == "" && o.relayAddress == "" {
		a.progress.Say("a proxy carries no UDP, so every player will use a WebSocket; for a relay, give --relay with an address that players can reach")
		return nil
	}
	address := cmp.Or(o.relay, o.listen)
	v.relay, err = new(net.ListenConfig).ListenPacket(ctx, "udp", string(address))
	if errors.Is(err, syscall.EADDRINUSE) {
		return fmt.Errorf("%s: the UDP port is in use; stop what listens there, or give another --relay", address)
	} else if err != nil {
		return fmt.Errorf("%w; give another --relay", err)
	}
	port := strconv.Itoa(v.relay.LocalAddr().(*net.UDPAddr).Port)
	v.Relay = cmp.Or(string(o.relayAddress), net.JoinHostPort(public.Hostname(), port))
	return nil
}

func isLoopback(name string) bool {
	return strings.EqualFold(name, "localhost") || net.ParseIP(name).IsLoopback()
}

// wildcardURL guesses where others reach a server that listens on all of a machine's addresses, and says so.
func wildcardURL(own []net.Addr, port int) (site, notice string) {
	for _, address := range own {
		if network, ok := address.(*net.IPNet); ok && network.IP.To4() != nil && network.IP.IsGlobalUnicast() {
			return fmt.Sprintf("http://%v:%d/", network.IP, port),
				fmt.Sprintf("listening on every address; links name %v, so give --url if players reach this machine by another", network.IP)
		}
	}
	return fmt.Sprintf("http://localhost:%d/", port), "listening on every address, but links name localhost and work only here; give --url with the address that players reach"
}
