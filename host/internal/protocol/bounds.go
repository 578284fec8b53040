package protocol

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tickproof/tickproof/netplay"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// The deadlines that a player accepts. Shorter periods are traps; longer ones, and a far JoinBy,
// bind the player to watch the ledger for as long.
const (
	MinPeriod = time.Minute
	MaxPeriod = 7 * 24 * time.Hour
	MaxJoin   = 24 * time.Hour // from now, by the player's own clock
)

// The limits of what messages hold.
const (
	MinSeats     = 2
	MaxSeats     = 8
	MaxDelay     = 60        // ticks
	MaxRate      = 1000      // ticks a second
	MaxTimeoutMS = 3_600_000 // an hour
	MaxSignal    = 8 << 10   // bytes
	MaxSTUN      = 4         // servers; a mesh takes no more

	maxVoucher = 64 // felts
	maxName    = 256
	maxChunks  = 1 << 20
	maxBits    = 32
)

// The statuses of [Ended].
const (
	Decided   = "decided"
	Forfeited = "forfeited"
	Abandoned = "abandoned"
	Closed    = "closed" // the room is gone, though the ledger has not ended its match
)

func within(name string, n, low, high int) error {
	if n < low || n > high {
		return fmt.Errorf("%s: %d is outside %d..%d", name, n, low, high)
	}
	return nil
}

func checkRound(round int) error   { return within("round", round, 0, terms.MaxRounds-1) }
func checkMember(member int) error { return within("member", member, 0, netplay.MaxMembers-1) }

func checkResult(winner world.Winner, ticks int) error {
	return cmp.Or(within("winner", int(winner), int(world.Nobody), terms.MaxSeats-1), within("ticks", ticks, 0, sim.MaxTicks))
}

func (Challenge) check() error   { return nil }
func (Lobby) check() error       { return nil }
func (Refused) check() error     { return nil }
func (Quit) check() error        { return nil }
func (m Call) check() error      { return checkRound(m.Round) }
func (m Secret) check() error    { return checkRound(m.Round) }
func (m Stall) check() error     { return checkRound(m.Round) }
func (m Signature) check() error { return checkRound(m.Round) }

func (m Hello) check() error {
	if !word.MatchString(m.Ticket) {
		return errors.New("ticket: want 1 to 64 letters, digits, - or _")
	}
	return nil
}

func (m Welcome) check() error {
	s := m.Settings
	err := cmp.Or(checkMember(m.Member), within("the length of game", len(m.Game), 1, maxName),
		within("seats", s.Seats, MinSeats, MaxSeats), within("delay", s.Delay, 0, MaxDelay),
		within("rate", s.Rate, 0, MaxRate), within("timeoutMs", s.TimeoutMS, 0, MaxTimeoutMS))
	if m.Member == s.Seats {
		return fmt.Errorf("member: %d is the host", m.Member)
	}
	if m.UDP != nil {
		err = cmp.Or(err, within("the length of relay", len(m.UDP.Relay), 1, maxName), within("STUN servers", len(m.UDP.STUN), 0, MaxSTUN))
	}
	return err
}

func (m Offer) check() error {
	return cmp.Or(within("seats", len(m.Terms.Seats), MinSeats, MaxSeats), within("rounds", len(m.Terms.Starts), 1, terms.MaxRounds),
		within("setups", len(m.Setups), len(m.Terms.Starts), len(m.Terms.Starts)), within("chunkBits", m.ChunkBits, 1, maxBits))
}

func (m Accept) check() error {
	return cmp.Or(within("seat", m.Join.Seat, 0, MaxSeats-1), within("commitments", len(m.Join.Commitments), 1, terms.MaxRounds),
		within("the length of voucher", len(m.Join.Voucher), 0, maxVoucher))
}

func (m Roster) check() error {
	err := within("seats", len(m.Seats), MinSeats, MaxSeats)
	for _, seat := range m.Seats {
		err = cmp.Or(err, seat.check())
	}
	return err
}

func (m Ask) check() error {
	return cmp.Or(checkRound(m.Ask.Round), within("seat", m.Ask.Seat, 0, MaxSeats-1))
}

func (m Begin) check() error {
	return cmp.Or(checkRound(m.Round), within("secrets", len(m.Secrets), MinSeats, MaxSeats),
		within("spectators", len(m.Spectators), 0, netplay.MaxMembers-1-len(m.Secrets)))
}

func (m Signed) check() error {
	t := m.Transcript
	return cmp.Or(checkRound(t.Round), within("secrets", len(t.Secrets), MinSeats, MaxSeats),
		within("players", len(t.Players), 0, len(t.Secrets)), checkResult(m.Winner, m.Ticks))
}

func (m Progress) check() error {
	return cmp.Or(checkRound(m.Round), within("total", m.Total, 0, maxChunks), within("done", m.Done, 0, m.Total))
}

func (m Settled) check() error { return cmp.Or(checkRound(m.Round), checkResult(m.Winner, m.Ticks)) }

func (m Ended) check() error {
	if !slices.Contains([]string{Decided, Forfeited, Abandoned, Closed}, m.Status) {
		return fmt.Errorf("status: %.40q is not a way to end", m.Status)
	}
	return checkResult(m.Winner, 0)
}

func (m Signal) check() error {
	return cmp.Or(checkMember(m.Member), within("the length of data", len(m.Data), 1, MaxSignal))
}
