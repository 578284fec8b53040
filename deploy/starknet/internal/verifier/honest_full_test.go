//go:build full

package verifier

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/NethermindEth/juno/core/felt"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy/internal/class"
	"github.com/tickproof/tickproof/deploy/starknet/internal/node"
	"github.com/tickproof/tickproof/deploy/starknet/internal/verifier/formulas"
	"github.com/tickproof/tickproof/internal/digest"
	"github.com/tickproof/tickproof/internal/felts"
)

// These are the batches in which partial sums would meet, if anything let them.
func TestTrueBatchesWithRelatedValuesPass(t *testing.T) {
	c, d := verifier(t), newTrapdoor()
	one, k, lambda := fr.One(), d.scalar(), *new(fr.Element).SetBigInt(formulas.Lambda)
	related := func(logarithms ...fr.Element) []draft {
		drafts := d.drafts(len(logarithms))
		for i, logarithm := range logarithms {
			drafts[i].commitment = logarithm
			drafts[i] = d.withC(drafts[i], logarithm)
		}
		return drafts
	}
	inputs := func(n int, value fr.Element) []draft {
		drafts := d.drafts(n)
		for i := range drafts {
			drafts[i].public = [...]fr.Element{value, value, value, value}
		}
		return drafts
	}
	f, twice := d.drafts(2), add(k, k)
	for name, drafts := range map[string][]draft{
		"one proof twice":             {f[0], f[0]},
		"one proof eight times":       slices.Repeat(f[:1], MaxBatch),
		"a later proof twice":         {f[0], f[1], f[1]},
		"the first proof between":     {f[0], f[1], f[0], f[1]},
		"zero inputs":                 inputs(1, fr.Element{}),
		"zero inputs throughout":      inputs(3, fr.Element{}),
		"inputs of one":               inputs(2, one),
		"the largest inputs":          inputs(2, neg(one)),
		"points shared":               related(k, k, k),
		"points opposite":             related(k, neg(k), neg(k)),
		"differences that cancel":     related(k, add(k, one), add(k, neg(one))),
		"a difference of the first":   related(k, twice, add(twice, k)),
		"images under the cube roots": related(k, mul(k, lambda), mul(k, mul(lambda, lambda))),
		"a commitment that is a base": related(d.bases[0]),
		"one that is its opposite":    related(neg(d.bases[0])),
		"a pair that the key has too": {{a: d.alpha, b: d.beta, commitment: k}, {a: k, b: d.gamma, commitment: one}},
	} {
		c.judges(t, accepted, d.batch(drafts...), name)
	}

	d.bases[1], d.bases[2], d.bases[5] = d.bases[0], neg(d.bases[0]), d.bases[0]
	d.g = d.gamma
	c.judges(t, accepted, d.batch(inputs(2, one)...), "a key with repeated points")
}

// probe compiles testdata/probe.cairo against the contracts' own sources.
func probe(t *testing.T) contract {
	verifier(t) // skips without a node
	if err := class.FindTools(); err != nil {
		require.Empty(t, os.Getenv("CI"), err)
		t.Skip(err)
	}
	dir := t.TempDir()
	for to, from := range map[string]string{
		"src/lib.cairo":        "testdata/probe.cairo",
		"src/transcript.cairo": contracts + "verifier/src/transcript.cairo",
		"src/errors.cairo":     contracts + "verifier/src/errors.cairo",
		"poseidon2/lib.cairo":  contracts + "world/poseidon2/lib.cairo",
		"cairo_project.toml":   "testdata/probe.toml",
	} {
		data, err := os.ReadFile(from)
		require.NoError(t, err)
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, to)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(dir, to), data, 0o644))
	}
	source, err := class.Project("probe", "probe::Probe", dir)
	require.NoError(t, err)
	compiled, err := source.Compile(t.Context())
	require.NoError(t, err)
	return deployed(t, compiled)
}

// A true batch passes only if the contract has our seed and mix, but it would pass at any point.
// So the point is read out of the contract's code.
func TestCairoHashesAsGoDoes(t *testing.T) {
	c, d := probe(t), newTrapdoor()
	returns := func(want []*felt.Felt, function string, args ...[]*felt.Felt) {
		t.Helper()
		got, err := c.node.Call(t.Context(), node.Call{To: c.address, Function: function, Data: felts.AllFromJuno(slices.Concat(args...))})
		require.NoError(t, err)
		require.Equal(t, felts.AllFromJuno(want), got)
	}
	span := func(f []*felt.Felt) []*felt.Felt { return append([]*felt.Felt{felts.Number(len(f))}, f...) }
	b := d.batch(d.drafts(1)...)
	for _, length := range []int{len(b.quotient), 29, 28, 27, 15, 14, 13, 2, 1, 0} {
		b.quotient = b.quotient[:length]
		returns([]*felt.Felt{b.mix(b.seed()), b.point()}, "challenges", []*felt.Felt{b.seed()}, span(b.chain), span(b.quotient))
	}
	for _, pair := range [][2]fr.Element{{}, {neg(fr.One()), neg(fr.One())}, {d.scalar(), d.scalar()}} {
		want := digest.Native(pair[0], pair[1])
		returns(felts.Words(want.Marshal()), "compress", felts.Words(pair[0].Marshal()), felts.Words(pair[1].Marshal()))
	}
}
