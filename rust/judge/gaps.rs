//! The hole in a border that leaves a player's territory to nobody.

use std::cmp::Reverse;

use crate::board::{Bitboard, Board, Color, Point};
use crate::game::Count;

/// Two stones can fence off a point or two almost anywhere, so less is no sign of a gap.
const MIN_GAIN: u32 = 3;
/// Walling off this few stones is a fight with an invader, not the closing of a border.
const MAX_INVADERS: u32 = 2;

/// The point or two whose filling would turn several neutral points into `color`'s territory, or
/// no point. `dead` is the verdict on the board as it stands.
pub fn find_gap(board: &Board, color: Color, dead: Bitboard) -> Bitboard {
    let count = |board: &Board| Count::new(board, board.groups(dead & board.occupied()));
    let neutral = count(board).neutral() & board.empty();
    let gain = |filled: &Board, gap: Bitboard| {
        let closes = !gap.meets(filled.in_atari()) && faces_opponent(filled, color, gap);
        if closes { (count(filled).territory[color] & neutral).len() } else { 0 }
    };

    let singles: Vec<(Point, Board)> =
        neutral.into_iter().filter_map(|point| Some((point, fill(board, color, point)?))).collect();
    let mut gaps: Vec<(Bitboard, u32)> = singles
        .iter()
        .map(|(point, filled)| (point.alone(), gain(filled, point.alone())))
        .collect();
    let alone: Vec<u32> = gaps.iter().map(|&(_, gain)| gain).collect();
    gaps.retain(|&(_, gain)| gain >= MIN_GAIN);
    let best_alone = gaps.iter().map(|&(_, gain)| gain).max().unwrap_or(0);

    // A second stone must gain several points of its own.
    for (i, (first, filled)) in singles.iter().enumerate() {
        for (j, &(second, _)) in singles.iter().enumerate().skip(i + 1) {
            let gap = first.alone() | second.alone();
            let together = fill(filled, color, second).map_or(0, |both| gain(&both, gap));
            if together >= alone[i].max(alone[j]).max(best_alone) + MIN_GAIN {
                gaps.push((gap, together));
            }
        }
    }

    // A stone just outside a gap encloses one point more, but people look for the break in the
    // wall: the point with the most friends beside it.
    let friends = |point: Point| (point.neighbors() & board.stones(color)).len();
    gaps.into_iter()
        .min_by_key(|&(gap, gain)| Reverse(gain + 2 * gap.into_iter().map(friends).sum::<u32>()))
        .map_or(Bitboard::EMPTY, |(gap, _)| gap)
}

/// The board with a stone of `color` on `point`, if that move is legal.
fn fill(board: &Board, color: Color, point: Point) -> Option<Board> {
    let mut filled = board.with_to_play(color);
    filled.play(point.into()).ok().map(|_| filled)
}

/// Whether `stones` border on the opponent's side of the board, not just on stray stones.
fn faces_opponent(board: &Board, color: Color, stones: Bitboard) -> bool {
    let outside = !board.stones(color);
    outside
        .parts_at(stones.neighbors() & outside)
        .any(|side| (side & board.stones(!color)).len() > MAX_INVADERS)
}
