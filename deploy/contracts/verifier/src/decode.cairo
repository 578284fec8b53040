//! Calldata into keys, claims and field elements.
use circuits::{BoundedInt, distinct, g1_check, g2_check};
use core::circuit::u384;
#[feature("bounded-int-utils")]
use core::internal::bounded_int::{self, DivRemHelper, UnitInt, upcast};
use tickproof::verifier::Statement;
use crate::errors;
use crate::transcript::hash;

pub type G1 = [u384; 2];
pub type G2 = [u384; 4];

/// The felts of one proof.
pub const PROOF: u32 = 24;
/// The felts of six packed field elements.
pub const GROUP: u32 = 7;

const P: u256 = 0x30644e72e131a029b85045b68181585d97816a916871ca8d3c208c16d87cfd47;
const R: u256 = 0x30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001;

#[derive(Copy, Drop)]
pub struct Key {
    /// The Miller value of (-alpha, beta), in six elements.
    pub fixed: Span<u384>,
    /// -gamma, -delta, -sigma * G and G.
    pub g2: [G2; 4],
    pub constant: G1,
    /// The points of the public inputs and of the commitment's challenge.
    pub bases: [G1; 5],
}

/// A proof with its statement. `b` is on the twist; the Miller loop checks its subgroup.
#[derive(Copy, Drop)]
pub struct Claim {
    pub a: G1,
    pub b: G2,
    pub c: G1,
    pub commitment: G1,
    pub knowledge: G1,
    /// The public inputs, then the commitment's challenge.
    pub wires: [u384; 5],
}

/// Reads a key that matched its hash. Its points are trusted to lie in their groups.
pub fn key(mut felts: Span<felt252>) -> Key {
    let [inputs, committed] = (*felts.multi_pop_front::<2>().expect(errors::KEY_SHAPE)).unbox();
    assert(inputs == 4 && committed == 0b1111 && felts.len() == 6 * GROUP, errors::KEY_SHAPE);
    let mut rest = unpack(felts, errors::KEY_SHAPE);
    let fixed = rest.multi_pop_front::<6>().expect(errors::UNREACHABLE).span();
    let (gamma, delta) = (take_g2(ref rest), take_g2(ref rest));
    let (sigma_g, g) = (take_g2(ref rest), take_g2(ref rest));
    distinct(gamma, delta);
    distinct(sigma_g, g);
    let constant = take_g1(ref rest);
    let bases = [
        take_g1(ref rest), take_g1(ref rest), take_g1(ref rest), take_g1(ref rest),
        take_g1(ref rest),
    ];
    Key { fixed, g2: [gamma, delta, sigma_g, g], constant, bases }
}

fn take_g1(ref elements: Span<u384>) -> G1 {
    (*elements.multi_pop_front::<2>().expect(errors::UNREACHABLE)).unbox()
}

fn take_g2(ref elements: Span<u384>) -> G2 {
    (*elements.multi_pop_front::<4>().expect(errors::UNREACHABLE)).unbox()
}

/// Reads the next proof, and returns it with its commitment's challenge.
pub fn claim(statement: Statement, ref proofs: Span<felt252>) -> (Claim, felt252) {
    let Statement { from, to, transcript, result } = statement;
    assert(from < R && to < R && transcript < R && result < R, errors::INPUT_RANGE);
    let (a, b, c) = (g1(ref proofs), g2(ref proofs), g1(ref proofs));
    let mut committed = array![];
    committed.append_span(proofs.slice(0, 4));
    statement.serialize(ref committed);
    let challenge = hash(committed.span());
    let (commitment, knowledge) = (g1(ref proofs), g1(ref proofs));
    let wires = [from.into(), to.into(), transcript.into(), result.into(), challenge.into()];
    (Claim { a, b, c, commitment, knowledge, wires }, challenge)
}

fn coordinate(ref felts: Span<felt252>) -> u384 {
    let x: u256 = Serde::deserialize(ref felts).expect(errors::MALFORMED_PROOF);
    assert(x < P, errors::COORDINATE_RANGE);
    x.into()
}

pub const ZERO: u384 = u384 { limb0: 0, limb1: 0, limb2: 0, limb3: 0 };

fn g1(ref felts: Span<felt252>) -> G1 {
    let (x, y) = (coordinate(ref felts), coordinate(ref felts));
    assert(x != ZERO || y != ZERO, errors::INFINITY);
    g1_check([x, y]);
    [x, y]
}

/// The imaginary part of each coordinate comes first.
fn g2(ref felts: Span<felt252>) -> G2 {
    let (x1, x0) = (coordinate(ref felts), coordinate(ref felts));
    let (y1, y0) = (coordinate(ref felts), coordinate(ref felts));
    assert(x0 != ZERO || x1 != ZERO || y0 != ZERO || y1 != ZERO, errors::INFINITY);
    g2_check([x0, x1, y0, y1]);
    [x0, x1, y0, y1]
}

impl DivRemBy8 of DivRemHelper<u32, UnitInt<8>> {
    type DivT = BoundedInt<0, 0x1fffffff>;
    type RemT = BoundedInt<0, 7>;
}

#[inline(always)]
fn lift(low: felt252, ref tops: u32) -> u384 {
    let (rest, top) = bounded_int::div_rem::<u32, UnitInt<8>>(tops, 8);
    tops = upcast(rest);
    let low: u384 = low.into();
    u384 { limb0: low.limb0, limb1: low.limb1, limb2: low.limb2, limb3: upcast(top) }
}

/// Six unreduced elements from each seven felts: a felt plus three bits of the last times 2^288.
pub fn unpack(mut felts: Span<felt252>, error: felt252) -> Span<u384> {
    let mut out = array![];
    while let Some(group) = felts.multi_pop_front::<7>() {
        let [a, b, c, d, e, f, tops] = (*group).unbox();
        let mut tops: u32 = tops.try_into().expect(error);
        out.append(lift(a, ref tops));
        out.append(lift(b, ref tops));
        out.append(lift(c, ref tops));
        out.append(lift(d, ref tops));
        out.append(lift(e, ref tops));
        out.append(lift(f, ref tops));
    }
    assert(felts.is_empty(), error);
    out.span()
}
