//! The game and system contracts. Start at `game`.
mod bits;
mod chain;
mod digest;
mod errors;
mod events;
mod game;
mod instance;
mod interface;
mod messages;
mod opening;
mod posted;
mod records;
mod rounds;
mod secrets;
mod system;
mod terms;
mod view;
