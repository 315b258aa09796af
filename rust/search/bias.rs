//! Subtree value bias, an idea of KataGo's: where the search has found the network wrong after some
//! move, it is likely wrong by as much after that move elsewhere in the tree.

use super::node::{Estimate, Node};
use crate::board::{Bitboard, Color, mix};

const BUCKETS: usize = 1024;
/// The share of the mean error that is corrected, and the weight of the belief that there is none.
const CORRECTED: f32 = 0.5;
const PRIOR_WEIGHT: f32 = 2.0;
/// The share that the next search keeps of what the nodes that it drops have shown.
const KEPT: f32 = 0.5;

/// The errors in the value and in the margin, each times its weight, and that weight.
#[derive(Clone, Copy, Default)]
pub struct Error([f32; 3]);

impl Error {
    /// Of a node's `own` estimate, by what so many `visits` below it have `found`.
    pub fn of(own: Estimate, found: Estimate, visits: f32) -> Error {
        let errors = [found.value - own.value, found.margin - own.margin, 1.0];
        Error(errors.map(|error| error * visits.sqrt()))
    }

    fn add(&mut self, other: Error, times: f32) {
        self.0.iter_mut().zip(other.0).for_each(|(sum, term)| *sum += times * term);
    }
}

/// The sum of the errors in each bucket. Until it has heard of one, it has no buckets.
#[derive(Default)]
pub struct Bias(Vec<Error>);

impl Bias {
    /// Nodes share a bucket if their moves are the same, and so are the points around those.
    pub fn bucket_of(node: &Node) -> u16 {
        let board = &node.game.board;
        let near = node.mv.point().map_or(Bitboard::EMPTY, |point| point.around());
        let sets = [board.stones(Color::Black), board.stones(Color::White), board.in_atari()];
        let halves = sets.into_iter().flat_map(|set| [0, 64].map(|at| (set & near).bits() >> at));
        let start = mix(2 * node.mv.index() as u64 + board.to_play() as u64);
        (halves.fold(start, |key, half| mix(key ^ half as u64)) % BUCKETS as u64) as u16
    }

    /// The node's own estimate, less the error that is usual in its bucket.
    pub fn corrected(&self, node: &Node) -> Estimate {
        let Error([value, margin, weight]) =
            self.0.get(usize::from(node.bucket)).copied().unwrap_or_default();
        let share = CORRECTED / (weight + PRIOR_WEIGHT);
        Estimate {
            value: (node.own.value + share * value).clamp(-1.0, 1.0),
            margin: node.own.margin + share * margin,
        }
    }

    /// Takes an `error` in place of the one that the node has given so far.
    pub fn revise(&mut self, node: &mut Node, error: Error) {
        self.0.resize(BUCKETS, Error::default());
        let sum = &mut self.0[usize::from(node.bucket)];
        sum.add(std::mem::replace(&mut node.error, error), -1.0);
        sum.add(error, 1.0);
    }

    /// What is left of it for a tree that has taken over these `nodes`.
    pub fn for_the_next_search(mut self, nodes: &[Node]) -> Bias {
        self.0.iter_mut().for_each(|sum| sum.0 = sum.0.map(|term| KEPT * term));
        for node in nodes {
            if let Some(sum) = self.0.get_mut(usize::from(node.bucket)) {
                sum.add(node.error, 1.0 - KEPT);
            }
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{Board, Move};
    use crate::game::History;

    #[test]
    fn only_a_nodes_latest_error_counts_and_it_fades_once_the_node_is_dropped() {
        let leaf = Node::new(History::new(Board::EMPTY).game(), Move::PASS, 1.0);
        let (mut node, mut bias) = (leaf, Bias::default());
        for (margin, visits) in [(-5.0, 1.0), (8.0, 4.0)] {
            bias.revise(&mut node, Error::of(leaf.own, Estimate { value: 0.0, margin }, visits));
        }
        assert_eq!(bias.corrected(&leaf).margin, 2.0);
        assert_eq!(bias.corrected(&Node { bucket: 1, ..leaf }).margin, 0.0);
        let bias = bias.for_the_next_search(&[node]);
        assert_eq!(bias.corrected(&leaf).margin, 2.0);
        assert_eq!(bias.for_the_next_search(&[]).corrected(&leaf).margin, 4.0 / 3.0);
    }
}
