//! Small numbers packed into one felt, because each new storage slot is dear.
use core::num::traits::Pow;

pub const BITS_1: u128 = 0x2;
pub const BITS_8: u128 = 0x100;
pub const BITS_32: u128 = 0x100000000;
pub const BITS_44: u128 = 0x100000000000;
pub const BITS_64: u128 = 0x10000000000000000;

/// Appends a number below `size`. The sizes of one word must multiply to at most 2^251.
pub fn push<T, +Into<T, u128>>(ref word: felt252, value: T, size: u128) {
    let value: u128 = value.into();
    assert(value < size, 'too large to store');
    word = word * size.into() + value.into();
}

/// Takes off the number that was pushed last.
pub fn pop<T, +TryInto<u128, T>>(ref word: u256, size: u128) -> T {
    let size: u256 = size.into();
    let (rest, value) = DivRem::div_rem(word, size.try_into().unwrap());
    word = rest;
    value.low.try_into().unwrap()
}

pub fn flag(set: bool) -> u8 {
    if set {
        1
    } else {
        0
    }
}

/// A set of seats: seat n is bit n.
pub type Seats = u128;

pub fn only(seat: u32) -> Seats {
    2_u128.pow(seat)
}

/// The first `count` seats.
pub fn first(count: u32) -> Seats {
    only(count) - 1
}

pub fn has(seats: Seats, seat: u32) -> bool {
    seats & only(seat) != 0
}
