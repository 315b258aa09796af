//! The weak opponents, which err as beginners do.
//!
//! Their instinct is to follow the opponent around and to grab stones, so they miss ataris, weak
//! groups and big points elsewhere. Each level mixes more of the search's policy into that.

use super::Policy;
use super::tree::Tree;
use crate::board::{Bitboard, Board, Move, Point, SIZE};
use crate::game::Count;
use crate::math::power;
use crate::random::Rng;

/// With less of the policy than this, a move inside a territory has no purpose.
const PURPOSEFUL: f32 = 0.02;
/// With fewer moves a level does not resign, and with fewer stones it is not the first to pass.
const HALF: u32 = 40;
/// With this many points that are nobody's, the board is still open, and no level passes.
const OPEN: u32 = 16;
/// With full insight, a level varies its moves only while there are fewer stones than this.
const OPENING: u32 = 6;
/// Beginners throw large leads away, so only a deficit of this many points is hopeless against them.
const HOPELESS_DEFICIT: f32 = 40.0;

/// The odds from the edge inwards, for a self-atari, and for each step from the last move.
const BY_LINE: [f32; 5] = [0.01, 0.1, 1.0, 1.0, 1.0];
const SELF_ATARI: f32 = 0.15;
const PER_STEP: f32 = 0.35;

#[derive(Clone, Copy)]
pub struct Level {
    /// The weight of the policy against instinct. Without any, it never resigns, and it takes the
    /// opponent's pass on a full, closed board for the end of the game.
    pub insight: f32,
}

impl Level {
    pub(super) fn has_instinct(self) -> bool {
        self.insight < 1.0
    }

    /// Its move, where the search would play `best`.
    pub(super) fn choose(self, tree: &Tree, best: Move, policy: &Policy, rng: &mut Rng) -> Move {
        let (root, points) = (tree.situation(0), tree.points);
        let (board, may_end) = (&root.game.board, root.game.passes > 0 && tree.limits.may_pass);
        let (is_early, closed) = (board.occupied().len() < HALF, closed_points(board));
        let has_begun = board.occupied().len() >= HALF / 2;
        let is_open = || {
            let neutral = Count::new(board, tree.dead()).neutral();
            (neutral & board.empty()).len() >= OPEN
        };
        let agrees = (best == Move::PASS && has_begun) || (self.insight == 0.0 && !is_early);
        if may_end && agrees && !is_open() {
            return Move::PASS;
        }
        let has_instinct = self.has_instinct();
        let (points, insight) = match best.point() {
            Some(_) if !has_instinct && board.occupied().len() >= OPENING => return best,
            Some(best) => {
                let least = |point| if closed.contains(point) { PURPOSEFUL } else { 0.0 };
                let has_purpose = |&point: &Point| policy[point.index()] > least(point);
                (points.into_iter().filter(has_purpose).chain([best]).collect(), self.insight)
            }
            // The search sees long before a beginner does that a game is decided.
            None if is_early && has_instinct => (points - closed, 0.0),
            None if is_open() || (may_end && !has_begun) => (points - closed, self.insight),
            None => return best,
        };
        // The policy of a pass has no stone in it.
        let policy = if best == Move::PASS { &tree.priors() } else { policy };
        let mut odds = [0.0; Move::COUNT];
        for point in points {
            let instinct = instinct(board, root.recent[0].point(), point);
            odds[point.index()] = instinct * power(policy[point.index()] / instinct, insight);
        }
        rng.draw(&odds).and_then(Move::new).unwrap_or(best)
    }

    pub(super) fn is_hopeless(self, margin: f32, moves: usize) -> bool {
        self.insight > 0.0 && margin < -HOPELESS_DEFICIT && moves >= HALF as usize
    }
}

/// What looks like territory, once both sides have stones.
fn closed_points(board: &Board) -> Bitboard {
    let Count { living, territory: [black, white], .. } = Count::new(board, Bitboard::EMPTY);
    if living.contains(&Bitboard::EMPTY) { Bitboard::EMPTY } else { black | white }
}

/// A beginner's odds of playing on a legal point.
fn instinct(board: &Board, last: Option<Point>, point: Point) -> f32 {
    let (row, column, mut after) = (point.row(), point.column(), *board);
    let steps = last.map_or(0, |last| row.abs_diff(last.row()) + column.abs_diff(last.column()));
    let nearness: f32 = std::iter::repeat_n(PER_STEP, steps).product();
    if !after.play_legal(point.into()).is_empty() {
        return nearness;
    }
    let line = row.min(column).min(SIZE - 1 - row.max(column));
    nearness * BY_LINE[line] * if after.in_atari().contains(point) { SELF_ATARI } else { 1.0 }
}
