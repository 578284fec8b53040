//! The refusals that a proved game lacks. Clients match them, so their text never changes.

pub const WRONG_RULES: felt252 = 'rules are of another game';
pub const REENTERED: felt252 = 'game is in a call';
pub const NOT_MIDDLEWARE: felt252 = 'caller is not the middleware';

pub const WRONG_VALUES: felt252 = 'start is not the agreed one';
pub const NOT_BEGUN: felt252 = 'round has not begun';
pub const STEPPED: felt252 = 'turn has run';
pub const WRONG_TURN: felt252 = 'turn is not the next';

pub const WRONG_ACCOUNT: felt252 = 'caller does not hold the seat';
pub const INPUT_RANGE: felt252 = 'input is out of range';
pub const INPUT_SENT: felt252 = 'input is already in';

// Faults of the game itself.
pub const BAD_ANSWER: felt252 = 'a contract answered wrongly';
pub const TOO_LONG: felt252 = 'round has too many ticks';
pub const RANGE_LEFT: felt252 = 'range is left';
pub const CONSTANT_CHANGED: felt252 = 'constant has changed';

/// Panics with a refusal and the number of one of the description's fields: `range is left #0012`.
pub fn at_field(refusal: felt252, field: u32) -> core::never {
    let mut text = refusal * 0x10000 + ' #';
    for place in [1000_u32, 100, 10, 1].span() {
        text = text * 0x100 + '0' + (field / *place % 10).into();
    }
    core::panic_with_felt252(text)
}
