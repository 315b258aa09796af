//! Gumbel search with sequential halving and completed Q-values (Danihelka et al., 2022), for many
//! games at once.

mod halving;
mod tree;

use std::time::Instant;

use super::{Evaluator, Leaf};
use crate::board::{Move, mix};
use crate::game::{History, Rules};
use crate::random::Rng;
use crate::sim::{Interrupt, Stopped};
use halving::Halving;
use tree::Tree;

/// Exploring, this share of the opening moves is any point at all, whatever the network prefers.
const RANDOM_OPENINGS: (u32, u32) = (1, 4);

pub struct Analysis {
    pub mv: Move,
    /// The improved policy, which is the target for training.
    pub policy: [f32; Move::COUNT],
    pub visits: [u32; Move::COUNT],
    /// For the mover, from -1 to 1.
    pub value: f32,
    pub line: Vec<Move>,
}

struct Job {
    tree: Tree,
    /// Made once the root has its priors.
    halving: Option<Halving>,
    rng: Rng,
}

impl Job {
    /// Simulates until a leaf needs the evaluator, and tells whether one does.
    fn find_leaf(&mut self, interrupt: &mut Interrupt) -> Result<bool, Stopped> {
        let Job { tree, halving, .. } = self;
        while !tree.has_leaf() {
            let Some(mv) = halving.as_mut().and_then(|halving| halving.next(tree)) else {
                return Ok(false);
            };
            tree.simulate(mv);
            if !tree.has_leaf() {
                interrupt.check()?;
            }
        }
        Ok(true)
    }
}

/// Searches all the games together, each with its seed, in one evaluation for each simulation.
pub fn search<'a>(
    games: impl Iterator<Item = (&'a History, Rules, u64)>,
    evaluator: &mut impl Evaluator,
    simulations: u32,
    deadline: Option<Instant>,
    explore: bool,
    interrupt: &mut Interrupt,
) -> Result<Vec<Analysis>, Stopped> {
    let job = |(history, rules, seed): (&History, Rules, u64)| Job {
        rng: Rng::new(seed ^ mix(history.game().key()), history.moves() as u64),
        tree: Tree::new(history, rules, evaluator.history(), simulations),
        halving: None,
    };
    let mut jobs: Vec<Job> = games.map(job).collect();
    let mut waiting: Vec<&mut Job> = jobs.iter_mut().collect();
    while !waiting.is_empty() {
        let leaves: Vec<Leaf> = waiting.iter_mut().map(|job| job.tree.leaf()).collect();
        let evaluations = evaluator.evaluate(&leaves)?;
        for (Job { tree, halving, rng }, evaluation) in waiting.iter_mut().zip(&evaluations) {
            tree.expand(evaluation);
            halving.get_or_insert_with(|| Halving::new(tree, simulations, explore, rng));
        }
        if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            break;
        }
        for job in std::mem::take(&mut waiting) {
            if job.find_leaf(interrupt)? {
                waiting.push(job);
            }
        }
    }
    let analysis = |Job { tree, halving, rng }: &mut Job| {
        let mut mv = halving.as_mut().expect("the root has its priors").best(tree);
        let (chance, out_of) = RANDOM_OPENINGS;
        if explore && super::is_opening(tree.board()) && rng.below(out_of) < chance {
            mv = rng.choose(tree.root_points()).map_or(mv, Move::from);
        }
        tree.analysis(mv)
    };
    Ok(jobs.iter_mut().map(analysis).collect())
}
