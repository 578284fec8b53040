package udp

import (
	"context"
	"time"

	"github.com/pion/ice/v4"
	"golang.org/x/time/rate"

	"github.com/tickproof/tickproof/netplay/internal/datagram"
	"github.com/tickproof/tickproof/netplay/internal/wire"
)

// answerTimeout covers the other side's pause and its gathering.
const answerTimeout = 6 * time.Second

// attempt runs one ICE agent, on new sockets, until its route fails or the
// member asks for another. It reports whether it had a route. Whatever goes
// wrong, the relay goes on carrying the packets.
func (l *link) attempt(ctx context.Context) (connected bool) {
	request := l.request
	l.request = nil
	agent, err := l.mesh.finder.newAgent()
	if err != nil {
		return false
	}
	defer func() { _ = agent.GracefulClose() }()

	own, ok := gather(ctx, agent)
	if !ok {
		return false
	}
	start := agent.StartAccept
	if l.calls() {
		start = agent.StartDial
		if request = l.call(ctx, own); request == nil {
			return false
		}
	} else {
		own.Kind, own.Offer, l.taken = answer, request.User, request.User
		l.tell(own)
	}

	ctx, end := context.WithCancel(ctx)
	defer end()
	selected := make(chan struct{}, 1)
	err = agent.OnConnectionStateChange(func(state ice.ConnectionState) {
		switch state {
		case ice.ConnectionStateConnected:
			select {
			case selected <- struct{}{}:
			default:
			}
		case ice.ConnectionStateDisconnected, ice.ConnectionStateFailed:
			end()
		default:
		}
	})
	if err != nil {
		return false
	}
	introduce(agent, l.mesh.finder.candidates(*request))
	conn, err := start(request.User, request.Password)
	if err != nil {
		return false
	}
	l.mesh.running.Go(func() { l.read(conn) })
	return l.hold(ctx, agent, conn, selected)
}

// gather finds this side's addresses.
func gather(ctx context.Context, agent *ice.Agent) (signal, bool) {
	ctx, done := context.WithCancel(ctx)
	defer done()
	err := agent.OnCandidate(func(candidate ice.Candidate) {
		if candidate == nil {
			done()
		}
	})
	if err != nil || agent.GatherCandidates() != nil {
		return signal{}, false
	}
	<-ctx.Done()
	own, err := describe(agent)
	return own, err == nil
}

// introduce gives an agent the other side's addresses, and waits a moment for
// it to take them in. It would rank a local address that it first met in a
// check no higher than a detour through the NAT.
func introduce(agent *ice.Agent, candidates []ice.Candidate) {
	for _, candidate := range candidates {
		_ = agent.AddRemoteCandidate(candidate) // the others may still do
	}
	for range 100 {
		if known, err := agent.GetRemoteCandidates(); err != nil || len(known) >= len(candidates) {
			return
		}
		time.Sleep(time.Millisecond)
	}
}

// call makes an offer and returns its answer, or nil if none comes.
func (l *link) call(ctx context.Context, own signal) *signal {
	if ctx.Err() != nil {
		return nil
	}
	own.Kind = offer
	l.tell(own)
	repeated := false
	for timeout := time.After(answerTimeout); ; {
		select {
		case s := <-l.signals:
			switch {
			case s.Kind == answer && s.Offer == own.User:
				l.request = nil
				return &s
			case s.Kind == ready && !repeated: // it may have come too late for the offer
				repeated = true
				l.tell(own)
			default:
				l.note(s)
			}
		case <-timeout:
			return nil
		case <-ctx.Done():
			return nil
		}
	}
}

// hold sends directly from when ICE has selected a pair until the attempt ends.
func (l *link) hold(ctx context.Context, agent *ice.Agent, conn *ice.Conn, selected <-chan struct{}) (connected bool) {
	defer l.path.Store(nil)
	for {
		select {
		case <-selected:
			if pair, err := agent.GetSelectedCandidatePair(); err == nil && pair != nil {
				route := Direct
				if ip := addressOf(pair.Remote).Addr(); ip.IsPrivate() || ip.IsLoopback() {
					route = LAN
				}
				l.path.Store(&path{conn, route})
				connected = true
			}
		case s := <-l.signals:
			if l.note(s) {
				return connected
			}
		case <-ctx.Done():
			return connected
		}
	}
}

// read takes in a member's packets until the agent closes. One in another's
// name would take up that member's share of the inbox.
func (l *link) read(conn *ice.Conn) {
	buffer := make([]byte, datagram.ReadSize)
	limit := rate.NewLimiter(datagram.Rate, datagram.Rate)
	for {
		n, err := conn.Read(buffer)
		if err != nil {
			return
		}
		if limit.Allow() && !wire.Misnamed(buffer[:n], l.member) {
			l.mesh.inbox.Put(buffer[:n])
		}
	}
}
