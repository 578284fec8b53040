//! What the players of a match agree to.
use core::ec::EcPointTrait;
use core::poseidon::poseidon_hash_span;
use starknet::ContractAddress;
use tickproof::results::Seat;
use crate::{digest, errors};

const MAX_SEATS: u32 = 64;
const MAX_ROUNDS: u32 = 64;
const MAX_PERIOD: u64 = 366 * 24 * 60 * 60;
const MAX_TIME: u64 = 0x10000000000;

#[derive(Copy, Drop, Serde)]
pub struct Terms {
    pub game: ContractAddress,
    pub key_hash: felt252,
    pub seats: Span<Seat>,
    /// A key, or zero for none.
    pub referee: felt252,
    /// Each round's start hash. Their number is the round limit.
    pub starts: Span<u256>,
    pub deadlines: Deadlines,
    pub nonce: felt252,
}

/// `join_by` is a Unix time, and the others are periods in seconds.
#[derive(Copy, Drop, Serde)]
pub struct Deadlines {
    pub join_by: u64,
    pub play: u64,
    pub prove: u64,
    pub secret: u64,
}

pub fn instance_id(terms: @Terms) -> felt252 {
    let mut felts = array!['tickproof.terms.1'];
    terms.serialize(ref felts);
    poseidon_hash_span(felts.span())
}

/// Checks all that needs no knowledge of the game.
pub fn validate(terms: Terms) {
    assert(0 < terms.seats.len() && terms.seats.len() <= MAX_SEATS, errors::SEAT_COUNT);
    let mut rest = terms.seats;
    while let Some(seat) = rest.pop_front() {
        assert_on_curve(*seat.key);
        assert(*seat.key != terms.referee, errors::KEY_TWICE);
        for other in rest {
            assert(*seat.key != *other.key, errors::KEY_TWICE);
        }
    }
    if terms.referee != 0 {
        assert_on_curve(terms.referee);
    }

    assert(0 < terms.starts.len() && terms.starts.len() <= MAX_ROUNDS, errors::ROUND_COUNT);
    for start in terms.starts {
        assert(*start < digest::ORDER, errors::BAD_START);
    }

    let Deadlines { join_by, play, prove, secret } = terms.deadlines;
    assert(0 < join_by && join_by < MAX_TIME, errors::BAD_DEADLINE);
    for period in [play, prove, secret].span() {
        assert(0 < *period && *period <= MAX_PERIOD, errors::BAD_DEADLINE);
    }
}

fn assert_on_curve(key: felt252) {
    assert(EcPointTrait::new_nz_from_x(key).is_some(), errors::KEY_OFF_CURVE);
}
