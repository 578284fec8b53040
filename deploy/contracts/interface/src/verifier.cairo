/// The four public inputs of one chunk's proof.
#[derive(Copy, Drop, Serde)]
pub struct Statement {
    /// The state, the random stream and the inputs before the chunk.
    pub from: u256,
    /// The same after it, or zero if the round is then over.
    pub to: u256,
    /// The transcript hash of the round so far.
    pub transcript: u256,
    /// The hash of the winner, the ticks and the posted values so far.
    pub result: u256,
}

/// Statements with their proofs, and the hints that make those cheap to check.
#[derive(Copy, Drop, Serde)]
pub struct Batch {
    pub statements: Span<Statement>,
    pub key: Span<felt252>,
    /// 24 felts for each statement.
    pub proofs: Span<felt252>,
    pub chain: Span<felt252>,
    pub quotient: Span<felt252>,
}

#[starknet::interface]
pub trait IVerifier<T> {
    /// Panics unless the batch has 1 to 8 statements, each proved under the key with this hash.
    fn verify(self: @T, key_hash: felt252, batch: Batch);
}
