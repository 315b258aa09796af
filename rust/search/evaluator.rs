//! What stands in for rollouts: anything that gives positions their priors and values.

use super::Context;
use crate::board::Move;
use crate::game::{Rules, Stones};
use crate::sim::Stopped;

/// A position that a search has reached for the first time.
pub struct Leaf<'a> {
    pub context: Context,
    pub rules: &'a Rules,
    /// The [`Evaluator::history`] less one positions before it, newest first.
    pub past: &'a [Stones],
}

/// An opinion of a [`Leaf`], for the side to move.
pub struct Evaluation {
    /// Those of illegal moves are ignored. No other is NaN or +∞.
    pub logits: [f32; Move::COUNT],
    /// From -1 to 1.
    pub value: f32,
}

pub trait Evaluator {
    /// How many positions it looks at, the leaf's own included.
    fn history(&self) -> usize;

    /// An evaluation for each leaf.
    fn evaluate(&mut self, leaves: &[Leaf]) -> Result<Vec<Evaluation>, Stopped>;
}
