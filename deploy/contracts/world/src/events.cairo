//! The game's events. Their keys are `Tickproof`, the event's name, and the instance if it has one.
//! Each change starts with the time that the contract saw, so a reader need fetch no block.
use starknet::syscalls::emit_event_syscall;
use starknet::{ContractAddress, Event, SyscallResultTrait};
use tickproof::results::Status;
use crate::bits::Seats;
use crate::records::Round;
use crate::terms::Terms;

#[derive(Drop, starknet::Event)]
pub enum Change {
    Described: Described,
    Registered: Registered,
    Opened: Opened,
    Spawned: Spawned,
    Joined: Joined,
    Started: Started,
    Asked: Asked,
    Revealed: Revealed,
    Posted: Posted,
    Advanced: Advanced,
    Stored: Stored,
    Settled: Settled,
    Ended: Ended,
    // Only from a game on chain.
    Changed: Changed,
    Began: Began,
    Submitted: Submitted,
    Stepped: Stepped,
}

/// Emits what `self.emit` would in the game, from outside its module.
pub fn emit(change: Change) {
    let (mut keys, mut data) = (array![selector!("Tickproof")], array![]);
    Event::append_keys_and_data(@change, ref keys, ref data);
    emit_event_syscall(keys.span(), data.span()).unwrap_syscall();
}

/// The next part of the game's description, which is too long for one event.
#[derive(Drop, starknet::Event)]
pub struct Described {
    pub part: Span<felt252>,
}

#[derive(Drop, starknet::Event)]
pub struct Registered {
    pub time: u64,
    pub key_hash: felt252,
}

#[derive(Drop, starknet::Event)]
pub struct Opened {
    #[key]
    pub instance: felt252,
    pub time: u64,
    pub terms: Terms,
}

/// An array of entities, whose ids count up from `first`. Kind 0 is the players.
#[derive(Drop, starknet::Event)]
pub struct Spawned {
    #[key]
    pub instance: felt252,
    pub time: u64,
    pub kind: u32,
    pub first: u16,
    pub count: u32,
}

#[derive(Drop, starknet::Event)]
pub struct Joined {
    #[key]
    pub instance: felt252,
    pub time: u64,
    pub seat: u32,
    pub commitments: Span<felt252>,
}

#[derive(Drop, starknet::Event)]
pub struct Started {
    #[key]
    pub instance: felt252,
    pub time: u64,
    pub round: u32,
    pub deadline: u64,
}

#[derive(Drop, starknet::Event)]
pub struct Asked {
    #[key]
    pub instance: felt252,
    pub time: u64,
    pub round: u32,
    pub seat: u32,
    pub due: u64,
    pub deadline: u64,
}

#[derive(Drop, starknet::Event)]
pub struct Revealed {
    #[key]
    pub instance: felt252,
    pub time: u64,
    pub round: u32,
    pub seat: u32,
    pub secret: felt252,
}

#[derive(Drop, starknet::Event)]
pub struct Posted {
    #[key]
    pub instance: felt252,
    pub time: u64,
    pub round: u32,
    pub transcript: u256,
    pub seed: u32,
    pub signers: Seats,
    pub referee_signed: bool,
    pub deadline: u64,
}

/// So many chunks lead from the round's start and this seed to `link`.
#[derive(Drop, starknet::Event)]
pub struct Advanced {
    #[key]
    pub instance: felt252,
    pub time: u64,
    pub round: u32,
    pub seed: u32,
    pub chunks: u32,
    pub link: u256,
}

#[derive(Drop, starknet::Event)]
pub struct Stored {
    #[key]
    pub instance: felt252,
    pub time: u64,
    pub round: u32,
    pub component: ContractAddress,
    pub entity: u16,
    pub values: Span<felt252>,
}

#[derive(Drop, starknet::Event)]
pub struct Settled {
    #[key]
    pub instance: felt252,
    pub time: u64,
    pub round: u32,
    pub transcript: u256,
    pub result: Round,
}

#[derive(Drop, starknet::Event)]
pub struct Ended {
    #[key]
    pub instance: felt252,
    pub time: u64,
    pub status: Status,
    /// The winner's entity, or zero.
    pub winner: u16,
    pub forfeited: Seats,
}

/// A component has these values once so many ticks have run.
#[derive(Drop, starknet::Event)]
pub struct Changed {
    #[key]
    pub instance: felt252,
    pub time: u64,
    pub round: u32,
    pub ticks: u32,
    pub component: ContractAddress,
    pub entity: u16,
    pub values: Span<felt252>,
}

#[derive(Drop, starknet::Event)]
pub struct Began {
    #[key]
    pub instance: felt252,
    pub time: u64,
    pub round: u32,
    pub seed: u32,
    pub due: u64,
    pub deadline: u64,
    /// JSON, 31 bytes to a felt, on its sender's word.
    pub setup: Span<felt252>,
}

#[derive(Drop, starknet::Event)]
pub struct Submitted {
    #[key]
    pub instance: felt252,
    pub time: u64,
    pub round: u32,
    pub tick: u32,
    pub seat: u32,
    pub values: Span<felt252>,
    /// The seat sent none, and this is what the game's rule gave it.
    pub missing: bool,
}

#[derive(Drop, starknet::Event)]
pub struct Stepped {
    #[key]
    pub instance: felt252,
    pub time: u64,
    pub round: u32,
    pub tick: u32,
    /// The next turn's, or zero if the round is over.
    pub due: u64,
    pub deadline: u64,
}
