package circuits_test

import (
	"context"
	"encoding/json"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits"
	orchard "github.com/tickproof/tickproof/circuits/internal/testgames/orchard/circuit"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/terms"
)

func orchardRound(seed uint32) *sim.Transcript {
	transcript := must(orchard.Program.Game().PlayBots(nil, 3, seed, 1))
	transcript.Hashes = nil
	return transcript
}

func cloneProof(p *circuits.Proof) *circuits.Proof {
	return must(circuits.ParseProof(must(p.Encode())))
}

func TestProofs(t *testing.T) {
	program, game, store := orchard.Program, orchard.Program.Game(), circuits.KeyStore{Dir: t.TempDir()}
	keys := must(store.Keys(t.Context(), must(program.Circuit(14)), nil))
	transcript := orchardRound(1)
	proof, other := must(keys.Prove(t.Context(), transcript, nil)), must(keys.Prove(t.Context(), orchardRound(2), nil))
	require.GreaterOrEqual(t, len(proof.Chunks), 4)

	t.Run("a true one verifies, however it is cut", func(t *testing.T) {
		require.NoError(t, program.Verify(store, cloneProof(proof)))
		require.NoError(t, proof.Covers(game, transcript))
		finer := must(keys.Prove(t.Context(), transcript, nil, circuits.WithMaxTicks(7)))
		require.Greater(t, len(finer.Chunks), len(proof.Chunks))
		require.Equal(t, proof.Outcome, finer.Outcome)
		require.NoError(t, program.Verify(store, finer))
	})

	t.Run("and on however many cores", func(t *testing.T) {
		for _, cores := range []int{1, 3} {
			require.NoError(t, program.Verify(store, must(keys.OnCores(cores).Prove(t.Context(), transcript, nil))))
		}
	})

	t.Run("a forged one does not", func(t *testing.T) {
		for name, forgery := range map[string]struct {
			want   error
			change func(*circuits.Proof)
		}{
			"chunks swapped":        {terms.ErrBrokenChain, func(p *circuits.Proof) { p.Chunks[1], p.Chunks[2] = p.Chunks[2], p.Chunks[1] }},
			"first dropped":         {terms.ErrWrongStart, func(p *circuits.Proof) { p.Chunks = p.Chunks[1:] }},
			"middle dropped":        {terms.ErrBrokenChain, func(p *circuits.Proof) { p.Chunks = slices.Delete(p.Chunks, 1, 2) }},
			"last dropped":          {terms.ErrNotOver, func(p *circuits.Proof) { p.Chunks = p.Chunks[:len(p.Chunks)-1] }},
			"another round's chunk": {terms.ErrBrokenChain, func(p *circuits.Proof) { p.Chunks[1] = other.Chunks[1] }},
			"another round's chain": {terms.ErrWrongStart, func(p *circuits.Proof) { p.Chunks, p.Outcome = other.Chunks, other.Outcome }},
			"another round's end, relinked": {circuits.ErrFalseProof, func(p *circuits.Proof) {
				last := other.Chunks[len(other.Chunks)-1]
				last.From = p.Chunks[0].To
				p.Chunks, p.Outcome = append(p.Chunks[:1], last), other.Outcome
			}},
			"another chunk's points": {circuits.ErrFalseProof, func(p *circuits.Proof) { p.Chunks[0].Groth16 = p.Chunks[1].Groth16 }},
			"another seed":           {terms.ErrWrongStart, func(p *circuits.Proof) { p.Seed++ }},
			"fewer players":          {terms.ErrWrongStart, func(p *circuits.Proof) { p.Players-- }},
			"another setup":          {terms.ErrWrongStart, func(p *circuits.Proof) { p.Setup = json.RawMessage(`{"side": 13}`) }},
			"another winner":         {terms.ErrWrongResult, func(p *circuits.Proof) { p.Outcome.Winner = (p.Outcome.Winner + 1) % 3 }},
			"another posted value":   {terms.ErrWrongResult, func(p *circuits.Proof) { p.Outcome.Posted[0] ^= 1 }},
			"another transcript":     {terms.ErrWrongTranscript, func(p *circuits.Proof) { p.Outcome.Transcript = other.Chunks[0].Transcript }},
		} {
			forged := cloneProof(proof)
			forgery.change(forged)
			require.ErrorIs(t, program.Verify(store, forged), forgery.want, name)
		}
	})

	t.Run("only the store's key counts", func(t *testing.T) {
		elsewhere := circuits.KeyStore{Dir: t.TempDir()}
		require.ErrorIs(t, program.Verify(elsewhere, proof), circuits.ErrNoKeys)
		theirs := must(elsewhere.Keys(t.Context(), must(program.Circuit(14)), nil))
		require.ErrorContains(t, program.Verify(elsewhere, proof), "a proof counts only under a key that you trust")
		relabelled := cloneProof(proof)
		relabelled.Key = theirs.VerifyingKey().Hash()
		require.ErrorIs(t, program.Verify(elsewhere, relabelled), circuits.ErrFalseProof)
		relabelled.Bits++
		require.ErrorContains(t, program.Verify(elsewhere, relabelled), "verify it with the version that made it")
	})

	t.Run("it covers one transcript", func(t *testing.T) {
		changed := orchardRound(1)
		changed.Inputs[3][0][2] ^= 1
		require.ErrorContains(t, proof.Covers(game, changed), "the inputs differ")
		require.ErrorContains(t, proof.Covers(game, orchardRound(2)), "the seed differs")
		changed = orchardRound(1)
		changed.Setup = json.RawMessage(`{"side": 13}`)
		require.ErrorContains(t, proof.Covers(game, changed), "the setup differs")
	})

	t.Run("it goes up to the end of the round", func(t *testing.T) {
		longer, shorter := orchardRound(1), orchardRound(1)
		longer.Inputs, shorter.Inputs = append(longer.Inputs, longer.Inputs[:5]...), shorter.Inputs[:39]
		require.Equal(t, proof.Outcome, must(keys.Prove(t.Context(), longer, nil)).Outcome)
		require.NoError(t, proof.Covers(game, longer))
		_, err := keys.Prove(t.Context(), shorter, nil)
		require.ErrorIs(t, err, circuits.ErrUnfinished)
		require.ErrorIs(t, proof.Covers(game, shorter), circuits.ErrOtherTranscript)
	})

	t.Run("it stops when asked", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		_, err := keys.Prove(ctx, transcript, func(_ string, done, _ int) {
			if done > 0 {
				cancel()
			}
		})
		require.ErrorIs(t, err, context.Canceled)
	})
}
