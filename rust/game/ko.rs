//! What a ko rule forbids beyond [`Board::ko`]. The history, the batch and the trees all ask here.

use super::stones::may_repeat;
use super::{Stones, stones_of};
use crate::board::{Bitboard, Board, Color, Move, Point};

/// Which earlier positions a stone may not bring back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ko {
    /// Only the one before the opponent's last move, which a [`Board`] knows by itself.
    Simple,
    /// Any.
    Positional,
    /// Any that had the same side to move.
    Situational,
}

/// A ko rule, and what it must remember of a game. Simple ko needs nothing, and costs nothing.
#[derive(Clone, Default, PartialEq)]
pub struct Superko(Option<Box<Seen>>);

#[derive(Clone, PartialEq)]
struct Seen {
    ko: Ko,
    /// The stones and the side to move, from the start up to the present position.
    positions: Vec<(Stones, Color)>,
    lost: Lost,
    /// What the rule forbids in the present position.
    banned: Bitboard,
}

impl Superko {
    /// For a game that has gone through these `boards`.
    pub fn new<'a>(ko: Ko, boards: impl IntoIterator<Item = &'a Board>) -> Superko {
        if ko == Ko::Simple {
            return Superko(None);
        }
        let (positions, lost, banned) = Default::default();
        let mut seen = Seen { ko, positions, lost, banned };
        boards.into_iter().for_each(|board| seen.push(board));
        Superko(Some(Box::new(seen)))
    }

    /// Becomes a copy of `other`, in the memory that it has.
    #[inline]
    pub fn reset_to(&mut self, other: &Superko) {
        if let (Some(own), Some(seen)) = (&mut self.0, &other.0) {
            own.positions.clone_from(&seen.positions);
            (own.ko, own.lost, own.banned) = (seen.ko, seen.lost, seen.banned);
        } else {
            *self = other.clone();
        }
    }

    pub fn ko(&self) -> Ko {
        self.0.as_ref().map_or(Ko::Simple, |seen| seen.ko)
    }

    /// Makes `board`, which a stone or a pass has led to, the present position.
    #[inline]
    pub fn push(&mut self, board: &Board) {
        if let Some(seen) = &mut self.0 {
            seen.push(board);
        }
    }

    /// Goes back to the position `before` the present one.
    pub fn pop(&mut self, before: &Board) {
        if let Some(seen) = &mut self.0 {
            seen.positions.pop();
            seen.banned = seen.banned_at(before, []);
        }
    }

    /// The points that superko alone forbids in the present position.
    #[inline]
    pub fn banned(&self) -> Bitboard {
        self.0.as_ref().map_or(Bitboard::EMPTY, |seen| seen.banned)
    }

    /// The same on any `board`, if the game went on to it by way of the boards in `path`.
    #[inline]
    pub fn banned_at<'a>(
        &self,
        board: &Board,
        path: impl IntoIterator<Item = &'a Board>,
    ) -> Bitboard {
        self.0.as_ref().map_or(Bitboard::EMPTY, |seen| seen.banned_at(board, path))
    }

    /// Whether the rule may forbid a point at some turn, if these moves follow, which are legal
    /// under simple ko. It is rarely true without cause, and much quicker than a `push` for each.
    #[inline]
    pub fn may_ban(&self, moves: impl ExactSizeIterator<Item = Move>) -> bool {
        self.0
            .as_ref()
            .is_some_and(|seen| !seen.banned.is_empty() || may_repeat(&seen.positions, moves))
    }

    /// Whether this is the game of `earlier` under the same rule, so that its tree's bans hold.
    pub fn continues(&self, earlier: &Superko) -> bool {
        let both = self.0.as_ref().zip(earlier.0.as_ref());
        self.ko() == earlier.ko()
            && both.is_none_or(|(now, then)| now.positions.starts_with(&then.positions))
    }
}

impl Seen {
    fn push(&mut self, board: &Board) {
        let stones = stones_of(board);
        if let Some((before, _)) = self.positions.last() {
            self.lost.add(before, &stones);
        }
        // A stone can bring a position back only on a point where its colour has lost one.
        let may_repeat = self.lost.0[board.to_play()].meets(board.legal_points());
        self.banned = if may_repeat { self.banned_at(board, []) } else { Bitboard::EMPTY };
        self.positions.push((stones, board.to_play()));
    }

    fn banned_at<'a>(&self, board: &Board, path: impl IntoIterator<Item = &'a Board>) -> Bitboard {
        let (us, is_recent) = (board.to_play(), self.lost.is_recent(board));
        let recent =
            self.positions.iter().rev().copied().take_while(|(stones, _)| is_recent(stones));
        (path.into_iter().map(|board| (stones_of(board), board.to_play())).chain(recent))
            .filter(|&(_, to_play)| self.ko == Ko::Positional || to_play != us)
            .filter_map(|(stones, _)| bringing_back(stones, board))
            .collect()
    }
}

/// At least the points on which each colour has lost a stone.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Lost(Stones);

impl Lost {
    #[inline]
    pub fn add(&mut self, before: &Stones, after: &Stones) {
        self.0 = Color::BOTH.map(|color| self.0[color] | (before[color] - after[color]));
    }

    /// Whether a move on `board` could bring back these stones, or any before them.
    ///
    /// A stone that the next move cannot capture, on a point where its colour never lost one, is
    /// missing from every position before it was played. So the last few are mostly enough.
    pub fn is_recent(&self, board: &Board) -> impl Fn(&Stones) -> bool + use<> {
        let us = board.to_play();
        let ours = board.stones(us) - self.0[us];
        let theirs = board.stones(!us) - self.0[!us] - board.in_atari();
        move |stones| ours.is_within(stones[us]) && theirs.is_within(stones[!us])
    }
}

/// The legal point on `board` at which a stone would leave exactly these `stones`.
#[inline]
pub(super) fn bringing_back(stones: Stones, board: &Board) -> Option<Point> {
    let us = board.to_play();
    let added = stones[us] ^ board.stones(us);
    if added.has_several() || !added.meets(board.empty()) {
        return None;
    }
    let (point, mut next) = (added.first()?, *board);
    (next.play(point.into()).is_ok() && stones_of(&next) == stones).then_some(point)
}
