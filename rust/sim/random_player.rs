//! The random player, one game at a time: the plain twin of the vector kernel.

use crate::board::{Bitboard, Board, Move};
use crate::game::Superko;
use crate::random::Rng;

/// Picks uniformly among the legal moves that fill none of its own eyes, and passes without one.
///
/// It draws, tries and bans in the kernel's order, so both play the same games.
#[derive(Clone, Debug)]
pub struct RandomPlayer {
    rng: Rng,
    /// The fractions of the last number that are still to be used, lowest first.
    fractions: u64,
    left: u8,
}

impl RandomPlayer {
    pub fn new(seed: u64, game: u64) -> RandomPlayer {
        RandomPlayer::with_rng(Rng::new(seed, game))
    }

    pub fn with_rng(rng: Rng) -> RandomPlayer {
        RandomPlayer { rng, fractions: 0, left: 0 }
    }

    /// The points worth a try. Some may turn out to be suicides.
    #[inline]
    pub fn candidates(board: &Board) -> Bitboard {
        board.empty() - board.eyes(board.to_play()) - board.ko_ban()
    }

    /// `superko` has `board` as its present position.
    pub fn choose(&mut self, board: &Board, superko: &Superko) -> Move {
        self.choose_among(RandomPlayer::candidates(board) - superko.banned(), board)
    }

    /// Goes on with a turn in which only these candidates are still untried.
    pub fn choose_among(&mut self, mut candidates: Bitboard, board: &Board) -> Move {
        loop {
            let rank = (self.fraction() * candidates.len()) >> 16;
            if candidates.is_empty() {
                return Move::PASS;
            }
            let point = candidates.nth(rank);
            if board.check(point.into()).is_ok() {
                return point.into();
            }
            candidates -= point.alone();
        }
    }

    /// Sixteen random bits: a choice among 81 is uniform to about 0.1%.
    fn fraction(&mut self) -> u32 {
        if self.left == 0 {
            (self.fractions, self.left) = (self.rng.next_u64(), 4);
        }
        let fraction = self.fractions as u16;
        self.fractions >>= 16;
        self.left -= 1;
        fraction.into()
    }
}
