//! What other contracts call: a match's result, a system's safety check, and the verifier.
pub mod results;
pub mod system;
pub mod verifier;
