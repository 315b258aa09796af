//! Choosing a move: Monte Carlo tree search with RAVE, learned priors and rollouts.

mod decision;
mod estimate;
mod features;
mod priors;
mod searcher;
mod tree;

pub use features::{Context, Features};
pub use searcher::{Analysis, Budget, Searcher, Style};
