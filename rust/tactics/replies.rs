//! Answers to the opponent's last move. Each function gives the moves to draw among.

use super::shape::{dividers, small_space};
use super::{after, ladder_atari, rescues};
use crate::board::{Bitboard, Board, Point};

/// Saves a group that `last` put in atari, or takes `last` if that is in atari.
#[inline]
pub fn to_atari(board: &Board, last: Point) -> Bitboard {
    let (us, atari) = (board.to_play(), board.in_atari());
    if !(last.neighbors() | last.alone()).meets(atari) {
        return Bitboard::EMPTY;
    }
    let threatened = (board.stones(us) & atari).connected_to(last.neighbors());
    let captives = (board.stones(!us) & atari).connected_to(threatened.neighbors() | last.alone());
    // A lone stone that captures may be in atari, as in a ko. A larger group would be snapped back.
    let holds = |&point: &Point| {
        !point.neighbors().meets(board.stones(us)) || after(board, us, point).1.has_several()
    };
    let captures: Bitboard =
        (board.liberties(captives) - board.ko_ban()).into_iter().filter(holds).collect();
    if !captures.is_empty() {
        return captures;
    }
    let gets_away = |&point: &Point| match after(board, us, point).1.len() {
        0 | 1 => false,
        2 => {
            let mut next = *board;
            next.play_legal(point.into());
            ladder_atari(&next, point).is_none()
        }
        _ => true,
    };
    board.liberties(threatened).into_iter().filter(gets_away).collect()
}

/// Takes the vital point of a small eye space that `last` has shaped or entered.
#[inline]
pub fn to_eye_space(board: &Board, last: Point) -> Bitboard {
    let (us, empty) = (board.to_play(), board.empty());
    let (own, theirs) = (board.stones(us), board.stones(!us));
    let mut vital = Bitboard::EMPTY;
    if last.around().meets(own)
        && let Ok(space) = small_space(!own, last)
    {
        vital = dividers(space, space & empty);
    }
    // A stone that stands alone encloses nothing.
    let mut seeds =
        if last.around().meets(theirs) { last.neighbors() - theirs } else { Bitboard::EMPTY };
    while let Some(seed) = seeds.first() {
        let space =
            small_space(!theirs, seed).inspect(|&space| vital |= dividers(space, space & empty));
        seeds -= space.unwrap_or_else(|seen| seen);
    }
    if vital.is_empty() { vital } else { vital - board.eyes(us) - board.ko_ban() }
}

/// Where `last` left a group with two liberties, gains more or attacks in turn.
#[inline]
pub fn to_two_liberties(board: &Board, last: Point) -> Bitboard {
    let us = board.to_play();
    let (own, theirs) = (board.stones(us) - board.in_atari(), board.stones(!us) - board.in_atari());
    let mut moves = Bitboard::EMPTY;
    for (_, liberties) in with_two_liberties(board, theirs, last.alone()) {
        moves |= ataris(board, liberties);
    }
    for (group, liberties) in with_two_liberties(board, own, last.neighbors()) {
        moves |=
            liberties.into_iter().filter(|&point| after(board, us, point).1.len() > 2).collect();
        moves |= rescues(board, group);
        for (_, liberties) in with_two_liberties(board, theirs, group.neighbors()) {
            moves |= ataris(board, liberties);
        }
    }
    if moves.is_empty() { moves } else { moves - board.eyes(us) - board.ko_ban() }
}

/// Those groups among `stones` that hold one of `seeds` and have two liberties, with the liberties.
/// None of `stones` may be in atari.
#[inline]
fn with_two_liberties(
    board: &Board,
    stones: Bitboard,
    seeds: Bitboard,
) -> impl Iterator<Item = (Bitboard, Bitboard)> {
    let (mut seeds, empty) = (seeds & stones, board.empty());
    std::iter::from_fn(move || {
        loop {
            let seed = seeds.first()?;
            let (mut group, mut beside) = (seed.alone(), seed.neighbors());
            loop {
                let grown = group | (beside & stones);
                seeds -= grown;
                if (beside & empty).len() > 2 {
                    break;
                } else if grown == group {
                    return Some((group, beside & empty));
                }
                (group, beside) = (grown, grown.neighbors());
            }
        }
    })
}

/// The safe ataris on an opposing group with these two liberties, from which it gains little by
/// running.
fn ataris(board: &Board, liberties: Bitboard) -> Bitboard {
    let us = board.to_play();
    let is_good = |&point: &Point| {
        let runs_far = |escape: Point| (after(board, !us, escape).1 - point.alone()).len() > 3;
        ((point.neighbors() & board.empty()).has_several()
            || after(board, us, point).1.has_several())
            && !(liberties - point.alone()).into_iter().any(runs_far)
    };
    liberties.into_iter().filter(is_good).collect()
}
