//! A game whose systems run on chain, and the middleware that takes its input. Start at `game`.
mod errors;
mod game;
mod interface;
mod middleware;
mod rules;
mod schedule;
mod start;
mod state;
mod turn;
