/// Stands between the players and every game on chain. It holds nothing.
#[starknet::contract]
pub mod Middleware {
    use core::num::traits::Zero;
    use starknet::{ContractAddress, get_caller_address};
    use tickproof::results::Seat;
    use world::errors::BAD_SIGNATURE;
    use world::messages::{self, MessageTrait, Signature, is_missing};
    use crate::errors;
    use crate::interface::{IInputsDispatcher, IInputsDispatcherTrait, IMiddleware, Input};
    use crate::rules::RangeTrait;

    #[storage]
    struct Storage {}

    #[abi(embed_v0)]
    impl MiddlewareImpl of IMiddleware<ContractState> {
        fn submit(
            ref self: ContractState, game: ContractAddress, input: Input, signature: Signature,
        ) {
            let inputs = IInputsDispatcher { contract_address: game };
            let Input { instance, round, tick, seat, values } = input;
            let Seat { key, account } = inputs.seat(instance, seat);
            if is_missing(signature) {
                let holds_seat = account.is_non_zero() && account == get_caller_address();
                assert(holds_seat, errors::WRONG_ACCOUNT);
            } else {
                let message = messages::input(game, instance, round, tick, values);
                assert(message.is_signed_by_key(key, signature), BAD_SIGNATURE);
            }

            let ranges = inputs.input_ranges();
            assert(values.len() == ranges.len(), errors::INPUT_RANGE);
            for i in 0..ranges.len() {
                assert((*ranges[i]).holds(*values[i]), errors::INPUT_RANGE);
            }
            inputs.accept(input);
        }
    }
}
