//! How much search a position deserves: more where the game is close, and its best move in doubt.

use super::tree::Tree;
use crate::math::{exp, power};

/// What a unit of utility adds to the log odds of a move's being best, times the root of its visits.
const EVIDENCE: f32 = 4.0;
/// The root needs `VISITS * effort.powf(GROWTH) * demand` visits, kept ones included. A larger tree
/// keeps more of itself. These make an average move of self-play cost about what the effort says.
const VISITS: f32 = 2.9;
const GROWTH: f32 = 1.19;
/// What each stone beyond the middle game's adds to the logarithm of the demand, and what a unit of
/// utility adds by which the most visited move falls short of the network's own estimate.
const PER_STONE: f32 = 0.015;
const MIDDLE_GAME: f32 = 22.0;
const PER_SETBACK: f32 = 0.55;
/// A move with this demand takes all the time that a clock allows.
const FULL_DEMAND: f32 = 0.5;

/// About 1 for an even game with many plausible moves, and 0.002 for an only move in a decided one.
fn demand(tree: &Tree) -> f32 {
    let (root, utility) = (tree.root(), tree.utility_at(tree.root()));
    let own = utility(root.mean);
    // A move that was not tried weighs its prior.
    let (mut best, mut all, mut leader) = (tree.likeliest_prior(), 1.0, (0, own));
    for (_, child) in tree.children(root) {
        let evidence = EVIDENCE * (utility(-child.mean) - own) * (child.visits as f32).sqrt();
        let weight = child.prior * exp(evidence.min(30.0));
        (best, all) = (best.max(weight), all - child.prior + weight);
        if child.visits > leader.0 {
            leader = (child.visits, utility(-child.mean));
        }
    }
    let (stakes, doubt) = (1.0 - root.mean.value * root.mean.value, 1.0 - best / all.max(best));
    // An opening has many good moves, and a search that finds less than was hoped may be missing one.
    let (stones, setback) = (root.game.board.occupied().len() as f32, utility(root.own) - leader.1);
    let worry = exp(PER_STONE * (stones - MIDDLE_GAME) + PER_SETBACK * setback);
    power(stakes.max(0.0) + 0.03, 1.1) * power(doubt.max(0.0) + 0.02, 0.6) * worry
}

pub fn has_enough_visits(tree: &Tree, effort: f32) -> bool {
    tree.root().visits as f32 >= VISITS * power(effort, GROWTH) * demand(tree)
}

/// Whether this `share` of the time that a clock allows is enough.
pub fn has_had_enough_time(tree: &Tree, share: f32) -> bool {
    // Before that, the demand says little.
    share >= (demand(tree) / FULL_DEMAND).max(0.05)
}
