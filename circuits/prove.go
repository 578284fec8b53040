package circuits

import (
	"cmp"
	"context"
	"fmt"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"golang.org/x/sync/errgroup"

	"github.com/tickproof/tickproof/circuits/internal/parallel"
	"github.com/tickproof/tickproof/sim"
)

// A ProveOption changes how a round is cut into chunks.
type ProveOption func(*proveOptions)

type proveOptions struct{ maxTicks int }

// WithMaxTicks ends each chunk after n ticks at most. What the chain proves does not depend on the cuts.
func WithMaxTicks(n int) ProveOption {
	return func(o *proveOptions) { o.maxTicks = min(o.maxTicks, max(n, 1)) }
}

// Prove proves a round up to its end, and ignores any inputs after that.
// A transcript that stops earlier is refused with [ErrUnfinished].
func (k *Keys) Prove(ctx context.Context, transcript *sim.Transcript, progress Progress, options ...ProveOption) (*Proof, error) {
	c := k.circuit
	r, err := play(c.program.game, transcript)
	if err != nil {
		return nil, err
	}
	if err := r.requireOver(); err != nil {
		return nil, err
	}
	chunks, err := k.prove(ctx, r, progress, options)
	if err != nil {
		return nil, err
	}
	proof := c.outline(r)
	proof.Key, proof.Chunks = k.verifying.Hash(), chunks
	return proof, nil
}

// outline returns a round's proof with no key and no chunks.
func (c *Circuit) outline(r *round) *Proof {
	return &Proof{Game: c.name, Bits: c.bits, Circuit: c.hash, Setup: r.setup, Players: r.players, Seed: r.transcript.Seed, Outcome: r.outcome}
}

// chunkTicks returns the most ticks that the options allow in a chunk.
func (c *Circuit) chunkTicks(options []ProveOption) int {
	settings := proveOptions{c.Ticks()}
	for _, option := range options {
		option(&settings)
	}
	return settings.maxTicks
}

// cutForProof refuses a round that no proof can hold.
func (c *Circuit) cutForProof(ctx context.Context, r *round, options []ProveOption, found func(*piece)) ([]piece, error) {
	pieces, err := c.cutAnd(ctx, r, c.chunkTicks(options), found)
	if len(pieces) > MaxProofChunks {
		return nil, fmt.Errorf("the round needs %d chunks, and a proof holds %d at most; use larger chunks", len(pieces), MaxProofChunks)
	}
	return pieces, err
}

// ProveChunks proves a round as far as its transcript goes, whether or not it is over.
func (k *Keys) ProveChunks(ctx context.Context, transcript *sim.Transcript, progress Progress, options ...ProveOption) ([]ChunkProof, error) {
	r, err := play(k.circuit.program.game, transcript)
	if err != nil {
		return nil, err
	}
	return k.prove(ctx, r, progress, options)
}

// prove cuts the round while it proves the first pieces. The cutting runs far ahead, and stops the proving if it fails.
func (k *Keys) prove(ctx context.Context, r *round, progress Progress, options []ProveOption) ([]ChunkProof, error) {
	ctx, stop := context.WithCancel(parallel.WithLimit(ctx, k.cores))
	defer stop()
	cutting, ctx := errgroup.WithContext(ctx)
	pieces := make(chan *piece, len(r.inputs))
	parallel.Go(ctx, cutting, func() error {
		defer close(pieces)
		_, err := k.circuit.cutForProof(ctx, r, options, func(p *piece) { pieces <- p })
		return err
	})
	chunks, err := k.provePieces(ctx, r, pieces, progress)
	if err != nil && ctx.Err() == nil {
		stop()
		_ = cutting.Wait() // it was only stopped
		return nil, err
	}
	if err := cmp.Or(cutting.Wait(), err); err != nil {
		return nil, err
	}
	return chunks, nil
}

// provePieces finds each piece's wires, which takes one core, while it proves the piece before.
func (k *Keys) provePieces(ctx context.Context, r *round, pieces <-chan *piece, progress Progress) (chunks []ChunkProof, err error) {
	var next *piece
	var wires []fr.Element
	solveNext := func() (err error) {
		if next = <-pieces; next != nil {
			wires, err = k.circuit.solve(r, *next)
		}
		return err
	}
	progress.report("proving", 0, len(r.inputs))
	if err := solveNext(); err != nil {
		return nil, err
	}
	for next != nil {
		ticks, solved := next.to.Log.Ticks, wires
		var ahead errgroup.Group
		parallel.Go(ctx, &ahead, solveNext)
		proof, err := k.proveWires(ctx, solved)
		if err := cmp.Or(err, ahead.Wait()); err != nil {
			return nil, err
		}
		chunks = append(chunks, proof)
		progress.report("proving", ticks, len(r.inputs))
	}
	return chunks, nil
}
