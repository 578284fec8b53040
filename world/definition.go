package world

import (
	"encoding/json"

	"github.com/tickproof/tickproof/sim"
)

// A Definition is a [*Game] with its types hidden, for tools that serve any game.
// A later release may add methods to it and to [Machine], so another type can be one only by embedding one.
type Definition interface {
	// Describe runs the safety check and describes the game. The caller must not change the result.
	Describe() (*Description, error)

	// Schedule returns the tick as plain data: see [Game.Schedule].
	Schedule() (*Schedule, error)

	// Setup returns the setup of a match's round, counted from 0, as a JSON object.
	Setup(round int) (json.RawMessage, error)

	// RandomSetup returns a legal setup: one of the game's own, with some values changed.
	RandomSetup(seed uint64) (json.RawMessage, error)

	// Boot returns a round at tick 0.
	Boot(setup json.RawMessage, players int, seed uint32) (Machine, error)

	// Load returns a transcript's round at tick 0, and a row of inputs for each of its
	// ticks as [Machine.Step] takes them, with the missing ones filled in.
	Load(transcript *sim.Transcript) (Machine, [][]int64, error)

	// Record is the reverse of Load. The transcript has no state hashes.
	Record(setup json.RawMessage, players int, seed uint32, rows [][]int64) (*sim.Transcript, error)

	// PlayBots plays a round to its end with a bot in every seat. The same arguments
	// give the same transcript, which has state hashes.
	PlayBots(setup json.RawMessage, players int, seed uint32, botSeed uint64) (*sim.Transcript, error)

	sealed()
}

// A Machine is a round in play with its types hidden.
type Machine interface {
	// Step runs one tick. The row has the values of [Description.Input] for each
	// seat in turn. An empty seat's are each field's minimum.
	// Once the game's tick is generated, it allocates nothing.
	Step(row []int64)

	// Clone returns a snapshot of the round, which goes on by itself.
	Clone() Machine

	// Restore makes this round the same as a snapshot of it, and allocates nothing.
	// Its bots and controllers go on watching it. It panics if given a round of another game.
	Restore(from Machine)

	// Missing applies the game's rule for a missing input, in place, to one seat's part of the last row.
	// Should the rule leave a range, the value is the nearest legal one. It allocates nothing.
	Missing(last []int64)

	// Controls returns a seat's controls for a person, or false if the game has none, or no such seat.
	Controls(seat int) (Controller, bool)

	// Bot returns a seat's computer player, which watches this round. Each call gives
	// the seat's part of the next row, or an error if the bot's input is not legal.
	Bot(seat int, seed uint64) func() ([]int64, error)

	// Round returns the round's tick, and whether and how it has ended.
	Round() Round

	// Values returns the value of each of [Description.Fields]. A player's input
	// and a pool's empty slots read as each field's minimum.
	Values() []int64

	// Hash returns the state hash that transcripts record.
	Hash() sim.Hash

	// Checksum covers what Hash does, and is equal on every architecture too. It is quick and allocates
	// nothing, so peers can compare it on every tick, but it is not cryptographic.
	Checksum() uint64

	// Setup returns the round's setup as a JSON object, with every default written out.
	Setup() json.RawMessage

	// SetupHash identifies the setup's values, even those that its JSON gives as a preset's name.
	SetupHash() sim.Hash

	// Trace returns the state as `replay --trace` prints it.
	Trace() any

	// Scene returns the state as the game draws it, or false if the game has no Draw.
	Scene() (Scene, bool)

	sealed()
}

func (*Game[S, U, I]) sealed()    {}
func (*machine[S, U, I]) sealed() {}
