//! Opening a match, and taking its seats.
use core::num::traits::Zero;
use starknet::storage::{
    Mutable, StorageMapReadAccess, StorageMapWriteAccess, StoragePath, StoragePointerReadAccess,
    StoragePointerWriteAccess,
};
use starknet::{get_block_timestamp, get_contract_address};
use tickproof::results::Status;
use crate::events::{Change, Joined, Opened, Spawned, emit};
use crate::instance::{Instance, Match, MatchTrait};
use crate::interface::Kind;
use crate::messages::{MessageTrait, Signature};
use crate::records::{Limits, State};
use crate::terms::{Terms, validate};
use crate::{bits, errors, messages};

/// Requires valid terms for this game, which has this key and takes so many players.
pub fn assert_fit(terms: Terms, key_hash: felt252, least: u32, most: u32) {
    validate(terms);
    assert(terms.game == get_contract_address(), errors::OTHER_GAME);
    assert(terms.key_hash == key_hash, errors::WRONG_KEY);
    assert(least <= terms.seats.len() && terms.seats.len() <= most, errors::SEAT_COUNT);
}

/// Stores terms that are valid for the game.
pub fn open(instance: felt252, store: StoragePath<Mutable<Instance>>, terms: Terms) {
    let Terms { seats, starts, deadlines, .. } = terms;
    let time = get_block_timestamp();
    assert(time < deadlines.join_by, errors::TOO_LATE);

    store.limits.write(Limits { seats: seats.len(), rounds: starts.len(), deadlines });
    let state = State {
        status: Status::Joining,
        winner: 0,
        round: 0,
        deadline: deadlines.join_by,
        secrets_due: 0,
        posted: false,
        joined: 0,
        revealed: 0,
    };
    store.state.write(state);
    store.referee.write(terms.referee);
    store.nonce.write(terms.nonce);
    for seat in 0..seats.len() {
        store.keys.write(seat, *seats[seat].key);
        store.accounts.write(seat, *seats[seat].account);
    }
    for round in 0..starts.len() {
        store.starts.write(round, *starts[round]);
    }
    emit(Change::Opened(Opened { instance, time, terms }));
}

pub fn spawn(instance: felt252, entities: Kind) {
    let (Kind { kind, first, count }, time) = (entities, get_block_timestamp());
    emit(Change::Spawned(Spawned { instance, time, kind, first, count }));
}

pub fn join(
    ref m: Match,
    seat: u32,
    commitments: Span<felt252>,
    signature: Signature,
    voucher: Span<felt252>,
) {
    assert(commitments.len() == m.limits.rounds, errors::COMMITMENTS);
    let key = m.key(seat);
    let message = messages::seat(m.id, seat, commitments);
    assert(message.is_signed_by_key(key, signature), errors::BAD_SIGNATURE);

    let account = m.store.accounts.read(seat);
    if account.is_non_zero() {
        let message = messages::vouch(m.id, key);
        assert(message.is_signed_by_account(account, voucher), errors::NOT_VOUCHED);
        // The account may have called back and changed the match.
        m.state = m.store.state.read();
    }

    if bits::has(m.state.joined, seat) {
        for round in 0..commitments.len() {
            let stored = m.store.commitments.read((seat, round));
            assert(stored == *commitments[round], errors::SEAT_TAKEN);
        }
        return;
    }
    m.assert_not_over();
    assert(m.now < m.state.deadline, errors::TOO_LATE);

    for round in 0..commitments.len() {
        m.store.commitments.write((seat, round), *commitments[round]);
    }
    m.state.joined += bits::only(seat);
    emit(Change::Joined(Joined { instance: m.id, time: m.now, seat, commitments }));
    if m.state.joined == m.everyone() {
        m.start_round();
    }
}
