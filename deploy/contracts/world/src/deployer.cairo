/// Deploys a game. The Universal Deployer cannot: it emits the constructor's arguments, and an
/// event holds too few felts for a description.
#[starknet::contract]
pub mod Deployer {
    use starknet::syscalls::deploy_syscall;
    use starknet::{ClassHash, ContractAddress, SyscallResultTrait};

    #[storage]
    struct Storage {}

    /// Deploys with salt zero, at an address that depends on neither the caller nor this contract.
    #[external(v0)]
    fn deploy(
        ref self: ContractState, class: ClassHash, arguments: Span<felt252>,
    ) -> ContractAddress {
        let (address, _) = deploy_syscall(class, 0, arguments, true).unwrap_syscall();
        address
    }
}
