package abi

import (
	"math"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/terms"
)

// Open returns the calldata of `open`.
func Open(t terms.Terms) ([]terms.Felt, error) {
	key, err := t.Key.Felt()
	if err != nil {
		return nil, err
	}
	w := writer{t.Game, key}
	w.count(len(t.Seats))
	for _, seat := range t.Seats {
		w.felt(seat.Key.Felt, seat.Account)
	}
	w.felt(t.Referee.Felt)
	w.count(len(t.Starts))
	for _, start := range t.Starts {
		w.hash(start)
	}
	for _, seconds := range []int64{t.Deadlines.JoinBy, t.Deadlines.Play, t.Deadlines.Prove, t.Deadlines.Secret} {
		w.uint(uint64(seconds))
	}
	return append(w, t.Nonce), nil
}

// Join returns the calldata of `join`.
func Join(join terms.Join) []terms.Felt {
	w := writer{join.Match.Instance}
	w.count(join.Seat)
	w.span(join.Commitments)
	w.signature(join.Signature)
	w.span(join.Voucher)
	return w
}

// Give returns the calldata of `give`.
func Give(reveal terms.Reveal) []terms.Felt {
	w := writer{reveal.Match.Instance}
	w.count(reveal.Round)
	w.count(reveal.Seat)
	return append(w, reveal.Secret.Felt)
}

// Ask returns the calldata of `ask`.
func Ask(ask terms.Ask) []terms.Felt {
	w := writer(Give(ask.Reveal))
	w.signature(ask.Signature)
	return w
}

// Post returns the calldata of `post`.
func Post(s terms.SignedTranscript) []terms.Felt {
	w := writer{s.Match.Instance}
	w.count(s.Round)
	w.hash(s.Transcript)
	w.secrets(s.Secrets)
	w.count(len(s.Players))
	for _, signature := range s.Players {
		w.signature(signature)
	}
	w.signature(s.Referee)
	return w
}

// Settle returns the calldata of `settle`, for a batch that follows so many earlier chunks.
func Settle(s deploy.Settlement, layout Layout, earlier int, batch []terms.Felt) []terms.Felt {
	w := writer(Post(s.SignedTranscript))
	w.uint(min(uint64(s.Winner+1), math.MaxUint16)) // no circuit proves the largest
	w.count(s.Ticks)
	layout.write(&w)
	layout.writeValues(&w, s.Posted)
	w.count(earlier)
	return append(w, batch...)
}

// A Waypoint is a place in a round's chain: after so many chunks, under a seed.
type Waypoint struct {
	Instance terms.Felt
	Round    int
	Seed     uint32
	Chunks   int
}

func (p Waypoint) start() writer {
	w := writer{p.Instance}
	w.count(p.Round)
	w.uint(uint64(p.Seed))
	w.count(p.Chunks)
	return w
}

// Advance returns the calldata of `advance`, for a batch that starts at the waypoint.
func (p Waypoint) Advance(batch []terms.Felt) []terms.Felt { return append(p.start(), batch...) }

// HasReached returns the calldata of `has_reached`.
func (p Waypoint) HasReached(link terms.Hash) []terms.Felt {
	w := p.start()
	w.hash(link)
	return w
}
