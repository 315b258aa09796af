//! Choosing a move: by tree search with [`rollout`]s, or by [`gumbel`] search with an [`Evaluator`].

mod evaluator;
pub mod gumbel;
pub mod rollout;

pub use evaluator::{Evaluation, Evaluator, Leaf};

use std::time::Duration;

use crate::board::{Board, Move};
use crate::game::{Game, History};

/// A search stops at whichever comes first.
#[derive(Clone, Copy)]
pub struct Budget {
    pub simulations: u64,
    pub time: Option<Duration>,
}

/// A game, and the two moves that led to it, newest first. An unknown move is a pass.
#[derive(Clone, Copy)]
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

/// Whether an exploring search still varies its moves on purpose.
fn is_opening(board: &Board) -> bool {
    board.occupied().len() < 8
}

/// 1 for a win, 0.5 for a draw and 0 for a loss.
fn outcome(margin: f32) -> f32 {
    0.5 + 0.5 * f32::from(i8::from(margin > 0.0) - i8::from(margin < 0.0))
}
