// Package deploy is the interface to a ledger, which keeps matches and settles their rounds by proof.
//
//   - Get a [Ledger]: package embedded has one on SQLite.
//   - Play a whole match from one process: [OpenTable].
//   - Put a game on a ledger: [NewRegistration], then [Ledger.Register].
//   - Start a match: [Ledger.Open]. Each player calls [Registration.Vet], then [Ledger.Join].
//   - Settle a round: [Ledger.Post] while it is being proved, then [NewSettlement] and [Ledger.Settle].
//   - Play on chain, with no proofs: [TurnLedger], [NewOpening] and [Transcribe]; from one process, [OpenTurnTable].
//   - Deal with a player who stalls: [Ledger.Ask], [Ledger.Give], [Ledger.Forfeit], [Ledger.Abandon].
//   - Read: [Ledger.Game], [Ledger.Match], [Ledger.Components], [Ledger.Events].
//   - Test another ledger: package ledgertest.
//
// The messages that players sign are in package terms.
package deploy
