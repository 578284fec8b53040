package circuits

import (
	"context"
	"fmt"

	"github.com/tickproof/tickproof/sim"
)

// A ProveOption changes how a round is cut into chunks.
type ProveOption func(*proveOptions)

type proveOptions struct{ maxTicks int }

// MaxTicks ends each chunk after n ticks at most. What the chain proves does not depend on the cuts.
func MaxTicks(n int) ProveOption {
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
func (c *Circuit) cutForProof(ctx context.Context, r *round, options []ProveOption) ([]piece, error) {
	pieces, err := c.cut(ctx, r, c.chunkTicks(options))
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

func (k *Keys) prove(ctx context.Context, r *round, progress Progress, options []ProveOption) ([]ChunkProof, error) {
	pieces, err := k.circuit.cutForProof(ctx, r, options)
	if err != nil {
		return nil, err
	}
	progress.report("proving", 0, len(r.inputs))
	var chunks []ChunkProof
	for _, p := range pieces {
		wires, err := k.circuit.solve(r, p)
		if err != nil {
			return nil, err
		}
		proof, err := k.proveWires(ctx, wires)
		if err != nil {
			return nil, err
		}
		chunks = append(chunks, proof)
		progress.report("proving", p.to.Log.Ticks, len(r.inputs))
	}
	return chunks, nil
}
