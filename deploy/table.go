package deploy

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// A Table is a match whose players are all in this process, as in a demo or a test. It makes
// their keys and signs for them. For each round: play [Table.Next], [Table.Post] the transcript,
// prove it, and [Table.Settle]; until [Table.Match] is over. It is not safe for concurrent use.
type Table struct {
	ledger  Ledger
	game    world.Definition
	setups  []json.RawMessage
	players []terms.PrivateKey
	secret  func(round, seat int) terms.Secret // nil for the keys' own
	match   Match
}

// TableOptions change a table's terms. Each zero value takes a default.
type TableOptions struct {
	Players   int               // by default, every seat
	Setups    []json.RawMessage // one for each round; by default the game's own, enough for someone to win unless rounds are drawn
	Deadlines terms.Deadlines   // by default, [terms.DefaultDeadlines]

	// Secret fixes each player's secret for each round, and so the seeds. By default they cannot be foreseen.
	Secret func(round, seat int) terms.Secret
}

// A Deal is what a round starts from.
type Deal struct {
	Round   int
	Setup   json.RawMessage
	Players int
	Seed    uint32
}

// OpenTable registers the game, opens a match, and joins a new player to each seat.
func OpenTable(ctx context.Context, ledger Ledger, program *circuits.Program, key *circuits.VerifyingKey, options TableOptions) (*Table, error) {
	registration, err := NewRegistration(program, key)
	if err != nil {
		return nil, err
	}
	return openTable(ctx, ledger, program.Game(), registration, options)
}

func openTable(ctx context.Context, ledger Ledger, game world.Definition, registration Registration, options TableOptions) (_ *Table, err error) {
	if err := registration.Validate(); err != nil {
		return nil, err
	}
	if err := options.complete(ctx, ledger, game, registration.Description); err != nil {
		return nil, err
	}
	table := &Table{ledger: ledger, game: game, setups: options.Setups, secret: options.Secret}
	draft := terms.Terms{Key: registration.Game().Key, Deadlines: options.Deadlines}
	for range options.Players {
		player := terms.NewPrivateKey()
		table.players = append(table.players, player)
		draft.Seats = append(draft.Seats, terms.Seat{Key: player.Public()})
	}
	if draft.Game, err = ledger.Register(ctx, registration); err != nil {
		return nil, err
	}
	agreed, err := terms.New(table.game, table.setups, draft)
	if err != nil {
		return nil, err
	}
	if err := table.open(ctx, agreed); err != nil {
		return nil, err
	}
	return table, nil
}

func (o *TableOptions) complete(ctx context.Context, ledger Ledger, game world.Definition, d *world.Description) (err error) {
	if o.Players == 0 {
		o.Players = d.Seats
	}
	if o.Players < d.MinPlayers || o.Players > d.Seats {
		return fmt.Errorf("%w: %d players: %s takes %d to %d", terms.ErrInvalid, o.Players, d.Name, d.MinPlayers, d.Seats)
	}
	if o.Deadlines == (terms.Deadlines{}) {
		now, err := ledger.Now(ctx)
		if err != nil {
			return err
		}
		o.Deadlines = terms.DefaultDeadlines(now)
	}
	if len(o.Setups) == 0 {
		o.Setups, err = terms.Setups(game, min((d.Wins-1)*o.Players+1, terms.MaxRounds))
	}
	return err
}

func (t *Table) open(ctx context.Context, agreed terms.Terms) (err error) {
	if err := t.ledger.Open(ctx, agreed); err != nil {
		return err
	}
	id := agreed.ID()
	for seat, player := range t.players {
		join := terms.Join{Match: id, Seat: seat}
		for round := range t.setups {
			join.Commitments = append(join.Commitments, t.reveal(id, round, seat).Commitment())
		}
		join.Signature = player.Sign(terms.SeatMessage(t.ledger.Chain(), id, seat, join.Commitments))
		if err := t.ledger.Join(ctx, join); err != nil {
			return err
		}
	}
	t.match, err = t.ledger.Match(ctx, id)
	return err
}

func (t *Table) reveal(match terms.MatchID, round, seat int) terms.Reveal {
	secret := t.players[seat].Secret(t.ledger.Chain(), match, round)
	if t.secret != nil {
		secret = t.secret(round, seat)
	}
	return terms.Reveal{Match: match, Round: round, Seat: seat, Secret: secret}
}

// Match returns the match as it stood when it opened or a round last settled.
func (t *Table) Match() Match { return t.match }

// Next returns what the current round starts from, or [ErrMatchOver].
func (t *Table) Next() (Deal, error) {
	if t.match.Over() {
		return Deal{}, ErrMatchOver
	}
	round := t.unsigned()
	return Deal{round.Round, t.setups[round.Round], len(t.players), round.Seed()}, nil
}

// Post has every player sign the current round's inputs, up to the end of the round, and posts
// their hash. It is optional, and gains the proving period.
func (t *Table) Post(ctx context.Context, transcript *sim.Transcript) error {
	deal, err := t.Next()
	if err != nil {
		return err
	}
	hash, err := t.hash(deal, transcript)
	if err != nil {
		return fmt.Errorf("round %d: %w", deal.Round, err)
	}
	signed, err := t.sign(hash)
	if err != nil {
		return err
	}
	return t.ledger.Post(ctx, signed)
}

// hash refuses a transcript that could never settle, as posting it would lose the round.
func (t *Table) hash(deal Deal, transcript *sim.Transcript) (terms.Hash, error) {
	description, err := t.game.Describe()
	if err != nil {
		return terms.Hash{}, err
	}
	dealt, err := t.game.Boot(deal.Setup, deal.Players, deal.Seed)
	if err != nil {
		return terms.Hash{}, err
	}
	machine, inputs, err := t.game.Load(transcript)
	if err != nil {
		return terms.Hash{}, err
	}
	if transcript.Seed != deal.Seed || !slices.Equal(machine.Values(), dealt.Values()) {
		return terms.Hash{}, fmt.Errorf("the transcript has another setup, seed or number of players: %w", terms.ErrWrongStart)
	}
	for tick, row := range inputs {
		if machine.Step(row); machine.Round().Over {
			return terms.TranscriptHash(description, inputs[:tick+1])
		}
	}
	return terms.Hash{}, fmt.Errorf("the transcript stops after %d ticks: %w", len(inputs), terms.ErrNotOver)
}

// Settle has every player sign the inputs that the proof is of, and settles the current round.
func (t *Table) Settle(ctx context.Context, proof *circuits.Proof) error {
	if t.match.Over() {
		return ErrMatchOver
	}
	signed, err := t.sign(proof.Outcome.Transcript)
	if err != nil {
		return err
	}
	if err := t.ledger.Settle(ctx, NewSettlement(signed, proof)); err != nil {
		return err
	}
	match, err := t.ledger.Match(ctx, signed.Match)
	if err == nil {
		t.match = match
	}
	return err
}

func (t *Table) unsigned() terms.SignedTranscript {
	round := terms.SignedTranscript{Match: t.match.Terms.ID(), Round: len(t.match.Rounds)}
	for seat := range t.players {
		round.Secrets = append(round.Secrets, t.reveal(round.Match, round.Round, seat).Secret)
	}
	return round
}

func (t *Table) sign(transcript terms.Hash) (terms.SignedTranscript, error) {
	round := t.unsigned()
	round.Transcript = transcript
	for _, player := range t.players {
		if err := round.Sign(t.ledger.Chain(), t.match.Terms, player); err != nil {
			return terms.SignedTranscript{}, err
		}
	}
	return round, nil
}
