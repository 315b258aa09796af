use super::{Bitboard, Board, Move, POINTS, Point, SIZE};

/// One of the board's eight symmetries: `k % 4` quarter turns anticlockwise, then a flip from left
/// to right if `k >= 4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry(u8);

/// Where each symmetry takes each point.
static IMAGES: [[Point; POINTS]; 8] = {
    let mut images = [[Point::at(0, 0); POINTS]; 8];
    let mut entry = 0;
    while entry < 8 * POINTS {
        let (k, index) = (entry / POINTS, entry % POINTS);
        let (row, column, last) = (index / SIZE, index % SIZE, SIZE - 1);
        let (row, column) = match k % 4 {
            0 => (row, column),
            1 => (last - column, row),
            2 => (last - row, last - column),
            _ => (column, last - row),
        };
        images[k][index] = Point::at(row, if k < 4 { column } else { last - column });
        entry += 1;
    }
    images
};

impl Symmetry {
    pub const IDENTITY: Symmetry = Symmetry(0);

    pub fn new(k: usize) -> Option<Symmetry> {
        (k < 8).then_some(Symmetry(k as u8))
    }

    pub fn all() -> impl Iterator<Item = Symmetry> {
        (0..8).map(Symmetry)
    }

    /// The first symmetry that takes a board to the one form that stands for all eight.
    pub fn canonical(board: &Board) -> Symmetry {
        let form = |symmetry: &Symmetry| {
            let turned = symmetry.board(board);
            (turned.stones, turned.ko)
        };
        Symmetry::all().min_by_key(form).expect("there are eight")
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    #[inline]
    pub fn point(self, point: Point) -> Point {
        IMAGES[usize::from(self.0)][point.index()]
    }

    #[inline]
    pub fn mv(self, mv: Move) -> Move {
        mv.point().map_or(mv, |point| self.point(point).into())
    }

    pub fn set(self, set: Bitboard) -> Bitboard {
        set.into_iter().map(|point| self.point(point)).collect()
    }

    pub fn board(self, board: &Board) -> Board {
        Board {
            stones: board.stones.map(|stones| self.set(stones)),
            atari: self.set(board.atari),
            ko: board.ko.map(|point| self.point(point)),
            ..*board
        }
    }
}
