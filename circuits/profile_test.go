package circuits_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits"
	orchard "github.com/tickproof/tickproof/circuits/internal/testgames/orchard/circuit"
	duel "github.com/tickproof/tickproof/games/duel/circuit"
	"github.com/tickproof/tickproof/sim"
)

func TestAProfileAccountsForEveryConstraint(t *testing.T) {
	circuit := must(orchard.Program.Circuit(14))
	profile := must(circuit.Profile(t.Context(), orchardRound(1), nil))
	constraints, ticks := 0, 0
	for _, cost := range slices.Concat(profile.Systems, profile.Overhead) {
		require.GreaterOrEqual(t, cost.Constraints, 0, cost.Name)
		constraints += cost.Constraints
	}
	for _, n := range profile.ChunkTicks {
		ticks += n
	}
	require.Equal(t, profile.Chunks*circuit.Constraints(), constraints)
	require.Equal(t, []int{constraints, ticks}, []int{profile.Constraints, profile.Ticks})
	require.Contains(t, profile.Systems, circuits.Cost{Name: "orchard.walk", Constraints: 40 * must(orchard.Program.Costs())["orchard.walk"]})
}

func TestChunkSizesOutsideTheLimitsAreRefused(t *testing.T) {
	for bits, want := range map[int]string{-1: "outside the limit", circuits.MaxBits + 1: "outside the limit", 10: "for a chunk of one tick"} {
		_, err := orchard.Program.Circuit(bits)
		require.ErrorContains(t, err, want)
	}
}

// These change with the compiler and the duel. The performance page quotes them.
func TestTheDuelsConstraintCounts(t *testing.T) {
	circuit := must(duel.Program.Circuit(0))
	require.Equal(t, []int{20, 1048552, 1031}, []int{circuit.Bits(), circuit.Constraints(), circuit.Ticks()})
	require.Equal(t, circuit.Hash(), must(duel.Program.Circuit(20)).Hash(), "building must be deterministic, or cached keys are lost")

	var counts []int
	for _, round := range []*sim.Transcript{pacing(1800), pacing(7200), grinding(100)} {
		_, chunks, err := circuit.Cut(t.Context(), round)
		require.NoError(t, err)
		counts = append(counts, len(chunks))
	}
	require.Equal(t, []int{2, 7, 25}, counts)
}
