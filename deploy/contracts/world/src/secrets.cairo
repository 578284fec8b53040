//! The secrets that make a round's seed, and what happens to a player who withholds one.
use core::poseidon::poseidon_hash_span;
use starknet::storage::{StorageMapReadAccess, StorageMapWriteAccess};
use tickproof::results::Status;
use crate::events::{Asked, Change, Revealed, emit};
use crate::instance::{Match, MatchTrait, entity};
use crate::messages::{MessageTrait, Signature};
use crate::{bits, errors, messages};

pub fn ask(ref m: Match, round: u32, seat: u32, secret: felt252, signature: Signature) {
    m.assert_current(round);
    let signed = messages::ask(m.id, round).is_signed_by_key(m.key(seat), signature);
    assert(signed, errors::BAD_SIGNATURE);
    if m.state.secrets_due == 0 && !m.state.posted {
        assert(m.now < m.state.deadline, errors::TOO_LATE);
        // The whole time to play follows the last moment to answer, so answering late gains
        // nothing.
        let due = m.now + m.limits.deadlines.secret;
        let deadline = due + m.limits.deadlines.play;
        m.state.secrets_due = due;
        m.state.deadline = deadline;
        emit(Change::Asked(Asked { instance: m.id, time: m.now, round, seat, due, deadline }));
    }
    give(ref m, round, seat, secret);
}

pub fn give(ref m: Match, round: u32, seat: u32, secret: felt252) {
    m.assert_current(round);
    assert(seat < m.limits.seats, errors::NO_SEAT);
    assert_committed(@m, seat, secret);
    if !bits::has(m.state.revealed, seat) {
        assert(m.state.secrets_due != 0, errors::NOTHING_OWED);
        assert(m.now < m.state.secrets_due, errors::TOO_LATE);
        reveal(ref m, seat, secret, keep: true);
    }
}

pub fn forfeit(ref m: Match) {
    m.assert_current(m.state.round);
    let (owing, left) = (m.owing(), m.state.revealed);
    assert(owing != 0, errors::NOTHING_OWED);
    assert(m.now >= m.state.secrets_due, errors::TOO_EARLY);

    let (mut winner, _) = m.leader(left);
    for seat in 0..m.limits.seats {
        if left == bits::only(seat) {
            winner = entity(seat);
        }
    }
    m.end(Status::Forfeited, winner, owing);
}

/// Rule 4: returns the seed of every player's committed secret. A round that is about to settle
/// need not `keep` them.
pub fn take(ref m: Match, secrets: Span<felt252>, keep: bool) -> u32 {
    assert(secrets.len() == m.limits.seats, errors::WRONG_SECRET);
    for seat in 0..secrets.len() {
        assert_committed(@m, seat, *secrets[seat]);
        if !bits::has(m.state.revealed, seat) {
            reveal(ref m, seat, *secrets[seat], keep);
        }
    }
    let mut felts = array!['tickproof.seed'];
    felts.append_span(secrets);
    let hash: u256 = poseidon_hash_span(felts.span()).into();
    (hash.low % bits::BITS_32).try_into().unwrap()
}

fn assert_committed(m: @Match, seat: u32, secret: felt252) {
    let round = *m.state.round;
    let commitment = poseidon_hash_span([*m.id, round.into(), seat.into(), secret].span());
    assert(commitment == (*m.store).commitments.read((seat, round)), errors::WRONG_SECRET);
}

fn reveal(ref m: Match, seat: u32, secret: felt252, keep: bool) {
    if keep {
        m.store.secrets.write(seat, secret);
        m.state.revealed += bits::only(seat);
    }
    let round = m.state.round;
    emit(Change::Revealed(Revealed { instance: m.id, time: m.now, round, seat, secret }));
}
