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
    /// The simulations for any round, those for this one, and how many of them have been made.
    budget: usize,
    round: usize,
    made: usize,
}

impl Halving {
    pub fn new(tree: &Tree, simulations: usize, rng: &mut Rng) -> Halving {
        let possible =
            (0..).map_while(Move::new).zip(priors(tree)).filter(|&(_, prior)| prior > 0.0);
        // The logarithm of this is the logit plus Gumbel noise.
        let mut moves: Vec<(Move, f32)> = Vec::with_capacity(Move::COUNT);
        moves.extend(possible.map(|(mv, prior)| (mv, prior / -ln(rng.fraction()))));
        let count = CONSIDERED.max(simulations / 8).min(simulations.max(1)).min(moves.len());
        moves.select_nth_unstable_by(count - 1, |a, b| b.1.total_cmp(&a.1));
        moves.truncate(count);
        moves.iter_mut().for_each(|(_, odds)| *odds = ln(*odds));
        let rounds = count.next_power_of_two().ilog2().max(1);
        let budget = simulations / rounds as usize;
        Halving { moves, budget, round: round(budget, count), made: 0 }
    }

    /// The move to simulate next. There is none while the end of a round awaits the evaluator.
    pub fn next(&mut self, tree: &Tree) -> Option<Move> {
        let count = self.moves.len();
        if self.made == self.round {
            if tree.root().virtual_visits > 0 {
                return None;
            }
            self.sort(tree);
            self.moves.truncate((count / 2).max(2));
            (self.round, self.made) = (round(self.budget, self.moves.len()), 0);
        }
        Some(self.moves[self.made % self.moves.len()].0)
    }

    /// That move has been simulated.
    pub fn advance(&mut self) {
        self.made += 1;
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

/// The simulations that give each of some `moves` an equal share of a `budget`, and at least one.
fn round(budget: usize, moves: usize) -> usize {
    (budget / moves).max(1) * moves
}
