/// The one verifier of every game. It has no storage, no events and no owner.
#[starknet::contract]
mod Verifier {
    use tickproof::verifier::{Batch, IVerifier};

    #[storage]
    struct Storage {}

    #[abi(embed_v0)]
    impl VerifierImpl of IVerifier<ContractState> {
        /// Requirements:
        /// - `key_hash` comes from a place that the caller trusts, and is the hash of `batch.key`.
        /// - The key has four public inputs, all committed, and no relation that lets anyone forge.
        /// - The batch has 1 to 8 statements, each with a true proof in canonical form.
        /// - The hints are those of this key, these statements and these proofs.
        fn verify(self: @ContractState, key_hash: felt252, batch: Batch) {
            crate::groth16::verify(key_hash, batch);
        }
    }
}
