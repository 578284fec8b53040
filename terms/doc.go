// Package terms is what players agree to and sign. It builds for WebAssembly, and links neither
// a prover nor a database.
//
//   - Make a player: [NewPrivateKey], [ParsePrivateKey].
//   - Propose a match: [New] makes its [Terms], and [Terms.ID] names it.
//   - Take a seat: [Terms.CheckStarts], then [PrivateKey.Join]. An account signs [VouchMessage].
//   - Start a round: pass on [PrivateKey.Secret], check the others' with [Reveal.Check], and play from [Seed].
//   - Get a secret that is withheld: [PrivateKey.Ask].
//   - End a round: [TranscriptHash], then [SignedTranscript.Sign].
//   - Play over a network: [ChallengeMessage], [PrivateKey.NetplaySeed], [NetplayMessage].
//   - Check a round's proofs against each other: [CheckChain], [StateHash].
//
// Rounds and seats count from 0. Every hash that a Starknet contract must compute is Starknet's
// Poseidon; those that a circuit computes are Poseidon2 on BN254.
package terms
