//! What stands in for rollouts: anything that gives positions their priors and values.

use super::Context;
use crate::board::{Move, POINTS, Symmetry};
use crate::game::{Rules, Stones};
use crate::network::{Input, Network, Prediction};
use crate::sim::{Interrupt, Stopped, in_parallel};

/// A position that a search has reached for the first time.
pub struct Leaf<'a> {
    pub context: Context,
    pub rules: &'a Rules,
    /// The positions before it, newest first, as many as the search was told to keep.
    pub past: &'a [Stones],
    /// Drawn from the seed. A network's errors partly cancel if it sees each leaf turned by this.
    pub symmetry: Symmetry,
}

/// An opinion of a [`Leaf`], for the side to move.
pub struct Evaluation {
    /// Those of illegal moves are ignored, and -∞ rules a move out. No other is NaN or +∞.
    pub logits: [f32; Move::COUNT],
    /// From -1 to 1.
    pub value: f32,
    /// An evaluator gives this always or never.
    pub score: Option<Score>,
}

pub struct Score {
    pub margin: f32,
    pub ownership: [f32; POINTS],
}

pub trait Evaluator {
    /// An evaluation for each leaf.
    fn evaluate(&mut self, leaves: &[Leaf]) -> Result<Vec<Evaluation>, Stopped>;
}

/// A [`Network`], which shares the leaves of a call among threads.
pub struct BuiltIn<'a> {
    pub network: &'a Network,
    pub threads: usize,
}

impl BuiltIn<'_> {
    /// Fewer leaves than this take less time than starting a thread for them.
    const MIN_LEAVES_PER_THREAD: usize = 6;
}

impl Evaluator for BuiltIn<'_> {
    fn evaluate(&mut self, leaves: &[Leaf]) -> Result<Vec<Evaluation>, Stopped> {
        let threads = self.threads.min(leaves.len() / BuiltIn::MIN_LEAVES_PER_THREAD);
        in_parallel(leaves.len(), threads, &mut Interrupt::never(), |index, _| {
            let Leaf { context: Context { ref game, recent }, rules, symmetry, .. } = leaves[index];
            let input = Input { board: &game.board, recent, passed: game.passes > 0, rules };
            let Prediction { logits, value, margin, ownership } =
                self.network.predict(&input, symmetry);
            Ok(Evaluation { logits, value, score: Some(Score { margin, ownership }) })
        })
    }
}
