//! What the priors know of a position, as sets of points.

use crate::board::{Bitboard, Board, Move};
use crate::tactics::{after, ladder_atari};

// Places in `Features::own`.
const CAPTURES: usize = 3;
const STARTS_A_LADDER: usize = 4;
const RUNS_INTO_A_LADDER: usize = 5;
const SHORT_OF_LIBERTIES: usize = 6;

pub struct Features {
    /// Seen from nearby points: the mover's stones with 1, 2, 3 and more liberties, the same for
    /// the opponent, and the last two moves.
    pub nearby: [Bitboard; Features::NEARBY],
    /// Of the move itself: it leaves 1, 2 or 3 liberties, captures several stones, starts a ladder
    /// that works, runs into one, and leaves a group of 2 to 4, or of more, short of liberties.
    pub own: [Bitboard; Features::OWN],
}

impl Features {
    pub const NEARBY: usize = 10;
    pub const OWN: usize = 8;

    pub fn new(board: &Board, recent: [Move; 2]) -> Features {
        let us = board.to_play();
        let (mut nearby, mut own) =
            ([Bitboard::EMPTY; Features::NEARBY], [Bitboard::EMPTY; Features::OWN]);
        for (first, color) in [(0, us), (4, !us)] {
            for group in board.stones(color).parts() {
                let liberties = board.liberties(group);
                nearby[first + liberties.len().min(4) as usize - 1] |= group;
                if color != us && liberties.len() == 1 && group.has_several() {
                    own[CAPTURES] |= liberties;
                } else if color != us && liberties.len() == 2 {
                    own[STARTS_A_LADDER] |= ladder_atari(board, group.nth(0)).into_iter().collect();
                }
            }
        }
        for (plane, mv) in nearby[8..].iter_mut().zip(recent) {
            *plane = mv.point().into_iter().collect();
        }
        for point in board.legal_points() & (board.occupied().neighbors() | Bitboard::EDGE) {
            let (group, liberties) = after(board, us, point);
            if liberties.len() <= 3 {
                own[liberties.len() as usize - 1] |= point.alone();
            }
            if liberties.len() <= 2 && group.has_several() {
                own[SHORT_OF_LIBERTIES + usize::from(group.len() > 4)] |= point.alone();
            }
            if liberties.len() == 2 && group.meets(board.in_atari()) {
                let mut next = *board;
                next.play_legal(point.into());
                if ladder_atari(&next, point).is_some() {
                    own[RUNS_INTO_A_LADDER] |= point.alone();
                }
            }
        }
        Features { nearby, own }
    }
}
