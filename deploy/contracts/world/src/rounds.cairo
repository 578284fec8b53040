//! Fixing a round's transcript hash, and recording its result.
use starknet::storage::{StorageMapReadAccess, StorageMapWriteAccess, StoragePointerReadAccess};
use tickproof::results::Status;
use crate::events::{Change, Posted, Settled, emit};
use crate::instance::{Match, MatchTrait};
use crate::messages::{MessageTrait, Signature, is_missing};
use crate::records::Round;
use crate::{bits, errors, messages, secrets};

/// Which seed and inputs a round had, and who agrees. Once the round is posted, only `round` and
/// `transcript` are read.
#[derive(Copy, Drop, Serde)]
pub struct Agreement {
    pub round: u32,
    pub transcript: u256,
    /// By seat.
    pub secrets: Span<felt252>,
    /// By seat. Some may be missing if the referee signs.
    pub players: Span<Signature>,
    pub referee: Signature,
}

pub fn post(ref m: Match, agreement: Agreement) {
    let posting = agree(ref m, agreement, keep_secrets: true);
    if m.state.posted {
        return;
    }
    assert(m.now < m.state.deadline, errors::TOO_LATE);
    let Agreement { round, transcript, .. } = agreement;
    let Round { seed, signers, referee_signed, .. } = posting;
    let deadline = m.state.deadline + m.limits.deadlines.prove;
    m.store.transcripts.write(round, transcript);
    m.store.rounds.write(round, posting);
    m.state.posted = true;
    m.state.deadline = deadline;
    let (instance, time) = (m.id, m.now);
    let event = Posted {
        instance, time, round, transcript, seed, signers, referee_signed, deadline,
    };
    emit(Change::Posted(event));
}

/// Rules 7, 4 and 5: returns the current round's seed and signers. If the round is posted, the
/// agreement need only name the same transcript hash.
pub fn agree(ref m: Match, agreement: Agreement, keep_secrets: bool) -> Round {
    let Agreement { round, transcript, .. } = agreement;
    m.assert_current(round);
    if m.state.posted {
        assert(transcript == m.store.transcripts.read(round), errors::TRANSCRIPT_FIXED);
        return m.store.rounds.read(round);
    }
    let seed = secrets::take(ref m, agreement.secrets, keep_secrets);
    let message = messages::transcript(m.id, round, seed, transcript);

    let mut signers = 0;
    for seat in 0..agreement.players.len() {
        let signature = *agreement.players[seat];
        if !is_missing(signature) {
            assert(message.is_signed_by_key(m.key(seat), signature), errors::BAD_SIGNATURE);
            signers += bits::only(seat);
        }
    }
    let referee_signed = !is_missing(agreement.referee);
    if referee_signed {
        let referee = m.store.referee.read();
        let signed = referee != 0 && message.is_signed_by_key(referee, agreement.referee);
        assert(signed, errors::BAD_SIGNATURE);
    }
    assert(signers == m.everyone() || (referee_signed && signers != 0), errors::UNSIGNED);
    Round { seed, signers, referee_signed, ..Default::default() }
}

/// Adds a proven round, and starts the next unless the match is then decided.
pub fn record(ref m: Match, transcript: u256, mut result: Round, to_win: u32) {
    // A winner in an empty seat is a bug in the game. Refusing the round would let whoever can
    // set that off void a match.
    if result.winner.into() > m.limits.seats {
        result.winner = 0;
    }
    let round = m.state.round;
    if !m.state.posted {
        m.store.transcripts.write(round, transcript);
    }
    m.store.rounds.write(round, result);
    emit(Change::Settled(Settled { instance: m.id, time: m.now, round, transcript, result }));

    m.state.round += 1;
    m.state.posted = false;
    m.state.secrets_due = 0;
    m.state.revealed = 0;
    let (leader, wins) = m.leader(m.everyone());
    if wins >= to_win || m.state.round == m.limits.rounds {
        m.end(Status::Decided, leader, 0);
    } else {
        m.start_round();
    }
}
