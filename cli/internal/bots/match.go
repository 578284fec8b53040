// Package bots takes a match between bots through a ledger. All that the players choose follows from
// one seed, even their private keys, so nothing of worth may depend on such a match.
package bots

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// joinBy is the start of the year 2200. It is part of the instance id, so it cannot follow the clock.
const joinBy = 7_258_118_400

// A Match is open on a ledger, with a bot in every seat.
type Match struct {
	ID      terms.MatchID
	Rematch int // how many matches of its seed were taken already

	ledger      deploy.Ledger
	game        world.Definition
	description *world.Description
	seed        uint64
	players     []terms.PrivateKey
	setups      []json.RawMessage
	terms       terms.Terms
}

// A Claim reports whether the caller may have a match that the ledger does not know yet.
// A ledger cannot decide that, since opening the same terms twice succeeds twice.
type Claim func(terms.MatchID) (free bool, err error)

// Open registers the game, opens the seed's first match that is not taken, and joins every bot.
// It is the best of 2·Wins-1 rounds, on the game's setups in turn.
func Open(ctx context.Context, ledger deploy.Ledger, program *circuits.Program, key *circuits.VerifyingKey, seed uint64, claim Claim) (*Match, error) {
	registration, err := deploy.NewRegistration(program, key)
	if err != nil {
		return nil, err
	}
	address, err := ledger.Register(ctx, registration)
	if err != nil {
		return nil, err
	}
	m := &Match{ledger: ledger, game: program.Game(), description: registration.Description, seed: seed}
	if err := m.draft(address, key.Hash()); err != nil {
		return nil, err
	}
	if err := m.chooseNonce(ctx, claim); err != nil {
		return nil, err
	}
	if err := ledger.Open(ctx, m.terms); err != nil {
		return nil, err
	}
	for seat := range m.players {
		if err := ledger.Join(ctx, m.join(seat)); err != nil {
			return nil, err
		}
	}
	return m, nil
}

// derive returns 248 bits, which fit both a felt and a private key.
func (m *Match) derive(purpose string, index int) []byte {
	sum := sha256.Sum256(fmt.Appendf(nil, "tickproof.demo %d %s %d", m.seed, purpose, index))
	return sum[1:]
}

func (m *Match) draft(address terms.Felt, key terms.Hash) (err error) {
	draft := terms.Terms{Game: address, Key: key, Deadlines: terms.DefaultDeadlines(0)}
	draft.Deadlines.JoinBy = joinBy
	for seat := range m.description.Seats {
		player, err := terms.ParsePrivateKey(fmt.Sprintf("%#x", m.derive("key", seat)))
		if err != nil {
			return err
		}
		m.players, draft.Seats = append(m.players, player), append(draft.Seats, terms.Seat{Key: player.Public()})
	}
	if m.setups, err = terms.Setups(m.game, min(2*m.description.Wins-1, terms.MaxRounds)); err != nil {
		return err
	}
	m.terms, err = terms.New(m.game, m.setups, draft)
	return err
}

func (m *Match) chooseNonce(ctx context.Context, claim Claim) error {
	for ; ; m.Rematch++ {
		m.terms.Nonce = terms.NewFelt(uint64(m.Rematch) + 1) // the keys already tell seeds apart
		m.ID = m.terms.ID()
		if _, err := m.ledger.Match(ctx, m.ID); err == nil {
			continue
		} else if !errors.Is(err, deploy.ErrUnknownMatch) {
			return err
		}
		if free, err := claim(m.ID); free || err != nil {
			return err
		}
	}
}

// reveal leaves the chain id out of a secret. Each embedded ledger has a random one, which would change the play.
func (m *Match) reveal(round, seat int) terms.Reveal {
	return terms.Reveal{Match: m.ID, Round: round, Seat: seat, Secret: m.players[seat].Secret(terms.Felt{}, m.ID, round)}
}

func (m *Match) join(seat int) terms.Join {
	join := terms.Join{Match: m.ID, Seat: seat}
	for round := range m.setups {
		join.Commitments = append(join.Commitments, m.reveal(round, seat).Commitment())
	}
	join.Signature = m.players[seat].Sign(terms.SeatMessage(m.ledger.Chain(), m.ID, seat, join.Commitments))
	return join
}

// A Round is played to its end, and signed by every bot.
type Round struct {
	Transcript *sim.Transcript
	signed     terms.SignedTranscript
}

// Play plays a round from the seed that the bots' secrets give. It does not touch the ledger.
func (m *Match) Play(round int) (*Round, error) {
	signed := terms.SignedTranscript{Match: m.ID, Round: round}
	for seat := range m.players {
		signed.Secrets = append(signed.Secrets, m.reveal(round, seat).Secret)
	}
	transcript, err := m.game.PlayBots(m.setups[round], len(m.players), signed.Seed(), binary.BigEndian.Uint64(m.derive("bots", round)))
	if err != nil {
		return nil, err
	}
	_, inputs, err := m.game.Load(transcript)
	if err != nil {
		return nil, err
	}
	if signed.Transcript, err = terms.TranscriptHash(m.description, inputs); err != nil {
		return nil, err
	}
	for _, player := range m.players {
		if err := signed.Sign(m.ledger.Chain(), m.terms, player); err != nil {
			return nil, err
		}
	}
	return &Round{transcript, signed}, nil
}

// Post fixes a round's signed transcript hash on the ledger, which gains time to prove it.
func (m *Match) Post(ctx context.Context, round *Round) error {
	return m.ledger.Post(ctx, round.signed)
}

// Settle gives the ledger a round with its proof.
func (m *Match) Settle(ctx context.Context, round *Round, proof *circuits.Proof) error {
	return m.ledger.Settle(ctx, deploy.NewSettlement(round.signed, proof))
}
