//! Seki: groups that live without two eyes, because neither side dares fill the points they share.

use super::family::{Family, families};
use crate::board::{Bitboard, Board, Color};
use crate::game::Count;

/// A seki leaves a few points open. More room than this is an unfinished game.
const MAX_SHARED: u32 = 6;

/// The living stones that are in seki, given all the `dead` ones.
pub fn stones_in_seki(board: &Board, dead: Bitboard) -> Bitboard {
    in_seki(&Count::new(board, dead)) & (board.occupied() - dead)
}

/// The groups in seki, with the points that they enclose.
pub fn in_seki(count: &Count) -> Bitboard {
    let shared: Bitboard =
        count.neutral().parts().filter(|region| region.len() <= MAX_SHARED).collect();
    if shared.is_empty() {
        return shared;
    }
    let weak = Color::BOTH
        .map(|color| families(count, color).filter(|family| family.eyes < 2).collect::<Vec<_>>());
    let reach = |family: &Family| shared.connected_to(family.stones.neighbors());
    let area_of = |color: Color| -> Bitboard {
        let opposed: Bitboard = weak[!color].iter().map(reach).collect();
        weak[color]
            .iter()
            .filter(|family| reach(family).meets(opposed))
            .map(|family| family.stones | family.territory)
            .collect()
    };
    area_of(Color::Black) | area_of(Color::White)
}
