/// Stands for one system in every game that runs it. Its salt is the hash of the system's name.
#[starknet::contract]
pub mod System {
    use starknet::ContractAddress;
    use starknet::storage::{MutableVecTrait, StoragePointerReadAccess, Vec, VecTrait};
    use tickproof::system::ISystem;

    #[storage]
    struct Storage {
        needs: Vec<ContractAddress>,
    }

    #[constructor]
    fn constructor(ref self: ContractState, needs: Span<ContractAddress>) {
        for component in needs {
            self.needs.push(*component);
        }
    }

    #[abi(embed_v0)]
    impl SystemImpl of ISystem<ContractState> {
        fn needs(self: @ContractState) -> Span<ContractAddress> {
            let mut needs = array![];
            for i in 0..self.needs.len() {
                needs.append(self.needs[i].read());
            }
            needs.span()
        }

        fn is_safe(self: @ContractState, components: Span<ContractAddress>) -> bool {
            for need in self.needs() {
                if !contains(components, *need) {
                    return false;
                }
            }
            true
        }
    }

    fn contains(components: Span<ContractAddress>, wanted: ContractAddress) -> bool {
        for component in components {
            if *component == wanted {
                return true;
            }
        }
        false
    }
}
