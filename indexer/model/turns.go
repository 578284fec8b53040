package model

import (
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/terms"
)

// A Play is how far a round on chain has come.
type Play struct {
	Began int64  `json:"began"`
	Seed  uint32 `json:"seed"`
	Turns int    `json:"turns"` // that have run
	L2Gas uint64 `json:"l2Gas"` // of the transactions that began it, gave its inputs and stepped it

	// These are of the next turn, and are absent once the round or its match is over.
	Due     int64 `json:"due,omitempty"`     // from when it can be stepped without the missing inputs
	Waiting []int `json:"waiting,omitempty"` // the seats whose input is not in
}

// A Turn is one tick of a round on chain.
type Turn struct {
	Tick   int     `json:"tick"`           // the ticks that run before it
	Inputs []Input `json:"inputs"`         // by seat; until it has run, only those that are in
	Step   *Step   `json:"step,omitempty"` // once it has run
}

// An Input is one seat's for a turn.
type Input struct {
	Seat        int        `json:"seat"`
	Missing     bool       `json:"missing"` // the seat sent none, and the game's rule gave it this
	Fields      []Field    `json:"fields"`
	Time        int64      `json:"time"`
	Transaction terms.Felt `json:"transaction,omitzero"`
}

// A Step is what running a turn did.
type Step struct {
	Time        int64              `json:"time"`
	Transaction deploy.Transaction `json:"transaction"`
	L2Gas       uint64             `json:"l2Gas"`   // of that transaction and those of the turn's inputs
	Changes     []Component        `json:"changes"` // each with only the fields that changed
}
