// Package host takes a match from its players to the ledger. It is their lobby and relay, and may
// be their referee. It opens each match, collects the signatures of its rounds, proves and settles.
//
//   - Start one: [New], then [Host.Serve]; or [Host.Run], with the host as a handler of your own server.
//   - Prove on other machines: give [Options.Queue], and a [Game] with a Key in place of Keys.
//   - Seat players: [Host.CreateRoom] gives a link for each seat and one for spectators.
//   - Follow a match: [Host.Room], [Host.Rooms].
//   - Stop one: [Host.CloseRoom].
//   - Play from a link: package [github.com/tickproof/tickproof/host/client].
//
// docs/host.md has the HTTP API, the limits, and what a restart does.
package host
