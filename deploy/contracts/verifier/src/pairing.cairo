//! A product of pairings, checked against hints at one hashed point.
use circuits::{SEGMENTS, close, horner, lines, powers, seeds};
use core::circuit::u384;
use crate::decode::{G1, G2, GROUP, ZERO, unpack};
use crate::errors::MALFORMED_HINTS;
use crate::transcript::mix_and_point;

/// Panics unless the pairings, times the Miller value `fixed`, multiply to one, and every G2 point
/// is in the subgroup. The points must be on their curves. `seed` must bind `fixed` and `pairs`.
pub fn check(
    seed: felt252,
    mut fixed: Span<u384>,
    pairs: Span<(G1, G2)>,
    chain: Span<felt252>,
    quotient: Span<felt252>,
) {
    assert(chain.len() == SEGMENTS * GROUP, MALFORMED_HINTS);
    let (mix, z) = mix_and_point(seed, chain, quotient);
    let zs = powers([z.into()]);
    let mut chain = unpack(chain, MALFORMED_HINTS);
    let mut quotient = unpack(quotient, MALFORMED_HINTS);

    let mut products = array![];
    seeds(zs, ref fixed, ref chain, ref products);
    let mut products = products.span();
    for pair in pairs {
        let (a, q) = *pair;
        let mut next = array![];
        lines(a, q, zs, ref products, ref next);
        products = next.span();
    }

    let [_, z2, _] = zs;
    let mut q = [ZERO];
    while !quotient.is_empty() {
        q = horner(q, [z2], ref quotient);
    }
    close(zs, [mix.into()], q, ref products);
}
