//! Whole games, many at a time.

mod batch;
mod game;
mod kernel;
mod move_log;
mod observation;
mod outcomes;
mod random_player;
mod replay;
mod selfplay;
#[cfg(test)]
mod tests;
mod threads;

pub use batch::{Batch, Ending, Refusal, Shown, Start};
pub use game::Game;
pub(crate) use kernel::InstructionSet;
pub use kernel::{Kernel, KernelError};
pub use observation::{Observations, Plane, Rows, Stones, planes, stones_of};
pub use outcomes::Outcomes;
pub use random_player::RandomPlayer;
pub use replay::replay;
pub use selfplay::{Run, selfplay};
pub use threads::{Stopped, Watch, in_parallel};
