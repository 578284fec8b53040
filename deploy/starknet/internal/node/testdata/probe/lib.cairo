/// Shows a test what a contract sees, and how it fails.
#[starknet::contract]
mod Probe {
    use starknet::syscalls::call_contract_syscall;
    use starknet::{SyscallResultTrait, get_block_timestamp, get_contract_address};

    #[storage]
    struct Storage {}

    /// Returns the block's time.
    #[external(v0)]
    fn now(self: @ContractState) -> u64 {
        get_block_timestamp()
    }

    /// Panics with a ByteArray, `depth` calls further down.
    #[external(v0)]
    fn fail(self: @ContractState, depth: felt252) {
        assert!(depth != 0, "a \"long\" text, of more than one word\nand more than one line");
        call_contract_syscall(get_contract_address(), selector!("fail"), [depth - 1].span())
            .unwrap_syscall();
    }
}
