//! Territory and the margin, once the dead stones are known.

use super::{dead_stones, in_seki};
use crate::board::{Bitboard, Board, Color};

/// How a game is counted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rules {
    pub komi: f32,
    /// Count living stones and territory, in place of territory and prisoners.
    pub area: bool,
    pub remove_dead: bool,
    /// Whether the points that a group in seki encloses count under territory scoring.
    pub seki_territory: bool,
}

impl Rules {
    pub const DEFAULT: Rules =
        Rules { komi: 6.5, area: false, remove_dead: true, seki_territory: true };

    /// Black's lead in prisoners and komi: what the stones on the board do not show.
    #[inline]
    pub fn lead(&self, board: &Board) -> f32 {
        let [black, white] = Color::BOTH.map(|color| i64::from(board.prisoners(color)));
        (if self.area { 0.0 } else { (black - white) as f32 }) - self.komi
    }
}

/// A counted position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Count {
    pub dead: Bitboard,
    pub living: [Bitboard; 2],
    /// Points under dead stones included.
    pub territory: [Bitboard; 2],
}

impl Count {
    /// Counts with the judge's verdict, or with none if the rules remove nothing.
    pub fn new(board: &Board, rules: &Rules) -> Count {
        let dead = if rules.remove_dead { dead_stones(board) } else { Bitboard::EMPTY };
        Count::with_dead(board, rules, dead)
    }

    /// Counts with a given verdict, which must consist of whole groups.
    pub fn with_dead(board: &Board, rules: &Rules, dead: Bitboard) -> Count {
        let living = Color::BOTH.map(|color| board.stones(color) - dead);
        let mut count = Count { dead, living, territory: enclosed(living) };
        if !rules.area && !rules.seki_territory {
            let seki = in_seki(&count);
            count.territory = count.territory.map(|points| points - seki);
        }
        count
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
pub(super) fn enclosed(stones: [Bitboard; 2]) -> [Bitboard; 2] {
    let open = !(stones[0] | stones[1]);
    let [black, white] = stones.map(|stones| open.connected_to(stones.neighbors()));
    [black - white, white - black]
}
