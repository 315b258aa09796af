//! Which stones are dead and which are in seki, and with that the count.

mod benson;
mod family;
mod fights;
mod gaps;
mod graph;
mod layer;
mod opinion;
mod seki;
mod solver;
mod survey;
#[cfg(test)]
mod tests;
mod verdict;
mod weighing;
mod weights;

pub use benson::Unconditional;
pub use fights::Fight;
pub use gaps::find_gap;
pub use graph::nodes;
pub use seki::stones_in_seki;
pub use solver::{Status, solve};
pub use verdict::{Reading, at_a_glance, dead_stones, dead_stones_and_fights, is_settled, read};
pub use weighing::possible_verdicts;

use crate::board::{Bitboard, Board, Color};
use crate::game::{Count, Rules};

/// Counts with the judge's verdict, or with none if the rules remove nothing.
pub fn count(board: &Board, rules: &Rules) -> Count {
    count_with(board, rules, if rules.remove_dead { dead_stones(board) } else { Bitboard::EMPTY })
}

/// Counts with a given verdict, which must consist of whole groups.
pub fn count_with(board: &Board, rules: &Rules, dead: Bitboard) -> Count {
    let mut count = Count::new(board, dead);
    if !rules.area && !rules.seki_territory {
        let seki = seki::in_seki(&count);
        count.territory = count.territory.map(|points| points - seki);
    }
    count
}

/// Black's and White's area if only the stones that can never live are dead.
pub fn strict_areas(board: &Board) -> [Bitboard; 2] {
    let safe = Color::BOTH.map(|color| Unconditional::of(board, color).area());
    let areas = Count::new(board, Bitboard::EMPTY).areas();
    Color::BOTH.map(|color| safe[color] | (areas[color] - safe[!color]))
}
