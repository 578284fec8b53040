mod errors;
mod transcript;

/// Returns values that the contracts keep to themselves.
#[starknet::contract]
mod Probe {
    #[storage]
    struct Storage {}

    #[external(v0)]
    fn challenges(
        self: @ContractState, seed: felt252, chain: Span<felt252>, quotient: Span<felt252>,
    ) -> (felt252, felt252) {
        crate::transcript::mix_and_point(seed, chain, quotient)
    }

    #[external(v0)]
    fn compress(self: @ContractState, left: u256, right: u256) -> u256 {
        let [digest] = poseidon2::compress([left.into(), right.into()]);
        digest.try_into().unwrap()
    }
}
