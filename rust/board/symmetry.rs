use super::{Bitboard, Board, Move, Point, SIZE};

/// One of the board's eight symmetries: `k % 4` quarter turns anticlockwise, then a flip from left
/// to right if `k >= 4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry(u8);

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

    pub fn point(self, point: Point) -> Point {
        let (mut row, mut column) = (point.row(), point.column());
        for _ in 0..self.0 % 4 {
            (row, column) = (SIZE - 1 - column, row);
        }
        Point::at(row, if self.0 < 4 { column } else { SIZE - 1 - column })
    }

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
