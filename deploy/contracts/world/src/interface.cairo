//! The game's messages. Anyone may send any of them. One that says only what the game already
//! holds succeeds and emits nothing, but a round settles, and a match ends, only once.
use starknet::ContractAddress;
use tickproof::verifier::Batch;
use crate::messages::Signature;
use crate::posted::Slot;
use crate::rounds::Agreement;
use crate::terms::Terms;
use crate::view::Snapshot;

/// What a game contract must know of its game, none of which is a rule of play.
#[derive(Copy, Drop, Serde)]
pub struct Shape {
    pub min_players: u32,
    pub seats: u32,
    /// The rounds that win a match.
    pub wins: u32,
    /// The arrays of entities that follow the players.
    pub npcs: Span<Kind>,
    /// The Poseidon hash of the serialised `Span<Slot>` of posted components.
    pub layout_hash: felt252,
}

#[derive(Copy, Drop, Serde, starknet::Store)]
pub struct Kind {
    /// An index into the description's kinds.
    pub kind: u32,
    pub first: u16,
    pub count: u32,
}

/// How the submitter says that a round ended.
#[derive(Copy, Drop, Serde)]
pub struct Claim {
    /// An entity, or zero for a draw.
    pub winner: u16,
    pub ticks: u32,
    pub layout: Span<Slot>,
    /// One for each field of the layout.
    pub values: Span<felt252>,
}

#[derive(Drop, Serde)]
pub struct Wiring {
    pub components: Span<ContractAddress>,
    pub systems: Span<ContractAddress>,
    pub key_hash: felt252,
    pub verifier: ContractAddress,
    /// The block that has the game's `Described` events.
    pub block: u64,
}

#[starknet::interface]
pub trait IGame<T> {
    /// Opens the match and returns its instance id.
    ///
    /// Requires valid terms for this game and its key, before their `join_by`.
    /// Emits `Opened`, then `Spawned` for the players and each array of NPCs.
    fn open(ref self: T, terms: Terms) -> felt252;

    /// Takes a seat.
    ///
    /// Requires a commitment for each round, the seat key's signature of them, and the voucher of
    /// the seat's account if it has one, before `join_by`.
    /// Emits `Joined`, and `Started` if the seat was the last.
    fn join(
        ref self: T,
        instance: felt252,
        seat: u32,
        commitments: Span<felt252>,
        signature: Signature,
        voucher: Span<felt252>,
    );

    /// Gives one secret of the current round and demands the others. A later one only gives.
    ///
    /// Requires the seat's committed secret and its key's signature, before the deadline.
    /// Emits `Asked` and `Revealed`.
    fn ask(
        ref self: T,
        instance: felt252,
        round: u32,
        seat: u32,
        secret: felt252,
        signature: Signature,
    );

    /// Answers a demand.
    ///
    /// Requires the seat's committed secret, before it is due. Emits `Revealed`.
    fn give(ref self: T, instance: felt252, round: u32, seat: u32, secret: felt252);

    /// Fixes the current round's transcript hash, and extends its deadline by the proving period.
    ///
    /// Requires every secret, and the signatures of every player or of the referee and one player,
    /// before the deadline. Emits `Revealed` for each new secret, then `Posted`.
    fn post(ref self: T, instance: felt252, agreement: Agreement);

    /// Verifies the next chunks of a round that has too many for `settle`. It fixes nothing.
    ///
    /// Requires true proofs that go on from the current round's first `earlier` chunks under this
    /// seed, and do not end the round. Emits `Advanced`.
    fn advance(ref self: T, instance: felt252, round: u32, seed: u32, earlier: u32, batch: Batch);

    /// Records the current round's result, and writes its posted components.
    ///
    /// Requires what `post` does, at any time until the match ends, and true proofs that go on
    /// from the round's first `earlier` chunks to its end, its transcript hash and the claim.
    /// Emits `Revealed` for each new secret, `Stored` for each component, `Settled`, then `Started`
    /// or `Ended`.
    fn settle(
        ref self: T,
        instance: felt252,
        agreement: Agreement,
        claim: Claim,
        earlier: u32,
        batch: Batch,
    );

    /// Ends the match against everyone whose secret is overdue. Emits `Ended`.
    fn forfeit(ref self: T, instance: felt252);

    /// Ends the match with no winner.
    ///
    /// Requires that its deadline has passed and that no secret is owed. Emits `Ended`.
    fn abandon(ref self: T, instance: felt252);

    fn wiring(self: @T) -> Wiring;

    fn snapshot(self: @T, instance: felt252) -> Snapshot;

    /// A seat's commitments, or none before it is taken.
    fn commitments(self: @T, instance: felt252, seat: u32) -> Span<felt252>;

    /// Whether `advance` has verified so many chunks of the round, ending at this link.
    fn has_reached(
        self: @T, instance: felt252, round: u32, seed: u32, chunks: u32, link: u256,
    ) -> bool;
}
