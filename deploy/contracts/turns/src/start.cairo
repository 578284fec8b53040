//! A round at tick 0.
use world::digest;
use world::instance::Match;
use crate::errors;
use crate::rules::{Field, RangeTrait, Role};
use crate::state::{Slot, SlotTrait, store};

const WORD_BITS: u32 = 248;

const HALVES: [(u32, u128); 6] = [
    (32, 0x100000000), (16, 0x10000), (8, 0x100), (4, 0x10), (2, 0x4), (1, 0x2),
];

/// Returns the hash that the terms have for a state: one value for each field of each slot.
///
/// Requires that each is in its range, which is what makes the packing one-to-one.
pub fn hash(slots: Span<Slot>, mut values: Span<felt252>) -> u256 {
    let (mut constants, mut variables): (Words, Words) = Default::default();
    for slot in slots {
        for field in *slot.part.fields {
            let (Field { role, range }, value) = (*field, values.pop_front());
            let value = *value.expect(errors::WRONG_VALUES);
            assert(range.holds(value), errors::WRONG_VALUES);
            match role {
                Role::Constant => constants.push(value - range.min, range.span),
                Role::Variable => variables.push(value - range.min, range.span),
                _ => {},
            }
        }
    }
    assert(values.is_empty(), errors::WRONG_VALUES);
    digest::state(constants.finish(), variables.finish())
}

/// Stores the state. The hash covers neither the random stream nor the inputs, so the values given
/// for those count for nothing.
///
/// Emits `Changed` for each slot but the inputs.
pub fn lay(m: @Match, slots: Span<Slot>, mut given: Span<felt252>, seed: u32) {
    for slot in slots {
        let mut values = array![];
        for field in *slot.part.fields {
            let value = *given.pop_front().unwrap();
            match *field.role {
                Role::Input => values.append(field.range.nearest_zero()),
                Role::Random => values.append(seed.into()),
                _ => values.append(value),
            }
        }
        if slot.is_input() {
            store(*slot.part.component, *m.id, *slot.entity, values.span());
        } else {
            slot.change(m, 0, values.span());
        }
    }
}

/// Packs digits as the circuit does: from the low end, with none across two words.
#[derive(Drop, Default)]
struct Words {
    full: Array<felt252>,
    last: felt252,
    bits: u32,
    /// Two to the power of `bits`, less one.
    mask: felt252,
}

#[generate_trait]
impl WordsImpl of WordsTrait {
    #[inline(never)]
    fn push(ref self: Words, digit: felt252, span: u64) {
        if span == 0 {
            return;
        }
        let (bits, size) = width(span);
        if self.bits + bits > WORD_BITS {
            self.full.append(self.last);
            self = Words { full: self.full, last: 0, bits: 0, mask: 0 };
        }
        self.last += digit * (self.mask + 1);
        self.bits += bits;
        self.mask = (self.mask + 1) * size.into() - 1;
    }

    fn finish(mut self: Words) -> Span<felt252> {
        if self.bits != 0 {
            self.full.append(self.last);
        }
        self.full.span()
    }
}

/// The bits of a number that is not zero, and two to that power.
fn width(number: u64) -> (u32, u128) {
    let (mut bits, mut top) = (1, 1);
    for half in HALVES.span() {
        let (more, factor) = *half;
        if number.into() >= top * factor {
            bits += more;
            top *= factor;
        }
    }
    (bits, top * 2)
}
