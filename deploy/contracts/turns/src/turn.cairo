//! Beginning a round, taking its inputs and running its turns.
use starknet::storage::{StorageMapReadAccess, StorageMapWriteAccess};
use starknet::storage_access::StorePacking;
use starknet::{ContractAddress, get_block_number};
use world::bits::{self, BITS_32, BITS_64, Seats, pop, push};
use world::errors::{TOO_EARLY, TOO_LATE};
use world::events::{Began, Change, Stepped, Submitted, emit};
use world::instance::{Match, MatchTrait, entity};
use world::records::Round;
use world::{rounds, secrets};
use crate::interface::{Input, Opening};
use crate::rules::{Entities, Rules};
use crate::state::{State, StateTrait};
use crate::{errors, schedule, start, state};

/// The most that a transcript holds.
const MAX_TICKS: u32 = 216_000;

// The fields of a `world.Round`.
const OVER: u32 = 2;
const WINNER: u32 = 3;

/// Where the current round stands, once it has begun. `State.posted` says whether it has.
#[derive(Copy, Drop, Serde)]
pub struct Turn {
    /// The ticks that have run. The state has a count too, but a system could change that.
    pub tick: u32,
    /// The seats whose input is in.
    pub given: Seats,
    /// Where the match's first round began, so that a reader need search no earlier block.
    pub block: u64,
}

impl TurnPacking of StorePacking<Turn, felt252> {
    fn pack(value: Turn) -> felt252 {
        let mut word = 0;
        push(ref word, value.block, BITS_64);
        push(ref word, value.given, BITS_64);
        push(ref word, value.tick, BITS_32);
        word
    }

    fn unpack(value: felt252) -> Turn {
        let mut word = value.into();
        Turn {
            tick: pop(ref word, BITS_32),
            given: pop(ref word, BITS_64),
            block: pop(ref word, BITS_64),
        }
    }
}

pub fn begin(ref m: Match, ref turn: Turn, rules: Rules, opening: Opening) {
    let Opening { round, secrets, values, setup } = opening;
    m.assert_current(round);
    let seed = secrets::take(ref m, secrets, keep: true);
    let slots = state::slots(rules.groups);
    assert(start::hash(slots, values) == m.store.starts.read(round), errors::WRONG_VALUES);
    if m.state.posted {
        return;
    }
    assert(m.now < m.state.deadline, TOO_LATE);

    // As for a proved round that is posted, the seed is fixed and asking for secrets does nothing.
    m.state.posted = true;
    m.store.rounds.write(round, Round { seed, ..Default::default() });
    if round == 0 {
        turn.block = get_block_number();
    }
    turn.tick = 0;
    start::lay(@m, slots, values, seed);
    let (instance, time, due) = (m.id, m.now, wait(ref m));
    let deadline = m.state.deadline;
    emit(Change::Began(Began { instance, time, round, seed, due, deadline, setup }));
}

/// Takes an input that the middleware has checked.
pub fn accept(m: @Match, ref turn: Turn, component: ContractAddress, input: Input) {
    let Input { instance, round, tick, seat, values } = input;
    assert_current(m, turn, round, tick);
    assert(!bits::has(turn.given, seat), errors::INPUT_SENT);
    assert(*m.now < due(m), TOO_LATE);
    turn.given += bits::only(seat);
    state::store(component, instance, entity(seat), values);
    let (time, missing) = (*m.now, false);
    emit(Change::Submitted(Submitted { instance, time, round, tick, seat, values, missing }));
}

pub fn step(ref m: Match, ref turn: Turn, rules: Rules, round: u32, tick: u32, to_win: u32) {
    assert_current(@m, turn, round, tick);
    assert(turn.given == m.everyone() || m.now >= due(@m), TOO_EARLY);
    assert(tick < MAX_TICKS, errors::TOO_LONG);

    let mut state = state::open(m.id, rules.groups);
    for seat in 0..m.limits.seats {
        if !bits::has(turn.given, seat) {
            fill_in(ref state, @m, rules, tick, seat);
        }
    }
    count_tick(ref state, rules.round);
    schedule::tick(ref state, Entities { count: m.limits.seats, ..rules.players }, rules.steps);
    turn = Turn { tick: tick + 1, given: 0, ..turn };
    state.commit(@m, turn.tick);

    let outcome = state.read(rules.round);
    let (over, mut due) = (*outcome[OVER] != 0, 0);
    if !over {
        due = wait(ref m);
    }
    let (instance, time, deadline) = (m.id, m.now, m.state.deadline);
    emit(Change::Stepped(Stepped { instance, time, round, tick, due, deadline }));
    if over {
        state.announce(@m, rules.players.count);
        let winner = (*outcome[WINNER]).try_into().unwrap();
        let result = Round { winner, ticks: turn.tick, time, ..m.store.rounds.read(round) };
        rounds::record(ref m, 0, result, to_win);
    }
}

/// Applies the missing-input rule to the seat's last input, which its component still holds.
fn fill_in(ref state: State, m: @Match, rules: Rules, tick: u32, seat: u32) {
    let slot = rules.players.slot + seat * rules.players.stride + rules.input;
    let (last, mut filled) = (state.read(slot), array![]);
    for i in 0..last.len() {
        filled.append((*rules.missing[i]).unwrap_or(*last[i]));
    }
    let (instance, time, round, values) = (*m.id, *m.now, *m.state.round, filled.span());
    if values != last {
        state.write(slot, values);
        state::store(*state.slots[slot].part.component, instance, entity(seat), values);
    }
    emit(Change::Submitted(Submitted { instance, time, round, tick, seat, values, missing: true }));
}

fn count_tick(ref state: State, round: u32) {
    let mut rest = state.read(round);
    let mut values = array![*rest.pop_front().unwrap() + 1];
    values.append_span(rest);
    state.write(round, values.span());
}

fn assert_current(m: @Match, turn: Turn, round: u32, tick: u32) {
    m.assert_current(round);
    assert(*m.state.posted, errors::NOT_BEGUN);
    assert(tick >= turn.tick, errors::STEPPED);
    assert(tick == turn.tick, errors::WRONG_TURN);
}

/// Lengthens the time to play, in memory, by the terms' proving period. Every deadline then leaves
/// that long to step a turn that is due, before the loser could abandon the match.
pub fn with_grace(mut m: Match) -> Match {
    m.limits.deadlines.play += m.limits.deadlines.prove;
    m
}

/// Starts a turn's clock, and returns when it is due.
fn wait(ref m: Match) -> u64 {
    m.state.deadline = m.now + m.limits.deadlines.play;
    due(@m)
}

fn due(m: @Match) -> u64 {
    *m.state.deadline - *m.limits.deadlines.prove
}
