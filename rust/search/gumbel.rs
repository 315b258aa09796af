//! Gumbel AlphaZero (Danihelka et al., 2022) at the root. Its improved policy is every search's
//! target, and a network that is still learning explores by its sampling and sequential halving.

use super::Policy;
use super::tree::Tree;
use crate::board::Move;
use crate::math::{exp, ln};
use crate::random::Rng;

// The best Q-value adds (VISIT_OFFSET + the most visits) * SCALE to a logit, and the worst nothing.
const VISIT_OFFSET: f32 = 50.0;
const SCALE: f32 = 0.1;
/// Q-values closer together than this are not stretched: in a decided game, they differ by noise.
const MIN_RANGE: f32 = 0.1;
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
            (0..).map_while(Move::new).zip(tree.priors()).filter(|&(_, prior)| prior > 0.0);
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

/// What the Q-value of each move at the root adds to its logit: σ(q) in the paper.
fn sigmas(tree: &Tree) -> [f32; Move::COUNT] {
    let (root, utility) = (tree.root(), tree.utility_at(tree.root()));
    let (mut visits, mut most, mut weight, mut weighted) = (0.0, 0.0, 1e-30, 0.0);
    let (mut lowest, mut highest) = (f32::MAX, f32::MIN);
    for (_, child) in tree.children(root) {
        let q = utility(-child.mean);
        (visits, most) = (visits + child.visits as f32, (child.visits as f32).max(most));
        (weight, weighted) = (weight + child.prior, weighted + child.prior * q);
        (lowest, highest) = (lowest.min(q), highest.max(q));
    }
    // This stands in for the moves that have no child.
    let untried = (utility(root.mean) + visits * weighted / weight) / (1.0 + visits);
    let (lowest, highest) = (lowest.min(untried), highest.max(untried));
    let factor = (VISIT_OFFSET + most) * SCALE / (highest - lowest).max(MIN_RANGE);
    let mut sigmas = [(untried - lowest) * factor; Move::COUNT];
    for (_, child) in tree.children(root) {
        sigmas[child.mv.index()] = (utility(-child.mean) - lowest) * factor;
    }
    sigmas
}

/// The softmax of the logits plus [`sigmas`], over the `allowed` moves that have a prior.
pub fn improved_policy(tree: &Tree, allowed: impl Fn(Move) -> bool) -> Option<Policy> {
    let (mut policy, sigmas) = (tree.priors(), sigmas(tree));
    let mut top = None;
    for (index, (prior, sigma)) in policy.iter_mut().zip(sigmas).enumerate() {
        if *prior > 0.0 && Move::new(index).is_some_and(&allowed) {
            top = Some(sigma.max(top.unwrap_or(sigma)));
        } else {
            *prior = 0.0;
        }
    }
    let top = top?;
    policy.iter_mut().zip(sigmas).for_each(|(odds, sigma)| *odds *= exp(sigma - top));
    let total: f32 = policy.iter().sum();
    Some(policy.map(|odds| odds / total))
}
