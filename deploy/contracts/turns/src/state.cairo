//! A round's state during one message. It lives in the component contracts: a slot is fetched when
//! it is first read, and stored again only if it has changed.
use core::dict::Felt252Dict;
use starknet::syscalls::call_contract_syscall;
use starknet::{ContractAddress, SyscallResultTrait, get_contract_address};
use world::events::{Change, Changed, Stored, emit};
use world::instance::Match;
use crate::errors;
use crate::rules::{Group, Part, RangeTrait, Role};

/// One component of one entity, or a resource.
#[derive(Copy, Drop)]
pub struct Slot {
    pub entity: u16,
    pub part: Part,
}

#[derive(Destruct)]
pub struct State {
    instance: felt252,
    pub slots: Span<Slot>,
    /// By slot, as it was fetched and as it is now.
    before: Felt252Dict<Nullable<Span<felt252>>>,
    now: Felt252Dict<Nullable<Span<felt252>>>,
}

pub fn slots(groups: Span<Group>) -> Span<Slot> {
    let mut slots = array![];
    for group in groups {
        for entity in *group.first..*group.first + *group.count {
            for part in *group.parts {
                slots.append(Slot { entity, part: *part });
            }
        }
    }
    slots.span()
}

pub fn open(instance: felt252, groups: Span<Group>) -> State {
    State { instance, slots: slots(groups), before: Default::default(), now: Default::default() }
}

#[generate_trait]
pub impl StateImpl of StateTrait {
    #[inline(never)]
    fn read(ref self: State, slot: u32) -> Span<felt252> {
        let known = self.now.get(slot.into());
        if !known.is_null() {
            return known.deref();
        }
        let values = self.slots[slot].fetch(self.instance);
        self.before.insert(slot.into(), NullableTrait::new(values));
        self.write(slot, values);
        values
    }

    /// Requires that the slot has been read.
    #[inline(never)]
    fn write(ref self: State, slot: u32, values: Span<felt252>) {
        self.now.insert(slot.into(), NullableTrait::new(values));
    }

    /// Ends a tick. What a system wrote to an input is dropped, as the next tick replaces it.
    ///
    /// Requires that every field is in its range, and that no constant has changed.
    /// Emits `Changed` for each slot that has.
    fn commit(ref self: State, m: @Match, ticks: u32) {
        let mut field = 0;
        for i in 0..self.slots.len() {
            let (slot, now) = (self.slots[i], self.now.get(i.into()));
            if !now.is_null() && !slot.is_input() {
                let (before, now) = (self.before.get(i.into()).deref(), now.deref());
                if before != now {
                    slot.check(field, before, now);
                    slot.change(m, ticks, now);
                }
            }
            field += slot.part.fields.len();
        }
    }

    /// Emits `Stored` for each posted component, but for those of the empty ones among the `seats`.
    fn announce(ref self: State, m: @Match, seats: u32) {
        let (instance, time, round) = (*m.id, *m.now, *m.state.round);
        for i in 0..self.slots.len() {
            let Slot { entity, part: Part { component, posted, .. } } = *self.slots[i];
            if posted && (entity.into() <= *m.limits.seats || entity.into() > seats) {
                let values = self.read(i);
                emit(Change::Stored(Stored { instance, time, round, component, entity, values }));
            }
        }
    }
}

#[generate_trait]
pub impl SlotImpl of SlotTrait {
    fn is_input(self: @Slot) -> bool {
        *(*self.part.fields)[0].role == Role::Input
    }

    /// `first` is the number of the slot's first field in the state.
    fn check(self: @Slot, first: u32, before: Span<felt252>, now: Span<felt252>) {
        let fields = *self.part.fields;
        for i in 0..fields.len() {
            if !fields[i].range.holds(*now[i]) {
                errors::at_field(errors::RANGE_LEFT, first + i);
            }
            if *fields[i].role == Role::Constant && now[i] != before[i] {
                errors::at_field(errors::CONSTANT_CHANGED, first + i);
            }
        }
    }

    /// Stores a value. Emits `Changed`.
    #[inline(never)]
    fn change(self: @Slot, m: @Match, ticks: u32, values: Span<felt252>) {
        let (instance, time, round) = (*m.id, *m.now, *m.state.round);
        let (component, entity) = (*self.part.component, *self.entity);
        store(component, instance, entity, values);
        emit(Change::Changed(Changed { instance, time, round, ticks, component, entity, values }));
    }

    fn fetch(self: @Slot, instance: felt252) -> Span<felt252> {
        let calldata = [get_contract_address().into(), instance, (*self.entity).into()].span();
        let mut answer = call_contract_syscall(*self.part.component, selector!("get"), calldata)
            .unwrap_syscall();
        let some = answer.pop_front() == Some(@0);
        assert(some && answer.len() == self.part.fields.len(), errors::BAD_ANSWER);
        answer
    }
}

#[inline(never)]
pub fn store(component: ContractAddress, instance: felt252, entity: u16, values: Span<felt252>) {
    let mut calldata = array![get_contract_address().into(), instance, entity.into()];
    calldata.append_span(values);
    call_contract_syscall(component, selector!("set"), calldata.span()).unwrap_syscall();
}
