//! Seki: groups that live without two eyes, because neither side dares fill the points they share.

use super::Count;
use super::family::{Family, families};
use crate::board::{Bitboard, Color};

/// A seki leaves a few points open. More room than this is an unfinished game.
const MOST_SHARED: u32 = 6;

/// The territory that groups in seki enclose.
pub fn eyes(count: &Count) -> Bitboard {
    let shared: Bitboard =
        count.neutral().parts().filter(|region| region.len() <= MOST_SHARED).collect();
    if shared.is_empty() {
        return shared;
    }
    let weak = Color::BOTH
        .map(|color| families(count, color).filter(|family| family.eyes < 2).collect::<Vec<_>>());
    let reach = |family: &Family| shared.connected_to(family.stones.neighbors());
    let eyes_of = |color: Color| -> Bitboard {
        let opposed: Bitboard = weak[!color].iter().map(reach).collect();
        weak[color]
            .iter()
            .filter(|family| reach(family).meets(opposed))
            .map(|family| family.territory)
            .collect()
    };
    eyes_of(Color::Black) | eyes_of(Color::White)
}
