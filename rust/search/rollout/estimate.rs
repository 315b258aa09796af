//! The margin that a rollout stands for, by the game's own count.

use crate::board::{Bitboard, Board, Color};
use crate::game::Rules;
use crate::search::outcome;

/// With at most this many border points left to fill, they are taken for the last moves.
const LAST_MOVES: u32 = 8;
/// The utility's two parts, and the points that give half of all that a margin can.
const WIN_WEIGHT: f32 = 0.7;
const MARGIN_WEIGHT: f32 = 0.3;
const MARGIN_SCALE: f32 = 25.0;

/// Black's margin if the game goes from `board` to these final areas.
///
/// A rollout fills territory and captures dead stones, which players would not. Its own stones
/// therefore cost nothing, except for those that the real game would need too.
pub fn margin(board: &Board, areas: [Bitboard; 2], rules: &Rules) -> f32 {
    let lead =
        |count: &dyn Fn(Color) -> u32| count(Color::Black) as i32 - count(Color::White) as i32;
    let mut margin = lead(&|color| areas[color].len()) as f32 + rules.lead(board);
    if !rules.area {
        let [black, white] = Color::BOTH
            .map(|color| (areas[color] & areas[!color].neighbors() & board.empty()).len());
        let mut needed = black as i32 - white as i32;
        if black + white > LAST_MOVES {
            // The players take turns, so the mover plays as many stones as the other, or one more.
            let mover = i32::from(board.to_play().sign());
            needed = needed.clamp(mover.min(0), mover.max(0));
        }
        margin -= (needed + lead(&|color| board.stones(color).len())) as f32;
    }
    if !rules.remove_dead {
        // Dead stones must be captured. That costs no area, but a little cost gets it done.
        let captures = lead(&|color| {
            (board.liberties(board.stones(!color) & areas[color]) & areas[color]).len()
        });
        margin -= captures as f32 * if rules.area { 1.0 / 16.0 } else { 1.0 };
    }
    margin
}

/// What the search maximises, from 0 to 1: mostly the win, and enough of the margin that a safe
/// lead is not frittered away.
pub fn utility(margin: f32) -> f32 {
    let lead = 0.5 + 0.5 * margin / (margin.abs() + MARGIN_SCALE);
    WIN_WEIGHT * outcome(margin) + MARGIN_WEIGHT * lead
}
