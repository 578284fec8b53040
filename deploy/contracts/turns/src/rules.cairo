//! A game as data: where its state is kept, what ranges that has, and the order of its systems.
//! The rules come with each `begin` and `step`, because checking their hash is cheaper than reading
//! them from storage.
use core::poseidon::poseidon_hash_span;
use starknet::ContractAddress;

#[derive(Copy, Drop, Serde)]
pub struct Rules {
    /// The state, in order. Each part of each entity is a slot, and they are counted from 0.
    pub groups: Span<Group>,
    pub players: Entities,
    /// Which of a player's slots is the input.
    pub input: u32,
    /// The slot of the `world.Round`.
    pub round: u32,
    /// For each field of a missing input, the value that it takes, or `None` for its last.
    pub missing: Span<Option<felt252>>,
    pub steps: Span<Step>,
}

/// An array of entities whose ids count up from `first`. A resource is the one entity 0.
#[derive(Copy, Drop, Serde)]
pub struct Group {
    pub first: u16,
    pub count: u16,
    pub parts: Span<Part>,
}

/// A component or a resource. One with no fields is left out.
#[derive(Copy, Drop, Serde)]
pub struct Part {
    pub component: ContractAddress,
    pub posted: bool,
    pub fields: Span<Field>,
}

#[derive(Copy, Drop, Serde)]
pub struct Field {
    pub role: Role,
    pub range: Range,
}

#[derive(Copy, Drop, PartialEq, Serde)]
pub enum Role {
    Variable,
    Constant,
    /// Its range is zero alone, so one that is not handled fails the turn.
    Event,
    Input,
    Random,
}

/// The integers from `min` to `min + span`.
#[derive(Copy, Drop, Serde, starknet::Store)]
pub struct Range {
    pub min: felt252,
    pub span: u64,
}

/// An array of entities, each with `stride` slots. The players are those whose `first` is 1.
#[derive(Copy, Drop, Serde)]
pub struct Entities {
    pub first: u32,
    pub count: u32,
    pub slot: u32,
    pub stride: u32,
}

/// Each of the first three governs so many of the steps that follow it.
#[derive(Copy, Drop, Serde)]
pub enum Step {
    Each: (Entities, u32),
    If: (Call, u32),
    On: (Place, u32),
    Call: Call,
    /// A call for each of the entities but the one at hand.
    Pairs: (Entities, Call),
}

#[derive(Copy, Drop, Serde)]
pub struct Call {
    pub system: ContractAddress,
    pub args: Span<Arg>,
}

#[derive(Copy, Drop, Serde)]
pub enum Arg {
    Value: Place,
    /// A system returns it, and a condition does not.
    Pointer: Place,
    Id,
    OtherId,
    /// This slot of each seated player, after their number.
    Column: u32,
}

/// A slot: counted from the first of the entity at hand, of the second entity, or of the state.
#[derive(Copy, Drop, Serde)]
pub enum Place {
    Own: u32,
    Other: u32,
    Resource: u32,
}

pub fn hash(rules: @Rules) -> felt252 {
    let mut felts = array![];
    rules.serialize(ref felts);
    poseidon_hash_span(felts.span())
}

#[generate_trait]
pub impl RangeImpl of RangeTrait {
    fn holds(self: Range, value: felt252) -> bool {
        let offset: Option<u64> = (value - self.min).try_into();
        offset.is_some_and(|offset| offset <= self.span)
    }

    fn nearest_zero(self: Range) -> felt252 {
        let min: i64 = self.min.try_into().unwrap();
        if self.holds(0) {
            0
        } else if min > 0 {
            self.min
        } else {
            self.min + self.span.into()
        }
    }
}
