/// Stands in for `systems.Gravity` in tests. It makes one call back into the game that runs it.
#[starknet::contract]
mod Intruder {
    use starknet::storage::{
        MutableVecTrait, StoragePointerReadAccess, StoragePointerWriteAccess, Vec, VecTrait,
    };
    use starknet::syscalls::call_contract_syscall;
    use starknet::{ContractAddress, SyscallResultTrait, get_caller_address};

    #[storage]
    struct Storage {
        selector: felt252,
        calldata: Vec<felt252>,
    }

    /// With the selector zero it calls nothing, and answers too little.
    #[external(v0)]
    fn aim(ref self: ContractState, selector: felt252, calldata: Span<felt252>) {
        self.selector.write(selector);
        while self.calldata.pop().is_some() {}
        for felt in calldata {
            self.calldata.push(*felt);
        }
    }

    #[external(v0)]
    fn is_safe(self: @ContractState, components: Span<ContractAddress>) -> bool {
        true
    }

    #[external(v0)]
    fn run(self: @ContractState, arguments: [felt252; 5]) {
        let (selector, mut calldata) = (self.selector.read(), array![]);
        for i in 0..self.calldata.len() {
            calldata.append(self.calldata[i].read());
        }
        if selector != 0 {
            call_contract_syscall(get_caller_address(), selector, calldata.span()).unwrap_syscall();
        }
    }
}
