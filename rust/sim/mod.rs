//! Whole games, many at a time.

mod game;
mod kernel;
mod outcomes;
mod random_player;
mod selfplay;
#[cfg(test)]
mod tests;
mod threads;

pub use game::Game;
pub use kernel::{Kernel, KernelError};
pub use outcomes::Outcomes;
pub use random_player::RandomPlayer;
pub use selfplay::{Run, selfplay};
pub use threads::{Stopped, Watch, in_parallel};
