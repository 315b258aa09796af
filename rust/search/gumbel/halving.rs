//! Gumbel sampling and sequential halving at the root.

use super::improvement::{priors, sigmas};
use super::tree::Tree;
use crate::board::Move;
use crate::math::ln;
use crate::random::Rng;

/// The moves that a small budget considers. A large one takes a move for every eight simulations.
const CONSIDERED: usize = 16;

/// In each round, the moves that are left get equal shares, and then the worse half drops out.
pub struct Halving {
    /// Each with its logit, plus its Gumbel noise.
    moves: Vec<(Move, f32)>,
    /// The simulations for a round, and those made in this one.
    budget: usize,
    made: usize,
}

impl Halving {
    pub fn new(tree: &Tree, simulations: usize, rng: &mut Rng) -> Halving {
        let possible =
            (0..).map_while(Move::new).zip(priors(tree)).filter(|&(_, prior)| prior > 0.0);
        let mut moves: Vec<(Move, f32)> =
            possible.map(|(mv, prior)| (mv, ln(prior) - ln(-ln(rng.fraction())))).collect();
        let count = CONSIDERED.max(simulations / 8).min(simulations.max(1)).min(moves.len());
        moves.select_nth_unstable_by(count - 1, |a, b| b.1.total_cmp(&a.1));
        moves.truncate(count);
        let rounds = count.next_power_of_two().ilog2().max(1);
        Halving { moves, budget: simulations / rounds as usize, made: 0 }
    }

    /// The move to simulate next.
    pub fn next(&mut self, tree: &Tree) -> Move {
        let count = self.moves.len();
        if self.made == (self.budget / count).max(1) * count {
            self.sort(tree);
            self.moves.truncate((count / 2).max(2));
            self.made = 0;
        }
        self.made += 1;
        self.moves[(self.made - 1) % self.moves.len()].0
    }

    /// The best of the moves that are left.
    pub fn best(&mut self, tree: &Tree) -> Move {
        self.sort(tree);
        self.moves[0].0
    }

    fn sort(&mut self, tree: &Tree) {
        let sigmas = sigmas(tree);
        let score = |&(mv, logit): &(Move, f32)| logit + sigmas[mv.index()];
        self.moves.sort_by(|a, b| score(b).total_cmp(&score(a)));
    }
}
