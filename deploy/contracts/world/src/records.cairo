//! What is stored of a match, each record in one slot.
use starknet::storage_access::StorePacking;
use tickproof::results::Status;
use crate::bits::{BITS_1, BITS_32, BITS_44, BITS_64, BITS_8, Seats, flag, pop, push};
use crate::terms::Deadlines;

/// The small parts of the terms. An instance that does not exist has no seats.
#[derive(Copy, Drop)]
pub struct Limits {
    pub seats: u32,
    pub rounds: u32,
    pub deadlines: Deadlines,
}

/// All that changes as a match goes on.
#[derive(Copy, Drop, Serde)]
pub struct State {
    pub status: Status,
    /// The winner's entity, which is the seat plus one, or zero for nobody.
    pub winner: u16,
    /// The current round, and so the number that are settled.
    pub round: u32,
    /// From when the match can be abandoned. Zero once it has ended.
    pub deadline: u64,
    /// Zero unless the current round's secrets were asked for.
    pub secrets_due: u64,
    /// Whether the current round's transcript hash is fixed; on chain, whether it has begun.
    pub posted: bool,
    pub joined: Seats,
    /// The seats whose secret for the current round is stored.
    pub revealed: Seats,
}

/// A round, but for its transcript hash. One that is only posted has zeros from `winner` on.
#[derive(Copy, Drop, Default, Serde)]
pub struct Round {
    pub seed: u32,
    pub signers: Seats,
    pub referee_signed: bool,
    /// An entity, as in `State`.
    pub winner: u16,
    pub ticks: u32,
    pub chunks: u32,
    pub time: u64,
}

const STATUSES: [Status; 6] = [
    Status::Unknown, Status::Joining, Status::Playing, Status::Decided, Status::Forfeited,
    Status::Abandoned,
];

fn status_index(status: Status) -> u8 {
    match status {
        Status::Unknown => 0,
        Status::Joining => 1,
        Status::Playing => 2,
        Status::Decided => 3,
        Status::Forfeited => 4,
        Status::Abandoned => 5,
    }
}

impl LimitsPacking of StorePacking<Limits, felt252> {
    fn pack(value: Limits) -> felt252 {
        let mut word = 0;
        push(ref word, value.deadlines.secret, BITS_32);
        push(ref word, value.deadlines.prove, BITS_32);
        push(ref word, value.deadlines.play, BITS_32);
        push(ref word, value.deadlines.join_by, BITS_44);
        push(ref word, value.rounds, BITS_8);
        push(ref word, value.seats, BITS_8);
        word
    }

    fn unpack(value: felt252) -> Limits {
        let mut word = value.into();
        Limits {
            seats: pop(ref word, BITS_8),
            rounds: pop(ref word, BITS_8),
            deadlines: Deadlines {
                join_by: pop(ref word, BITS_44),
                play: pop(ref word, BITS_32),
                prove: pop(ref word, BITS_32),
                secret: pop(ref word, BITS_32),
            },
        }
    }
}

impl StatePacking of StorePacking<State, felt252> {
    fn pack(value: State) -> felt252 {
        let mut word = 0;
        push(ref word, value.revealed, BITS_64);
        push(ref word, value.joined, BITS_64);
        push(ref word, flag(value.posted), BITS_1);
        push(ref word, value.secrets_due, BITS_44);
        push(ref word, value.deadline, BITS_44);
        push(ref word, value.round, BITS_8);
        push(ref word, value.winner, BITS_8);
        push(ref word, status_index(value.status), BITS_8);
        word
    }

    fn unpack(value: felt252) -> State {
        let mut word = value.into();
        State {
            status: *STATUSES.span()[pop(ref word, BITS_8)],
            winner: pop(ref word, BITS_8),
            round: pop(ref word, BITS_8),
            deadline: pop(ref word, BITS_44),
            secrets_due: pop(ref word, BITS_44),
            posted: pop(ref word, BITS_1) == 1_u8,
            joined: pop(ref word, BITS_64),
            revealed: pop(ref word, BITS_64),
        }
    }
}

impl RoundPacking of StorePacking<Round, felt252> {
    fn pack(value: Round) -> felt252 {
        let mut word = 0;
        push(ref word, value.time, BITS_44);
        push(ref word, value.chunks, BITS_32);
        push(ref word, value.ticks, BITS_32);
        push(ref word, value.winner, BITS_8);
        push(ref word, flag(value.referee_signed), BITS_1);
        push(ref word, value.signers, BITS_64);
        push(ref word, value.seed, BITS_32);
        word
    }

    fn unpack(value: felt252) -> Round {
        let mut word = value.into();
        Round {
            seed: pop(ref word, BITS_32),
            signers: pop(ref word, BITS_64),
            referee_signed: pop(ref word, BITS_1) == 1_u8,
            winner: pop(ref word, BITS_8),
            ticks: pop(ref word, BITS_32),
            chunks: pop(ref word, BITS_32),
            time: pop(ref word, BITS_44),
        }
    }
}
