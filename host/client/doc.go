// Package client is a player's or a spectator's side of a host's room. It builds for WebAssembly.
//
//   - Enter a room by its link: [Join], with [Options].
//   - Play: call [Client.Update] on every frame and draw [Client.Machine], or leave the loop to [Client.Run].
//   - Have the game's bot play: [Bot].
//   - Show how the match goes: [Client.Status].
//   - Keep the match's files, and come back after a restart: [Store].
//   - Carry packets over UDP: [Options.Dial].
//
// A player takes the host's word for nothing that it can check without a ledger. It reveals a
// round's secret only once the round before has enough signatures and the match is undecided, and
// it signs one transcript a round: the one that its own session finished.
package client
