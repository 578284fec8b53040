//! What all components' contracts share: a value as a flat list of felts, and that list in storage.
//!
//! Whatever takes or returns a whole value is inlined. Each call would copy it, and each way of
//! failing would pad a result to its size, which more than doubles the class of a large type.
use core::poseidon::poseidon_hash_span;
use starknet::storage_access::{
    StorageAddress, storage_address_from_base, storage_base_address_from_felt252,
};
use starknet::syscalls::{storage_read_syscall, storage_write_syscall};
use starknet::{ContractAddress, SyscallResultTrait, get_caller_address};

/// The most bits that always fit a felt.
const SLOT_BITS: u32 = 251;

pub mod errors {
    pub const NOT_YOUR_GAME: felt252 = 'not your game';
}

/// The type of one integer or boolean.
#[derive(Copy, Drop)]
pub struct Leaf {
    bits: u32,
    /// Two to the power of `bits`.
    size: felt252,
    signed: bool,
}

/// A type that is one felt for each of its leaves, with no lengths.
pub trait Flat<T> {
    fn describe(ref leaves: Array<Leaf>);
    fn write(value: T, ref felts: Array<felt252>);
    /// `None` if the felts run out, or if one is outside its leaf's type.
    fn read(ref felts: Span<felt252>) -> Option<T>;
}

/// Stores a game's value for an entity of an instance.
///
/// Requirements: the caller is `game`. Events: none.
#[inline]
pub fn set<T, +Flat<T>>(game: ContractAddress, instance: felt252, entity: u16, value: T) {
    let mut felts = array![];
    Flat::write(value, ref felts);
    assert(get_caller_address() == game, errors::NOT_YOUR_GAME);
    pack(first_slot(game, instance, entity), leaves::<T>(), felts.span());
}

/// What `set` last stored, or `None` if it never did.
#[inline]
pub fn get<T, +Flat<T>>(game: ContractAddress, instance: felt252, entity: u16) -> Option<T> {
    let mut felts = unpack(first_slot(game, instance, entity), leaves::<T>())?;
    Flat::read(ref felts)
}

fn leaves<T, +Flat<T>>() -> Span<Leaf> {
    let mut leaves = array![];
    Flat::<T>::describe(ref leaves);
    leaves.span()
}

fn first_slot(game: ContractAddress, instance: felt252, entity: u16) -> felt252 {
    poseidon_hash_span([game.into(), instance, entity.into()].span())
}

fn address(slot: felt252) -> StorageAddress {
    storage_address_from_base(storage_base_address_from_felt252(slot))
}

/// Fills slots from the lowest bit up: a 1 for presence, and then each leaf in two's complement, so
/// that a slot of zeros is never allocated. A leaf may begin in one slot and end in the next.
#[inline(never)]
fn pack(mut slot: felt252, leaves: Span<Leaf>, mut felts: Span<felt252>) {
    let (mut word, mut scale, mut room) = (1, 2, SLOT_BITS - 1);
    for leaf in leaves {
        let Leaf { bits, mut size, .. } = *leaf;
        let felt = *felts.pop_front().unwrap();
        let mut number: u128 = match felt.try_into() {
            Some(positive) => positive,
            None => (felt + size).try_into().unwrap(),
        };
        if bits > room {
            let (high, low) = DivRem::div_rem(number, power(room).try_into().unwrap());
            storage_write_syscall(0, address(slot), word + low.into() * scale).unwrap_syscall();
            number = high;
            size = power(bits - room).into();
            slot += 1;
            word = 0;
            scale = 1;
            room += SLOT_BITS;
        }
        word += number.into() * scale;
        scale *= size;
        room -= bits;
    }
    storage_write_syscall(0, address(slot), word).unwrap_syscall();
}

#[inline(never)]
fn unpack(mut slot: felt252, leaves: Span<Leaf>) -> Option<Span<felt252>> {
    let (mut word, present) = take(load(slot), 1);
    if present == 0 {
        return None;
    }
    let (mut felts, mut left) = (array![], SLOT_BITS - 1);
    for leaf in leaves {
        let Leaf { bits, size, signed } = *leaf;
        let (mut rest, mut number) = take(word, bits);
        if bits > left {
            slot += 1;
            let (next, high) = take(load(slot), bits - left);
            rest = next;
            number += high * power(left);
            left += SLOT_BITS;
        }
        word = rest;
        left -= bits;
        if signed && number >= power(bits - 1) {
            felts.append(number.into() - size);
        } else {
            felts.append(number.into());
        }
    }
    Some(felts.span())
}

#[inline(never)]
fn load(slot: felt252) -> u256 {
    storage_read_syscall(0, address(slot)).unwrap_syscall().into()
}

/// Splits off the lowest bits, at most 64.
#[inline(never)]
fn take(word: u256, bits: u32) -> (u256, u128) {
    let size: u256 = power(bits).into();
    let (rest, taken) = DivRem::div_rem(word, size.try_into().unwrap());
    (rest, taken.low)
}

/// Two to a power, at most 64. A table costs less gas than squaring.
#[inline(never)]
fn power(bits: u32) -> u128 {
    *POWERS.span()[bits]
}

const POWERS: [u128; 65] = [
    0x1, 0x2, 0x4, 0x8, 0x10, 0x20, 0x40, 0x80, 0x100, 0x200, 0x400, 0x800, 0x1000, 0x2000, 0x4000,
    0x8000, 0x10000, 0x20000, 0x40000, 0x80000, 0x100000, 0x200000, 0x400000, 0x800000, 0x1000000,
    0x2000000, 0x4000000, 0x8000000, 0x10000000, 0x20000000, 0x40000000, 0x80000000, 0x100000000,
    0x200000000, 0x400000000, 0x800000000, 0x1000000000, 0x2000000000, 0x4000000000, 0x8000000000,
    0x10000000000, 0x20000000000, 0x40000000000, 0x80000000000, 0x100000000000, 0x200000000000,
    0x400000000000, 0x800000000000, 0x1000000000000, 0x2000000000000, 0x4000000000000,
    0x8000000000000, 0x10000000000000, 0x20000000000000, 0x40000000000000, 0x80000000000000,
    0x100000000000000, 0x200000000000000, 0x400000000000000, 0x800000000000000, 0x1000000000000000,
    0x2000000000000000, 0x4000000000000000, 0x8000000000000000, 0x10000000000000000,
];

mod integer {
    use super::{Flat, Leaf};

    pub impl Integer<
        T,
        const BITS: u32,
        const SIZE: felt252,
        const SIGNED: bool,
        +Into<T, felt252>,
        +TryInto<felt252, T>,
    > of Flat<T> {
        fn describe(ref leaves: Array<Leaf>) {
            leaves.append(Leaf { bits: BITS, size: SIZE, signed: SIGNED });
        }

        fn write(value: T, ref felts: Array<felt252>) {
            felts.append(value.into());
        }

        #[inline(never)]
        fn read(ref felts: Span<felt252>) -> Option<T> {
            (*felts.pop_front()?).try_into()
        }
    }
}

impl FlatU8 = integer::Integer<u8, 8, 0x100, false>;
impl FlatU16 = integer::Integer<u16, 16, 0x10000, false>;
impl FlatU32 = integer::Integer<u32, 32, 0x100000000, false>;
impl FlatU64 = integer::Integer<u64, 64, 0x10000000000000000, false>;
impl FlatI8 = integer::Integer<i8, 8, 0x100, true>;
impl FlatI16 = integer::Integer<i16, 16, 0x10000, true>;
impl FlatI32 = integer::Integer<i32, 32, 0x100000000, true>;
impl FlatI64 = integer::Integer<i64, 64, 0x10000000000000000, true>;

/// Cairo's own `Serde` would take any felt but 0 for true.
impl FlatBool of Flat<bool> {
    fn describe(ref leaves: Array<Leaf>) {
        leaves.append(Leaf { bits: 1, size: 2, signed: false });
    }

    fn write(value: bool, ref felts: Array<felt252>) {
        felts.append(value.into());
    }

    #[inline(never)]
    fn read(ref felts: Span<felt252>) -> Option<bool> {
        match *felts.pop_front()? {
            0 => Some(false),
            1 => Some(true),
            _ => None,
        }
    }
}

/// Stands for an array with no leaves, which Cairo cannot loop over.
impl FlatNothing of Flat<()> {
    fn describe(ref leaves: Array<Leaf>) {}

    fn write(value: (), ref felts: Array<felt252>) {}

    fn read(ref felts: Span<felt252>) -> Option<()> {
        Some(())
    }
}

/// `N` items, serialized as `[T; N]` is. Cairo spends an instruction on each leaf of an array
/// whenever it moves one, so only this keeps the class of a very large type within Starknet's
/// limit.
#[derive(Copy, Drop)]
pub struct Long<T, const N: u32> {
    pub items: Span<T>,
}

impl FlatLong<T, const N: u32, +Flat<T>, +Copy<T>, +Drop<T>> of Flat<Long<T, N>> {
    fn describe(ref leaves: Array<Leaf>) {
        for _ in 0..N {
            Flat::<T>::describe(ref leaves);
        }
    }

    fn write(value: Long<T, N>, ref felts: Array<felt252>) {
        for item in value.items {
            Flat::write(*item, ref felts);
        }
    }

    fn read(ref felts: Span<felt252>) -> Option<Long<T, N>> {
        let mut items = array![];
        while items.len() != N {
            items.append(Flat::read(ref felts)?);
        }
        Some(Long { items: items.span() })
    }
}

impl FlatArray<
    T,
    const N: u32,
    +Flat<T>,
    +Copy<T>,
    +Drop<T>,
    impl ToSpan: ToSpanTrait<[T; N], T>,
    impl FromSpan: TryInto<Span<T>, @Box<[T; N]>>,
> of Flat<[T; N]> {
    fn describe(ref leaves: Array<Leaf>) {
        FlatLong::<T, N>::describe(ref leaves);
    }

    #[inline(always)]
    fn write(value: [T; N], ref felts: Array<felt252>) {
        FlatLong::<T, N>::write(Long { items: ToSpan::span(@value) }, ref felts);
    }

    #[inline(always)]
    fn read(ref felts: Span<felt252>) -> Option<[T; N]> {
        let long = FlatLong::<T, N>::read(ref felts)?;
        Some((*FromSpan::try_into(long.items)?).unbox())
    }
}

pub mod serde {
    use super::Flat;

    /// Cairo derives `Serde` for no array longer than 16.
    pub impl FlatSerde<T, +Flat<T>, +Copy<T>> of Serde<T> {
        #[inline(always)]
        fn serialize(self: @T, ref output: Array<felt252>) {
            Flat::write(*self, ref output);
        }

        #[inline(always)]
        fn deserialize(ref serialized: Span<felt252>) -> Option<T> {
            Flat::read(ref serialized)
        }
    }
}
