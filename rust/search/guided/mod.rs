//! Search guided by the caller's network, for many games at once: Gumbel search with sequential
//! halving and completed Q-values (Danihelka et al., 2022).
//!
//! The caller alternates [`Guided::leaves`] and [`Guided::absorb`] until no leaf is left.

mod halving;
mod tree;

use super::Root;
use crate::board::{Move, mix};
use crate::random::Rng;
use crate::sim::{Observations, Stopped, Watch};
use halving::Halving;
use tree::Tree;

/// Exploring, this share of the opening moves is any point at all, whatever the network prefers.
const RANDOM_OPENINGS: (u32, u32) = (1, 4);

pub struct Found {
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

pub struct Guided {
    jobs: Vec<Job>,
    /// The jobs whose newest node awaits the network.
    waiting: Vec<usize>,
    simulations: u32,
    history: usize,
    explore: bool,
}

impl Guided {
    /// Each root comes with its seed.
    pub fn new(
        roots: impl Iterator<Item = (Root, u64)>,
        simulations: u32,
        history: usize,
        explore: bool,
    ) -> Guided {
        let job = |(root, seed): (Root, u64)| Job {
            rng: Rng::new(seed ^ mix(root.context.game.key()), root.earlier.len() as u64),
            tree: Tree::new(&root, history, simulations),
            halving: None,
        };
        let jobs: Vec<Job> = roots.map(job).collect();
        Guided { waiting: (0..jobs.len()).collect(), jobs, simulations, history, explore }
    }

    /// Walks each tree to a position that needs the network, and returns those positions.
    pub fn leaves(&mut self, watch: &mut Watch) -> Result<Observations, Stopped> {
        let mut waiting = Vec::with_capacity(self.waiting.len());
        for &index in &self.waiting {
            let Job { tree, halving, .. } = &mut self.jobs[index];
            // A simulation that reaches the end of the game needs no network.
            while !tree.awaits_the_network() {
                let Some(mv) = halving.as_mut().and_then(|halving| halving.next(tree)) else {
                    break;
                };
                tree.simulate(mv);
                if !tree.awaits_the_network() {
                    watch.check()?;
                }
            }
            if tree.awaits_the_network() {
                waiting.push(index);
            }
        }
        self.waiting = waiting;
        let mut observations = Observations::blank(self.waiting.len(), self.history);
        let (mut rows, mut past) = (observations.rows(), Vec::new());
        for (row, &index) in self.waiting.iter().enumerate() {
            self.jobs[index].tree.observe_leaf(&mut rows, row, &mut past);
        }
        Ok(observations)
    }

    /// Takes the network's answers for the last leaves. The error is the row of one that is no number.
    pub fn absorb(&mut self, logits: &[[f32; Move::COUNT]], values: &[f32]) -> Result<(), usize> {
        assert!(logits.len() == self.waiting.len() && values.len() == self.waiting.len());
        for (row, &index) in self.waiting.iter().enumerate() {
            let Job { tree, halving, rng } = &mut self.jobs[index];
            tree.absorb(&logits[row], values[row]).ok_or(row)?;
            halving.get_or_insert_with(|| Halving::new(tree, self.simulations, self.explore, rng));
        }
        Ok(())
    }

    /// What each search has found so far. The roots must have been evaluated.
    pub fn found(&mut self) -> impl Iterator<Item = Found> {
        self.jobs.iter_mut().map(|Job { tree, halving, rng }| {
            let mut mv = halving.as_mut().expect("the root has its priors").best(tree);
            let (chance, out_of) = RANDOM_OPENINGS;
            if self.explore && super::is_opening(tree.board()) && rng.below(out_of) < chance {
                mv = rng.choose(tree.root_points()).map_or(mv, Move::from);
            }
            tree.found(mv)
        })
    }
}
