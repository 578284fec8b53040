//! Verifies batches of gnark's Groth16 proofs on BN254. docs/verifier.md says why it is sound.
mod contract;
mod decode;
mod errors;
mod groth16;
mod msm;
mod pairing;
mod transcript;
