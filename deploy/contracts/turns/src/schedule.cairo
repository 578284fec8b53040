//! Calls a game's systems in order. Each is handed copies, and can reach nothing else.
use starknet::SyscallResultTrait;
use starknet::syscalls::call_contract_syscall;
use crate::errors;
use crate::rules::{Arg, Call, Entities, Place, Step};
use crate::state::{State, StateTrait};

#[derive(Copy, Drop, Default)]
struct Entity {
    id: u32,
    /// Its first.
    slot: u32,
}

/// What a step can name.
#[derive(Copy, Drop)]
struct Scope {
    /// Those who are seated.
    players: Entities,
    own: Entity,
    other: Entity,
}

/// Runs one tick's steps, for these seated players.
pub fn tick(ref state: State, players: Entities, steps: Span<Step>) {
    run(ref state, Scope { players, own: Default::default(), other: Default::default() }, steps);
}

fn run(ref state: State, scope: Scope, mut steps: Span<Step>) {
    while let Some(step) = steps.pop_front() {
        match *step {
            Step::Each((kind, length)) => each(ref state, scope, kind, take(ref steps, length)),
            Step::If((
                condition, length,
            )) => when(ref state, scope, condition, take(ref steps, length)),
            Step::On((event, length)) => on(ref state, scope, event, take(ref steps, length)),
            Step::Call(call) => apply(ref state, scope, call),
            Step::Pairs((kind, call)) => pairs(ref state, scope, kind, call),
        }
    }
}

#[inline(never)]
fn each(ref state: State, scope: Scope, kind: Entities, steps: Span<Step>) {
    for own in scope.entities(kind) {
        run(ref state, Scope { own, ..scope }, steps);
    }
}

#[inline(never)]
fn pairs(ref state: State, scope: Scope, kind: Entities, call: Call) {
    for other in scope.entities(kind) {
        if other.id != scope.own.id {
            apply(ref state, Scope { other, ..scope }, call);
        }
    }
}

#[inline(never)]
fn when(ref state: State, scope: Scope, condition: Call, steps: Span<Step>) {
    let answer = ask(ref state, scope, condition);
    if answer != [0].span() {
        assert(answer == [1].span(), errors::BAD_ANSWER);
        run(ref state, scope, steps);
    }
}

#[inline(never)]
fn on(ref state: State, scope: Scope, event: Place, steps: Span<Step>) {
    let slot = scope.slot(event);
    let (values, mut zeros) = (state.read(slot), array![]);
    for _ in values {
        zeros.append(0);
    }
    if values != zeros.span() {
        run(ref state, scope, steps);
        state.write(slot, zeros.span());
    }
}

/// Runs a system, and takes back what it had pointers to.
#[inline(never)]
fn apply(ref state: State, scope: Scope, call: Call) {
    let mut answer = ask(ref state, scope, call);
    for arg in call.args {
        if let Arg::Pointer(place) = arg {
            let slot = scope.slot(*place);
            let length = state.slots[slot].part.fields.len();
            assert(length <= answer.len(), errors::BAD_ANSWER);
            state.write(slot, take(ref answer, length));
        }
    }
    assert(answer.is_empty(), errors::BAD_ANSWER);
}

#[inline(never)]
fn ask(ref state: State, scope: Scope, call: Call) -> Span<felt252> {
    let mut calldata = array![];
    for arg in call.args {
        match *arg {
            Arg::Value(place) |
            Arg::Pointer(place) => calldata.append_span(state.read(scope.slot(place))),
            Arg::Id => calldata.append(scope.own.id.into()),
            Arg::OtherId => calldata.append(scope.other.id.into()),
            Arg::Column(part) => {
                calldata.append(scope.players.count.into());
                for player in scope.entities(scope.players) {
                    calldata.append_span(state.read(player.slot + part));
                }
            },
        }
    }
    call_contract_syscall(call.system, selector!("run"), calldata.span()).unwrap_syscall()
}

fn take<T>(ref list: Span<T>, length: u32) -> Span<T> {
    let front = list.slice(0, length);
    list = list.slice(length, list.len() - length);
    front
}

#[generate_trait]
impl ScopeImpl of ScopeTrait {
    /// Leaves out empty seats.
    #[inline(never)]
    fn entities(self: Scope, mut kind: Entities) -> Array<Entity> {
        if kind.first == self.players.first {
            kind = self.players;
        }
        let mut entities = array![];
        for i in 0..kind.count {
            entities.append(Entity { id: kind.first + i, slot: kind.slot + i * kind.stride });
        }
        entities
    }

    fn slot(self: Scope, place: Place) -> u32 {
        match place {
            Place::Own(part) => self.own.slot + part,
            Place::Other(part) => self.other.slot + part,
            Place::Resource(slot) => slot,
        }
    }
}
