//! Whole games, many at a time.

mod batch;
mod kernel;
mod move_log;
mod observation;
mod outcomes;
mod random_player;
mod replay;
mod samples;
mod selfplay;
#[cfg(test)]
mod tests;
mod threads;

pub use batch::{Batch, Ending, Observed, Refusal, Start, Step};
pub(crate) use kernel::InstructionSet;
pub use kernel::{Kernel, KernelError};
pub use observation::{Observations, Plane, Rows, View, planes};
pub use outcomes::Outcomes;
pub use random_player::RandomPlayer;
pub use samples::{Recorded, Samples};
pub use selfplay::{Run, selfplay};
pub use threads::{Interrupt, POLL_EVERY, Stopped, in_parallel};
