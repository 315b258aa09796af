//! Keeping the part of the last search's tree that lies below the new root.

use super::Tree;
use crate::search::Limits;
use crate::search::node::{NONE, Node};
use crate::search::owners::Owners;

impl Tree {
    /// Takes over what an `old` tree knows of the root. Returns whether that lies one or two moves
    /// into it, so that there was something to take.
    pub fn inherit(&mut self, old: &mut Tree) -> bool {
        let (bias, old) = (std::mem::take(&mut old.bias), &*old);
        // A pass leaves the verdict as it was, and the judge is slow.
        if self.has_the_stones_of(old.root()) {
            self.verdict = old.verdict.clone();
        }
        let children = || old.children(old.root());
        let below = children().chain(children().flat_map(|(_, child)| old.children(child)));
        let is_the_root =
            |(_, node): &(usize, &Node)| (node.game, node.mv) == (self.root().game, self.root().mv);
        let free = Limits::default();
        let is_usable = !self.is_learning
            && old.proof.is_none()
            && (old.rules, old.limits, self.limits) == (self.rules, free, free)
            && self.superko.continues(&old.superko);
        let Some((_, root)) = below.take_while(|_| is_usable).find(is_the_root) else {
            return false;
        };
        (self.owners, self.has_margin) = (Some(Box::new(Owners::NONE)), true);
        self.nodes[0] = Node { visits: 1, likeliest: None, ..self.adopt(old, root) };
        // Only from the root is a pass counted by the judge, and a legal repetition avoided.
        let mut stack = Vec::new();
        for (_, child) in old.children(root) {
            match child.mv.point() {
                Some(point) if self.points.contains(point) => {
                    self.nodes[0].visits += child.visits;
                    stack.push((child, 0));
                }
                _ => _ = self.untried_at(0).replace(child.mv, child.prior),
            }
        }
        for point in !self.points {
            self.untried_at(0).replace(point.into(), 0.0);
        }
        while let Some((node, parent)) = stack.pop() {
            let copy = self.adopt(old, node);
            let index = self.attach(copy, parent);
            stack.extend(old.children(node).map(|(_, child)| (child, index)));
        }
        self.bias = bias.for_the_next_search(&self.nodes);
        true
    }

    /// A copy of a node of an `old` tree, without relatives. Its evaluation comes along.
    fn adopt(&mut self, old: &Tree, node: &Node) -> Node {
        let (evaluation, sign) = (self.untried.len() as u32, self.sign_at(node));
        if let (Some(owners), Some(old_owners)) = (&mut self.owners, &old.owners)
            && !node.game.is_over()
        {
            self.untried.push(old.untried[node.evaluation as usize].clone());
            owners.inherit(old_owners, node.evaluation as usize, sign);
        }
        Node { evaluation, parent: NONE, next_sibling: NONE, first_child: NONE, ..*node }
    }
}
