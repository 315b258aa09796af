//! What gives positions their priors and values.

use crate::board::{Bitboard, Move, POINTS};
use crate::game::{History, Rules, State, Stones};
use crate::network::{Input, Prediction};
use crate::sim::Stopped;

/// A position, and the two moves that led to it, newest first. An unknown move is a pass.
#[derive(Clone, Copy, PartialEq)]
pub struct Situation {
    pub game: State,
    pub recent: [Move; 2],
}

impl Situation {
    pub fn of(history: &History) -> Situation {
        Situation { game: history.game(), recent: history.recent() }
    }

    pub fn play_legal(&mut self, mv: Move) {
        self.game.play_legal(mv);
        self.recent = [mv, self.recent[0]];
    }

    pub fn input<'a>(&'a self, rules: &'a Rules) -> Input<'a> {
        Input { board: &self.game.board, recent: self.recent, passed: self.game.passes > 0, rules }
    }
}

/// A position that a search has reached for the first time.
pub struct Leaf<'a> {
    pub situation: Situation,
    /// The points that superko forbids there.
    pub banned: Bitboard,
    pub rules: &'a Rules,
    /// The positions before it, newest first, as many as the search was told to keep.
    pub past: &'a [Stones],
}

/// Opinions of some leaves, each for the side to move there.
#[derive(Default)]
pub struct Evaluations {
    /// Those of illegal moves are ignored, and -∞ rules a move out. No other is NaN or +∞.
    pub logits: Vec<[f32; Move::COUNT]>,
    /// From -1 to 1.
    pub values: Vec<f32>,
    /// Empty if the evaluator gives none.
    pub margins: Vec<f32>,
    /// Likewise. One that gives it gives margins too.
    pub ownership: Vec<[f32; POINTS]>,
}

/// An opinion of one leaf, as in [`Evaluations`].
pub struct Evaluation<'a> {
    pub logits: &'a [f32; Move::COUNT],
    pub value: f32,
    pub margin: Option<f32>,
    pub ownership: Option<&'a [f32; POINTS]>,
}

impl Evaluations {
    pub fn rows_from(&self, first: usize) -> impl Iterator<Item = Evaluation<'_>> {
        (first..self.values.len()).map(|row| Evaluation {
            logits: &self.logits[row],
            value: self.values[row],
            margin: self.margins.get(row).copied(),
            ownership: self.ownership.get(row),
        })
    }
}

impl<'a> From<&'a Prediction> for Evaluation<'a> {
    fn from(Prediction { logits, value, margin, ownership }: &'a Prediction) -> Evaluation<'a> {
        Evaluation { logits, value: *value, margin: Some(*margin), ownership: Some(ownership) }
    }
}

/// Something that takes many leaves in one call.
///
/// It works in two steps, so that one thread can prepare a call while another makes the last.
pub trait Evaluator: Sync {
    /// Leaves in the form that it takes.
    type Batch: Send;

    /// There are as many `leaves` as `rows`.
    fn encode<'a>(&self, rows: usize, leaves: impl Iterator<Item = Leaf<'a>>) -> Self::Batch;

    /// Only the thread that started the search calls this.
    fn evaluate(&self, batch: Self::Batch) -> Result<Evaluations, Stopped>;
}
