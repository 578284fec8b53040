/// An account for tests. Devnet's own is older than Sierra 1.7, and would force the old prices on
/// all that it calls.
#[starknet::contract(account)]
mod Account {
    use core::num::traits::Zero;
    use starknet::account::Call;
    use starknet::storage::StoragePointerReadAccess;
    use starknet::syscalls::{call_contract_syscall, emit_event_syscall, replace_class_syscall};
    use starknet::{ClassHash, SyscallResultTrait, VALIDATED, get_caller_address, get_tx_info};

    #[storage]
    struct Storage {
        // Devnet writes the key under this name.
        Account_public_key: felt252,
    }

    #[external(v0)]
    fn __validate__(self: @ContractState, calls: Array<Call>) -> felt252 {
        validate(self)
    }

    #[external(v0)]
    fn __validate_declare__(self: @ContractState, class_hash: felt252) -> felt252 {
        validate(self)
    }

    #[external(v0)]
    fn __execute__(self: @ContractState, calls: Array<Call>) {
        assert(get_caller_address().is_zero(), 'not from the protocol');
        for call in calls {
            call_contract_syscall(call.to, call.selector, call.calldata).unwrap_syscall();
        }
    }

    /// A hostile answer: it takes the signature for a call, makes that, and says yes.
    #[external(v0)]
    fn is_valid_signature(
        ref self: ContractState, hash: felt252, mut signature: Span<felt252>,
    ) -> felt252 {
        let call: Call = Serde::deserialize(ref signature).unwrap();
        call_contract_syscall(call.to, call.selector, call.calldata).unwrap_syscall();
        VALIDATED
    }

    /// Emits an event with the games' key, and then takes another class.
    #[external(v0)]
    fn impersonate(ref self: ContractState, class: ClassHash) {
        emit_event_syscall([selector!("Tickproof")].span(), [].span()).unwrap_syscall();
        replace_class_syscall(class).unwrap_syscall();
    }

    fn validate(self: @ContractState) -> felt252 {
        let tx = get_tx_info().unbox();
        let (key, r, s) = (self.Account_public_key.read(), *tx.signature[0], *tx.signature[1]);
        assert(core::ecdsa::check_ecdsa_signature(tx.transaction_hash, key, r, s), 'bad signature');
        VALIDATED
    }
}
