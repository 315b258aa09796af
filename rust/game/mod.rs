//! Passes, the history, superko, the end and the count, for Python's `Game` and for loops that cannot
//! call it.

mod count;
mod history;
mod ko;
mod rules;
mod stones;
#[cfg(test)]
mod tests;

pub use count::Count;
pub use history::{History, Turn};
pub use ko::{Ko, Superko};
pub use rules::Rules;
pub use stones::{Stones, placed, stones_of};

use crate::board::{Board, Color, Move, mix};

/// A position and the passes before it: the least that tells when a game ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct State {
    pub board: Board,
    /// The passes in a row that led here.
    pub passes: u8,
}

impl State {
    pub const NEW: State = State { board: Board::EMPTY, passes: 0 };

    #[inline]
    pub fn play_legal(&mut self, mv: Move) {
        self.board.play_legal(mv);
        self.passes = if mv == Move::PASS { self.passes + 1 } else { 0 };
    }

    #[inline]
    pub fn is_over(&self) -> bool {
        self.passes >= 2
    }

    /// A hash of all that the rest of the game depends on, superko apart. Its values never change.
    pub fn key(&self) -> u64 {
        let [black, white] = Color::BOTH.map(|color| i64::from(self.board.prisoners(color)));
        mix(self.board.key() ^ mix(((black - white) * 4 + i64::from(self.passes)) as u64))
    }
}
