package groth

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr/fft"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits/internal/quad"
)

// withoutQuads makes the rest of a test run as on a processor without AVX2.
func withoutQuads(t testing.TB) {
	was := quad.Available
	t.Cleanup(func() { quad.Available = was })
	quad.Available = false
}

func TestGnarkAcceptsProofsWithoutQuads(t *testing.T) {
	withoutQuads(t)
	f := newFixture(t, 10)
	require.NoError(t, gnarkVerify(f.vk, f.proof, f.public))
}

func TestQuadsGiveTheSameQuotient(t *testing.T) {
	if !quad.Available {
		t.Skip("it needs AVX2 and FMA")
	}
	withoutQuads(t)
	random := rand.New(rand.NewPCG(1, 2))
	largest := *new(fr.Element).Neg(&fr.Element{1})
	for name, draw := range map[string]func() fr.Element{
		"random": func() fr.Element {
			return fr.Element{random.Uint64(), random.Uint64(), random.Uint64(), random.Uint64() >> 3}
		},
		"largest": func() fr.Element { return largest },
	} {
		for _, n := range []int{8, 16, 2 * twig, 4 * twig, 2 * partSize, 16 * partSize} {
			domain, want := fft.NewDomain(uint64(n)), make([]fr.Element, 2*n)
			for i := range want {
				want[i] = draw()
			}
			got := slices.Clone(want)
			require.NoError(t, quotient(t.Context(), domain, want))
			require.NoError(t, quotientInQuads(t.Context(), domain, got))
			require.True(t, slices.Equal(want[:n], got[:n]), "%d %s rows", n, name)
		}
	}
}
