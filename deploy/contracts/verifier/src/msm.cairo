//! Sums of multiples of G1 points: a table of all subset sums, then one double-and-add per bit.
//! Tables and ladders start at offset points, which are taken off last. So no partial sum is an
//! exceptional case, even for zero scalars and for equal or opposite points.
use circuits::{
    BoundedInt, LADDER_START, TABLE_START, UNDO_256, UNDO_32, UNDO_64, g1_add, g1_images, g1_ladder,
    g1_shift, g1_table,
};
use core::felt252_div;
#[feature("bounded-int-utils")]
use core::internal::bounded_int::{self, DivRemHelper, UnitInt, upcast};
use crate::decode::G1;
use crate::errors::UNREACHABLE;
use crate::transcript::Weight;

const LOW_BITS: u128 = 0x01010101010101010101010101010101;

/// Returns weight * point.
pub fn times(point: G1, weight: Weight) -> G1 {
    g1_add(climb_one(point, weight), UNDO_32)
}

/// Returns `sum` plus each weight times its point.
pub fn add_multiples(mut sum: G1, mut terms: Span<(G1, Weight)>) -> G1 {
    while let Some(two) = terms.multi_pop_front::<2>() {
        let [(p, v), (q, w)] = (*two).unbox();
        sum = g1_add(g1_add(sum, climb_two(p, v, q, w, 8)), UNDO_64);
    }
    if let Some(last) = terms.pop_front() {
        let (point, weight) = *last;
        sum = g1_add(g1_add(sum, climb_one(point, weight)), UNDO_32);
    }
    sum
}

/// Returns first + second plus each scalar times its point.
pub fn add_wide(first: G1, second: G1, points: [G1; 5], scalars: [u256; 5]) -> G1 {
    let [a, b, c, d, e] = points;
    let mut table = array![TABLE_START];
    g1_table(TABLE_START, a, b, c, d, ref table);
    let upper = g1_add(TABLE_START, e);
    table.append(upper);
    g1_table(upper, a, b, c, d, ref table);

    let [a, b, c, d, e] = scalars;
    let mut digits = array![];
    transpose([a.low, b.low, c.low, d.low, e.low], 16, ref digits);
    transpose([a.high, b.high, c.high, d.high, e.high], 16, ref digits);
    g1_add(g1_add(g1_add(climb(table.span(), digits.span()), first), second), UNDO_256)
}

/// Splits the weight between the point and 2^32 times the point, which halves the ladder.
fn climb_one(point: G1, weight: Weight) -> G1 {
    let (a_high, a) = DivRem::div_rem(weight.a, 0x100000000);
    let (b_high, b) = DivRem::div_rem(weight.b, 0x100000000);
    climb_two(point, Weight { a, b }, g1_shift(point), Weight { a: a_high, b: b_high }, 4)
}

/// Returns v * p + w * q and the offsets, for weights whose parts have so many bytes.
fn climb_two(p: G1, v: Weight, q: G1, w: Weight, bytes: felt252) -> G1 {
    let ([px, py], [qx, qy]) = (p, q);
    let [p_image, q_image] = g1_images([px, qx]);
    let mut table = array![TABLE_START];
    g1_table(TABLE_START, p, [p_image, py], q, [q_image, qy], ref table);
    let mut digits = array![];
    transpose([v.a.into(), v.b.into(), w.a.into(), w.b.into(), 0], bytes, ref digits);
    climb(table.span(), digits.span())
}

fn climb(table: Span<G1>, mut digits: Span<u32>) -> G1 {
    let mut acc = LADDER_START;
    while !digits.is_empty() {
        acc = g1_ladder(acc, table, ref digits);
    }
    acc
}

/// Appends a digit for each bit of the limbs' low bytes, lowest first. Its bit i is limb i's.
fn transpose(limbs: [u128; 5], mut bytes: felt252, ref digits: Array<u32>) {
    let (mut a, mut b) = (column(limbs, 1), column(limbs, 2));
    let (mut c, mut d) = (column(limbs, 4), column(limbs, 8));
    let (mut e, mut f) = (column(limbs, 16), column(limbs, 32));
    let (mut g, mut h) = (column(limbs, 64), column(limbs, 128));
    while bytes != 0 {
        bytes -= 1;
        digits.append(low_byte(ref a));
        digits.append(low_byte(ref b));
        digits.append(low_byte(ref c));
        digits.append(low_byte(ref d));
        digits.append(low_byte(ref e));
        digits.append(low_byte(ref f));
        digits.append(low_byte(ref g));
        digits.append(low_byte(ref h));
    }
}

/// Byte j of the result is the digit made of the bit worth `bit` in byte j of every limb.
#[inline(never)]
fn column(limbs: [u128; 5], bit: felt252) -> u128 {
    let mask: u128 = (LOW_BITS.into() * bit).try_into().expect(UNREACHABLE);
    let [a, b, c, d, e] = limbs;
    let sum: felt252 = (a & mask).into()
        + 2 * (b & mask).into()
        + 4 * (c & mask).into()
        + 8 * (d & mask).into()
        + 16 * (e & mask).into();
    felt252_div(sum, bit.try_into().expect(UNREACHABLE)).try_into().expect(UNREACHABLE)
}

impl DivRemBy256 of DivRemHelper<u128, UnitInt<256>> {
    type DivT = BoundedInt<0, 0xffffffffffffffffffffffffffffff>;
    type RemT = BoundedInt<0, 255>;
}

#[inline(always)]
fn low_byte(ref bytes: u128) -> u32 {
    let (rest, byte) = bounded_int::div_rem::<u128, UnitInt<256>>(bytes, 256);
    bytes = upcast(rest);
    upcast(byte)
}
