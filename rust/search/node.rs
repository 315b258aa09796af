//! A position in the tree. Every figure is for the side to move there.

use super::bias::Error;
use crate::board::Move;
use crate::game::State;

/// What the margin can add to a value or take from it, and the points that give half of that.
const MARGIN_WEIGHT: f32 = 0.5;
const MARGIN_SCALE: f32 = 8.0;

/// Stands for no child or sibling. It is the root's index, since the root is neither.
pub const NONE: u32 = 0;

/// How a game is expected to end. The margin is 0 where the evaluator gives none.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Estimate {
    /// From -1 to 1.
    pub value: f32,
    pub margin: f32,
}

impl Estimate {
    pub fn of_a_count(margin: f32, has_margin: bool) -> Estimate {
        Estimate {
            value: f32::from(i8::from(margin > 0.0) - i8::from(margin < 0.0)),
            margin: if has_margin { margin } else { 0.0 },
        }
    }

    /// This `share` of the way to an `other` one.
    pub fn towards(self, other: Estimate, share: f32) -> Estimate {
        Estimate {
            value: self.value + share * (other.value - self.value),
            margin: self.margin + share * (other.margin - self.margin),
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
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Node {
    /// The mean of the estimates from here down.
    pub mean: Estimate,
    /// The probability of `mv` at the parent.
    pub prior: f32,
    /// A node without one awaits the evaluator.
    pub visits: u32,
    /// The simulations through here that await the evaluator.
    pub virtual_visits: u32,
    pub next_sibling: u32,
    pub first_child: u32,
    pub parent: u32,
    /// Where the tree keeps what the evaluator said of it.
    pub evaluation: u32,
    /// The prior of `likeliest`, which is 0 once every move has a child.
    pub likeliest_prior: f32,
    /// The likeliest move that has no child, if that has been looked up since the last one got its.
    pub likeliest: Option<Move>,
    pub mv: Move,
    /// Whether its logits have been made priors. Most nodes stay leaves, and never need that.
    pub has_priors: bool,
    /// Whether `mean` is exact.
    pub is_solved: bool,
    pub game: State,
    /// What the evaluator said of it.
    pub own: Estimate,
    /// Its place in the tree's [`super::bias::Bias`], and what it has added there.
    pub bucket: u16,
    pub error: Error,
}

impl Node {
    pub fn new(game: State, mv: Move, prior: f32) -> Node {
        Node {
            mean: Estimate::default(),
            prior,
            visits: 0,
            virtual_visits: 0,
            next_sibling: NONE,
            first_child: NONE,
            parent: NONE,
            evaluation: 0,
            likeliest_prior: 0.0,
            likeliest: None,
            mv,
            has_priors: false,
            is_solved: false,
            game,
            own: Estimate::default(),
            bucket: 0,
            error: Error::default(),
        }
    }
}
