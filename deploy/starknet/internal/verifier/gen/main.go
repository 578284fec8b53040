// Command gen prints the formulas as Cairo crates, into the folder of contracts that it is given.
package main

import (
	"fmt"
	"log"
	"math/big"
	"os"
	"path/filepath"
	"strings"

	"github.com/consensys/gnark-crypto/ecc/bn254"
	"github.com/google/renameio/v2/maybe"

	"github.com/tickproof/tickproof/deploy/starknet/internal/verifier/arith"
	"github.com/tickproof/tickproof/deploy/starknet/internal/verifier/formulas"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: gen CONTRACTS_FOLDER")
	}
	for path, source := range crates() {
		if err := maybe.WriteFile(filepath.Join(os.Args[1], path), source, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

func crates() map[string][]byte {
	return map[string][]byte{
		"verifier/circuits/src/lib.cairo": arith.Crate(constants(), formulas.Verifier...),
		"world/poseidon2/lib.cairo":       arith.Crate("", formulas.Compress),
	}
}

// constants prints the points that keep a ladder away from infinity, and what cancels them.
func constants() string {
	var out strings.Builder
	out.WriteString("// Private in the core library, and so out of the hand-written crate's sight.\n")
	out.WriteString("#[feature(\"bounded-int-utils\")]\npub use core::internal::bounded_int::BoundedInt;\n\n")
	fmt.Fprintf(&out, "pub const SEGMENTS: u32 = %d;\n", len(formulas.Segments))
	point := func(name string, a bn254.G1Affine) {
		fmt.Fprintf(&out, "#[cairofmt::skip]\npub const %s: [u384; 2] = [%s, %s];\n", name,
			arith.Literal(a.X.BigInt(new(big.Int))), arith.Literal(a.Y.BigInt(new(big.Int))))
	}
	start, table := formulas.Offset("LADDER_START"), formulas.Offset("TABLE_START")
	point("LADDER_START", start)
	point("TABLE_START", table)
	for _, steps := range []uint{32, 64, 256} {
		var a bn254.G1Affine
		a.Add(&start, &table).ScalarMultiplication(&a, new(big.Int).Lsh(big.NewInt(1), steps)).Sub(&table, &a)
		point(fmt.Sprint("UNDO_", steps), a)
	}
	return strings.ReplaceAll(out.String(), "u384", "core::circuit::u384")
}
