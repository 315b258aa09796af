//! Unconditional life, by Benson's algorithm.

use crate::board::{Bitboard, Board, Color};

/// What one colour keeps even if it passes for ever.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unconditional {
    /// The stones that cannot be captured.
    pub stones: Bitboard,
    /// The regions that those stones enclose and in which the opponent cannot live.
    pub territory: Bitboard,
}

impl Unconditional {
    pub fn of(board: &Board, color: Color) -> Unconditional {
        let Unconditional { stones, territory } =
            Unconditional::within(board, color, Bitboard::FULL);
        if stones.is_empty() {
            return Unconditional { stones, territory };
        }
        // An eye of the opponent cannot touch these stones, so it takes two points away from them
        // for the opponent to live in a region.
        let is_too_small = |region: &Bitboard| !(*region - stones.neighbors()).has_several();
        let small = (!stones).parts().filter(is_too_small);
        let without_own = small.filter(|region| !region.meets(board.stones(color)));
        Unconditional { stones, territory: territory | without_own.collect() }
    }

    /// The groups inside `area` that live by eyes inside it, and those eyes. The colour's stones
    /// outside it are taken to be safe.
    #[inline]
    pub fn within(board: &Board, color: Color, area: Bitboard) -> Unconditional {
        let (own, empty) = (board.stones(color), board.empty());
        // Only a region whose empty points all touch the colour can be vital to a group.
        let leaks = (empty - own.neighbors()) | (!area - own).neighbors();
        let (mut stones, mut regions) = (own & area, area - own - (area - own).connected_to(leaks));
        while regions.parts().nth(1).is_some() {
            let has_two_eyes = |group: &Bitboard| {
                let beside = group.neighbors();
                let is_vital = |region: &Bitboard| (*region & empty).is_within(beside);
                regions.parts_at(beside).filter(is_vital).nth(1).is_some()
            };
            let kept: Bitboard =
                stones.parts_at(regions.neighbors()).filter(has_two_eyes).collect();
            if kept == stones {
                return Unconditional { stones, territory: regions };
            }
            regions -= regions.connected_to((stones - kept).neighbors());
            stones = kept;
        }
        Unconditional { stones: Bitboard::EMPTY, territory: Bitboard::EMPTY }
    }

    pub fn area(self) -> Bitboard {
        self.stones | self.territory
    }
}
