//! The moves that a rollout must not play, or it would break a seki.

use super::{LARGEST_KILLING_SHAPE, after, is_killing_shape};
use crate::board::{Bitboard, Board, Point};

/// Whether the side to move can play the empty `point` without throwing a group away.
#[inline]
pub fn is_sound(board: &Board, point: Point) -> bool {
    (point.neighbors() & board.empty()).has_several() || {
        let (group, liberties) = after(board, board.to_play(), point);
        is_sound_with(board, point, group, liberties)
    }
}

/// [`is_sound`], given what [`after`] says of the move.
#[inline]
pub fn is_sound_with(board: &Board, point: Point, group: Bitboard, liberties: Bitboard) -> bool {
    match liberties.len() {
        0 => false,
        1 => is_sacrifice(board, point, group, liberties),
        2 => group.len() <= LARGEST_KILLING_SHAPE || !is_idle(board, point),
        _ => true,
    }
}

/// Whether a move neither connects, nor answers or makes an atari. Then it is no reason for a large
/// group to go down to two liberties, which is how a seki with a third one is lost.
fn is_idle(board: &Board, point: Point) -> bool {
    let mut opponents = board.stones(!board.to_play()).parts_at(point.neighbors());
    !point.neighbors().meets(board.in_atari())
        && !connects(board, point)
        && opponents.all(|group| board.liberties(group).len() > 2)
}

fn connects(board: &Board, point: Point) -> bool {
    let own = board.stones(board.to_play());
    let beside = point.neighbors() & own;
    beside.first().is_some_and(|first| {
        beside.has_several() && !beside.is_within(own.connected_to(first.alone()))
    })
}

/// Whether a move fills a liberty that a group short of eyes and of liberties shares with an
/// opposing one. In a race that comes last, and it may turn out to be a seki.
#[inline]
pub fn can_wait(board: &Board, point: Point, group: Bitboard, liberties: Bitboard) -> bool {
    let us = board.to_play();
    (2..=4).contains(&liberties.len())
        && group.len() >= 4
        && !point.neighbors().meets(board.in_atari())
        && !(liberties & board.enclosed(us)).has_several()
        && !connects(board, point)
        && board.stones(!us).parts_at(point.neighbors()).any(|theirs| {
            let liberties = board.liberties(theirs);
            // An atari that wins the race does not wait, unless the prize is a single eye.
            (liberties.len() > 2 || is_killing_shape(theirs))
                && liberties.len() <= 5
                && !(liberties & board.enclosed(!us)).has_several()
        })
}

/// Whether a move that leaves its `group` one liberty can be of use: a capture, a throw-in, or a
/// killing shape inside a group that has no other eye.
fn is_sacrifice(board: &Board, point: Point, group: Bitboard, liberty: Bitboard) -> bool {
    let us = board.to_play();
    let theirs = board.stones(!us);
    if point.neighbors().meets(theirs & board.in_atari()) {
        return true;
    }
    // A last liberty that the opponent does not touch is the group's own eye.
    if !liberty.neighbors().meets(theirs) || !is_killing_shape(group) {
        return false;
    }
    !group.has_several() || {
        let elsewhere = board.liberties(theirs.connected_to(group.neighbors())) - liberty - group;
        elsewhere.is_within((board.stones(us) - group).neighbors())
    }
}

/// For a move on `point` that would leave only `liberty`, whether to play there first.
#[inline]
pub fn prepares(board: &Board, point: Point, liberty: Point) -> bool {
    let us = board.to_play();
    let eyes = board.eyes(us);
    if eyes.contains(liberty) || !board.legal_points().contains(liberty) {
        return false;
    }
    // It may take several connections, each of which gains nothing alone.
    let false_eyes = board.enclosed(us) - eyes;
    after(board, us, liberty).1.len() > 2
        || false_eyes.contains(liberty) && {
            let joined =
                (board.stones(us) | false_eyes | point.alone()).connected_to(point.alone());
            (joined.border() & board.empty()).has_several()
        }
}
