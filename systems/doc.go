// Package systems is reusable rules: plain functions over components. It knows no game.
// To use one, list it in a game's Tick. To test one, call it.
//
//   - To move a body: [Gravity], [Move], [RandomMove], [Confine] and [Halt].
//   - To slide or fly: [SurfaceFriction] or [FlightFriction], then [Accelerate] and [Travel].
//   - To control a platformer's player: [Run], [Jump], [Face] and [RememberButtons].
//   - To meet walls: [Collide], [Land], [Cling], [Slide], [WallDrag] and [RefillJumps].
//   - To shoot: [CoolWeapon] and [PullTrigger]; then, on the Trigger, a game's own aim, [Muzzle], [Fire] and [SpendAmmo].
//   - To fly projectiles: [Age], [Crash], [Fizzle] and [Sense]; then [Splash], [Vanish] and [Hit].
//   - To pick weapons up: [NearDepot], [Collect], [Restock] and [Disarm].
//   - To hurt and kill: [Hurt] and [WearOff]; then, on the Death, [LoseLife], [Credit] and [EndGrace].
//   - To end a round: [LastWithLives], [LastAlive], [TopScoreWins] or [Decide], then [Linger].
//   - To force an end: [SuddenDeath], [CloseZone], [ZoneBurns] and [Burn].
//   - To ask a question in a world.If: [Alive], [Vulnerable], [Ready], [Spent], [Playing], [Lingering], [Over] and [TimeUp].
package systems
