// Package components is reusable data. It has no logic and belongs to no game.
//
//   - For a body that moves: [Position], [Velocity], [Size], [Weight], [RandomSpeed], and the map's [Terrain].
//   - For one that slides or flies: [Surface] and [Thrust], with the game's [Friction] and [Timestep].
//   - For a platformer's player: [Input], [LastButtons], [Legs], [Jumps], [Footing] and [Facing].
//   - For one that fights: [Health], [Death], [Weapon] and [Trigger], with the game's [Arsenal].
//   - For a projectile: [Bullet] and [Lifetime], with [Impact].
//   - For a weapon to pick up: [Crate], with [Depots].
//   - For a turn of a board or strategy game: [Command].
//   - For deciding a round: [Lives], [Score], [Clock] and [Zone].
//
// An integer field with a `range` tag is state. One without is a constant: Start sets
// it and no system may write it. A game adds or replaces ranges where it uses the
// component, as in `range:"X=0..1023 Z=0"`, so lengths and speeds have none here.
package components
