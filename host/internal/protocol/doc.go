// Package protocol is what a host and the members of its rooms say to each other. It does no I/O,
// and builds for WebAssembly.
//
// Each member has one WebSocket, at [Link.Socket]. Text frames hold a [Message]: see [Encode],
// [DecodeFromHost] and [DecodeFromMember]. Binary frames hold netplay packets: downward the bare
// packet, and upward what [AppendPacket] writes.
//
//	host    Challenge
//	member  Hello
//	host    Welcome, Lobby
//	host    Offer                once every seat is present
//	player  Accept
//	host    Roster               once every seat is taken on the ledger
//	host    Call                 for each round, as soon as the last is signed
//	player  Secret
//	host    Stall                if a secret is overdue
//	player  Ask
//	host    Begin
//	player  Signature            when the round is over
//	host    Signed               again as signatures arrive
//	host    Progress, Settled
//	host    Ended
//
// A member who comes back is told everything again, in that order, so every message may repeat.
// Members are numbered as in netplay: the seats, then the host, then the spectators.
package protocol
