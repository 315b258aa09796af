//! A position in the tree. Every figure is for the side to move there.

use super::priors::Priors;
use crate::board::{Move, POINTS};
use crate::game::Game;
use crate::search::ending::Ownership;
use crate::search::outcome;

/// What the margin can add to a value or take from it, and the points that give half of that.
const MARGIN_WEIGHT: f32 = 0.5;
const MARGIN_SCALE: f32 = 8.0;
/// A node holds its ownership in this unit.
const OWNED: f32 = i8::MAX as f32;

/// Stands for no child or sibling. It is the root's index, since the root is neither.
pub const NONE: u32 = 0;

/// How a game is expected to end. The margin is 0 where the evaluator keeps no score.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Estimate {
    /// From -1 to 1.
    pub value: f32,
    pub margin: f32,
}

impl Estimate {
    pub fn of_a_count(margin: f32, keeps_score: bool) -> Estimate {
        Estimate {
            value: 2.0 * outcome(margin) - 1.0,
            margin: if keeps_score { margin } else { 0.0 },
        }
    }

    /// What the search maximises. Points count most near the `expected` margin, so that they still
    /// do in a game that is long decided.
    pub fn utility(self, expected: f32) -> f32 {
        let gain = self.margin - expected;
        self.value + MARGIN_WEIGHT * gain / (gain.abs() + MARGIN_SCALE)
    }
}

impl std::ops::Neg for Estimate {
    type Output = Estimate;

    fn neg(self) -> Estimate {
        Estimate { value: -self.value, margin: -self.margin }
    }
}

/// What selection reads of a child comes first, within one cache line.
#[derive(Clone)]
#[repr(C)]
pub struct Node {
    /// The mean of the estimates from here down.
    pub mean: Estimate,
    /// The probability of `mv` at the parent.
    pub prior: f32,
    /// A node without one awaits the evaluator.
    pub visits: u32,
    /// The leaves below that await the evaluator.
    pub in_flight: u32,
    pub next_sibling: u32,
    pub first_child: u32,
    pub parent: u32,
    pub mv: Move,
    /// Whether `mean` is exact.
    pub is_solved: bool,
    pub game: Game,
    /// The moves that have no child yet.
    pub untried: Priors,
    ownership: [i8; POINTS],
}

impl Node {
    pub fn new(game: Game, mv: Move, prior: f32, parent: u32, next_sibling: u32) -> Node {
        Node {
            mean: Estimate::default(),
            prior,
            visits: 0,
            in_flight: 0,
            next_sibling,
            first_child: NONE,
            parent,
            mv,
            is_solved: false,
            game,
            untried: Priors::NONE,
            ownership: [0; POINTS],
        }
    }

    /// A copy for another tree, without children.
    pub fn moved(&self, parent: u32, next_sibling: u32) -> Node {
        Node { parent, next_sibling, first_child: NONE, ..self.clone() }
    }

    pub fn set_ownership(&mut self, ownership: &[f32; POINTS]) {
        self.ownership = ownership.map(|share| (share * OWNED) as i8);
    }

    /// The mean of what the evaluator said of these nodes, for the side to move at the first.
    pub fn ownership(nodes: &[Node]) -> Ownership {
        let (mut sums, mut count) = ([0; POINTS], 0);
        for node in nodes.iter().filter(|node| !node.game.is_over()) {
            let sign =
                i64::from(node.game.board.to_play().sign() * nodes[0].game.board.to_play().sign());
            sums.iter_mut()
                .zip(node.ownership)
                .for_each(|(sum, share)| *sum += sign * i64::from(share));
            count += 1;
        }
        Ownership(sums.map(|sum| sum as f32 / (OWNED * count as f32)))
    }
}
