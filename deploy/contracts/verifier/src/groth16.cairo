//! gnark's Groth16 with one commitment: folds a batch into one product of pairings.
use circuits::{blend, g1_difference};
use core::circuit::u384;
use tickproof::verifier::Batch;
use crate::decode::{self, Claim, G1, G2};
use crate::msm::{add_multiples, add_wide, times};
use crate::transcript::{Weight, hash, hash_pair, weight};
use crate::{errors, pairing};

const MAX_BATCH: u32 = 8;

/// Panics unless every statement is proved under the key with this hash.
pub fn verify(key_hash: felt252, batch: Batch) {
    let Batch { statements, key, mut proofs, chain, quotient } = batch;
    assert(0 < statements.len() && statements.len() <= MAX_BATCH, errors::COUNT);
    assert(proofs.len() == statements.len() * decode::PROOF, errors::PROOF_COUNT);
    assert(hash(key) == key_hash, errors::WRONG_KEY);
    let key = decode::key(key);

    // A commitment's challenge is a hash of its statement, so the seed binds the statements too.
    let mut seed = hash_pair(key_hash, hash(proofs));
    let mut claims = array![];
    for statement in statements {
        let (claim, challenge) = decode::claim(*statement, ref proofs);
        claims.append(claim);
        seed = hash_pair(seed, challenge);
    }

    let mut pairs = array![];
    let sum = fold(seed, claims.span(), ref pairs);
    let [a, b, c, d, e] = sum.wires;
    let scalars = [narrow(a), narrow(b), narrow(c), narrow(d), narrow(e)];
    // Without rho, an error in the proof of knowledge could cancel one in the main equation.
    let rho = weight(seed, 0);
    let [gamma, delta, sigma_g, g] = key.g2;
    pairs.append((sum.a, sum.b));
    pairs.append((add_wide(key.constant, sum.commitment, key.bases, scalars), gamma));
    pairs.append((sum.c, delta));
    pairs.append((times(sum.commitment, rho), sigma_g));
    pairs.append((times(sum.knowledge, rho), g));
    pairing::check(seed, key.fixed, pairs.span(), chain, quotient);
}

fn narrow(wire: u384) -> u256 {
    wire.try_into().expect(errors::UNREACHABLE)
}

/// Combines claims with hashed weights, the first weighing one minus all the others. The result
/// keeps the first claim's (A, B); those of the others go into `pairs`.
fn fold(seed: felt252, mut claims: Span<Claim>, ref pairs: Array<(G1, G2)>) -> Claim {
    let first = claims.pop_front().expect(errors::UNREACHABLE);
    if claims.is_empty() {
        return *first;
    }
    let (mut cs, mut commitments, mut knowledges) = (array![], array![], array![]);
    let (mut total, mut wires, mut index) = (Weight { a: 0, b: 0 }, *first.wires, 0);
    for claim in claims {
        index += 1;
        let w = weight(seed, index);
        total = Weight { a: total.a + w.a, b: total.b + w.b };
        pairs.append((times(*claim.a, w), *claim.b));
        push_difference(ref cs, *claim.c, *first.c, w);
        push_difference(ref commitments, *claim.commitment, *first.commitment, w);
        push_difference(ref knowledges, *claim.knowledge, *first.knowledge, w);
        let (a, b): (u128, u128) = (w.a.into(), w.b.into());
        wires = blend(wires, *claim.wires, *first.wires, [a.into(), b.into()]);
    }
    Claim {
        a: g1_difference(*first.a, times(*first.a, total)),
        b: *first.b,
        c: add_multiples(*first.c, cs.span()),
        commitment: add_multiples(*first.commitment, commitments.span()),
        knowledge: add_multiples(*first.knowledge, knowledges.span()),
        wires,
    }
}

/// Appends the term weight * (point - first), unless it is zero, which no affine point can stand
/// for. A proof's coordinates are canonical, so equal points have equal limbs.
fn push_difference(ref terms: Array<(G1, Weight)>, point: G1, first: G1, weight: Weight) {
    let ([x, y], [first_x, first_y]) = (point, first);
    if x != first_x || y != first_y {
        terms.append((g1_difference(point, first), weight));
    }
}
