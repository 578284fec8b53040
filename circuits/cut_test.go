package circuits_test

import (
	"encoding/json"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits"
	orchard "github.com/tickproof/tickproof/circuits/internal/testgames/orchard/circuit"
	duel "github.com/tickproof/tickproof/games/duel/circuit"
	"github.com/tickproof/tickproof/terms"
)

func TestARoundIsCutAlikeHoweverItsRowsCome(t *testing.T) {
	c, game, random, short := must(duel.Program.Circuit(17)), duel.Program.Game(), rand.New(rand.NewPCG(1, 2)), 0
	for seed := range uint32(2) {
		transcript, most := must(game.PlayBots(must(game.Setup(0)), 2, seed, 1)), []int{c.Ticks(), c.Ticks() - 1}[seed]
		outline, whole, err := c.Cut(t.Context(), transcript, circuits.WithMaxTicks(most))
		require.NoError(t, err)
		var chain []terms.Statement
		for i, chunk := range whole {
			if chain = append(chain, chunk.Statement); len(chunk.Inputs) < most && i < len(whole)-1 {
				short++
			}
		}
		machine, rows, err := game.Load(transcript)
		require.NoError(t, err)
		description := must(game.Describe())
		require.NoError(t, terms.CheckChain(description, must(terms.StateHash(description, machine.Values())), seed, chain, outline.Outcome))

		cutter := must(c.Cutter(transcript.Setup, outline.Players, seed, circuits.WithMaxTicks(most)))
		_, err = cutter.Add([][]int64{rows[0], {1 << 40}})
		require.ErrorContains(t, err, "tick 1")
		var grown []circuits.Chunk
		for rows = append(rows, rows[0], rows[0]); len(rows) > 0; { // the last two come after the end
			n := random.IntN(min(len(rows), 2*most) + 1)
			grown, rows = append(grown, must(cutter.Add(rows[:n]))...), rows[n:]
		}
		require.Equal(t, whole, grown)
	}
	require.Positive(t, short, "no chunk ended for being eventful")
}

// FuzzProveChunk first proves a true chunk from its JSON alone.
func FuzzProveChunk(f *testing.F) {
	c := must(orchard.Program.Circuit(14))
	keys := must(circuits.KeyStore{Dir: f.TempDir()}.Keys(f.Context(), c, nil))
	_, chunks, err := c.Cut(f.Context(), orchardRound(1))
	require.NoError(f, err)
	honest := string(must(json.Marshal(chunks[1])))
	f.Add(honest)
	for _, change := range []func(*circuits.Chunk){
		func(c *circuits.Chunk) { c.Statement = chunks[0].Statement },
		func(c *circuits.Chunk) { c.Inputs = c.Inputs[1:] },
		func(c *circuits.Chunk) { c.Inputs = append(c.Inputs, nil) },
		func(c *circuits.Chunk) { c.State = c.State[1:] },
		func(c *circuits.Chunk) { c.State[0] = 1 << 62 },
		func(c *circuits.Chunk) { c.Tick = -1 },
		func(c *circuits.Chunk) { c.Tick++ },
		func(c *circuits.Chunk) { c.Log[0][0] = 0xff },
		func(c *circuits.Chunk) { *c = circuits.Chunk{} },
	} {
		var chunk circuits.Chunk
		require.NoError(f, json.Unmarshal([]byte(honest), &chunk))
		change(&chunk)
		_, err := keys.ProveChunk(f.Context(), chunk)
		require.Error(f, err)
		f.Add(string(must(json.Marshal(chunk))))
	}
	f.Fuzz(func(t *testing.T, text string) {
		var chunk circuits.Chunk
		if json.Unmarshal([]byte(text), &chunk) != nil {
			return
		}
		if proof, err := keys.ProveChunk(t.Context(), chunk); err == nil || text == honest {
			require.NoError(t, err)
			require.Equal(t, chunk.Statement, proof.Statement)
			require.NoError(t, keys.VerifyingKey().Verify(proof))
		}
	})
}
