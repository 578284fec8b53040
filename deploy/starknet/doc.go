// Package starknet is the [deploy.Ledger] on Starknet. It speaks JSON-RPC 0.9 and 0.10.
//
//   - Connect: [Dial]. Reading needs no [Account].
//   - See what a game's deployment would send and cost: [Ledger.Plan].
//   - Deploy what is missing: [Ledger.Deploy], or [Ledger.Register] for the address alone.
//   - Run a game's systems on chain, with no proofs: [OnChain]. A Ledger is a [deploy.TurnLedger].
//   - Learn each transaction's hash and gas: [Options.Sent].
//   - Everything else is as on any ledger: see package deploy.
//
// The contracts are in deploy/contracts, and docs/starknet.md and docs/onchain.md describe them.
package starknet
