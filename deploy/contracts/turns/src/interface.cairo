//! The messages of a game on chain. Those that it shares with a proved game are described in
//! `world::interface`. Anyone may send any of them but `accept`.
use starknet::ContractAddress;
use tickproof::results::Seat;
use world::interface::Kind;
use world::messages::Signature;
use world::terms::Terms;
use world::view::Snapshot;
use crate::rules::{Range, Rules};
use crate::turn::Turn;

/// What a game must know to open and decide a match.
#[derive(Copy, Drop, Serde)]
pub struct Shape {
    pub min_players: u32,
    pub seats: u32,
    /// The rounds that win a match.
    pub wins: u32,
    /// The arrays of entities that follow the players.
    pub npcs: Span<Kind>,
}

#[derive(Copy, Drop, Serde)]
pub struct Opening {
    pub round: u32,
    /// By seat.
    pub secrets: Span<felt252>,
    /// One for each field of the state at tick 0.
    pub values: Span<felt252>,
    /// For readers of the events. Nothing checks it.
    pub setup: Span<felt252>,
}

#[derive(Copy, Drop, Serde)]
pub struct Input {
    pub instance: felt252,
    pub round: u32,
    /// The ticks that run before it.
    pub tick: u32,
    pub seat: u32,
    /// One for each field of the input component.
    pub values: Span<felt252>,
}

#[derive(Drop, Serde)]
pub struct Wiring {
    pub components: Span<ContractAddress>,
    pub systems: Span<ContractAddress>,
    pub key_hash: felt252,
    pub middleware: ContractAddress,
    /// The block that has the game's `Described` events.
    pub block: u64,
}

#[starknet::interface]
pub trait IMiddleware<T> {
    /// Hands a seat's input to a game.
    ///
    /// Requires the signature of the seat's key, or else none and the seat's account as the caller;
    /// that each value is in its range; and what the game's `accept` does.
    fn submit(ref self: T, game: ContractAddress, input: Input, signature: Signature);
}

/// What the middleware needs of a game.
#[starknet::interface]
pub trait IInputs<T> {
    fn seat(self: @T, instance: felt252, seat: u32) -> Seat;

    fn input_ranges(self: @T) -> Span<Range>;

    /// Writes a seat's input component.
    ///
    /// Requires that the caller is the middleware, and that the turn is the current one, is not
    /// due, and has no input from the seat. Emits `Submitted`.
    fn accept(ref self: T, input: Input);
}

#[starknet::interface]
pub trait ITurns<T> {
    /// Stores the current round's state at tick 0, and starts its first turn. A second does
    /// nothing.
    ///
    /// Requires the game's rules, every seat's committed secret, and values that have the round's
    /// start hash, before the deadline.
    /// Emits `Revealed` for each new secret, `Changed` for each component, then `Began`.
    fn begin(ref self: T, instance: felt252, opening: Opening, rules: Rules);

    /// Runs one tick.
    ///
    /// Requires the game's rules; that the turn is the current one, and has every input or is due;
    /// and that the systems leave every field in its range and every constant as it was.
    /// Emits `Submitted` for each missing input, `Changed` for each component that has, and
    /// `Stepped`. If the round is then over, it emits `Stored` for each posted component,
    /// `Settled`, and `Started` or `Ended`.
    fn step(ref self: T, instance: felt252, round: u32, tick: u32, rules: Rules);

    fn turn(self: @T, instance: felt252) -> Turn;
}

#[starknet::interface]
pub trait IMatches<T> {
    fn open(ref self: T, terms: Terms) -> felt252;
    fn join(
        ref self: T,
        instance: felt252,
        seat: u32,
        commitments: Span<felt252>,
        signature: Signature,
        voucher: Span<felt252>,
    );
    fn ask(
        ref self: T,
        instance: felt252,
        round: u32,
        seat: u32,
        secret: felt252,
        signature: Signature,
    );
    fn give(ref self: T, instance: felt252, round: u32, seat: u32, secret: felt252);
    fn forfeit(ref self: T, instance: felt252);
    fn abandon(ref self: T, instance: felt252);
    fn wiring(self: @T) -> Wiring;
    fn snapshot(self: @T, instance: felt252) -> Snapshot;
    fn commitments(self: @T, instance: felt252, seat: u32) -> Span<felt252>;
}
