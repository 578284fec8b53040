// Package tickproof is a toolkit for games whose results are proved. A game's systems are written
// once, in plain Go; the same code plays the game and compiles to a Groth16 circuit.
//
//   - To define and play a game, use package world, with components, systems and sim.
//   - To prove and verify a round, use package circuits.
//   - To agree on a match and settle it, use packages terms and deploy.
//   - To play over a network, use package netplay; to seat players and settle their matches, package host.
//   - To prove on many machines, use package prover.
//   - To query a ledger's matches, and show them on a dashboard, use package indexer.
//   - To give a game a command line, use package cli.
package tickproof
