package udp

import (
	"fmt"
	"net"
	"net/netip"
	"strings"
	"sync/atomic"
	"time"

	"github.com/pion/ice/v4"
	"github.com/pion/logging"
	"github.com/pion/stun/v4"
	"github.com/pion/transport/v5"
)

const (
	maxSTUN = 4
	// maxRemotes bounds the addresses that one attempt tries, with those that
	// it learns from the other side's checks.
	maxRemotes = 4 * maxCandidates
	// firstPort keeps a member from aiming checks at a system's services.
	firstPort = 1024

	gatherTimeout = 1500 * time.Millisecond
	checkInterval = 200 * time.Millisecond
	checkTimeout  = 5 * time.Second
	// lanHeadStart is how long a route through a NAT waits for a local one to do better.
	lanHeadStart = 500 * time.Millisecond
	// quietTimeout ends a route within the second that a session can run ahead.
	quietTimeout = 700 * time.Millisecond
)

// A finder makes the ICE agents of a mesh, and says which addresses they may use.
type finder struct {
	network  transport.Net
	loopback bool
	servers  []*stun.URI
}

func newFinder(options Options, relay netip.AddrPort) (finder, error) {
	f := finder{network: options.network, loopback: relay.Addr().IsLoopback()}
	if len(options.STUN) > maxSTUN {
		return f, fmt.Errorf("udp: %d STUN servers are too many; give at most %d", len(options.STUN), maxSTUN)
	}
	f.servers = []*stun.URI{{Scheme: stun.SchemeTypeSTUN, Proto: stun.ProtoTypeUDP, Host: relay.Addr().String(), Port: int(relay.Port())}}
	for _, server := range options.STUN {
		uri, err := stun.ParseURI("stun:" + strings.TrimPrefix(server, "stun:"))
		if err != nil {
			return f, fmt.Errorf("STUN server %q: %w; write it as HOST:PORT", server, err)
		}
		f.servers = append(f.servers, uri)
	}
	if f.loopback {
		f.servers = nil
	}
	return f, nil
}

// allows reports whether a direct route may begin or end at an address.
func (f finder) allows(ip netip.Addr) bool {
	if f.loopback {
		return ip.IsLoopback() && ip.Zone() == ""
	}
	return ip.IsGlobalUnicast() && ip.Zone() == "" // private too, but not link-local
}

func (f finder) allowsIP(ip net.IP) bool {
	address, _ := netip.AddrFromSlice(ip)
	return f.allows(address)
}

func (f finder) newAgent() (*ice.Agent, error) {
	var remotes atomic.Int64
	options := []ice.AgentOption{
		ice.WithNet(f.network),
		ice.WithLoggerFactory(&logging.DefaultLoggerFactory{DefaultLogLevel: logging.LogLevelDisabled}),
		ice.WithMulticastDNSMode(ice.MulticastDNSModeDisabled),
		ice.WithNetworkTypes([]ice.NetworkType{ice.NetworkTypeUDP4, ice.NetworkTypeUDP6}),
		ice.WithCandidateTypes([]ice.CandidateType{ice.CandidateTypeHost, ice.CandidateTypeServerReflexive}),
		ice.WithUrls(f.servers),
		ice.WithIPFilter(f.allowsIP),
		ice.WithRemoteIPFilter(func(ip net.IP) bool { return f.allowsIP(ip) && remotes.Add(1) <= maxRemotes }),
		ice.WithSTUNGatherTimeout(gatherTimeout),
		ice.WithCheckInterval(checkInterval),
		ice.WithMaxBindingRequests(uint16(checkTimeout / checkInterval)),
		ice.WithSrflxAcceptanceMinWait(lanHeadStart),
		ice.WithPrflxAcceptanceMinWait(lanHeadStart),
		ice.WithKeepaliveInterval(checkInterval),
		ice.WithDisconnectedTimeout(quietTimeout),
		ice.WithFailedTimeout(checkTimeout),
	}
	if f.loopback {
		options = append(options, ice.WithIncludeLoopback())
	}
	return ice.NewAgentWithOptions(options...)
}

// describe returns an agent's credentials and addresses, public ones first if there are too many.
func describe(agent *ice.Agent) (s signal, err error) {
	if s.User, s.Password, err = agent.GetLocalUserCredentials(); err != nil {
		return s, err
	}
	candidates, err := agent.GetLocalCandidates()
	for _, candidate := range candidates {
		if candidate.Type() == ice.CandidateTypeHost {
			s.Local = append(s.Local, addressOf(candidate))
		} else if len(s.Public) < maxCandidates/3 {
			s.Public = append(s.Public, addressOf(candidate))
		}
	}
	s.Local = s.Local[:min(len(s.Local), maxCandidates-len(s.Public))]
	return s, err
}

// candidates returns those of a member's addresses that may be tried.
func (f finder) candidates(s signal) (candidates []ice.Candidate) {
	for kind, addresses := range map[ice.CandidateType][]netip.AddrPort{ice.CandidateTypeHost: s.Local, ice.CandidateTypeServerReflexive: s.Public} {
		for _, address := range addresses {
			if !f.allows(address.Addr()) || address.Port() < firstPort {
				continue
			}
			if candidate, err := newCandidate(kind, address.Addr().Unmap().String(), int(address.Port())); err == nil {
				candidates = append(candidates, candidate)
			}
		}
	}
	return candidates
}

func newCandidate(kind ice.CandidateType, ip string, port int) (ice.Candidate, error) {
	if kind == ice.CandidateTypeHost {
		return ice.NewCandidateHost(&ice.CandidateHostConfig{Network: "udp", Address: ip, Port: port, Component: ice.ComponentRTP})
	}
	return ice.NewCandidateServerReflexive(&ice.CandidateServerReflexiveConfig{Network: "udp", Address: ip, Port: port, Component: ice.ComponentRTP})
}

func addressOf(candidate ice.Candidate) netip.AddrPort {
	ip, _ := netip.ParseAddr(candidate.Address())
	return netip.AddrPortFrom(ip, uint16(candidate.Port()))
}
