//! Why a batch is refused. The generated circuits raise the other errors of docs/verifier.md.
pub const COUNT: felt252 = 'need 1 to 8 statements';
pub const PROOF_COUNT: felt252 = 'need one proof a statement';
pub const WRONG_KEY: felt252 = 'wrong key';
pub const KEY_SHAPE: felt252 = 'key of another shape';
pub const INPUT_RANGE: felt252 = 'public input not below r';
pub const MALFORMED_PROOF: felt252 = 'malformed proof';
pub const COORDINATE_RANGE: felt252 = 'coordinate not below p';
pub const INFINITY: felt252 = 'point at infinity';
pub const MALFORMED_HINTS: felt252 = 'malformed hints';
/// No calldata leads here.
pub const UNREACHABLE: felt252 = 'internal error';
