// Package circuits proves and verifies rounds, with Groth16 on BN254.
//
// `go generate` compiles a game to a [Program]; see package generate. From there:
//
//   - To find play that breaks a game, use [Program.Check], or package gametest in a test; for one round, [Program.CheckRound].
//   - To size the circuit for one chunk of a round, use [Program.Circuit].
//   - To see what a round costs, with no keys, use [Circuit.Profile].
//   - To make or load keys, use [KeyStore.Keys]; for those of a deployment, [KeyStore.Load].
//   - To make keys among many parties, use [StartCeremony] and [ReadCeremony]; to move keys, [KeyStore.Export] and [KeyStore.Import].
//   - To prove a round, use [Keys.Prove]; to save and load the proof, [Proof.WriteFile] and [ReadProof].
//   - To leave cores free while proving, use [Keys.OnCores].
//   - To prove its chunks apart, use [Circuit.Cut], or [Circuit.Cutter] while it is played, and [Keys.ProveChunk].
//   - To verify one, use [Program.Verify], and [Proof.Covers] to tie it to a transcript.
//   - To use one tick in a gnark circuit of your own, use [Program.TickCircuit].
package circuits
