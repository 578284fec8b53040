//! The values that a round leaves in the component contracts.
use core::poseidon::poseidon_hash_span;
use starknet::syscalls::call_contract_syscall;
use starknet::{ContractAddress, SyscallResultTrait, get_contract_address};
use crate::errors;
use crate::events::{Change, Stored, emit};

/// One posted component of one entity. A game's layout lists them all. It comes with each
/// settlement, because checking its hash is cheaper than reading it from storage.
#[derive(Copy, Drop, Serde)]
pub struct Slot {
    pub component: ContractAddress,
    /// Zero for a resource.
    pub entity: u16,
    pub fields: Span<Field>,
}

/// A field holds `min` to `min + span`. One that is not posted holds only zero.
#[derive(Copy, Drop, Serde)]
pub struct Field {
    pub min: felt252,
    pub span: u64,
    /// What its value less `min` is multiplied by in a hashed word. One starts a new word.
    pub place: felt252,
}

/// What one component contract is given.
#[derive(Copy, Drop)]
pub struct Write {
    component: ContractAddress,
    entity: u16,
    values: Span<felt252>,
}

pub fn assert_layout(layout: Span<Slot>, hash: felt252) {
    let mut felts = array![];
    layout.serialize(ref felts);
    assert(poseidon_hash_span(felts.span()) == hash, errors::WRONG_LAYOUT);
}

/// Packs the values as the circuit does. Their ranges are what makes that one-to-one.
pub fn words(layout: Span<Slot>, mut values: Span<felt252>) -> Span<felt252> {
    let (mut words, mut word, mut started) = (array![], 0, false);
    for slot in layout {
        for field in *slot.fields {
            let digit = *values.pop_front().expect(errors::WRONG_RESULT) - *field.min;
            let offset: u64 = digit.try_into().expect(errors::WRONG_RESULT);
            assert(offset <= *field.span, errors::WRONG_RESULT);
            if *field.place == 1 {
                if started {
                    words.append(word);
                }
                word = 0;
                started = true;
            }
            word += digit * *field.place;
        }
    }
    assert(values.is_empty(), errors::WRONG_RESULT);
    if started {
        words.append(word);
    }
    words.span()
}

/// Splits the values among their components, and leaves out the seats after the `players`.
pub fn writes(layout: Span<Slot>, values: Span<felt252>, players: u32, seats: u32) -> Span<Write> {
    let (mut writes, mut at) = (array![], 0);
    for slot in layout {
        let Slot { component, entity, fields } = *slot;
        if entity.into() <= players || entity.into() > seats {
            writes.append(Write { component, entity, values: values.slice(at, fields.len()) });
        }
        at += fields.len();
    }
    writes.span()
}

pub fn announce(instance: felt252, time: u64, round: u32, writes: Span<Write>) {
    for write in writes {
        let Write { component, entity, values } = *write;
        emit(Change::Stored(Stored { instance, time, round, component, entity, values }));
    }
}

/// Calls each component's `set`, whose value is serialised as one felt for each field.
pub fn store(instance: felt252, writes: Span<Write>) {
    let game = get_contract_address();
    for write in writes {
        let mut calldata = array![game.into(), instance, (*write.entity).into()];
        calldata.append_span(*write.values);
        call_contract_syscall(*write.component, selector!("set"), calldata.span()).unwrap_syscall();
    }
}
