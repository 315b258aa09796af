//! The improved policy, from completed Q-values.

use super::tree::Tree;
use crate::board::Move;
use crate::math::exp;
use crate::search::Policy;

// The best Q-value adds (VISIT_OFFSET + the most visits) * SCALE to a logit, and the worst nothing.
const VISIT_OFFSET: f32 = 50.0;
const SCALE: f32 = 0.1;
/// Q-values closer together than this are not stretched: in a decided game, they differ by noise.
const MIN_RANGE: f32 = 0.1;

/// The probability of each move at the root.
pub fn priors(tree: &Tree) -> Policy {
    let mut priors = tree.untried().all();
    tree.children(tree.root()).for_each(|(_, child)| priors[child.mv.index()] = child.prior);
    priors
}

/// What the Q-value of each move at the root adds to its logit: σ(q) in the paper.
pub fn sigmas(tree: &Tree) -> [f32; Move::COUNT] {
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
    let (mut policy, sigmas) = (priors(tree), sigmas(tree));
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
