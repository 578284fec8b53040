package groth

import (
	"slices"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/consensys/gnark/backend"
	groth16 "github.com/consensys/gnark/backend/groth16/bn254"
	"github.com/consensys/gnark/logger"
)

// gnark's verifier logs to stdout, which belongs to the program, and has no option to stop it.
// A program that wants gnark's log can call logger.Set.
func init() { logger.Disable() }

// Verify runs gnark's verifier, with [Hasher] for the commitment's challenge.
// The proof must come from [Prove] or [DecodeProof], which checks its points.
func Verify(vk *groth16.VerifyingKey, proof *groth16.Proof, public []fr.Element) error {
	// gnark appends the challenge to the inputs, which must not reach the caller's array.
	return groth16.Verify(proof, vk, slices.Clip(public), backend.WithVerifierHashToFieldFunction(new(Hasher)))
}
