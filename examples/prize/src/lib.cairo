use starknet::ContractAddress;

#[starknet::interface]
trait IERC20<T> {
    fn balance_of(self: @T, account: ContractAddress) -> u256;
    fn transfer(ref self: T, recipient: ContractAddress, amount: u256) -> bool;
}

/// A prize for one match. Fund it with a plain transfer of its token, once the match is open.
#[starknet::contract]
pub mod Prize {
    use core::num::traits::Zero;
    use starknet::storage::{StoragePointerReadAccess, StoragePointerWriteAccess};
    use starknet::{ContractAddress, get_contract_address};
    use tickproof::results::{IResultsDispatcher, IResultsDispatcherTrait, Status};
    use super::{IERC20Dispatcher, IERC20DispatcherTrait};

    #[storage]
    struct Storage {
        game: IResultsDispatcher,
        instance: felt252,
        token: IERC20Dispatcher,
        sponsor: ContractAddress,
    }

    #[event]
    #[derive(Drop, starknet::Event)]
    enum Event {
        Paid: Paid,
    }

    #[derive(Drop, starknet::Event)]
    struct Paid {
        #[key]
        recipient: ContractAddress,
        amount: u256,
    }

    const NOT_OVER: felt252 = 'match has not ended';
    const EMPTY: felt252 = 'nothing to pay';
    const NOT_SENT: felt252 = 'transfer failed';

    #[constructor]
    fn constructor(
        ref self: ContractState,
        game: ContractAddress,
        instance: felt252,
        token: ContractAddress,
        sponsor: ContractAddress,
    ) {
        self.game.write(IResultsDispatcher { contract_address: game });
        self.instance.write(instance);
        self.token.write(IERC20Dispatcher { contract_address: token });
        self.sponsor.write(sponsor);
    }

    /// Pays the whole balance to the winner's account, or back to the sponsor if nobody won or the
    /// winner has no account. Anyone may call it.
    ///
    /// Requires that the match has ended, and that there is a balance. Emits `Paid`.
    #[external(v0)]
    fn pay(ref self: ContractState) {
        let outcome = self.game.read().outcome(self.instance.read());
        let ended = match outcome.status {
            Status::Decided | Status::Forfeited | Status::Abandoned => true,
            _ => false,
        };
        assert(ended, NOT_OVER);

        let mut recipient = self.sponsor.read();
        if let Some(seat) = outcome.winner && outcome.seats[seat].account.is_non_zero() {
            recipient = *outcome.seats[seat].account;
        }
        let token = self.token.read();
        let amount = token.balance_of(get_contract_address());
        assert(amount != 0, EMPTY);
        assert(token.transfer(recipient, amount), NOT_SENT);
        self.emit(Paid { recipient, amount });
    }
}
