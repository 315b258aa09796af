//! Whole games, many at a time.

mod batch;
mod counted;
mod kernel;
mod move_log;
mod observation;
mod random_player;
mod selfplay;
#[cfg(test)]
mod tests;
mod threads;

pub use batch::{Batch, Ending, Observed, StartingGame, Step};
pub use counted::CountedGames;
pub(crate) use kernel::InstructionSet;
pub use kernel::{Kernel, KernelError};
pub use observation::{AgentViews, Observations, Plane, Rows, planes};
pub use random_player::RandomPlayer;
pub use selfplay::{RandomGames, selfplay};
pub use threads::{Interrupt, POLL_EVERY, Stopped, in_parallel};
