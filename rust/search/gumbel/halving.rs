//! Sharing the simulations among the moves at the root.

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
    /// The simulations for a round, those left in all, and those made in this round.
    budget: usize,
    left: u32,
    made: usize,
}

impl Halving {
    pub fn new(tree: &Tree, simulations: u32, explore: bool, rng: &mut Rng) -> Halving {
        let mut noise = || {
            let uniform = (rng.below(1 << 23) as f32 + 0.5) / (1 << 23) as f32;
            // Without exploration, it only breaks ties.
            if explore { -ln(-ln(uniform)) } else { 1e-5 * uniform }
        };
        let mut moves: Vec<(Move, f32)> =
            tree.root_priors().map(|(mv, prior)| (mv, ln(prior) + noise())).collect();
        let count = CONSIDERED
            .max(simulations as usize / 8)
            .min(simulations.max(1) as usize)
            .min(moves.len());
        moves.select_nth_unstable_by(count - 1, |a, b| b.1.total_cmp(&a.1));
        // A pass that would end the game needs no network to be judged, so any spare budget tries it.
        let pass = moves[count..].iter().find(|&&(mv, _)| mv == Move::PASS).copied();
        moves.truncate(count);
        moves.extend(pass.filter(|_| tree.follows_a_pass() && simulations as usize > count));
        let rounds = count.next_power_of_two().ilog2().max(1);
        Halving { moves, budget: (simulations / rounds) as usize, left: simulations, made: 0 }
    }

    /// The move to simulate next, while the budget lasts.
    pub fn next(&mut self, tree: &Tree) -> Option<Move> {
        self.left = self.left.checked_sub(1)?;
        let count = self.moves.len();
        if self.made == (self.budget / count).max(1) * count {
            self.sort(tree);
            self.moves.truncate((count / 2).max(2));
            self.made = 0;
        }
        self.made += 1;
        Some(self.moves[(self.made - 1) % self.moves.len()].0)
    }

    /// A certain win if there is one, or else the best of the moves that are left.
    pub fn best(&mut self, tree: &Tree) -> Move {
        self.sort(tree);
        tree.winning_move().unwrap_or(self.moves[0].0)
    }

    fn sort(&mut self, tree: &Tree) {
        let sigmas = tree.root_sigmas();
        let score = |&(mv, logit): &(Move, f32)| logit + sigmas[mv.index()];
        self.moves.sort_unstable_by(|a, b| score(b).total_cmp(&score(a)));
    }
}
