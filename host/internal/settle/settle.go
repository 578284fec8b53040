// Package settle takes a signed round from its match's folder to the ledger.
//
//   - What a host needs of that is a [Settler].
//   - [Local] does it in the host's own process.
//   - [Loop] keeps at a ledger through its outages.
package settle

import (
	"context"
	"errors"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/internal/matchdir"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// ErrHopeless says that trying again will not settle a round.
var ErrHopeless = errors.New("the round cannot be settled")

// A Job is the current round of a match, with enough signatures. Its transcript is in the folder.
type Job struct {
	Game   *world.Description
	Keys   *circuits.Keys
	Terms  terms.Terms
	Dir    matchdir.Dir
	Signed terms.SignedTranscript

	Progress func(done, total int) // of the proof
	Trouble  func(error)           // what is being tried again, and nil once it has passed
}

// A Settler proves and settles rounds. It is safe for concurrent use.
type Settler interface {
	// Settle returns nil once the round is settled, by whomever, or its match has ended. Until then it
	// keeps the match from being abandoned or forfeited, as far as posting can. It outlasts an outage,
	// and so fails only with the context's error or [ErrHopeless]. It may be given the same job again.
	Settle(ctx context.Context, job Job) error
}
