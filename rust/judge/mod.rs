//! The end of a game: which stones are dead, and whose each point is.

mod benson;
mod count;
mod seki;
mod verdict;

pub use benson::Unconditional;
pub use count::{Count, Rules};
pub use verdict::dead_stones;
