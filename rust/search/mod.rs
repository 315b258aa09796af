//! Choosing a move: tree search with RAVE, learned priors and rollouts, or [`Guided`] by a network.

mod decision;
mod estimate;
mod features;
mod guided;
mod priors;
mod root;
mod searcher;
mod tree;

pub use features::{Context, Features};
pub use guided::Guided;
pub use root::Root;
pub use searcher::{Analysis, Budget, Searcher, Style};

/// Whether an exploring search still varies its moves on purpose.
fn is_opening(board: &crate::board::Board) -> bool {
    board.occupied().len() < 8
}
