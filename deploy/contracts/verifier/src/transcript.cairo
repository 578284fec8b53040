//! The challenges. Each is a hash of all that the submitter chose before it.
use core::poseidon::hades_permutation;
use crate::errors::UNREACHABLE;

/// The scalar a + b * lambda, where lambda is a cube root of one.
#[derive(Copy, Drop)]
pub struct Weight {
    pub a: u64,
    pub b: u64,
}

/// Returns the factor that mixes the segments' identities, and the point at which they are checked.
pub fn mix_and_point(
    seed: felt252, chain: Span<felt252>, quotient: Span<felt252>,
) -> (felt252, felt252) {
    let mix = hash_pair(seed, hash(chain));
    (mix, hash_pair(mix, hash(quotient)))
}

pub fn hash_pair(a: felt252, b: felt252) -> felt252 {
    let (hash, _, _) = hades_permutation(a, b, 2);
    hash
}

/// Equals `poseidon_hash_span`, but takes fourteen felts at a time.
pub fn hash(mut felts: Span<felt252>) -> felt252 {
    let (mut x, mut y, mut z) = (0, 0, 0);
    while let Some(run) = felts.multi_pop_front::<14>() {
        let [a, b, c, d, e, f, g, h, i, j, k, l, m, n] = (*run).unbox();
        let state = absorb(absorb(absorb(absorb((x, y, z), a, b), c, d), e, f), g, h);
        let (next_x, next_y, next_z) = absorb(absorb(absorb(state, i, j), k, l), m, n);
        x = next_x;
        y = next_y;
        z = next_z;
    }
    let mut state = (x, y, z);
    while let Some(run) = felts.multi_pop_front::<2>() {
        let [a, b] = (*run).unbox();
        state = absorb(state, a, b);
    }
    let (hash, _, _) = match felts.pop_front() {
        Some(last) => absorb(state, *last, 1),
        None => absorb(state, 1, 0),
    };
    hash
}

#[inline(always)]
fn absorb(
    state: (felt252, felt252, felt252), a: felt252, b: felt252,
) -> (felt252, felt252, felt252) {
    let (x, y, z) = state;
    hades_permutation(x + a, y + b, z)
}

/// Two numbers of 61 bits, so that seven of them add up within 64.
pub fn weight(seed: felt252, index: felt252) -> Weight {
    let bits: u256 = hash_pair(seed, index).into();
    let (b, a) = DivRem::div_rem(bits.low, 0x10000000000000000);
    Weight { a: (a / 8).try_into().expect(UNREACHABLE), b: (b / 8).try_into().expect(UNREACHABLE) }
}
