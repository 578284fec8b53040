// Package world defines games and runs them.
//
//   - To define a game, fill in a [Game]. [Game.Describe] is the safety check.
//   - To order its systems, use [Each], [If] and [On].
//   - To reach a second entity, embed [Other]; to remember one, keep its [ID].
//   - To spawn and remove, use a [Pool], a [Spawner] and [Remove].
//   - To extend another game, embed its [Bundle] types and list its Tick as a step.
//   - To end a round, write the [Round].
//   - To play a round, with snapshots and a transcript, use [Game.NewPlay].
//   - To play several rounds, use [Game.NewMatch]; [MatchWinner] is the rule.
//   - To keep many matches by game and id, use a [World].
//   - To say how a game looks, return a [Scene] of [Figure] values from its Draw.
//   - To let a person play, give it [Controls], which read a [Pad].
//   - To replay a transcript, use [Replay].
//   - To write a tool for any game, take a [Definition].
package world
