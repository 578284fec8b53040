package udp

import (
	"encoding/json"
	"net/netip"
	"regexp"
)

// MaxSignal is the size in bytes of the largest signal.
const MaxSignal = 2048

const (
	signalVersion = 1
	maxCandidates = 12
	signalQueue   = 8
)

// Of two members the lower calls, and the higher answers.
const (
	offer  = "offer"  // the caller begins an attempt
	answer = "answer" // the other takes it up
	ready  = "ready"  // the other is new or has lost its route, and wants an offer
)

// A signal is one member's half of an ICE handshake.
type signal struct {
	Version int    `json:"version"`
	Kind    string `json:"kind"`
	// Offer is the User of the offer that an answer takes up.
	Offer    string `json:"offer,omitempty"`
	User     string `json:"user,omitempty"`
	Password string `json:"password,omitempty"`
	// Local are the addresses of its interfaces, and Public those that STUN
	// found. They are never names, so a signal causes no look-up.
	Local  []netip.AddrPort `json:"local,omitempty"`
	Public []netip.AddrPort `json:"public,omitempty"`
}

var credential = regexp.MustCompile(`^[A-Za-z0-9+/]{4,64}$`)

func parseSignal(data []byte) (s signal, ok bool) {
	if len(data) > MaxSignal || json.Unmarshal(data, &s) != nil ||
		s.Version != signalVersion || len(s.Local)+len(s.Public) > maxCandidates {
		return signal{}, false
	}
	if s.Kind == offer || s.Kind == answer {
		return s, credential.MatchString(s.User) && credential.MatchString(s.Password)
	}
	return s, s.Kind == ready
}

func (s signal) encode() []byte {
	s.Version = signalVersion
	data, _ := json.Marshal(s) // strings and addresses always encode
	return data
}
