use starknet::ContractAddress;

/// How far a match has come. It ends in one of the last three ways, and then never changes.
#[derive(Copy, Drop, PartialEq, Serde)]
pub enum Status {
    /// The game has no such instance, or not yet.
    Unknown,
    Joining,
    Playing,
    /// By its rounds, perhaps as a draw.
    Decided,
    /// A player withheld a secret.
    Forfeited,
    /// A deadline passed. Nobody wins.
    Abandoned,
}

/// A player's place in a match.
#[derive(Copy, Drop, Serde)]
pub struct Seat {
    /// The Stark-curve key that plays.
    pub key: felt252,
    /// The account that vouches for the key, or zero. It has signed once the match is `Playing`.
    pub account: ContractAddress,
}

#[derive(Copy, Drop, Serde)]
pub struct Outcome {
    pub status: Status,
    /// An index into `seats`. `None` before the end, for a draw, and for an abandoned match.
    pub winner: Option<u32>,
    pub seats: Span<Seat>,
    /// The rounds that each seat has won.
    pub wins: Span<u32>,
}

/// Every game contract has this interface.
#[starknet::interface]
pub trait IResults<T> {
    /// How the match stands. The instance id is the hash of its terms, so it fixes the players.
    fn outcome(self: @T, instance: felt252) -> Outcome;
}
