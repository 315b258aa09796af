//! Territory and the margin, once the dead stones are known.

use super::Rules;
use crate::board::{Bitboard, Board, Color};

/// A counted position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Count {
    pub dead: Bitboard,
    pub living: [Bitboard; 2],
    /// Points under dead stones included.
    pub territory: [Bitboard; 2],
}

impl Count {
    /// Counts with a given verdict, which must consist of whole groups.
    pub fn new(board: &Board, dead: Bitboard) -> Count {
        let living = Color::BOTH.map(|color| board.stones(color) - dead);
        Count { dead, living, territory: enclosed(living) }
    }

    /// Living stones and territory.
    pub fn areas(&self) -> [Bitboard; 2] {
        Color::BOTH.map(|color| self.living[color] | self.territory[color])
    }

    /// The points that are nobody's.
    pub fn neutral(&self) -> Bitboard {
        let [black, white] = self.areas();
        !(black | white)
    }

    /// The stones that `color` captured in play, and the opponent's dead ones.
    pub fn prisoners(&self, board: &Board, color: Color) -> u64 {
        u64::from(board.prisoners(color)) + u64::from((self.dead & board.stones(!color)).len())
    }

    /// The score of `color` less the opponent's.
    pub fn margin_for(&self, color: Color, board: &Board, rules: &Rules) -> f32 {
        self.margin(board, rules) * f32::from(color.sign())
    }

    /// Black's score less White's.
    pub fn margin(&self, board: &Board, rules: &Rules) -> f32 {
        let [black, white] = Color::BOTH.map(|color| {
            let stones =
                if rules.area { self.living[color] } else { self.dead & board.stones(!color) };
            (self.territory[color].len() + stones.len()) as f32
        });
        black - white + rules.lead(board)
    }
}

/// The points that each colour's stones alone enclose.
fn enclosed(stones: [Bitboard; 2]) -> [Bitboard; 2] {
    let open = !(stones[0] | stones[1]);
    let [black, white] = stones.map(|stones| open.connected_to(stones.neighbors()));
    [black - white, white - black]
}
