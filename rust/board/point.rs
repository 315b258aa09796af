//! Points, moves and their names.

use std::fmt;
use std::str::FromStr;

use super::Bitboard;

pub const SIZE: usize = 9;
pub const POINTS: usize = SIZE * SIZE;
pub(super) const COLUMNS: &str = "ABCDEFGHJ";

/// A point of the board: `row * 9 + column`, with row 0 at the top.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Point(pub(super) u8);

// The tables have a row for every seven-bit number, so that a look-up needs no bounds check.
static ALONE: [Bitboard; 128] = {
    let mut table = [Bitboard::EMPTY; 128];
    let mut index = 0;
    while index < POINTS {
        table[index] = Bitboard::from_bits(1 << index);
        index += 1;
    }
    table
};
static NEIGHBORS: [Bitboard; 128] = {
    let mut table = ALONE;
    let mut index = 0;
    while index < POINTS {
        table[index] = table[index].neighbors();
        index += 1;
    }
    table
};

static AROUND: [Bitboard; 128] = {
    let mut table = ALONE;
    let mut index = 0;
    while index < POINTS {
        let [a, b, c, d] = table[index].diagonal_shifts();
        let diagonals = a.bits() | b.bits() | c.bits() | d.bits();
        table[index] = Bitboard::from_bits(diagonals | NEIGHBORS[index].bits());
        index += 1;
    }
    table
};

impl Point {
    pub const fn new(index: usize) -> Option<Point> {
        if index < POINTS { Some(Point(index as u8)) } else { None }
    }

    pub const fn at(row: usize, column: usize) -> Point {
        assert!(row < SIZE && column < SIZE);
        Point((row * SIZE + column) as u8)
    }

    pub fn all() -> impl Iterator<Item = Point> {
        (0..POINTS as u8).map(Point)
    }

    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub const fn row(self) -> usize {
        self.index() / SIZE
    }

    #[inline]
    pub const fn column(self) -> usize {
        self.index() % SIZE
    }

    /// The set of this point alone.
    #[inline]
    pub fn alone(self) -> Bitboard {
        ALONE[self.index() & 127]
    }

    #[inline]
    pub fn neighbors(self) -> Bitboard {
        NEIGHBORS[self.index() & 127]
    }

    /// The neighbours and the diagonals.
    #[inline]
    pub fn around(self) -> Bitboard {
        AROUND[self.index() & 127]
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let column = char::from(COLUMNS.as_bytes()[self.column()]);
        write!(f, "{column}{}", SIZE - self.row())
    }
}

impl fmt::Debug for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A point to play, or a pass, which is number 81.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move(u8);

impl Move {
    pub const PASS: Move = Move(POINTS as u8);
    pub const COUNT: usize = POINTS + 1;

    #[inline]
    pub const fn new(index: usize) -> Option<Move> {
        if index < Move::COUNT { Some(Move(index as u8)) } else { None }
    }

    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub const fn byte(self) -> u8 {
        self.0
    }

    #[inline]
    pub const fn point(self) -> Option<Point> {
        Point::new(self.index())
    }
}

impl From<Point> for Move {
    #[inline]
    fn from(point: Point) -> Move {
        Move(point.0)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.point() {
            Some(point) => point.fmt(f),
            None => f.write_str("pass"),
        }
    }
}

/// Text that names no move. It holds the text's beginning, which is shown escaped.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a move: give a column A to J and a row 1 to 9, such as E5, or pass")]
pub struct NameError(String);

impl FromStr for Move {
    type Err = NameError;

    /// Reads names as people type them: in either case, with spaces, and `I` for `J`.
    fn from_str(text: &str) -> Result<Move, NameError> {
        let name = text.trim();
        if name.eq_ignore_ascii_case("pass") {
            return Ok(Move::PASS);
        }
        let mut letters = name.chars();
        let column = match letters.next().map(|letter| letter.to_ascii_uppercase()) {
            Some('I') => Some(SIZE - 1),
            letter => letter.and_then(|letter| COLUMNS.find(letter)),
        };
        match (column, letters.as_str().trim_start().as_bytes()) {
            (Some(column), &[digit @ b'1'..=b'9']) => {
                Ok(Point::at(usize::from(b'9' - digit), column).into())
            }
            _ => Err(NameError(name.chars().take(24).collect())),
        }
    }
}
