//! What the constructor of every game does, whether it is proved or on chain.
use core::num::traits::Zero;
use starknet::syscalls::get_class_hash_at_syscall;
use starknet::{ContractAddress, SyscallResultTrait, get_block_timestamp};
use tickproof::system::{ISystemDispatcher, ISystemDispatcherTrait};
use crate::errors;
use crate::events::{Change, Described, Registered, emit};

/// An event holds 300 felts, and one of them is the length.
const PART: u32 = 299;

/// Requires that every system finds all its components in the list, and that those and the
/// verifier or middleware are deployed.
pub fn assert_wired(
    components: Span<ContractAddress>, systems: Span<ContractAddress>, helper: ContractAddress,
) {
    for address in systems {
        let system = ISystemDispatcher { contract_address: *address };
        assert(system.is_safe(components), errors::UNSAFE_SYSTEM);
    }
    // Otherwise anyone could take a game's address with a contract that cannot settle.
    assert_deployed(helper);
    for address in components {
        assert_deployed(*address);
    }
}

fn assert_deployed(address: ContractAddress) {
    let class = get_class_hash_at_syscall(address).unwrap_syscall();
    assert(class.is_non_zero(), errors::NOT_DEPLOYED);
}

/// Emits `Described` for each part of the description, then `Registered`.
pub fn announce(mut description: Span<felt252>, key_hash: felt252) {
    while !description.is_empty() {
        let size = core::cmp::min(description.len(), PART);
        emit(Change::Described(Described { part: description.slice(0, size) }));
        description = description.slice(size, description.len() - size);
    }
    emit(Change::Registered(Registered { time: get_block_timestamp(), key_hash }));
}
