//! Go's operators, for every value of every integer type.
//!
//! Cairo's own revert where Go's wrap, and it has no shifts, and no bitwise operators on signed
//! values. So each of these works on the exact number, in the field, and keeps its low bits.
pub use core::cmp::{max, min};
use core::panic_with_felt252;

const TWO_64: felt252 = 0x10000000000000000;
const TWO_128: felt252 = 0x100000000000000000000000000000000;

/// Go's own words for its panics.
pub mod errors {
    pub const DIVIDE_BY_ZERO: felt252 = 'integer divide by zero';
    pub const INDEX: felt252 = 'index out of range';
    pub const SLICE: felt252 = 'slice bounds out of range';
    pub const SHIFT: felt252 = 'negative shift amount';
}

/// One of Go's integer types.
pub trait Integer<T> {
    /// The number that a value is.
    fn exact(value: T) -> felt252;
    /// The value that has the low bits of a number between -2^128 and 2^128.
    fn wrap(number: felt252) -> T;
}

mod integer {
    pub impl Of<
        T, const MIN: felt252, const SIZE: u128, +Into<T, felt252>, +TryInto<felt252, T>,
    > of super::Integer<T> {
        #[inline(always)]
        fn exact(value: T) -> felt252 {
            value.into()
        }

        #[inline(never)]
        fn wrap(number: felt252) -> T {
            match number.try_into() {
                Some(value) => value,
                None => (super::modulo(number - MIN, SIZE) + MIN).try_into().unwrap(),
            }
        }
    }
}

impl I8 = integer::Of<i8, -0x80, 0x100>;
impl I16 = integer::Of<i16, -0x8000, 0x10000>;
impl I32 = integer::Of<i32, -0x80000000, 0x100000000>;
impl I64 = integer::Of<i64, -0x8000000000000000, 0x10000000000000000>;
impl U8 = integer::Of<u8, 0, 0x100>;
impl U16 = integer::Of<u16, 0, 0x10000>;
impl U32 = integer::Of<u32, 0, 0x100000000>;
impl U64 = integer::Of<u64, 0, 0x10000000000000000>;

/// `a + b`
pub fn add<T, +Integer<T>, +Drop<T>>(a: T, b: T) -> T {
    Integer::wrap(Integer::exact(a) + Integer::exact(b))
}

/// `a - b`
pub fn sub<T, +Integer<T>, +Drop<T>>(a: T, b: T) -> T {
    Integer::wrap(Integer::exact(a) - Integer::exact(b))
}

/// `a * b`
pub fn mul<T, +Integer<T>, +Drop<T>>(a: T, b: T) -> T {
    Integer::wrap(Integer::exact(a) * Integer::exact(b))
}

/// `-a`
pub fn neg<T, +Integer<T>>(a: T) -> T {
    Integer::wrap(-Integer::exact(a))
}

/// `a / b`, toward zero. The least value divided by -1 is itself.
pub fn div<T, +Integer<T>, +Div<T>, +Copy<T>, +Drop<T>>(a: T, b: T) -> T {
    assert(Integer::exact(b) != 0, errors::DIVIDE_BY_ZERO);
    if Integer::exact(b) == -1 {
        return neg(a);
    }
    a / b
}

/// `a % b`, which has the sign of `a`.
pub fn rem<T, +Integer<T>, +Rem<T>, +Copy<T>, +Drop<T>>(a: T, b: T) -> T {
    assert(Integer::exact(b) != 0, errors::DIVIDE_BY_ZERO);
    if Integer::exact(b) == -1 {
        return Integer::wrap(0);
    }
    a % b
}

/// `a << count`
pub fn shl<T, C, +Integer<T>, +Drop<T>, +Into<C, felt252>>(a: T, count: C) -> T {
    let scale = power(places(count.into()));
    Integer::wrap(Integer::exact(a) * scale.into())
}

/// `a >> count`, which rounds down. Adding 2^64 first makes every value positive.
pub fn shr<T, C, +Integer<T>, +Drop<T>, +Into<C, felt252>>(a: T, count: C) -> T {
    let count = places(count.into());
    let raised: u128 = (Integer::exact(a) + TWO_64).try_into().unwrap();
    Integer::wrap((raised / power(count)).into() - power(64 - count).into())
}

/// `a & b`
pub fn and<T, +Integer<T>, +Drop<T>>(a: T, b: T) -> T {
    Integer::wrap((bits(Integer::exact(a)) & bits(Integer::exact(b))).into())
}

/// `a | b`
pub fn or<T, +Integer<T>, +Drop<T>>(a: T, b: T) -> T {
    Integer::wrap((bits(Integer::exact(a)) | bits(Integer::exact(b))).into())
}

/// `a ^ b`
pub fn xor<T, +Integer<T>, +Drop<T>>(a: T, b: T) -> T {
    Integer::wrap((bits(Integer::exact(a)) ^ bits(Integer::exact(b))).into())
}

/// `a &^ b`
pub fn and_not<T, +Integer<T>, +Drop<T>>(a: T, b: T) -> T {
    and(a, not(b))
}

/// `^a`
pub fn not<T, +Integer<T>>(a: T) -> T {
    Integer::wrap(-1 - Integer::exact(a))
}

/// `int8(a)`. A conversion keeps the low bits.
pub fn int8<T, +Integer<T>>(a: T) -> i8 {
    Integer::wrap(Integer::exact(a))
}

/// `int16(a)`
pub fn int16<T, +Integer<T>>(a: T) -> i16 {
    Integer::wrap(Integer::exact(a))
}

/// `int32(a)`
pub fn int32<T, +Integer<T>>(a: T) -> i32 {
    Integer::wrap(Integer::exact(a))
}

/// `int64(a)` and `int(a)`
pub fn int64<T, +Integer<T>>(a: T) -> i64 {
    Integer::wrap(Integer::exact(a))
}

/// `uint8(a)`
pub fn uint8<T, +Integer<T>>(a: T) -> u8 {
    Integer::wrap(Integer::exact(a))
}

/// `uint16(a)`
pub fn uint16<T, +Integer<T>>(a: T) -> u16 {
    Integer::wrap(Integer::exact(a))
}

/// `uint32(a)`
pub fn uint32<T, +Integer<T>>(a: T) -> u32 {
    Integer::wrap(Integer::exact(a))
}

/// `uint64(a)` and `uint(a)`
pub fn uint64<T, +Integer<T>>(a: T) -> u64 {
    Integer::wrap(Integer::exact(a))
}

/// An array or a slice. Cairo's memory is written once, so to change one is to make another.
pub trait List<L, T> {
    fn items(list: L) -> Span<T>;
    fn from(items: Span<T>) -> L;
}

impl SliceList<T> of List<Span<T>, T> {
    fn items(list: Span<T>) -> Span<T> {
        list
    }

    fn from(items: Span<T>) -> Span<T> {
        items
    }
}

impl ArrayList<
    T,
    const N: u32,
    +Copy<T>,
    +Drop<T>,
    impl Items: ToSpanTrait<[T; N], T>,
    impl Whole: TryInto<Span<T>, @Box<[T; N]>>,
> of List<[T; N], T> {
    #[inline(always)]
    fn items(list: [T; N]) -> Span<T> {
        Items::span(@list)
    }

    #[inline(always)]
    fn from(items: Span<T>) -> [T; N] {
        (*Whole::try_into(items).unwrap()).unbox()
    }
}

/// `len(list)`
pub fn len<T>(list: Span<T>) -> i64 {
    list.len().into()
}

/// An index, which is less than a length.
pub fn index<I, +Into<I, felt252>>(i: I, length: u32) -> u32 {
    below(i.into(), length, errors::INDEX)
}

/// The start or the end of a slice, which is at most a limit.
pub fn bound<I, +Into<I, felt252>>(i: I, limit: u32) -> u32 {
    below(i.into(), limit + 1, errors::SLICE)
}

/// `list[i]`
#[inline]
pub fn at<L, T, I, +List<L, T>, +Copy<T>, +Drop<I>, +Into<I, felt252>>(list: L, i: I) -> T {
    let items = List::items(list);
    *items.at(index(i, items.len()))
}

/// `list[low:high]`, for bounds that were checked.
#[inline]
pub fn slice<L, T, +List<L, T>>(list: L, low: u32, high: u32) -> Span<T> {
    List::items(list).slice(low, high - low)
}

/// `list[i] = item`
#[inline]
pub fn set<
    L, T, I, +List<L, T>, +Copy<L>, +Drop<L>, +Copy<T>, +Drop<T>, +Drop<I>, +Into<I, felt252>,
>(
    ref list: L, i: I, item: T,
) {
    let items = List::items(list);
    list = List::from(overwrite(items, index(i, items.len()), [item].span()));
}

/// `copy(list[low:], items)`
#[inline]
pub fn copy<L, T, +List<L, T>, +Copy<L>, +Drop<L>, +Copy<T>, +Drop<T>>(
    ref list: L, low: u32, items: Span<T>,
) {
    list = List::from(overwrite(List::items(list), low, items));
}

/// `clear(list)`
pub fn clear<T, +Copy<T>, +Drop<T>>(ref list: Span<T>, zero: T) {
    let mut zeros = array![];
    for _ in list {
        zeros.append(zero);
    }
    list = zeros.span();
}

/// Cairo implements these traits for no array longer than 16.
pub mod long {
    /// A module implements this for each such length that it has.
    pub trait Length<const N: u32> {}

    pub impl ArraySerde<
        T,
        const N: u32,
        +Length<N>,
        +Serde<T>,
        +Copy<T>,
        +Drop<T>,
        impl Items: ToSpanTrait<[T; N], T>,
        impl Whole: TryInto<Span<T>, @Box<[T; N]>>,
    > of Serde<[T; N]> {
        #[inline(always)]
        fn serialize(self: @[T; N], ref output: Array<felt252>) {
            write(Items::span(self), ref output);
        }

        #[inline(always)]
        fn deserialize(ref serialized: Span<felt252>) -> Option<[T; N]> {
            Some((*Whole::try_into(read(ref serialized, N)?)?).unbox())
        }
    }

    pub impl ArrayEq<
        T, const N: u32, +Length<N>, +PartialEq<T>, impl Items: ToSpanTrait<[T; N], T>,
    > of PartialEq<[T; N]> {
        fn eq(lhs: @[T; N], rhs: @[T; N]) -> bool {
            Items::span(lhs) == Items::span(rhs)
        }
    }

    fn write<T, +Serde<T>>(items: Span<T>, ref output: Array<felt252>) {
        for item in items {
            item.serialize(ref output);
        }
    }

    fn read<T, +Serde<T>, +Drop<T>>(ref serialized: Span<felt252>, length: u32) -> Option<Span<T>> {
        let mut items = array![];
        while items.len() != length {
            items.append(Serde::deserialize(ref serialized)?);
        }
        Some(items.span())
    }
}

#[inline(never)]
fn overwrite<T, +Copy<T>, +Drop<T>>(list: Span<T>, low: u32, items: Span<T>) -> Span<T> {
    let mut changed = array![];
    changed.append_span(list.slice(0, low));
    changed.append_span(items.slice(0, min(items.len(), list.len() - low)));
    changed.append_span(list.slice(changed.len(), list.len() - changed.len()));
    changed.span()
}

/// A number that is at least -2^128, modulo a power of two.
#[inline(never)]
fn modulo(number: felt252, size: u128) -> felt252 {
    let positive: u256 = (number + TWO_128).into();
    (positive.low % size).into()
}

/// A number in two's complement, at 64 bits.
#[inline(never)]
fn bits(number: felt252) -> u64 {
    U64::wrap(number)
}

#[inline(never)]
fn below(number: felt252, limit: u32, error: felt252) -> u32 {
    let small: Option<u32> = number.try_into();
    match small {
        Some(i) => {
            assert(i < limit, error);
            i
        },
        None => panic_with_felt252(error),
    }
}

/// A shift's count. Any above 64 gives what 64 does.
#[inline(never)]
fn places(count: felt252) -> u32 {
    let count: u64 = count.try_into().expect(errors::SHIFT);
    min(count, 64).try_into().unwrap()
}

/// Two to a power, at most 64.
#[inline(never)]
fn power(exponent: u32) -> u128 {
    const BITS: [felt252; 8] = [1, 2, 4, 8, 16, 32, 64, 128];
    const BYTES: [felt252; 9] = [
        0x1, 0x100, 0x10000, 0x1000000, 0x100000000, 0x10000000000, 0x1000000000000,
        0x100000000000000, TWO_64,
    ];
    let (bytes, bits) = DivRem::div_rem(exponent, 8);
    (*BYTES.span()[bytes] * *BITS.span()[bits]).try_into().unwrap()
}
