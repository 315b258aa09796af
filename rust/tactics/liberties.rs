//! Reading liberties a few moves ahead.

use crate::board::{Bitboard, Board, Color, Point};

/// The group that a stone of `color` on `point` would belong to, and its liberties.
#[inline]
pub fn after(board: &Board, color: Color, point: Point) -> (Bitboard, Bitboard) {
    let group = (board.stones(color) | point.alone()).connected_to(point.alone());
    let mut open = board.empty() - point.alone();
    let captives = board.stones(!color) & board.in_atari();
    if point.neighbors().meets(captives) {
        open |= captives.connected_to(point.neighbors());
    }
    (group, group.neighbors() & open)
}

/// The moves that capture an attacker of `group`, which belongs to the side to move.
#[inline]
pub fn rescues(board: &Board, group: Bitboard) -> Bitboard {
    let captives = board.stones(!board.to_play()) & board.in_atari();
    board.liberties(captives.connected_to(group.neighbors())) - board.ko_ban()
}

/// The atari with which the side to move starts a ladder that takes the group on `prey`, which has
/// two liberties.
pub fn ladder_atari(board: &Board, prey: Point) -> Option<Point> {
    chase(board, prey, &mut 40)
}

/// `budget` bounds the ataris that are read, since a ladder can fork at every step.
fn chase(board: &Board, prey: Point, budget: &mut u32) -> Option<Point> {
    let liberties = board.liberties(board.group(prey));
    liberties.into_iter().find(|&atari| {
        let Some(escape) = (liberties - atari.alone()).first() else { return false };
        if *budget == 0 || (escape.neighbors() & (board.empty() - atari.alone())).len() >= 3 {
            return false;
        }
        *budget -= 1;
        let mut next = *board;
        if next.play(atari.into()).is_err() || !rescues(&next, next.group(prey)).is_empty() {
            return false;
        }
        if next.play(escape.into()).is_err() {
            return true;
        }
        match next.liberties(next.group(prey)).len() {
            1 => true,
            2 => chase(&next, prey, budget).is_some(),
            _ => false,
        }
    })
}
