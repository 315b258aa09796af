//! What the network is told of a position, all from the side of the player to move.

use super::ladders;
use super::shape::{PLANES, SCALARS};
use crate::board::{Bitboard, Board, Color, Move, Point};
use crate::game::Rules;
use crate::tactics::after;

/// The range of [`Input::komi`] that training covers.
pub(super) const MAX_KOMI: f32 = 50.0;
/// The points that make 1 in the komi input and in the margin output.
pub(super) const POINTS_PER_UNIT: f32 = 20.0;

/// A position to evaluate.
#[derive(Clone, Copy, Debug)]
pub struct Input<'a> {
    pub board: &'a Board,
    /// The last two moves, newest first. A move that is not known is a pass.
    pub recent: [Move; 2],
    /// Whether a pass would end the game.
    pub passed: bool,
    pub rules: &'a Rules,
}

impl Input<'_> {
    /// The sets of points that the first layer sees.
    pub fn planes(&self) -> [Bitboard; PLANES] {
        let (board, mover) = (self.board, self.board.to_play());
        let (own, theirs) = (Side::new(board, mover), Side::new(board, !mover));
        let [last, before_last] =
            self.recent.map(|mv| mv.point().map_or(Bitboard::EMPTY, Point::alone));
        [
            Bitboard::FULL,
            board.stones(mover),
            board.stones(!mover),
            own.by_liberties[0],
            own.by_liberties[1],
            own.by_liberties[2],
            theirs.by_liberties[0],
            theirs.by_liberties[1],
            theirs.by_liberties[2],
            board.ko_ban(),
            last,
            before_last,
            own.laddered | theirs.laddered,
            theirs.ladder_starts,
            own.self_ataris,
            theirs.self_ataris,
        ]
    }

    /// The komi, the scoring, a pending pass, and the parity of the komi under area scoring.
    pub fn scalars(&self) -> [f32; SCALARS] {
        let komi = self.komi().clamp(-MAX_KOMI, MAX_KOMI);
        // The teacher takes two passes under area scoring to leave every stone alive. Where the
        // rules remove dead stones, a pending pass would mislead.
        let passed = self.passed && !(self.rules.area && self.rules.remove_dead);
        let parity = if self.rules.area { parity(komi) } else { 0.0 };
        [komi / POINTS_PER_UNIT, self.rules.area.into(), passed.into(), parity]
    }

    /// What the mover adds to the difference in area to get the margin. Under territory scoring
    /// the stones on the board are no points, so they are taken off here.
    pub(super) fn komi(&self) -> f32 {
        let [black, white] = Color::BOTH.map(|color| self.board.stones(color).len() as f32);
        let stones = if self.rules.area { 0.0 } else { black - white };
        (self.rules.lead(self.board) - stones) * f32::from(self.board.to_play().sign())
    }
}

/// A triangle wave that rises through 0 at each odd komi. Areas nearly always differ by an odd
/// number, so only there does half a point of komi change the winner.
fn parity(komi: f32) -> f32 {
    // The offset makes the number positive, so that the cast rounds it down.
    let phase = komi + 2.0 * MAX_KOMI + 1.5;
    0.5 - (phase - 2.0 * ((phase / 2.0) as u32 as f32) - 1.0).abs()
}

/// The tactical state of one colour's groups.
#[derive(Default)]
struct Side {
    /// The stones with one, two and three liberties.
    by_liberties: [Bitboard; 3],
    laddered: Bitboard,
    /// The opponent's ataris that start those ladders.
    ladder_starts: Bitboard,
    /// The empty points where a new stone would have one liberty or none.
    self_ataris: Bitboard,
}

impl Side {
    fn new(board: &Board, color: Color) -> Side {
        let mut side = Side::default();
        let [a, b, c, d] = board.empty().shifts();
        let mut cramped = board.empty() - ((a & b) | (c & d) | ((a | b) & (c | d)));
        for group in board.stones(color).parts() {
            let liberties = board.liberties(group);
            let count = liberties.len() as usize;
            if let Some(stones) = side.by_liberties.get_mut(count - 1) {
                *stones |= group;
            }
            match count {
                1 if ladders::is_caught(board, color, group) => side.laddered |= group,
                1 => {}
                2 => {
                    let starts = ladders::starts(board, color, group);
                    side.ladder_starts |= starts;
                    if !starts.is_empty() {
                        side.laddered |= group;
                    }
                }
                _ => cramped -= liberties,
            }
        }
        let is_self_atari = |&point: &Point| !after(board, color, point).1.has_several();
        side.self_ataris = cramped.into_iter().filter(is_self_atari).collect();
        side
    }
}
