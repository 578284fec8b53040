/// One game and all its matches. It has no owner, and cannot be upgraded.
#[starknet::contract]
pub mod Game {
    use starknet::storage::{
        Map, MutableVecTrait, StorageMapReadAccess, StoragePathEntry, StoragePointerReadAccess,
        StoragePointerWriteAccess, Vec, VecTrait,
    };
    use starknet::{ContractAddress, get_block_number};
    use tickproof::results::{IResults, Outcome};
    use tickproof::verifier::{Batch, IVerifierDispatcher, IVerifierDispatcherTrait};
    use crate::events::Change;
    use crate::instance::{Instance, Match, MatchTrait, load};
    use crate::interface::{Claim, IGame, Kind, Shape, Wiring};
    use crate::messages::Signature;
    use crate::records::Round;
    use crate::rounds::Agreement;
    use crate::terms::{Terms, instance_id};
    use crate::view::Snapshot;
    use crate::{chain, digest, errors, opening, posted, registration, rounds, secrets, view};

    #[storage]
    struct Storage {
        components: Vec<ContractAddress>,
        systems: Vec<ContractAddress>,
        key_hash: felt252,
        verifier: ContractAddress,
        min_players: u32,
        seats: u32,
        wins: u32,
        npcs: Vec<Kind>,
        layout_hash: felt252,
        block: u64,
        instances: Map<felt252, Instance>,
    }

    #[event]
    #[derive(Drop, starknet::Event)]
    enum Event {
        Tickproof: Change,
    }

    /// Requires that every system finds all its components in the list, and that those and the
    /// verifier are deployed.
    /// Emits `Described` for each part of the description, then `Registered`.
    #[constructor]
    fn constructor(
        ref self: ContractState,
        components: Span<ContractAddress>,
        systems: Span<ContractAddress>,
        key_hash: felt252,
        verifier: ContractAddress,
        shape: Shape,
        description: Span<felt252>,
    ) {
        registration::assert_wired(components, systems, verifier);
        for address in components {
            self.components.push(*address);
        }
        for address in systems {
            self.systems.push(*address);
        }
        for kind in shape.npcs {
            self.npcs.push(*kind);
        }
        self.key_hash.write(key_hash);
        self.verifier.write(verifier);
        self.min_players.write(shape.min_players);
        self.seats.write(shape.seats);
        self.wins.write(shape.wins);
        self.layout_hash.write(shape.layout_hash);
        self.block.write(get_block_number());
        registration::announce(description, key_hash);
    }

    #[abi(embed_v0)]
    impl GameImpl of IGame<ContractState> {
        fn open(ref self: ContractState, terms: Terms) -> felt252 {
            let instance = instance_id(@terms);
            let store = self.instances.entry(instance);
            if store.limits.read().seats == 0 {
                let (least, most) = (self.min_players.read(), self.seats.read());
                opening::assert_fit(terms, self.key_hash.read(), least, most);
                opening::open(instance, store, terms);
                opening::spawn(instance, Kind { kind: 0, first: 1, count: terms.seats.len() });
                for i in 0..self.npcs.len() {
                    opening::spawn(instance, self.npcs[i].read());
                }
            }
            instance
        }

        fn join(
            ref self: ContractState,
            instance: felt252,
            seat: u32,
            commitments: Span<felt252>,
            signature: Signature,
            voucher: Span<felt252>,
        ) {
            let mut m = self.load(instance);
            opening::join(ref m, seat, commitments, signature, voucher);
            m.save();
        }

        fn ask(
            ref self: ContractState,
            instance: felt252,
            round: u32,
            seat: u32,
            secret: felt252,
            signature: Signature,
        ) {
            let mut m = self.load(instance);
            secrets::ask(ref m, round, seat, secret, signature);
            m.save();
        }

        fn give(
            ref self: ContractState, instance: felt252, round: u32, seat: u32, secret: felt252,
        ) {
            let mut m = self.load(instance);
            secrets::give(ref m, round, seat, secret);
            m.save();
        }

        fn post(ref self: ContractState, instance: felt252, agreement: Agreement) {
            let mut m = self.load(instance);
            rounds::post(ref m, agreement);
            m.save();
        }

        fn advance(
            ref self: ContractState,
            instance: felt252,
            round: u32,
            seed: u32,
            earlier: u32,
            batch: Batch,
        ) {
            let m = self.load(instance);
            m.assert_current(round);
            let last = chain::follow(@m, seed, earlier, batch.statements, ends: false);
            self.verify(batch);
            chain::mark(@m, seed, earlier + batch.statements.len(), last.to);
        }

        fn settle(
            ref self: ContractState,
            instance: felt252,
            agreement: Agreement,
            claim: Claim,
            earlier: u32,
            batch: Batch,
        ) {
            let mut m = self.load(instance);
            let Claim { winner, ticks, layout, values } = claim;
            let posting = rounds::agree(ref m, agreement, keep_secrets: false);
            let last = chain::follow(@m, posting.seed, earlier, batch.statements, ends: true);
            assert(last.transcript == agreement.transcript, errors::WRONG_TRANSCRIPT);
            posted::assert_layout(layout, self.layout_hash.read());
            let result = digest::result(posted::words(layout, values), winner, ticks);
            assert(last.result == result, errors::WRONG_RESULT);
            self.verify(batch);

            let writes = posted::writes(layout, values, m.limits.seats, self.seats.read());
            posted::announce(instance, m.now, agreement.round, writes);
            let chunks = earlier + batch.statements.len();
            let round = Round { winner, ticks, chunks, time: m.now, ..posting };
            rounds::record(ref m, agreement.transcript, round, self.wins.read());
            m.save();
            // Last, so that a component that called back would find the round settled.
            posted::store(instance, writes);
        }

        fn forfeit(ref self: ContractState, instance: felt252) {
            let mut m = self.load(instance);
            secrets::forfeit(ref m);
            m.save();
        }

        fn abandon(ref self: ContractState, instance: felt252) {
            let mut m = self.load(instance);
            m.abandon();
            m.save();
        }

        fn wiring(self: @ContractState) -> Wiring {
            let (mut components, mut systems) = (array![], array![]);
            for i in 0..self.components.len() {
                components.append(self.components[i].read());
            }
            for i in 0..self.systems.len() {
                systems.append(self.systems[i].read());
            }
            Wiring {
                components: components.span(),
                systems: systems.span(),
                key_hash: self.key_hash.read(),
                verifier: self.verifier.read(),
                block: self.block.read(),
            }
        }

        fn snapshot(self: @ContractState, instance: felt252) -> Snapshot {
            view::snapshot(self.instances.entry(instance), self.key_hash.read())
        }

        fn commitments(self: @ContractState, instance: felt252, seat: u32) -> Span<felt252> {
            view::commitments(self.instances.entry(instance), seat)
        }

        fn has_reached(
            self: @ContractState, instance: felt252, round: u32, seed: u32, chunks: u32, link: u256,
        ) -> bool {
            self.instances.entry(instance).reached.read(chain::waypoint(round, seed, chunks, link))
        }
    }

    #[abi(embed_v0)]
    impl ResultsImpl of IResults<ContractState> {
        fn outcome(self: @ContractState, instance: felt252) -> Outcome {
            view::outcome(self.instances.entry(instance))
        }
    }

    #[generate_trait]
    impl Internal of InternalTrait {
        fn load(ref self: ContractState, instance: felt252) -> Match {
            load(instance, self.instances.entry(instance))
        }

        fn verify(self: @ContractState, batch: Batch) {
            let verifier = IVerifierDispatcher { contract_address: self.verifier.read() };
            verifier.verify(self.key_hash.read(), batch);
        }
    }
}
