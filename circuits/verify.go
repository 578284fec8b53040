package circuits

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// ErrOtherTranscript says that a proof is not of the transcript that it was checked against.
var ErrOtherTranscript = errors.New("the proof is of another transcript")

// Verify returns nil only for a true proof: one that shows that some inputs lead from the
// setup and seed that it names to its outcome. [Proof.Covers] says which inputs.
//
// It builds the circuit and recomputes the start state itself, and takes the key from the store.
// It makes no keys: see [ErrNoKeys].
func (p *Program) Verify(store KeyStore, proof *Proof) error {
	game, err := p.game.Describe()
	if err != nil {
		return err
	}
	if !strings.EqualFold(proof.Game, game.Name) {
		return fmt.Errorf("game: this is a proof of %.40q, not of %q", proof.Game, game.Name)
	}
	machine, err := p.game.Boot(proof.Setup, proof.Players, proof.Seed)
	if err != nil {
		return fmt.Errorf("setup: %w", err)
	}
	start, err := terms.StateHash(game, machine.Values())
	if err != nil {
		return err
	}
	chain := make([]terms.Statement, len(proof.Chunks))
	for i, chunk := range proof.Chunks {
		chain[i] = chunk.Statement
	}
	if err := terms.CheckChain(game, start, proof.Seed, chain, proof.Outcome); err != nil {
		return err
	}

	circuit, err := p.Circuit(proof.Bits)
	if err != nil {
		return fmt.Errorf("chunkBits: %w", err)
	}
	if circuit.Hash() != proof.Circuit {
		return fmt.Errorf("circuit: the proof is for %v, but this version of %s has %v; verify it with the version that made it",
			proof.Circuit, game.Name, circuit.Hash())
	}
	key, err := store.Find(proof.Circuit, proof.Key)
	if errors.Is(err, ErrNoKeys) {
		key, err = store.VerifyingKey(circuit) // which is refused below
	}
	if err != nil {
		return err
	}
	if key.Hash() != proof.Key {
		return fmt.Errorf("key: the proof is under %v, but the key in %s is %v; a proof counts only under a key that you trust",
			proof.Key, store.Dir, key.Hash())
	}
	for i, chunk := range proof.Chunks {
		if err := key.Verify(chunk); err != nil {
			return fmt.Errorf("chunk %d: %w", i, err)
		}
	}
	return nil
}

// Covers returns nil if the proof speaks of this transcript, up to the end of its round.
// It does not check that the proof is true: [Program.Verify] does.
func (p *Proof) Covers(game world.Definition, transcript *sim.Transcript) error {
	r, err := play(game, transcript)
	if err != nil {
		return err
	}
	if err := r.requireOver(); err != nil {
		return fmt.Errorf("%w: %w", ErrOtherTranscript, err)
	}
	proved, err := game.Boot(p.Setup, p.Players, p.Seed)
	if err != nil {
		return fmt.Errorf("the proof's setup: %w", err)
	}
	var differs string
	switch want := r.outcome; {
	case !bytes.Equal(proved.Setup(), r.setup) || p.Players != r.players:
		differs = "setup differs"
	case p.Seed != transcript.Seed:
		differs = "seed differs"
	case p.Outcome.Transcript != want.Transcript:
		differs = "inputs differ"
	case p.Outcome.Winner != want.Winner || p.Outcome.Ticks != want.Ticks || !slices.Equal(p.Outcome.Posted, want.Posted):
		differs = "result differs"
	default:
		return nil
	}
	return fmt.Errorf("%w: the %s", ErrOtherTranscript, differs)
}
