//! One match: its storage, and the steps that every message shares.
use starknet::storage::{
    Map, Mutable, StorageMapReadAccess, StoragePath, StoragePointerReadAccess,
    StoragePointerWriteAccess,
};
use starknet::{ContractAddress, get_block_timestamp};
use tickproof::results::Status;
use crate::bits::{self, Seats};
use crate::errors;
use crate::events::{Change, Ended, Started, emit};
use crate::records::{Limits, Round, State};

#[starknet::storage_node]
pub struct Instance {
    pub limits: Limits,
    pub state: State,
    pub referee: felt252,
    pub nonce: felt252,
    // By seat.
    pub keys: Map<u32, felt252>,
    pub accounts: Map<u32, ContractAddress>,
    pub secrets: Map<u32, felt252>,
    // By round.
    pub starts: Map<u32, u256>,
    pub transcripts: Map<u32, u256>,
    pub rounds: Map<u32, Round>,
    /// By seat and round.
    pub commitments: Map<(u32, u32), felt252>,
    /// By `chain::waypoint`.
    pub reached: Map<felt252, bool>,
}

/// A match that is taking one message. Changes to `state` last once it is saved.
#[derive(Drop)]
pub struct Match {
    pub id: felt252,
    pub store: StoragePath<Mutable<Instance>>,
    pub limits: Limits,
    pub state: State,
    pub now: u64,
}

pub fn load(id: felt252, store: StoragePath<Mutable<Instance>>) -> Match {
    let limits = store.limits.read();
    assert(limits.seats != 0, errors::UNKNOWN_MATCH);
    Match { id, store, limits, state: store.state.read(), now: get_block_timestamp() }
}

#[generate_trait]
pub impl MatchImpl of MatchTrait {
    fn save(self: @Match) {
        (*self.store).state.write(*self.state);
    }

    /// Returns a seat's key.
    fn key(self: @Match, seat: u32) -> felt252 {
        assert(seat < *self.limits.seats, errors::NO_SEAT);
        (*self.store).keys.read(seat)
    }

    fn everyone(self: @Match) -> Seats {
        bits::first(*self.limits.seats)
    }

    /// The seats that were asked for the current round's secret, and have not given it.
    fn owing(self: @Match) -> Seats {
        if *self.state.secrets_due == 0 {
            return 0;
        }
        self.everyone() - *self.state.revealed
    }

    fn assert_not_over(self: @Match) {
        let status = *self.state.status;
        assert(status == Status::Joining || status == Status::Playing, errors::MATCH_OVER);
    }

    /// Rule 7: the round is the next of a match that is neither decided nor abandoned.
    fn assert_current(self: @Match, round: u32) {
        assert(round >= *self.state.round, errors::SETTLED);
        self.assert_not_over();
        assert(*self.state.status == Status::Playing, errors::NOT_STARTED);
        assert(round == *self.state.round, errors::WRONG_ROUND);
    }

    fn start_round(ref self: Match) {
        let deadline = self.now + self.limits.deadlines.play;
        self.state.status = Status::Playing;
        self.state.deadline = deadline;
        let round = self.state.round;
        emit(Change::Started(Started { instance: self.id, time: self.now, round, deadline }));
    }

    fn end(ref self: Match, status: Status, winner: u16, forfeited: Seats) {
        self.state.status = status;
        self.state.winner = winner;
        self.state.deadline = 0;
        emit(Change::Ended(Ended { instance: self.id, time: self.now, status, winner, forfeited }));
    }

    fn abandon(ref self: Match) {
        self.assert_not_over();
        assert(self.now >= self.state.deadline, errors::TOO_EARLY);
        assert(self.owing() == 0, errors::SECRET_OWED);
        self.end(Status::Abandoned, 0, 0);
    }

    /// Returns the entity among these seats with the most wins, or zero for a tie, and those wins.
    fn leader(self: @Match, among: Seats) -> (u16, u32) {
        let mut winners = array![];
        for round in 0..*self.state.round {
            winners.append((*self.store).rounds.read(round).winner);
        }
        let (mut leader, mut most) = (0, 0);
        for seat in 0..*self.limits.seats {
            let won = wins(winners.span(), seat);
            if won >= most && bits::has(among, seat) {
                leader = if won > most {
                    entity(seat)
                } else {
                    0
                };
                most = won;
            }
        }
        (leader, most)
    }
}

pub fn entity(seat: u32) -> u16 {
    (seat + 1).try_into().unwrap()
}

/// Counts a seat's wins, given each round's winning entity.
pub fn wins(winners: Span<u16>, seat: u32) -> u32 {
    let (player, mut count) = (entity(seat), 0);
    for winner in winners {
        if *winner == player {
            count += 1;
        }
    }
    count
}
