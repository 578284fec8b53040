package circuits

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"

	"github.com/tickproof/tickproof/circuits/internal/chunk"
	"github.com/tickproof/tickproof/internal/digest"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// A Chunk is a part of a round, with all that [Keys.ProveChunk] needs of the rest. It travels as JSON.
type Chunk struct {
	terms.Statement               // what its proof must show
	Tick            int           `json:"tick"`   // at which it starts
	State           []int64       `json:"state"`  // at that tick, as [world.Machine.Values] gives it
	Random          uint32        `json:"random"` // the random stream at that tick
	Log             [2]terms.Hash `json:"log"`    // the inputs before it: those hashed, and those not yet
	Inputs          [][]int64     `json:"inputs"` // a row for each of its ticks
}

func (c *Circuit) chunkOf(p piece) Chunk {
	public, log := c.chunk.Public(p.from, p.to), p.from.Log
	return Chunk{
		Statement: statementOf(public), Tick: log.Ticks, State: p.from.Values, Random: p.from.Random,
		Log: [2]terms.Hash{log.Chain.Bytes(), log.Pending.Bytes()}, Inputs: p.inputs,
	}
}

func statementOf(public []fr.Element) terms.Statement {
	return terms.Statement{From: public[0].Bytes(), To: public[1].Bytes(), Transcript: public[2].Bytes(), Result: public[3].Bytes()}
}

// Cut divides a round as [Keys.Prove] does, and needs no keys. It also returns the round's proof,
// but for its Key and Chunks.
func (c *Circuit) Cut(ctx context.Context, transcript *sim.Transcript, options ...ProveOption) (*Proof, []Chunk, error) {
	r, err := play(c.program.game, transcript)
	if err != nil {
		return nil, nil, err
	}
	if err := r.requireOver(); err != nil {
		return nil, nil, err
	}
	pieces, err := c.cutForProof(ctx, r, options, nil)
	if err != nil {
		return nil, nil, err
	}
	chunks := make([]Chunk, len(pieces))
	for i, p := range pieces {
		chunks[i] = c.chunkOf(p)
	}
	return c.outline(r), chunks, nil
}

// A Cutter divides a round while it is played, just as [Circuit.Cut] will divide its transcript.
// It is for one goroutine.
type Cutter struct {
	circuit *Circuit
	most    int
	at      chunk.Boundary // where the next chunk starts
	behind  world.Machine  // there
	ahead   world.Machine  // after the last row
	rows    [][]int64      // between the two
}

// Cutter starts at tick 0 of a round.
func (c *Circuit) Cutter(setup json.RawMessage, players int, seed uint32, options ...ProveOption) (*Cutter, error) {
	machine, err := c.program.game.Boot(setup, players, seed)
	if err != nil {
		return nil, err
	}
	at := chunk.Boundary{Values: machine.Values(), Random: seed}
	return &Cutter{circuit: c, most: c.chunkTicks(options), at: at, behind: machine, ahead: machine.Clone()}, nil
}

// Add takes the round's next rows, as [world.Machine.Step] does, and returns the chunks that no later
// row can change, even with an error. It ignores rows after the round's end, and takes none if one is not legal.
func (c *Cutter) Add(rows [][]int64) (chunks []Chunk, err error) {
	if err := c.circuit.checkRows(c.at.Log.Ticks+len(c.rows), rows); err != nil {
		return nil, err
	}
	for ; len(rows) > 0 && !c.ahead.Round().Over; rows = rows[1:] {
		c.ahead.Step(rows[0])
		c.rows = append(c.rows, slices.Clone(rows[0]))
	}
	for len(c.rows) >= c.most || len(c.rows) > 0 && c.ahead.Round().Over {
		p, err := c.circuit.cutOne(c.behind, c.at, c.rows[:min(c.most, len(c.rows))])
		if err != nil {
			return chunks, err
		}
		chunks, c.at, c.rows = append(chunks, c.circuit.chunkOf(p)), p.to, c.rows[len(p.inputs):]
	}
	return chunks, nil
}

func (c *Circuit) checkRows(first int, rows [][]int64) error {
	fields := digest.LayInputs(c.chunk.Game).Fields
	for i, row := range rows {
		if err := digest.InRange(fields, row); err != nil {
			return fmt.Errorf("tick %d: %w", first+i, err)
		}
	}
	return nil
}

// ProveChunk proves one chunk of these keys' circuit. It refuses one whose ticks do not lead to its statement.
func (k *Keys) ProveChunk(ctx context.Context, part Chunk) (ChunkProof, error) {
	from, err := k.circuit.boundary(part)
	if err != nil {
		return ChunkProof{}, fmt.Errorf("the chunk is not one of this circuit: %w", err)
	}
	wires, err := k.circuit.chunk.Witness(from, part.Inputs)
	if err != nil {
		return ChunkProof{}, err
	}
	if statementOf(wires[1:]) != part.Statement {
		return ChunkProof{}, fmt.Errorf("ticks %d to %d do not lead to the chunk's statement: %w; proving the whole transcript names the field",
			part.Tick, part.Tick+len(part.Inputs), chunk.ErrDisagrees)
	}
	return k.proveWires(ctx, wires)
}

// boundary checks a chunk's form, and returns where it starts.
func (c *Circuit) boundary(part Chunk) (chunk.Boundary, error) {
	from := chunk.Boundary{Values: part.State, Random: part.Random, Log: digest.Log{Ticks: part.Tick}}
	if n := len(part.Inputs); n < 1 || n > c.Ticks() || part.Tick < 0 || part.Tick > sim.MaxTicks {
		return from, fmt.Errorf("it has %d ticks from tick %d; want 1..%d from 0..%d", n, part.Tick, c.Ticks(), sim.MaxTicks)
	}
	return from, errors.Join(
		digest.InRange(c.chunk.Game.Fields, part.State), c.checkRows(part.Tick, part.Inputs),
		from.Log.Chain.SetBytesCanonical(part.Log[0][:]), from.Log.Pending.SetBytesCanonical(part.Log[1][:]))
}
