package prover

import (
	"errors"
	"fmt"
	"time"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/prover/internal/queuedb"
	"github.com/tickproof/tickproof/terms"
)

// River has four priorities, and takes the lowest first.
const (
	pressing = 1 + iota
	near
	ordinary
	spare // a round that is not signed yet, or has already settled

	pressingTime = 5 * time.Minute
	nearTime     = 20 * time.Minute
)

// A Round is one round of a match.
type Round struct {
	Chain   terms.Felt // of the match's ledger
	Terms   terms.Terms
	Number  int
	Circuit *circuits.Circuit // that the terms' key was made for

	// MaxTicks, if not 0, makes chunks shorter than the circuit allows: see [circuits.WithMaxTicks].
	MaxTicks int
}

// A RoundID names a round in a queue.
type RoundID struct {
	Chain  terms.Felt    `json:"chainId"`
	Match  terms.MatchID `json:"match"`
	Number int           `json:"number"`
}

// A KeyID names the keys that prove a round, as [circuits.KeyStore.Load] wants them.
type KeyID struct {
	Game    string     `json:"game"`
	Bits    int        `json:"chunkBits"`
	Circuit terms.Hash `json:"circuit"`
	Key     terms.Hash `json:"key"`
}

// ID returns the round's name.
func (r Round) ID() RoundID { return RoundID{r.Chain, r.Terms.ID(), r.Number} }

func (id RoundID) String() string { return fmt.Sprintf("round %d of %v", id.Number, id.Match.Instance) }

// The conditions that take [RoundID.args].
const (
	isMatch = "chain = $1 AND game = $2 AND instance = $3"
	isRound = isMatch + " AND rounds.number = $4"
)

func (id RoundID) args(more ...any) []any {
	return append([]any{id.Chain.String(), id.Match.Game.String(), id.Match.Instance.String(), id.Number}, more...)
}

func (r Round) check() error {
	switch {
	case r.Circuit == nil:
		return errors.New("the round has no circuit")
	case r.Number < 0 || r.Number >= len(r.Terms.Starts):
		return fmt.Errorf("there is no round %d in a match of %d", r.Number, len(r.Terms.Starts))
	case r.MaxTicks < 0:
		return fmt.Errorf("a chunk cannot have %d ticks", r.MaxTicks)
	}
	return r.Terms.Validate()
}

func (r Round) cutting() []circuits.ProveOption {
	if r.MaxTicks == 0 {
		return nil
	}
	return []circuits.ProveOption{circuits.WithMaxTicks(r.MaxTicks)}
}

// A held round is one whose row a transaction has locked. Whatever changes a round's chunks or jobs holds it first.
type held struct {
	tx       queuedb.Tx
	id       int64
	keys     KeyID
	priority int
	job      *int64 // nil until it is signed
}

const heldColumns = "id, keys, priority, job"

func (h *held) into() []any { return []any{&h.id, queuedb.JSON(&h.keys), &h.priority, &h.job} }

// enter makes a round's row if there is none, and holds it. Until the round is signed, that also puts off its expiry.
func enter(tx queuedb.Tx, r Round) (*held, error) {
	h, keys := &held{tx: tx}, KeyID{r.Circuit.Name(), r.Circuit.Bits(), r.Circuit.Hash(), r.Terms.Key}
	_, err := tx.Get(`INSERT INTO rounds (chain, game, instance, number, keys, priority, expires) VALUES ($1, $2, $3, $4, $5, $6, {clock} + $7)
		ON CONFLICT (chain, game, instance, number) DO UPDATE
		SET keys = excluded.keys, expires = CASE WHEN rounds.job IS NULL THEN excluded.expires END RETURNING `+heldColumns,
		r.ID().args(queuedb.JSON(&keys), spare, 1000*r.Terms.Deadlines.Play), h.into()...)
	return h, err
}

// holding runs work on the round that a condition finds, if it finds one.
func holding(tx queuedb.Tx, condition string, args []any, work func(*held) error) error {
	h := &held{tx: tx}
	if found, err := tx.Get("SELECT "+heldColumns+" FROM rounds WHERE "+condition+" {lock}", args, h.into()...); !found || err != nil {
		return err
	}
	return work(h)
}

// rank gives all of the round's unfinished jobs a priority.
func (h *held) rank(priority int) error {
	if priority == h.priority {
		return nil
	}
	h.priority = priority
	if err := h.tx.Exec("UPDATE rounds SET priority = $2 WHERE id = $1", h.id, priority); err != nil {
		return err
	}
	return h.tx.Exec("UPDATE river_job SET priority = $2 WHERE state <> 'completed' AND id IN ("+jobsOfRound+")", h.id, priority)
}

const jobsOfRound = "SELECT job FROM chunks WHERE round = $1 UNION ALL SELECT job FROM rounds WHERE id = $1"

// wake has the round's settlement look at it again at once.
func (h *held) wake() error {
	return h.tx.Exec("UPDATE rounds SET woken = TRUE WHERE id = $1 AND job IS NOT NULL", h.id)
}

// forget deletes the round, with its chunks and its jobs. A worker that has one of them stops.
func (h *held) forget() error {
	for _, statement := range []string{
		"DELETE FROM river_job WHERE id IN (" + jobsOfRound + ")", "DELETE FROM chunks WHERE round = $1", "DELETE FROM rounds WHERE id = $1",
	} {
		if err := h.tx.Exec(statement, h.id); err != nil {
			return err
		}
	}
	return nil
}
