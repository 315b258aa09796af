//! The position that a search starts from, with what it needs of the moves before.

use super::Context;
use crate::board::Bitboard;
use crate::judge::Rules;
use crate::sim::{Stones, stones_of};

pub struct Root {
    pub context: Context,
    pub rules: Rules,
    /// The game's earlier positions, oldest first.
    pub earlier: Vec<Stones>,
}

impl Root {
    /// The legal points on which a stone would bring back an earlier position.
    pub fn repeating(&self) -> Bitboard {
        let board = &self.context.game.board;
        let (us, legal) = (board.to_play(), board.legal_points());
        let repeats = |stones: &Stones| {
            let added = stones[us] ^ board.stones(us);
            let point = (added & legal).first().filter(|_| !added.has_several())?;
            let mut next = *board;
            next.play_legal(point.into());
            (stones_of(&next) == *stones).then_some(point)
        };
        self.earlier.iter().filter_map(repeats).collect()
    }
}
