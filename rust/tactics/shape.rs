//! Shapes of stones and of eyes.

use crate::board::{Bitboard, Board, POINTS, Point, SIZE};

/// The weight of not replying, on the scale of [`reply_weight`].
pub const ELSEWHERE: u32 = 32;

/// Learned by `training/judge/rollouts/replies.py`.
static REPLIES: &[u8; 1 << 16] = include_bytes!("replies.bin");

/// Which of the eight points around each point lie off the board.
static OFF_BOARD: [u8; POINTS] = {
    let mut table = [0; POINTS];
    let mut i = 0;
    while i < POINTS {
        let sides = [0b0000_0111, 0b1110_0000, 0b0010_1001, 0b1001_0100];
        table[i] = (sides[0] * (i < SIZE) as u8)
            | (sides[1] * (i >= POINTS - SIZE) as u8)
            | (sides[2] * (i % SIZE == 0) as u8)
            | (sides[3] * (i % SIZE == SIZE - 1) as u8);
        i += 1;
    }
    table
};

/// The eight points around `point` in reading order: the mover's stones in the low byte, the
/// opponent's in the high one, and both bits for a point off the board.
#[inline]
fn shape_at(board: &Board, point: Point) -> u16 {
    let ring = |stones: Bitboard| {
        let window = ((stones.bits() << (SIZE + 1)) >> point.index()) as u32;
        let ring = (window & 7) | (window >> 6 & 8) | (window >> 7 & 16) | (window >> 13 & 0xe0);
        ring as u8 | OFF_BOARD[point.index()]
    };
    let us = board.to_play();
    u16::from_le_bytes([ring(board.stones(us)), ring(board.stones(!us))])
}

/// How urgent the shape makes `point` as a reply to a move beside it.
#[inline]
pub fn reply_weight(board: &Board, point: Point) -> u32 {
    REPLIES[usize::from(shape_at(board, point))].into()
}

/// The part of `inside` that holds `seed`, if it is small enough for one move to decide how many
/// eyes it makes. Otherwise the error is as much of it as was looked at.
#[inline]
pub fn small_space(inside: Bitboard, seed: Point) -> Result<Bitboard, Bitboard> {
    let mut space = seed.alone() | (seed.neighbors() & inside);
    loop {
        let grown = space | (space.neighbors() & inside);
        if grown.len() > LARGEST_KILLING_SHAPE {
            return Err(grown);
        } else if grown == space {
            return Ok(space);
        }
        space = grown;
    }
}

/// Those of the `open` points of an eye space that divide it, and have the most neighbours in it.
#[inline]
pub fn dividers(space: Bitboard, open: Bitboard) -> Bitboard {
    let (mut best, mut most) = (Bitboard::EMPTY, 2);
    if space.len() < 3 {
        return best;
    }
    for point in open {
        let (beside, rest) = (point.neighbors() & space, space - point.alone());
        if beside.len() >= most
            && (beside.len() > 2 || rest.connected_to(beside.nth(0).alone()) != rest)
        {
            best = if beside.len() > most { point.alone() } else { best | point.alone() };
            most = beside.len();
        }
    }
    best
}

/// An eye space of more points always makes two eyes.
pub const LARGEST_KILLING_SHAPE: u32 = 6;

/// Whether an eye space of this shape makes only one eye when the attacker moves first.
pub fn is_killing_shape(space: Bitboard) -> bool {
    // One point touches every other, but for the far corner of a single square of four.
    let size = space.len();
    size <= 3
        || size <= LARGEST_KILLING_SHAPE && {
            let needed = size - 1 - u32::from(squares(space) == 1);
            space.into_iter().any(|point| (point.neighbors() & space).len() == needed)
        }
}

/// Whether these four points run three along one edge from a corner and one along the other.
pub fn is_bent_four(space: Bitboard) -> bool {
    let is_corner =
        |point: Point| point.neighbors().len() == 2 && point.neighbors().is_within(space);
    space.len() == 4 && space.is_within(Bitboard::EDGE) && space.into_iter().any(is_corner)
}

fn squares(points: Bitboard) -> u32 {
    let pairs = points & points.shifts()[0];
    (pairs & pairs.shifts()[2]).len()
}
