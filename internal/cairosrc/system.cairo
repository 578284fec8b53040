//! What all systems' contracts share: the list of the components that one needs.
use starknet::storage_access::{
    StorageAddress, storage_address_from_base, storage_base_address_from_felt252,
};
use starknet::syscalls::{storage_read_syscall, storage_write_syscall};
use starknet::{ContractAddress, SyscallResultTrait};

#[starknet::interface]
pub trait ISystem<T> {
    /// The contracts of the components that the system reads or writes.
    fn needs(self: @T) -> Span<ContractAddress>;

    /// Whether the components include all that the system needs.
    fn is_safe(self: @T, components: Span<ContractAddress>) -> bool;
}

#[starknet::embeddable]
pub impl SystemImpl<TContractState> of ISystem<TContractState> {
    fn needs(self: @TContractState) -> Span<ContractAddress> {
        load_needs()
    }

    fn is_safe(self: @TContractState, components: Span<ContractAddress>) -> bool {
        for need in load_needs() {
            if !contains(components, *need) {
                return false;
            }
        }
        true
    }
}

/// Stores the list in the slots from 0 on. The first empty slot ends it, as no contract is at 0.
pub fn store_needs(needs: Span<ContractAddress>) {
    let mut slot = 0;
    for need in needs {
        storage_write_syscall(0, address(slot), (*need).into()).unwrap_syscall();
        slot += 1;
    }
}

#[inline(never)]
fn load_needs() -> Span<ContractAddress> {
    let mut needs = array![];
    loop {
        let need = storage_read_syscall(0, address(needs.len().into())).unwrap_syscall();
        if need == 0 {
            break needs.span();
        }
        needs.append(need.try_into().unwrap());
    }
}

fn address(slot: felt252) -> StorageAddress {
    storage_address_from_base(storage_base_address_from_felt252(slot))
}

fn contains(components: Span<ContractAddress>, wanted: ContractAddress) -> bool {
    for component in components {
        if *component == wanted {
            return true;
        }
    }
    false
}
