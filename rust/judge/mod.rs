//! The end of a game: which stones are dead, and whose each point is.

mod benson;
mod count;
mod family;
mod seki;
mod survey;
mod verdict;
mod weighing;
mod weights;

pub use benson::Unconditional;
pub use count::{Count, Rules};
pub use seki::{in_seki, stones_in_seki};
pub use verdict::{dead_stones, is_settled, possible_verdicts};
