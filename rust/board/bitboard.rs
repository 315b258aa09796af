use std::fmt;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, Not, Sub, SubAssign};

use super::{POINTS, Point, SIZE};

/// A set of points: bit `i` is point `i`. It iterates in ascending order.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bitboard(u128);

const ALL: u128 = (1 << POINTS) - 1;
const TOP: u128 = (1 << SIZE) - 1;
const BOTTOM: u128 = TOP << (POINTS - SIZE);
const LEFT: u128 = ALL / TOP;
const RIGHT: u128 = LEFT << (SIZE - 1);

impl Bitboard {
    pub const EMPTY: Bitboard = Bitboard(0);
    pub const FULL: Bitboard = Bitboard(ALL);
    /// The first line, all round.
    pub const EDGE: Bitboard = Bitboard(TOP | BOTTOM | LEFT | RIGHT);
    /// The bytes that hold a set, lowest point first.
    pub const BYTES: usize = POINTS.div_ceil(8);

    /// Bits past the last point are dropped.
    #[inline]
    pub const fn from_bits(bits: u128) -> Bitboard {
        Bitboard(bits & ALL)
    }

    #[inline]
    pub const fn bits(self) -> u128 {
        self.0
    }

    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub const fn len(self) -> u32 {
        self.0.count_ones()
    }

    /// Whether it holds two points or more.
    #[inline]
    pub const fn has_several(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    #[inline]
    pub fn contains(self, point: Point) -> bool {
        self.meets(point.alone())
    }

    #[inline]
    pub const fn meets(self, other: Bitboard) -> bool {
        self.0 & other.0 != 0
    }

    #[inline]
    pub const fn is_within(self, other: Bitboard) -> bool {
        self.0 & !other.0 == 0
    }

    #[inline]
    pub const fn first(self) -> Option<Point> {
        if self.is_empty() { None } else { Some(Point(self.0.trailing_zeros() as u8)) }
    }

    /// The point that has `rank` points of the set before it. `rank` must be below `len()`.
    #[inline]
    pub fn nth(self, mut rank: u32) -> Point {
        debug_assert!(rank < self.len());
        let low = self.0 as u64;
        let high = rank >= low.count_ones();
        let mut bits = if high { (self.0 >> 64) as u64 } else { low };
        let mut index = 64 * u32::from(high);
        rank -= low.count_ones() * u32::from(high);
        for width in [32, 16, 8, 4, 2, 1] {
            let below = (bits & ((1 << width) - 1)).count_ones();
            let skip = u32::from(rank >= below).wrapping_neg();
            rank -= below & skip;
            index += width & skip;
            bits >>= width & skip;
        }
        Point(index as u8)
    }

    /// Every point moved one step up, down, left and right.
    #[inline]
    pub const fn shifts(self) -> [Bitboard; 4] {
        [
            Bitboard(self.0 >> SIZE),
            Bitboard((self.0 << SIZE) & ALL),
            Bitboard((self.0 >> 1) & !RIGHT),
            Bitboard((self.0 << 1) & (ALL & !LEFT)),
        ]
    }

    /// Every point moved one step along each diagonal.
    #[inline]
    pub const fn diagonal_shifts(self) -> [Bitboard; 4] {
        let [_, _, left, right] = self.shifts();
        let ([a, b, ..], [c, d, ..]) = (left.shifts(), right.shifts());
        [a, b, c, d]
    }

    /// The points next to a point of the set, which may be in the set themselves.
    #[inline]
    pub const fn neighbors(self) -> Bitboard {
        let [up, down, left, right] = self.shifts();
        Bitboard(up.0 | down.0 | left.0 | right.0)
    }

    /// The points next to two or more points of the set.
    #[inline]
    pub fn between(self) -> Bitboard {
        Bitboard::in_several(self.shifts())
    }

    /// The points at which these stones would make an opposing eye false: they hold two of its
    /// diagonals, or one on the edge.
    #[inline]
    pub fn false_eyes(self) -> Bitboard {
        let [a, b, c, d] = self.diagonal_shifts();
        Bitboard::in_several([a, b, c, d]) | ((a | b | c | d) & Bitboard::EDGE)
    }

    #[inline]
    fn in_several([a, b, c, d]: [Bitboard; 4]) -> Bitboard {
        (a & b) | (c & d) | ((a | b) & (c | d))
    }

    /// The points next to the set and outside it.
    #[inline]
    pub fn border(self) -> Bitboard {
        self.neighbors() - self
    }

    /// The connected parts of the set that hold a point of `seeds`.
    #[inline]
    pub fn connected_to(self, seeds: Bitboard) -> Bitboard {
        let mut reached = seeds & self;
        loop {
            let grown = (reached | reached.neighbors()) & self;
            if grown == reached {
                return reached;
            }
            reached = grown;
        }
    }

    /// Each connected part of the set that holds a point of `seeds`.
    #[inline]
    pub fn parts_at(self, seeds: Bitboard) -> impl Iterator<Item = Bitboard> {
        let mut seeds = seeds & self;
        std::iter::from_fn(move || {
            let part = self.connected_to(seeds.first()?.alone());
            seeds -= part;
            Some(part)
        })
    }

    /// Each connected part: the groups of a set of stones, the regions of a set of empty points.
    #[inline]
    pub fn parts(self) -> impl Iterator<Item = Bitboard> {
        self.parts_at(self)
    }

    #[inline]
    pub fn to_bytes(self) -> [u8; Bitboard::BYTES] {
        let bytes = self.0.to_le_bytes();
        std::array::from_fn(|index| bytes[index])
    }

    #[inline]
    pub fn from_bytes(bytes: [u8; Bitboard::BYTES]) -> Bitboard {
        Bitboard::from_bits(bytes.iter().rfold(0, |bits, &byte| bits << 8 | u128::from(byte)))
    }

    /// Writes a 1 for each point of the set and a 0 for every other.
    #[inline]
    pub fn write_plane(self, plane: &mut [u8; POINTS]) {
        static SPREAD: [[u8; 8]; 256] = {
            let mut table = [[0; 8]; 256];
            let mut cell = 0;
            while cell < 256 * 8 {
                table[cell / 8][cell % 8] = (((cell / 8) >> (cell % 8)) & 1) as u8;
                cell += 1;
            }
            table
        };
        let bytes = self.0.to_le_bytes();
        for (eight, byte) in plane.as_chunks_mut().0.iter_mut().zip(bytes) {
            *eight = SPREAD[usize::from(byte)];
        }
        plane[POINTS - 1] = bytes[Bitboard::BYTES - 1];
    }
}

macro_rules! set_operator {
    ($trait:ident, $method:ident, |$a:ident, $b:ident| $bits:expr $(, $assign_trait:ident, $assign:ident)?) => {
        impl $trait for Bitboard {
            type Output = Bitboard;

            #[inline]
            fn $method(self, other: Bitboard) -> Bitboard {
                let ($a, $b) = (self.0, other.0);
                Bitboard($bits)
            }
        }

        $(impl $assign_trait for Bitboard {
            #[inline]
            fn $assign(&mut self, other: Bitboard) {
                *self = $trait::$method(*self, other);
            }
        })?
    };
}

set_operator!(BitAnd, bitand, |a, b| a & b, BitAndAssign, bitand_assign);
set_operator!(BitOr, bitor, |a, b| a | b, BitOrAssign, bitor_assign);
set_operator!(Sub, sub, |a, b| a & !b, SubAssign, sub_assign);
set_operator!(BitXor, bitxor, |a, b| a ^ b);

impl Not for Bitboard {
    type Output = Bitboard;

    #[inline]
    fn not(self) -> Bitboard {
        Bitboard(self.0 ^ ALL)
    }
}

/// The points of a [`Bitboard`].
pub struct Points(Bitboard);

impl Iterator for Points {
    type Item = Point;

    #[inline]
    fn next(&mut self) -> Option<Point> {
        let point = self.0.first()?;
        self.0.0 &= self.0.0 - 1;
        Some(point)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.len() as usize, Some(self.0.len() as usize))
    }
}

impl ExactSizeIterator for Points {}

impl IntoIterator for Bitboard {
    type Item = Point;
    type IntoIter = Points;

    #[inline]
    fn into_iter(self) -> Points {
        Points(self)
    }
}

impl FromIterator<Bitboard> for Bitboard {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Bitboard>>(sets: I) -> Bitboard {
        sets.into_iter().fold(Bitboard::EMPTY, BitOr::bitor)
    }
}

impl FromIterator<Point> for Bitboard {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Point>>(points: I) -> Bitboard {
        points.into_iter().map(Point::alone).collect()
    }
}

impl fmt::Debug for Bitboard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(*self).finish()
    }
}
