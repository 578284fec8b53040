package ceremony

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bn254"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits/internal/chunk"
	"github.com/tickproof/tickproof/circuits/internal/groth"
	"github.com/tickproof/tickproof/circuits/internal/msm"
	"github.com/tickproof/tickproof/circuits/internal/program"
	"github.com/tickproof/tickproof/games/duel"
)

var (
	benchBits = flag.Int("bits", 16, "the size of the duel's chunk; its own is 20")
	benchDir  = flag.String("dir", "", "keep the rehearsal's files in this folder")
)

// BenchmarkRehearsal writes a file of each phase of a ceremony for the duel, on which to measure the commands.
// It keeps the secrets, which makes it quick and the keys worthless.
func BenchmarkRehearsal(b *testing.B) {
	compiled := must(program.Parse(must(os.ReadFile("../../../games/duel/circuit/program.json"))))
	system := must(chunk.NewEvaluator(compiled, must(duel.Game.Describe())).Chunk(*benchBits)).System
	dir := *benchDir
	if dir == "" {
		dir = b.TempDir()
	}
	for b.Loop() {
		var c chain
		require.NoError(b, c.open(Phase{Bits: *benchBits, Beacon: "a rehearsal"}))
		product := fr.Vector{fr.One(), fr.One(), fr.One()}
		for range MinContributions {
			secrets := make(fr.Vector, 3)
			require.NoError(b, c.contribute("a rehearsal", secrets))
			product.Mul(product, secrets)
		}
		save := func(name string, p points) {
			require.NoError(b, os.RemoveAll(filepath.Join(dir, name)))
			must(create(b.Context(), filepath.Join(dir, name), &c, nil, func() (points, error) { return p, nil }))
		}
		save("first.ceremony", points{powers: knownPowers(b, product)})

		product.Mul(product, must(c.seal(beaconValue)))
		require.NoError(b, c.open(Phase{Bits: *benchBits, Game: "duel", Circuit: system.Hash(), Beacon: "a rehearsal"}))
		save("second.ceremony", points{knownPowers(b, product), must(groth.KnownPair(b.Context(), system, product[0], product[1], product[2]))})
	}
}

func knownPowers(b *testing.B, secrets []fr.Element) *groth.Powers {
	n, silent := 1<<*benchBits, func(int) {}
	powers := func(first fr.Element, count int) (v []fr.Element) {
		for range count {
			v = append(v, first)
			first.Mul(&first, &secrets[0])
		}
		return v
	}
	g1, g2 := must(msm.G1.Table(b.Context(), 4*n)), must(msm.G2.Table(b.Context(), n))
	inG1 := func(first fr.Element, count int) []bn254.G1Affine {
		return must(g1.Multiples(b.Context(), powers(first, count), silent))
	}
	inG2 := must(g2.Multiples(b.Context(), append(powers(fr.One(), n), secrets[2]), silent))
	return &groth.Powers{Tau: inG1(fr.One(), 2*n-1), Alpha: inG1(secrets[1], n), Beta: inG1(secrets[2], n), Tau2: inG2[:n], Beta2: inG2[n]}
}
