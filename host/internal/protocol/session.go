package protocol

import (
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/tickproof/tickproof/netplay"
	"github.com/tickproof/tickproof/terms"
)

// SessionID names one round of one match to netplay, so that its packets count in no other.
func SessionID(chain terms.Felt, match terms.MatchID, round int) [32]byte {
	return sha256.Sum256(fmt.Appendf(nil, "tickproof.session %v %v %v %d", chain, match.Game, match.Instance, round))
}

// Session returns what every member's session of a round is given alike. Each adds its own Self and Key.
func (s Settings) Session(chain terms.Felt, t terms.Terms, roster Roster, begin Begin) netplay.Options {
	options := netplay.Options{
		ID: SessionID(chain, t.ID(), begin.Round), Lockstep: s.Lockstep, Delay: s.Delay, Rate: s.Rate, Timeout: time.Duration(s.TimeoutMS) * time.Millisecond,
	}
	add := func(role netplay.Role, key terms.Hash) {
		options.Members = append(options.Members, netplay.Member{Role: role, Key: netplay.PublicKey(key)})
	}
	for _, seat := range roster.Seats {
		add(netplay.Player, seat.Netplay.Key)
	}
	if t.Referee.IsZero() {
		add(netplay.Spectator, roster.Host.Key)
	} else {
		add(netplay.Referee, roster.Host.Key)
	}
	for _, key := range begin.Spectators {
		add(netplay.Spectator, key)
	}
	return options
}
