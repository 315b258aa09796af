//! What draws a beginner's eye: the opponent's last move, and stones to grab.

use crate::board::{Board, Point, SIZE};

/// The odds from the edge inwards, for a self-atari, and for each step from the last move.
const BY_LINE: [f64; 5] = [0.01, 0.1, 1.0, 1.0, 1.0];
const SELF_ATARI: f64 = 0.15;
const PER_STEP: f64 = 0.35;

/// A beginner's odds of playing on `point`, which are 0 where that is illegal.
pub fn instinct(board: &Board, last: Option<Point>, point: Point) -> f64 {
    let (row, column, mut after) = (point.row(), point.column(), *board);
    let steps = last.map_or(0, |last| row.abs_diff(last.row()) + column.abs_diff(last.column()));
    let nearness = PER_STEP.powi(steps as i32);
    match after.play(point.into()) {
        Err(_) => 0.0,
        Ok(captured) if !captured.is_empty() => nearness,
        Ok(_) => {
            let line = row.min(column).min(SIZE - 1 - row.max(column));
            let safety = if after.in_atari().contains(point) { SELF_ATARI } else { 1.0 };
            nearness * BY_LINE[line] * safety
        }
    }
}
