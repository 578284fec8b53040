//! A round's chain of chunks, which may take several transactions.
use core::poseidon::poseidon_hash_span;
use starknet::storage::{StorageMapReadAccess, StorageMapWriteAccess};
use tickproof::verifier::Statement;
use crate::events::{Advanced, Change, emit};
use crate::instance::Match;
use crate::{digest, errors};

/// Rules 1 and 2: the statements go on from the current round's first `earlier` chunks, and the
/// round is over after the last of them if it `ends`, and after no other. Returns the last.
pub fn follow(
    m: @Match, seed: u32, earlier: u32, statements: Span<Statement>, ends: bool,
) -> Statement {
    let (store, round) = (*m.store, *m.state.round);
    let mut rest = statements;
    let mut last = *rest.pop_front().expect(errors::WRONG_START);
    if earlier == 0 {
        let first = digest::first_link(store.starts.read(round), seed);
        assert(last.from == first, errors::WRONG_START);
    } else {
        assert(store.reached.read(waypoint(round, seed, earlier, last.from)), errors::BROKEN_CHAIN);
    }
    let mut ended_early = false;
    for next in rest {
        assert(*next.from == last.to, errors::BROKEN_CHAIN);
        ended_early = ended_early || last.to == 0;
        last = *next;
    }
    assert(!ended_early && (last.to == 0) == ends, errors::NOT_OVER);
    last
}

/// Records that so many proven chunks lead to `link`. A waypoint is a fact and not a claim on the
/// round: any number of them may stand together, so none can block another.
pub fn mark(m: @Match, seed: u32, chunks: u32, link: u256) {
    let (store, round) = (*m.store, *m.state.round);
    let waypoint = waypoint(round, seed, chunks, link);
    if !store.reached.read(waypoint) {
        store.reached.write(waypoint, true);
        emit(
            Change::Advanced(Advanced { instance: *m.id, time: *m.now, round, seed, chunks, link }),
        );
    }
}

pub fn waypoint(round: u32, seed: u32, chunks: u32, link: u256) -> felt252 {
    poseidon_hash_span(
        [round.into(), seed.into(), chunks.into(), link.low.into(), link.high.into()].span(),
    )
}
