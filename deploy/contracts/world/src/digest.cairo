//! The hashes that a circuit also computes: Poseidon2 in BN254's scalar field.

pub const ORDER: u256 = 0x30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001;

/// The hash of no inputs: `compress(0, 0)`.
const EMPTY_LOG: u256 = 0x292c3a4b9343aec63e584aefa8bedeaefae44e6d718451a75736def795109dfb;

const WINNER_SIZE: u256 = 0x10000;

/// What a round's first chunk starts from.
pub fn first_link(start: u256, seed: u32) -> u256 {
    compress(compress(start, seed.into()), EMPTY_LOG)
}

/// The hash of how a round ended. `winner` is an entity, or zero.
pub fn result(posted: Span<felt252>, winner: u16, ticks: u32) -> u256 {
    compress(tree(posted), winner.into() + ticks.into() * WINNER_SIZE)
}

/// The hash of a state, given the words of its constants and of its variables.
pub fn state(constants: Span<felt252>, variables: Span<felt252>) -> u256 {
    compress(tree(constants), tree(variables))
}

/// A binary tree, the left half the larger. The game fixes the number of words.
fn tree(words: Span<felt252>) -> u256 {
    match words.len() {
        0 => 0,
        1 => (*words[0]).into(),
        _ => {
            let half = (words.len() + 1) / 2;
            compress(tree(words.slice(0, half)), tree(words.slice(half, words.len() - half)))
        },
    }
}

#[inline(never)]
fn compress(left: u256, right: u256) -> u256 {
    let [hash] = poseidon2::compress([left.into(), right.into()]);
    hash.try_into().unwrap()
}
