//! Quick games to the very end by a player who answers threats and leaves a seki alone.

use super::restraint::{can_wait, is_sound, is_sound_with, prepares};
use super::shape::{ELSEWHERE, dividers, is_bent_four, reply_weight, small_space};
use super::{after, replies};
use crate::board::{Bitboard, Board, Color, Move, Point};
use crate::random::Rng;

/// Enough to finish any game that is not caught in a cycle.
const MAX_RECORD_MOVES: usize = 200;

// How often each kind of move is looked for, out of 256. A rollout that always found the same
// answer would always make the same mistake.
const ANSWER_ATARI: u8 = 230;
const TAKE_VITAL_POINT: u8 = 245;
const FIGHT_FOR_LIBERTIES: u8 = 200;
const ESCAPE_ANYWHERE: u8 = 128;
const CAPTURE_ANYWHERE: u8 = 64;

pub struct Rollout<'a> {
    board: Board,
    last: Option<Point>,
    rng: &'a mut Rng,
}

impl<'a> Rollout<'a> {
    pub fn new(board: Board, last: Move, rng: &'a mut Rng) -> Rollout<'a> {
        Rollout { board, last: last.point(), rng }
    }

    /// Plays until both sides pass, and returns each side's area.
    #[inline]
    pub fn finish(mut self) -> [Bitboard; 2] {
        // It takes a third pass to stop, since some moves wait for the opponent to pass.
        let mut passes = 0;
        for _ in 0..MAX_RECORD_MOVES {
            self.last = self.choose();
            if self.last.is_none() && passes == 2 {
                break;
            }
            // A pass that waits out a ko ban is no offer to stop.
            passes = if self.last.is_none() && self.board.ko().is_none() { passes + 1 } else { 0 };
            self.board.play_legal(self.last.map_or(Move::PASS, Move::from));
        }
        self.areas()
    }

    fn choose(&mut self) -> Option<Point> {
        let dice = self.rng.next_u64().to_le_bytes();
        if let Some(last) = self.last {
            let board = &self.board;
            if dice[0] < ANSWER_ATARI
                && let Some(point) = self.rng.choose(replies::to_atari(board, last))
            {
                return Some(point);
            }
            if dice[1] < TAKE_VITAL_POINT
                && let Some(point) = self.rng.choose(replies::to_eye_space(board, last))
                && is_sound(board, point)
            {
                return Some(point);
            }
            if dice[2] < FIGHT_FOR_LIBERTIES
                && let Some(point) = self.rng.choose(replies::to_two_liberties(board, last))
            {
                return Some(point);
            }
            if let Some(point) = self.reply_by_shape(last) {
                return Some(point);
            }
        }
        let (board, us) = (&self.board, self.board.to_play());
        if dice[3] < ESCAPE_ANYWHERE || self.last.is_none() {
            let escapes = board.liberties(board.stones(us) & board.in_atari()).into_iter();
            let escapes = escapes.filter(|&point| after(board, us, point).1.len() > 2).collect();
            if let Some(point) = self.rng.choose(escapes) {
                return Some(point);
            }
        }
        if dice[4] < CAPTURE_ANYWHERE {
            let captures = board.liberties(board.stones(!us) & board.in_atari()) - board.ko_ban();
            if let Some(point) = self.rng.choose(captures) {
                return Some(point);
            }
        }
        self.anywhere()
    }

    /// Draws among the points around the last move by their shapes, or decides to play elsewhere.
    #[inline]
    fn reply_by_shape(&mut self, last: Point) -> Option<Point> {
        let board = &self.board;
        let mut replies = [(last, 0); 8];
        let mut total = 0;
        for (reply, point) in replies.iter_mut().zip(last.around() & board.empty()) {
            // Squaring favours the urgent shapes more than a strong player's taste for variety does.
            total += reply_weight(board, point).pow(2);
            *reply = (point, total);
        }
        let drawn = self.rng.below(total + ELSEWHERE.pow(2) / 4);
        if drawn >= total {
            return None;
        }
        let &(point, _) = replies.iter().find(|&&(_, bound)| drawn < bound)?;
        let is_good = (point.neighbors() & board.empty()).has_several()
            || (board.ko() != Some(point)
                && !point.neighbors().is_within(board.stones(board.to_play()))
                && {
                    let (group, liberties) = after(board, board.to_play(), point);
                    liberties.has_several()
                        && is_sound_with(board, point, group, liberties)
                        && !can_wait(board, point, group, liberties)
                        && self.in_own_eye_space(point).is_none()
                });
        is_good.then_some(point)
    }

    /// Any sound move. Even a false eye is filled only at need, since a seki may rest on it.
    #[inline]
    fn anywhere(&mut self) -> Option<Point> {
        let (board, us) = (&self.board, self.board.to_play());
        let (empty, own) = (board.empty(), board.stones(us));
        let mut candidates =
            board.legal_points() - (board.enclosed(us) - (own & board.in_atari()).neighbors());
        let mut waiting = None;
        while let Some(point) = self.rng.choose(candidates) {
            if let Some(space) = self.in_own_eye_space(point) {
                if let Some(vital) = self.rng.choose(dividers(space, space)) {
                    return Some(vital);
                }
                candidates -= space;
                continue;
            }
            let open = point.neighbors() & empty;
            if open.has_several() {
                return Some(point);
            }
            // One step further out, the stone makes an eye of this point instead of filling it.
            if let Some(next) = open.first()
                && (point.neighbors() - open).is_within(own)
                && after(board, us, next).1.has_several()
            {
                return Some(next);
            }
            let (group, liberties) = after(board, us, point);
            if is_sound_with(board, point, group, liberties) {
                if !can_wait(board, point, group, liberties) {
                    return Some(point);
                }
                waiting = Some(point);
            } else if liberties.len() == 1
                && let Some(liberty) = liberties.first()
                && prepares(board, point, liberty)
            {
                return Some(liberty);
            }
            candidates -= point.alone();
        }
        waiting.filter(|_| self.last.is_none())
    }

    /// The small eye space of several empty points that the mover encloses around `point`.
    #[inline]
    fn in_own_eye_space(&self, point: Point) -> Option<Bitboard> {
        let (own, theirs) =
            (self.board.stones(self.board.to_play()), self.board.stones(!self.board.to_play()));
        if point.neighbors().meets(theirs) || !point.neighbors().meets(own) {
            return None;
        }
        small_space(!own, point).ok().filter(|space| space.has_several() && !space.meets(theirs))
    }

    fn areas(&self) -> [Bitboard; 2] {
        let board = &self.board;
        let mut stones = Color::BOTH.map(|color| board.stones(color));
        let shared = board.liberties(stones[0]) & stones[1].neighbors();
        if !shared.is_empty() {
            for color in Color::BOTH {
                stones[!color] -= killed_by_bent_four(board, color, shared);
            }
        }
        let open = !(stones[0] | stones[1]);
        let [black, white] = stones.map(|stones| open.connected_to(stones.neighbors()));
        [stones[0] | (black - white), stones[1] | (white - black)]
    }
}

/// The opposing stones around three of `color`'s that can become a bent four in the corner. The
/// position looks like a seki, but only the attacker can start its ko, and may wait until no ko
/// threat is left.
fn killed_by_bent_four(board: &Board, color: Color, shared: Bitboard) -> Bitboard {
    let kills = |three: Bitboard| {
        let liberties = three.border() & board.empty();
        let wall = board.stones(!color).connected_to(three.neighbors());
        let bends = liberties.into_iter().any(|point| is_bent_four(three | point.alone()));
        (bends && liberties.len() == 2 && board.liberties(wall) - three == liberties)
            .then_some(wall)
    };
    // The corner itself may still be open between two of them.
    let corners = board.enclosed(color) - board.eyes(color);
    (board.stones(color) | corners).parts_at(shared.neighbors()).filter_map(kills).collect()
}
