//! Reading a match.
use starknet::get_contract_address;
use starknet::storage::{StorageMapReadAccess, StoragePath, StoragePointerReadAccess};
use tickproof::results::{Outcome, Seat};
use crate::instance::{Instance, wins};
use crate::records::{Round, State};
use crate::terms::Terms;
use crate::{bits, errors};

/// All that is stored of a match, but for its commitments.
#[derive(Drop, Serde)]
pub struct Snapshot {
    pub terms: Terms,
    pub state: State,
    /// Of the seats in `state.revealed`.
    pub secrets: Span<felt252>,
    /// The settled rounds with their transcript hashes, then the current one if it is posted.
    pub rounds: Span<(u256, Round)>,
}

pub fn snapshot(store: StoragePath<Instance>, key_hash: felt252) -> Snapshot {
    let (limits, state) = (store.limits.read(), store.state.read());
    assert(limits.seats != 0, errors::UNKNOWN_MATCH);
    let (mut starts, mut secrets, mut rounds) = (array![], array![], array![]);
    for round in 0..limits.rounds {
        starts.append(store.starts.read(round));
    }
    for seat in 0..limits.seats {
        if bits::has(state.revealed, seat) {
            secrets.append(store.secrets.read(seat));
        }
    }
    for round in 0..state.round + bits::flag(state.posted).into() {
        rounds.append((store.transcripts.read(round), store.rounds.read(round)));
    }
    let terms = Terms {
        game: get_contract_address(),
        key_hash,
        seats: seats(store, limits.seats),
        referee: store.referee.read(),
        starts: starts.span(),
        deadlines: limits.deadlines,
        nonce: store.nonce.read(),
    };
    Snapshot { terms, state, secrets: secrets.span(), rounds: rounds.span() }
}

pub fn commitments(store: StoragePath<Instance>, seat: u32) -> Span<felt252> {
    let (limits, mut commitments) = (store.limits.read(), array![]);
    if seat < limits.seats && bits::has(store.state.read().joined, seat) {
        for round in 0..limits.rounds {
            commitments.append(store.commitments.read((seat, round)));
        }
    }
    commitments.span()
}

pub fn outcome(store: StoragePath<Instance>) -> Outcome {
    let (limits, state) = (store.limits.read(), store.state.read());
    let (mut winners, mut tally) = (array![], array![]);
    for round in 0..state.round {
        winners.append(store.rounds.read(round).winner);
    }
    for seat in 0..limits.seats {
        tally.append(wins(winners.span(), seat));
    }
    let winner = match state.winner {
        0 => None,
        entity => Some(entity.into() - 1),
    };
    Outcome { status: state.status, winner, seats: seats(store, limits.seats), wins: tally.span() }
}

fn seats(store: StoragePath<Instance>, count: u32) -> Span<Seat> {
    let mut seats = array![];
    for seat in 0..count {
        seats.append(Seat { key: store.keys.read(seat), account: store.accounts.read(seat) });
    }
    seats.span()
}
