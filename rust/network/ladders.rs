//! Ladders, read for both sides whoever is to move.
//!
//! The rollouts have a cheaper reader in `tactics`. Trained weights depend on each as it is.

use crate::board::{Bitboard, Board, Color, Point};
use crate::tactics::rescues;

/// The ataris that are read for one group, since a ladder can fork at every step. A group that
/// outlasts them has escaped.
const MAX_ATARIS: u32 = 48;

/// Whether `group`, which is in atari, is lost even if its `owner` moves first.
pub fn is_caught(board: &Board, owner: Color, group: Bitboard) -> bool {
    // Passing twice lifts a ko ban.
    let board = board.with_to_play(!owner).with_to_play(owner);
    !Ladder { prey: group, ataris: MAX_ATARIS }.escapes(&board, owner)
}

/// The ataris that start a ladder which takes `group`. It has two liberties.
pub fn starts(board: &Board, owner: Color, group: Bitboard) -> Bitboard {
    let (board, liberties) = (board.with_to_play(!owner), board.liberties(group));
    let mut ladder = Ladder { prey: group, ataris: MAX_ATARIS };
    liberties.into_iter().filter(|&atari| ladder.works(&board, owner, atari, liberties)).collect()
}

struct Ladder {
    prey: Bitboard,
    ataris: u32,
}

impl Ladder {
    /// Whether the attacker, who is to move, takes the prey by filling one of its two `liberties`.
    fn works(&mut self, board: &Board, owner: Color, atari: Point, liberties: Bitboard) -> bool {
        let beyond = (liberties - atari.alone()).neighbors() & (board.empty() - liberties);
        if self.ataris == 0 || beyond.len() >= 3 {
            return false;
        }
        self.ataris -= 1;
        let mut next = *board;
        // A ladder that depends on a ko does not work.
        next.play(atari.into()).is_ok() && next.ko().is_none() && !self.escapes(&next, owner)
    }

    /// Whether the prey, in atari and to move, gets away by running or by a capture.
    fn escapes(&mut self, board: &Board, owner: Color) -> bool {
        let group = board.stones(owner).connected_to(self.prey);
        let captives = board.stones(!owner) & board.in_atari();
        let defences = (board.liberties(group) - board.ko_ban()) | rescues(board, group);
        defences.into_iter().any(|defence| {
            let grown = (board.stones(owner) | defence.alone()).connected_to(group);
            let open = board.empty() | captives.connected_to(defence.neighbors());
            let liberties = grown.neighbors() & (open - defence.alone());
            if liberties.len() != 2 {
                return liberties.len() > 2;
            }
            let mut next = *board;
            next.play_legal(defence.into());
            !liberties.into_iter().any(|atari| self.works(&next, owner, atari, liberties))
        })
    }
}
