//! What a simulation's result changes in the nodes above it.

use super::{EXPLORATION, FIRST_PLAY_REDUCTION, Tree};
use crate::math::exp;
use crate::search::bias::Error;
use crate::search::node::Estimate;

/// How steeply a child's weight in a mean rises with its utility, and the visits that halve that.
const FAVOR: f32 = 3.0;
const FADING_VISITS: f32 = 20.0;

impl Tree {
    /// Gives an estimate to a node and to those above. It replaces so many `virtual_visits`.
    pub(super) fn backup(&mut self, mut index: usize, mut estimate: Estimate, virtual_visits: u32) {
        let mut may_be_solved = false;
        loop {
            if may_be_solved && let Some(value) = self.solution(index) {
                (self.nodes[index].mean.value, self.nodes[index].is_solved) = (value, true);
            }
            let is_detour = self.is_learning
                && self.is_batched
                && index != 0
                && self.is_detour(index, estimate);
            let node = &mut self.nodes[index];
            (node.visits, node.virtual_visits) =
                (node.visits + 1, node.virtual_visits - virtual_visits);
            // With a margin, a larger win may yet be found.
            may_be_solved = node.is_solved && !self.has_margin;
            if node.is_solved {
                estimate = node.mean;
            } else if self.is_learning {
                node.mean = node.mean.towards(estimate, 1.0 / node.visits as f32);
            } else {
                self.weigh(index);
            }
            if index == 0 {
                return;
            }
            index = self.nodes[index].parent as usize;
            estimate = if is_detour { self.nodes[index].mean } else { -estimate };
        }
    }

    /// A trained network's mean at a node: of its own estimate and its children's means, by their
    /// visits. The better weigh more, since a small search spends many visits on moves that fail.
    fn weigh(&mut self, index: usize) {
        let node = &self.nodes[index];
        let (own, utility) = (self.bias.corrected(node), self.utility_at(node));
        let below = || self.children(node).map(|(_, child)| (child.visits as f32, -child.mean));
        let (visits, sum) = below().fold((0.0, utility(own)), |(all, sum), (visits, mean)| {
            (all + visits, sum + visits * utility(mean))
        });
        if visits == 0.0 {
            self.nodes[index].mean = own;
            return;
        }
        let (plain, slope) = (sum / (visits + 1.0), FAVOR / (1.0 + visits / FADING_VISITS));
        let favor = |estimate| 1.0 / (1.0 + exp(slope * (plain - utility(estimate))));
        let (mut found, mut weights) = (Estimate::default(), 0.0);
        for (visits, mean) in below().filter(|&(visits, _)| visits > 0.0) {
            let weight = visits * favor(mean);
            weights += weight;
            found = found.towards(mean, weight / weights);
        }
        let (own_weight, node) = (favor(own), &mut self.nodes[index]);
        node.mean = found.towards(own, own_weight / (own_weight + weights));
        self.bias.revise(node, Error::of(node.own, found, visits));
    }

    /// Whether a simulation came to a node only because better ones awaited the evaluator, and
    /// found nothing better there. Such a result would only blur the parent's mean.
    fn is_detour(&self, index: usize, estimate: Estimate) -> bool {
        let node = &self.nodes[index];
        let parent = &self.nodes[node.parent as usize];
        let utility = self.utility_at(parent);
        let bar = utility(parent.mean);
        let known = if node.visits == 0 { bar - FIRST_PLAY_REDUCTION } else { utility(-node.mean) };
        let exploration = EXPLORATION * (parent.visits as f32).sqrt();
        utility(-estimate) < bar
            && known + exploration * node.prior / ((1 + node.visits) as f32) < bar
    }

    /// A node is solved by one certain win, or once all its moves are.
    fn solution(&mut self, index: usize) -> Option<f32> {
        let has_tried_all = self.likeliest_at(index).is_none();
        let values = || {
            let children = self.children(&self.nodes[index]);
            children.map(|(_, child)| child.is_solved.then_some(-child.mean.value))
        };
        let best = values().flatten().reduce(f32::max)?;
        (best == 1.0 || (has_tried_all && values().all(|value| value.is_some()))).then_some(best)
    }
}
