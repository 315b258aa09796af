//! What a search is told.

use std::time::Duration;

use super::Level;
use crate::board::{Bitboard, Move, mix};
use crate::random::Rng;

/// A game of self-play whose number is a multiple of this is never resigned, and so shows how often
/// resigning is wrong.
const PLAYED_OUT_EVERY: u64 = 10;

#[derive(Clone, Copy)]
pub struct Options {
    pub budget: Budget,
    pub seed: u64,
    /// The positions that the evaluator looks at, the leaf's own included.
    pub history: usize,
    pub leaves: Leaves,
    /// The evaluator's weights may be poor, and may change between two moves.
    pub is_learning: bool,
    /// Whether it varies its moves on purpose.
    pub explore: bool,
    /// Every stone is drawn from the policy at this temperature.
    pub temperature: Option<f32>,
    /// The share of opening moves that are any point at all. `None` leaves that to `explore`.
    pub random_openings: Option<f32>,
    pub savings: Savings,
    /// Whether it gives up a hopeless game, as it should against a person.
    pub concedes: bool,
    pub level: Option<Level>,
}

impl Options {
    /// For a trained network that plays its best.
    pub fn new(simulations: u64, seed: u64) -> Options {
        let budget = Budget { simulations, effort: None, time: None, saves_time: false };
        Options {
            budget,
            seed,
            history: 1,
            leaves: Leaves::wanted(1, budget),
            is_learning: false,
            explore: false,
            temperature: None,
            random_openings: None,
            savings: Savings::default(),
            concedes: false,
            level: None,
        }
    }
}

/// A search stops at whichever comes first.
#[derive(Clone, Copy)]
pub struct Budget {
    pub simulations: u64,
    /// The simulations for an average move. It spends more or fewer, as [`super::effort`] says.
    pub effort: Option<f32>,
    pub time: Option<Duration>,
    /// Whether an easy move gets only a part of the `time`.
    pub saves_time: bool,
}

impl Budget {
    /// The simulations that a move is expected to get, unless the time runs out.
    pub(super) fn usual(&self) -> u64 {
        self.effort.map_or(self.simulations, |effort| self.simulations.min(effort as u64))
    }
}

/// What makes self-play cheaper. The default saves nothing.
#[derive(Clone, Copy, Default)]
pub struct Savings {
    /// The win rate under which it resigns.
    pub resign: f64,
    /// The simulations of a fast search, and the share of the moves that get one.
    pub fast: Option<(u64, f32)>,
}

impl Savings {
    /// As they hold in the game with this `number`.
    pub fn in_game(self, number: u64) -> Savings {
        let resign = if number.is_multiple_of(PLAYED_OUT_EVERY) { 0.0 } else { self.resign };
        Savings { resign, ..self }
    }

    /// Playout-cap randomisation (Wu, 2019): the simulations for the move after so many `moves` of
    /// the game with this seed, if that gets only a fast search.
    pub(super) fn fast_simulations(&self, seed: u64, moves: usize) -> Option<u64> {
        let (simulations, share) = self.fast?;
        (Rng::new(mix(seed), moves as u64).fraction() < share).then_some(simulations)
    }
}

/// How many leaves of one tree go into one call of the evaluator.
#[derive(Clone, Copy)]
pub struct Leaves {
    pub(super) max: usize,
    /// Early in a search it gives fewer: one for this many simulations so far.
    pub(super) simulations_per_leaf: usize,
    /// Whether there are no calls, and each leaf is replaced as soon as it has its evaluation.
    pub(super) is_a_stream: bool,
}

impl Leaves {
    /// For an evaluator whose time hardly depends on the rows of a call. Its calls are full after a
    /// sixth of the budget, or sooner.
    pub fn wanted(max: usize, budget: Budget) -> Leaves {
        let simulations_per_leaf = (budget.usual() as usize / (6 * max)).clamp(1, 8);
        Leaves { max, simulations_per_leaf, is_a_stream: false }
    }

    /// As few as keep a `Network`'s `threads` busy.
    pub fn for_threads(threads: usize) -> Leaves {
        Leaves { max: 2 * threads, simulations_per_leaf: 12, is_a_stream: true }
    }
}

/// What a caller asks of one search, beyond its best move.
#[derive(Clone, Default)]
pub struct Focus {
    /// Legal moves that get a share of the simulations, and at least one each.
    pub required: Vec<Move>,
    pub limits: Limits,
    /// Whether the tree of the last search goes on growing, if that was of the same position.
    pub deepens: bool,
}

/// The moves that a tree may hold.
#[derive(Clone, Copy, PartialEq)]
pub struct Limits {
    /// The points for the first move, and whether that may be a pass. It must have some legal move.
    pub first: Bitboard,
    pub may_pass: bool,
    /// The points for every later move of either side, which may always pass.
    pub later: Bitboard,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits { first: Bitboard::FULL, may_pass: true, later: Bitboard::FULL }
    }
}
