// Package netplay lets 2 to 8 players on different machines play a round of a deterministic game,
// with rollback or in lockstep, and end with the same input to sign. docs/netplay.md is the manual.
//
//   - To describe a round, use [World] for a world game, or fill in a [Game].
//   - To test that a game can be rolled back, use [CheckDeterminism].
//   - To give a member a key, use [NewPrivateKey] or [KeyFrom].
//   - To play, referee or watch, fill in [Options], call [New], and then [Session.Update] on every frame.
//   - To draw, use [Session.State] and [Session.Status]; to log, [Session.Events].
//   - To get the transcript, wait for [Session.Finished] and take [Session.Rows].
//   - To come back after a reload, give a new session [Session.Played] and a higher Epoch.
//   - To carry packets, use the packages udp and relay, or write a [Transport] with an [Inbox].
//   - To build another kind of session, use the package history.
package netplay
