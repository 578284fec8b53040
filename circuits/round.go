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

// ErrUnfinished says that a transcript stops before its round is over.
var ErrUnfinished = errors.New("the transcript stops before the round is over")

// A round is a transcript played natively, up to the round's end or the last input.
type round struct {
	game       world.Definition
	transcript *sim.Transcript
	setup      json.RawMessage
	players    int
	inputs     [][]int64
	over       bool
	outcome    terms.Outcome
}

func play(game world.Definition, transcript *sim.Transcript) (*round, error) {
	description, err := game.Describe()
	if err != nil {
		return nil, err
	}
	if _, err := world.Replay(game, transcript, nil); err != nil { // for the recorded hashes
		return nil, err
	}
	machine, inputs, err := game.Load(transcript)
	if err != nil {
		return nil, err
	}
	r := &round{game: game, transcript: transcript, setup: machine.Setup(), players: int(machine.Round().Players)}
	for ; len(r.inputs) < len(inputs) && !machine.Round().Over; r.inputs = inputs[:len(r.inputs)+1] {
		machine.Step(inputs[len(r.inputs)])
	}
	r.over = machine.Round().Over
	r.outcome = terms.Outcome{Winner: machine.Round().Result(), Ticks: len(r.inputs), Posted: digest.PostedValues(description, machine.Values())}
	r.outcome.Transcript, err = terms.TranscriptHash(description, r.inputs)
	return r, err
}

func (r *round) requireOver() error {
	if !r.over {
		return fmt.Errorf("%w: it has %d ticks", ErrUnfinished, len(r.inputs))
	}
	return nil
}

// A piece is the part of a round that one chunk proves.
type piece struct {
	from, to chunk.Boundary
	inputs   [][]int64
	rows     []int // used, by table
}

// cut divides a round into chunks of at most so many ticks.
func (c *Circuit) cut(ctx context.Context, r *round, most int) ([]piece, error) {
	return c.cutAnd(ctx, r, most, nil)
}

// cutAnd is cut, and tells found, which may be nil, of each piece as it goes.
func (c *Circuit) cutAnd(ctx context.Context, r *round, most int, found func(*piece)) ([]piece, error) {
	machine, _, err := r.game.Load(r.transcript)
	if err != nil {
		return nil, err
	}
	at := chunk.Boundary{Values: machine.Values(), Random: r.transcript.Seed}
	var pieces []piece
	for rest := r.inputs; len(rest) > 0; {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		p, err := c.cutOne(machine, at, rest[:min(most, len(rest))])
		if errors.Is(err, chunk.ErrDisagrees) {
			return nil, c.explain(r)
		} else if err != nil {
			return nil, err
		}
		if found != nil {
			found(&p)
		}
		pieces, at, rest = append(pieces, p), p.to, rest[len(p.inputs):]
	}
	return pieces, nil
}

// cutOne takes as many of the ticks as fit in a chunk, and steps the machine through them.
func (c *Circuit) cutOne(machine world.Machine, at chunk.Boundary, inputs [][]int64) (piece, error) {
	ticks, rows, err := c.chunk.Fit(at, inputs)
	if err != nil {
		return piece{}, err
	}
	if ticks == 0 {
		return piece{}, fmt.Errorf("tick %d: the circuit finds the round over: %w", at.Log.Ticks, chunk.ErrDisagrees)
	}
	layout := digest.LayInputs(c.chunk.Game)
	p := piece{from: at, to: at, inputs: inputs[:ticks], rows: rows}
	for _, row := range p.inputs {
		machine.Step(row)
		p.to.Log.Append(layout, row)
	}
	p.to.Values = machine.Values()
	p.to.Random = randomStream(c.chunk.Game, p.to.Values, at.Random)
	return p, nil
}

// solve returns a chunk's wires, once it has checked that they lead where the native tick does.
func (c *Circuit) solve(r *round, p piece) ([]fr.Element, error) {
	wires, err := c.chunk.Witness(p.from, p.inputs)
	if err != nil {
		return nil, err
	}
	if public := c.chunk.Public(p.from, p.to); !slices.Equal(public, wires[1:1+len(public)]) {
		return nil, c.explain(r)
	}
	return wires, nil
}

// explain names the first tick and field at which the circuit leaves the native tick.
func (c *Circuit) explain(r *round) error {
	machine, _, err := r.game.Load(r.transcript)
	if err != nil {
		return err
	}
	start := chunk.Boundary{Values: machine.Values(), Random: r.transcript.Seed}
	if err := c.chunk.Compare(start, r.inputs, chunk.Stepping(machine)); err != nil {
		return err
	}
	return fmt.Errorf("a constant differs: %w", chunk.ErrDisagrees)
}
