//! Which stones are dead.

use super::Unconditional;
use crate::board::{Bitboard, Board, Color};

/// The dead stones of a position in which both sides have passed.
pub fn dead_stones(board: &Board) -> Bitboard {
    Color::BOTH
        .into_iter()
        .map(|color| Unconditional::of(board, color).territory & board.stones(!color))
        .collect()
}
