// Package history keeps the books of a rollback or lockstep game: who pressed what on which frame,
// what is still a guess, and from where to simulate again. It is generic over the input and does
// no I/O. Transport, encoding, authentication and the simulation are the caller's.
//
//   - To start, use [New], and [History.Add] for each player.
//   - To record real input, use [Track.Put]. It never changes afterwards; another value is a [Conflict].
//   - To run ahead of a player, use [History.Predict], or [Track.Guess] for one frame.
//   - To simulate a frame, use [History.Read]; [History.Blockers] says who holds it up.
//   - To know how far all input is real, use [History.Frontier].
//   - To roll back, call [History.TakeDirty], [History.Discard] and [Snapshots.Load], then predict and replay.
//   - To let a player leave, use [Track.End]; to overrule its input, [Track.Retract].
//   - To say which old frames must stay, or may go, use [History.Hold] and [History.Trim].
//   - To exchange input, use [History.Batch] and [History.Receive], and a [Progress] for each peer.
//
// Frames count from 0, and every range of them includes its start and not its end.
// Nothing here is safe for concurrent use, and nothing allocates in steady state.
//
// A record that is to be signed must hold only what the players sent. So nothing fills in or
// overwrites real input, and a full window refuses new frames sooner than pass one that never arrived.
package history
