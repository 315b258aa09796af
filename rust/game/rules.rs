use crate::board::{Board, Color};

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
