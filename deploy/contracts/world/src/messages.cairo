//! What keys and accounts sign: SNIP-12 typed data, revision 1.
use core::ec::stark_curve;
use core::ecdsa::check_ecdsa_signature;
use core::num::traits::Zero;
use core::poseidon::poseidon_hash_span;
use starknet::syscalls::{call_contract_syscall, get_class_hash_at_syscall};
use starknet::{ContractAddress, SyscallResultTrait, VALIDATED, get_execution_info};

const DOMAIN: felt252 = selector!(
    "\"StarknetDomain\"(\"name\":\"shortstring\",\"version\":\"shortstring\",\"chainId\":\"shortstring\",\"revision\":\"shortstring\")",
);
const SEAT: felt252 = selector!(
    "\"Seat\"(\"game\":\"ContractAddress\",\"instance\":\"felt\",\"seat\":\"u128\",\"commitments\":\"felt*\")",
);
const VOUCH: felt252 = selector!(
    "\"Vouch\"(\"game\":\"ContractAddress\",\"instance\":\"felt\",\"key\":\"felt\")",
);
const ASK: felt252 = selector!(
    "\"Ask\"(\"game\":\"ContractAddress\",\"instance\":\"felt\",\"round\":\"u128\")",
);
const TRANSCRIPT: felt252 = selector!(
    "\"Transcript\"(\"game\":\"ContractAddress\",\"instance\":\"felt\",\"round\":\"u128\",\"seed\":\"u128\",\"transcript\":\"u256\")\"u256\"(\"low\":\"u128\",\"high\":\"u128\")",
);
const INPUT: felt252 = selector!(
    "\"Input\"(\"game\":\"ContractAddress\",\"instance\":\"felt\",\"round\":\"u128\",\"tick\":\"u128\",\"values\":\"i128*\")",
);
const U256: felt252 = selector!("\"u256\"(\"low\":\"u128\",\"high\":\"u128\")");

/// ECDSA on the Stark curve. Two zeros stand for a missing signature.
#[derive(Copy, Drop, Serde)]
pub struct Signature {
    pub r: felt252,
    pub s: felt252,
}

pub fn is_missing(signature: Signature) -> bool {
    signature.r == 0 && signature.s == 0
}

/// A message of one game on this chain.
#[derive(Copy, Drop)]
pub struct Message {
    domain: felt252,
    body: felt252,
}

pub fn seat(instance: felt252, seat: u32, commitments: Span<felt252>) -> Message {
    message(SEAT, instance, [seat.into(), poseidon_hash_span(commitments)].span())
}

pub fn vouch(instance: felt252, key: felt252) -> Message {
    message(VOUCH, instance, [key].span())
}

pub fn ask(instance: felt252, round: u32) -> Message {
    message(ASK, instance, [round.into()].span())
}

pub fn transcript(instance: felt252, round: u32, seed: u32, transcript: u256) -> Message {
    let hash = poseidon_hash_span([U256, transcript.low.into(), transcript.high.into()].span());
    message(TRANSCRIPT, instance, [round.into(), seed.into(), hash].span())
}

/// The middleware checks this one, so it names the game.
pub fn input(
    game: ContractAddress, instance: felt252, round: u32, tick: u32, values: Span<felt252>,
) -> Message {
    let members = [round.into(), tick.into(), poseidon_hash_span(values)].span();
    compose(get_execution_info().tx_info.chain_id, INPUT, game, instance, members)
}

fn message(type_hash: felt252, instance: felt252, members: Span<felt252>) -> Message {
    let execution = get_execution_info();
    compose(execution.tx_info.chain_id, type_hash, execution.contract_address, instance, members)
}

fn compose(
    chain: felt252,
    type_hash: felt252,
    game: ContractAddress,
    instance: felt252,
    members: Span<felt252>,
) -> Message {
    let mut body = array![type_hash, game.into(), instance];
    body.append_span(members);
    Message {
        domain: poseidon_hash_span([DOMAIN, 'tickproof', 1, chain, 1].span()),
        body: poseidon_hash_span(body.span()),
    }
}

#[generate_trait]
pub impl MessageImpl of MessageTrait {
    fn is_signed_by_key(self: Message, key: felt252, signature: Signature) -> bool {
        let Signature { r, s } = signature;
        let order: u256 = stark_curve::ORDER.into();
        r.into() < order && s.into() < order && check_ecdsa_signature(self.hash(key), key, r, s)
    }

    /// Asks the account, as SNIP-6 says. This runs the account's code, which may call back.
    fn is_signed_by_account(
        self: Message, account: ContractAddress, signature: Span<felt252>,
    ) -> bool {
        // A call to an empty address is an error that cannot be caught.
        if get_class_hash_at_syscall(account).unwrap_syscall().is_zero() {
            return false;
        }
        let mut calldata = array![self.hash(account.into())];
        signature.serialize(ref calldata);
        match call_contract_syscall(account, selector!("is_valid_signature"), calldata.span()) {
            Ok(answer) => answer == [VALIDATED].span() || answer == [1].span(),
            Err(_) => false,
        }
    }

    fn hash(self: Message, signer: felt252) -> felt252 {
        poseidon_hash_span(['StarkNet Message', self.domain, signer, self.body].span())
    }
}
