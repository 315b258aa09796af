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
        let (own, empty) = (board.stones(color), board.empty());
        // Only a region whose empty points all touch the colour can be vital to a group.
        let roomy = (!own).connected_to(empty - own.neighbors());
        let (mut stones, mut regions) = (own, !own - roomy);
        loop {
            let has_two_eyes = |group: &Bitboard| {
                let beside = group.neighbors();
                let is_vital = |region: &Bitboard| (*region & empty).is_within(beside);
                regions.parts_at(beside).filter(is_vital).nth(1).is_some()
            };
            let kept: Bitboard = stones.parts().filter(has_two_eyes).collect();
            if kept == stones {
                break;
            }
            stones = kept;
            regions -= regions.connected_to((own - stones).neighbors());
        }
        if stones.is_empty() {
            return Unconditional { stones, territory: Bitboard::EMPTY };
        }
        // An eye of the opponent cannot touch these stones, so it takes two points away from them
        // for the opponent to live in a region.
        let is_too_small = |region: &Bitboard| !(*region - stones.neighbors()).has_several();
        let territory = (!stones).parts().filter(is_too_small).filter(|region| !region.meets(own));
        Unconditional { stones, territory: territory.collect::<Bitboard>() | regions }
    }

    pub fn area(self) -> Bitboard {
        self.stones | self.territory
    }
}
