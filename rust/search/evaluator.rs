//! What stands in for rollouts: anything that gives positions their priors and values.

use super::Context;
use crate::board::{Bitboard, Move, POINTS, Symmetry, mix};
use crate::game::{Rules, Stones};
use crate::network::{Input, Network};
use crate::sim::{Interrupt, Stopped, in_parallel};

/// A position that a search has reached for the first time.
pub struct Leaf<'a> {
    pub context: Context,
    /// The points that superko forbids there.
    pub banned: Bitboard,
    pub rules: &'a Rules,
    /// The positions before it, newest first, as many as the search was told to keep.
    pub past: &'a [Stones],
    /// The search's.
    pub seed: u64,
}

/// Opinions of some leaves, each for the side to move there.
#[derive(Default)]
pub struct Evaluations {
    /// Those of illegal moves are ignored, and -∞ rules a move out. No other is NaN or +∞.
    pub logits: Vec<[f32; Move::COUNT]>,
    /// From -1 to 1.
    pub values: Vec<f32>,
    /// Empty if the evaluator gives none.
    pub margins: Vec<f32>,
    /// Likewise. Only weights that never change give it, and they give margins too.
    pub ownership: Vec<[f32; POINTS]>,
}

/// It works in two steps, so that one thread can prepare a call while another makes the last.
pub trait Evaluator: Sync {
    /// Leaves in the form that it takes.
    type Batch: Send;

    /// There are as many `leaves` as `rows`.
    fn encode<'a>(&self, rows: usize, leaves: impl Iterator<Item = Leaf<'a>>) -> Self::Batch;

    /// Only the thread that started the search calls this.
    fn evaluate(&self, batch: Self::Batch) -> Result<Evaluations, Stopped>;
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
    type Batch = Vec<(Context, Rules, Symmetry)>;

    /// The network's errors partly cancel, since it sees each leaf under a random symmetry.
    fn encode<'a>(&self, _: usize, leaves: impl Iterator<Item = Leaf<'a>>) -> Self::Batch {
        let turned = |Leaf { context, rules, seed, .. }: Leaf| {
            let symmetry = Symmetry::new(mix(seed ^ context.game.board.key()) as usize % 8);
            (context, *rules, symmetry.expect("there are eight"))
        };
        leaves.map(turned).collect()
    }

    fn evaluate(&self, batch: Self::Batch) -> Result<Evaluations, Stopped> {
        let threads = self.threads.min(batch.len() / BuiltIn::MIN_LEAVES_PER_THREAD);
        let all = in_parallel(batch.len(), threads, &mut Interrupt::never(), |row, _| {
            let (Context { ref game, recent }, ref rules, symmetry) = batch[row];
            let input = Input { board: &game.board, recent, passed: game.passes > 0, rules };
            Ok(self.network.predict(&input, symmetry))
        })?;
        Ok(Evaluations {
            logits: all.iter().map(|one| one.logits).collect(),
            values: all.iter().map(|one| one.value).collect(),
            margins: all.iter().map(|one| one.margin).collect(),
            ownership: all.iter().map(|one| one.ownership).collect(),
        })
    }
}
