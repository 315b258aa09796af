//! The core of go9: 9×9 Go on bitboards.
//!
//! Each module uses only those before it: [`board`], [`random`], [`game`], [`sgf`], [`tactics`], [`judge`],
//! [`sim`], [`network`], [`search`], and the Python bindings behind the `python` feature.

pub mod board;
pub mod game;
#[cfg(any(test, feature = "invariants"))]
pub mod invariants;
pub mod judge;
pub mod math;
pub mod network;
#[cfg(feature = "python")]
mod python;
pub mod random;
pub mod samples;
pub mod search;
pub mod sgf;
pub mod sim;
pub mod tactics;
