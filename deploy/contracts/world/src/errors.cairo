//! The game's refusals. Clients match them, so their text never changes.

pub const UNSAFE_SYSTEM: felt252 = 'a system lacks a component';
pub const NOT_DEPLOYED: felt252 = 'a contract is not deployed';
pub const UNKNOWN_MATCH: felt252 = 'no such match';

pub const WRONG_KEY: felt252 = 'terms: another verifying key';
pub const OTHER_GAME: felt252 = 'terms: another game';
pub const SEAT_COUNT: felt252 = 'terms: wrong number of seats';
pub const ROUND_COUNT: felt252 = 'terms: wrong number of rounds';
pub const KEY_OFF_CURVE: felt252 = 'terms: key not on the curve';
pub const KEY_TWICE: felt252 = 'terms: a key has two roles';
pub const BAD_START: felt252 = 'terms: start hash too large';
pub const BAD_DEADLINE: felt252 = 'terms: deadline out of range';

pub const NO_SEAT: felt252 = 'no such seat';
pub const COMMITMENTS: felt252 = 'not one commitment a round';
pub const NOT_VOUCHED: felt252 = 'account has not vouched';
pub const SEAT_TAKEN: felt252 = 'seat is taken';

pub const TOO_EARLY: felt252 = 'deadline has not passed';
pub const TOO_LATE: felt252 = 'deadline has passed';
pub const NOTHING_OWED: felt252 = 'no secret is owed';
pub const SECRET_OWED: felt252 = 'a secret is owed';
pub const TRANSCRIPT_FIXED: felt252 = 'another transcript is posted';

// Rule 1.
pub const WRONG_START: felt252 = 'chain has the wrong start';
pub const BROKEN_CHAIN: felt252 = 'chain is broken';
// Rule 2.
pub const NOT_OVER: felt252 = 'chain has the wrong end';
// Rule 3.
pub const WRONG_TRANSCRIPT: felt252 = 'transcript is not proven';
// Rule 4.
pub const WRONG_SECRET: felt252 = 'secret is not committed';
// Rule 5.
pub const BAD_SIGNATURE: felt252 = 'signature is false';
pub const UNSIGNED: felt252 = 'too few signatures';
// Rule 6.
pub const WRONG_LAYOUT: felt252 = 'layout is of another game';
pub const WRONG_RESULT: felt252 = 'result is not proven';
// Rule 7.
pub const SETTLED: felt252 = 'round is settled';
pub const MATCH_OVER: felt252 = 'match has ended';
pub const NOT_STARTED: felt252 = 'match has an empty seat';
pub const WRONG_ROUND: felt252 = 'round is not the next';
