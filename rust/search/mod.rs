//! Choosing a move: by tree search with [`rollout`]s, or by [`gumbel`] search with an [`Evaluator`].

mod ending;
mod evaluator;
pub mod gumbel;
pub mod rollout;

pub use evaluator::{BuiltIn, Evaluations, Evaluator, Leaf};

use std::time::{Duration, Instant};

use crate::board::{Bitboard, Board, Color, Move, POINTS, mix};
use crate::game::{Game, History};
use crate::random::Rng;

/// A search stops at whichever comes first.
#[derive(Clone, Copy)]
pub struct Budget {
    pub simulations: u64,
    pub time: Option<Duration>,
}

impl Budget {
    /// For a search that starts now.
    fn deadline(&self) -> Option<Instant> {
        self.time.and_then(|time| Instant::now().checked_add(time))
    }
}

/// What a caller asks of one search, beyond its best move.
#[derive(Clone, Default)]
pub struct Focus {
    /// Legal moves that get a share of the simulations, and at least one each.
    pub required: Vec<Move>,
    /// Points that the root may not play.
    pub avoided: Bitboard,
    /// Whether the tree of the last search goes on growing, if that was of the same position.
    pub deepens: bool,
}

/// Playout-cap randomisation (Wu, 2019): whether the move after so many `moves` of the game with
/// this seed is among the `share` that get only a fast search.
pub fn is_fast(seed: u64, moves: usize, share: f32) -> bool {
    Rng::new(mix(seed), moves as u64).fraction() < share
}

/// A move at the root, with its means for the mover.
#[derive(Clone)]
pub struct Candidate {
    pub mv: Move,
    pub visits: u32,
    pub prior: f32,
    pub win_rate: f32,
    pub margin: f32,
    /// The move, and the most visited answers after it. Only an [`Analysis`] has it.
    pub line: Vec<Move>,
}

pub type Policy = [f32; Move::COUNT];

/// What a search has found, all for the `mover`.
pub struct Analysis {
    pub mover: Color,
    /// The move to play, and then the others that were searched, best first.
    pub candidates: Vec<Candidate>,
    /// The target for training.
    pub policy: Policy,
    pub win_rate: f32,
    pub margin: f32,
    /// Without one from the evaluator, every margin is 0.
    pub has_margin: bool,
    pub ownership: [f32; POINTS],
}

/// The candidate whose figures stand for the position: the `chosen` one, unless it was hardly tried.
fn representative(candidates: &[Candidate], chosen: Move) -> &Candidate {
    let is_tried = |one: &&Candidate| {
        one.mv == chosen && one.visits > candidates[0].visits / ending::MAX_VISIT_RATIO
    };
    candidates.iter().find(is_tried).unwrap_or(&candidates[0])
}

/// The `candidates` that an [`Analysis`] lists, each with its `line`.
fn listed(
    mut candidates: Vec<Candidate>,
    chosen: Move,
    line: impl Fn(Move) -> Vec<Move>,
) -> Vec<Candidate> {
    candidates.retain(|candidate| candidate.visits > 0 || candidate.mv == chosen);
    candidates.sort_by_key(|candidate| candidate.mv != chosen);
    candidates.iter_mut().for_each(|candidate| candidate.line = line(candidate.mv));
    candidates
}

/// A game, and the two moves that led to it, newest first. An unknown move is a pass.
#[derive(Clone, Copy, PartialEq)]
pub struct Context {
    pub game: Game,
    pub recent: [Move; 2],
}

impl Context {
    pub fn of(history: &History) -> Context {
        Context { game: history.game(), recent: history.recent() }
    }

    #[inline]
    pub fn play_legal(&mut self, mv: Move) {
        self.game.play_legal(mv);
        self.recent = [mv, self.recent[0]];
    }
}

/// For this many moves, an exploring search varies its play on purpose.
const OPENING_MOVES: u32 = 8;

fn has_few_stones(board: &Board) -> bool {
    board.occupied().len() < OPENING_MOVES
}

/// Whether the game has only just begun, on an empty board or after a handicap.
fn is_opening(history: &History) -> bool {
    let start = history.start();
    let is_handicap = start.stones(Color::White).is_empty() && start.occupied().len() <= 9;
    has_few_stones(history.board()) || (is_handicap && history.moves() < OPENING_MOVES as usize)
}

/// The legal points, less the mover's own eyes where no group beside them is in atari.
fn sensible_points(board: &Board) -> Bitboard {
    let us = board.to_play();
    board.legal_points() - (board.eyes(us) - (board.stones(us) & board.in_atari()).neighbors())
}

/// 1 for a win, 0.5 for a draw and 0 for a loss.
fn outcome(margin: f32) -> f32 {
    0.5 + 0.5 * f32::from(i8::from(margin > 0.0) - i8::from(margin < 0.0))
}
