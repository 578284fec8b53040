/// One game on chain and all its matches. It keeps no component and has no rule of play. It has no
/// owner, and cannot be upgraded.
#[starknet::contract]
pub mod TurnGame {
    use starknet::storage::{
        Map, MutableVecTrait, StorageMapReadAccess, StorageMapWriteAccess, StoragePathEntry,
        StoragePointerReadAccess, StoragePointerWriteAccess, Vec, VecTrait,
    };
    use starknet::{ContractAddress, get_block_number, get_caller_address};
    use tickproof::results::{IResults, Outcome, Seat};
    use world::errors::{NO_SEAT, UNKNOWN_MATCH};
    use world::events::Change;
    use world::instance::{Instance, Match, MatchTrait, load};
    use world::interface::Kind;
    use world::messages::Signature;
    use world::terms::{Terms, instance_id};
    use world::view::Snapshot;
    use world::{opening, registration, secrets, view};
    use crate::interface::{IInputs, IMatches, ITurns, Input, Opening, Shape, Wiring};
    use crate::rules::{Range, Rules};
    use crate::turn::Turn;
    use crate::{errors, rules, state, turn};

    #[storage]
    struct Storage {
        components: Vec<ContractAddress>,
        systems: Vec<ContractAddress>,
        key_hash: felt252,
        middleware: ContractAddress,
        min_players: u32,
        seats: u32,
        wins: u32,
        npcs: Vec<Kind>,
        rules_hash: felt252,
        input_component: ContractAddress,
        input_ranges: Vec<Range>,
        block: u64,
        /// While a component or a system may be running.
        busy: bool,
        instances: Map<felt252, Instance>,
        turns: Map<felt252, Turn>,
    }

    #[event]
    #[derive(Drop, starknet::Event)]
    enum Event {
        Tickproof: Change,
    }

    /// Requires that every system finds all its components in the list, and that those and the
    /// middleware are deployed.
    /// Emits `Described` for each part of the description, then `Registered`.
    #[constructor]
    fn constructor(
        ref self: ContractState,
        components: Span<ContractAddress>,
        systems: Span<ContractAddress>,
        key_hash: felt252,
        middleware: ContractAddress,
        shape: Shape,
        rules: Rules,
        description: Span<felt252>,
    ) {
        registration::assert_wired(components, systems, middleware);
        for address in components {
            self.components.push(*address);
        }
        for address in systems {
            self.systems.push(*address);
        }
        for kind in shape.npcs {
            self.npcs.push(*kind);
        }
        let input = *state::slots(rules.groups)[rules.players.slot + rules.input].part;
        for field in input.fields {
            self.input_ranges.push(*field.range);
        }
        self.input_component.write(input.component);
        self.key_hash.write(key_hash);
        self.middleware.write(middleware);
        self.min_players.write(shape.min_players);
        self.seats.write(shape.seats);
        self.wins.write(shape.wins);
        self.rules_hash.write(rules::hash(@rules));
        self.block.write(get_block_number());
        registration::announce(description, key_hash);
    }

    #[abi(embed_v0)]
    impl TurnsImpl of ITurns<ContractState> {
        fn begin(ref self: ContractState, instance: felt252, opening: Opening, rules: Rules) {
            self.assert_rules(@rules);
            let (mut m, mut turn) = self.enter(instance);
            turn::begin(ref m, ref turn, rules, opening);
            self.leave(@m, turn);
        }

        fn step(ref self: ContractState, instance: felt252, round: u32, tick: u32, rules: Rules) {
            self.assert_rules(@rules);
            let (mut m, mut turn) = self.enter(instance);
            turn::step(ref m, ref turn, rules, round, tick, self.wins.read());
            self.leave(@m, turn);
        }

        fn turn(self: @ContractState, instance: felt252) -> Turn {
            self.turns.read(instance)
        }
    }

    #[abi(embed_v0)]
    impl InputsImpl of IInputs<ContractState> {
        fn seat(self: @ContractState, instance: felt252, seat: u32) -> Seat {
            let store = self.instances.entry(instance);
            let seats = store.limits.read().seats;
            assert(seats != 0, UNKNOWN_MATCH);
            assert(seat < seats, NO_SEAT);
            Seat { key: store.keys.read(seat), account: store.accounts.read(seat) }
        }

        fn input_ranges(self: @ContractState) -> Span<Range> {
            let mut ranges = array![];
            for i in 0..self.input_ranges.len() {
                ranges.append(self.input_ranges[i].read());
            }
            ranges.span()
        }

        fn accept(ref self: ContractState, input: Input) {
            assert(get_caller_address() == self.middleware.read(), errors::NOT_MIDDLEWARE);
            let (m, mut turn) = self.enter(input.instance);
            turn::accept(@m, ref turn, self.input_component.read(), input);
            self.leave(@m, turn);
        }
    }

    #[abi(embed_v0)]
    impl MatchesImpl of IMatches<ContractState> {
        fn open(ref self: ContractState, terms: Terms) -> felt252 {
            assert(!self.busy.read(), errors::REENTERED);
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
                middleware: self.middleware.read(),
                block: self.block.read(),
            }
        }

        fn snapshot(self: @ContractState, instance: felt252) -> Snapshot {
            view::snapshot(self.instances.entry(instance), self.key_hash.read())
        }

        fn commitments(self: @ContractState, instance: felt252, seat: u32) -> Span<felt252> {
            view::commitments(self.instances.entry(instance), seat)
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
        #[inline(never)]
        fn load(ref self: ContractState, instance: felt252) -> Match {
            assert(!self.busy.read(), errors::REENTERED);
            turn::with_grace(load(instance, self.instances.entry(instance)))
        }

        /// Shuts out every other message until `leave`.
        #[inline(never)]
        fn enter(ref self: ContractState, instance: felt252) -> (Match, Turn) {
            let m = self.load(instance);
            self.busy.write(true);
            (m, self.turns.read(instance))
        }

        #[inline(never)]
        fn leave(ref self: ContractState, m: @Match, turn: Turn) {
            m.save();
            self.turns.write(*m.id, turn);
            self.busy.write(false);
        }

        fn assert_rules(self: @ContractState, rules: @Rules) {
            assert(rules::hash(rules) == self.rules_hash.read(), errors::WRONG_RULES);
        }
    }
}
