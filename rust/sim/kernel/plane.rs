//! One fact about each point of every lane's board.

use super::word::{Word, number_in};
use crate::board::{Bitboard, SIZE};

pub type Row<W> = [W; SIZE];
/// A word for each point, by row and column.
pub type Plane<W> = [Row<W>; SIZE];

pub const fn empty<W: Word>() -> Plane<W> {
    [[W::NONE; SIZE]; SIZE]
}

/// The lines on either side of line `i`. At the edge the one neighbour stands for both, which
/// suits liberties and eyes alike: a single opposing diagonal then counts as two.
#[inline(always)]
pub const fn beside(i: usize) -> (usize, usize) {
    (if i == 0 { 1 } else { i - 1 }, if i == SIZE - 1 { SIZE - 2 } else { i + 1 })
}

/// A loop over the columns that is certainly unrolled, so that [`beside`] costs nothing.
macro_rules! for_each_column {
    (|$column:ident| $body:block) => {
        for_each_column!($column $body 0 1 2 3 4 5 6 7 8)
    };
    ($column:ident $body:block $($value:literal)*) => {$({
        let $column: usize = $value;
        $body
    })*};
}
pub(super) use for_each_column;

/// Makes `plane` hold just `points` in each of `lanes`.
#[inline(always)]
pub fn load<W: Word>(plane: &mut Plane<W>, lanes: W, points: Bitboard) {
    let plane = plane.as_flattened_mut();
    if points == Bitboard::FULL {
        for word in plane {
            *word = *word | lanes;
        }
        return;
    }
    for word in &mut *plane {
        *word = *word & !lanes;
    }
    for point in points {
        plane[point.index()] = plane[point.index()] | lanes;
    }
}

/// The points that `plane` holds in `lane`.
#[inline(always)]
pub fn read<W: Word>(plane: &Plane<W>, lane: usize) -> Bitboard {
    Bitboard::from_bits(number_in(plane.as_flattened(), lane))
}
