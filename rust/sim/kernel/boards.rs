//! A board in every lane, and one try at a move on all of them.

use super::flood::{Walls, find_airless};
use super::pick::Pick;
use super::plane::{self, Plane, beside, for_each_column};
use super::word::{Word, all_three, logic, or_both};
use crate::board::{Bitboard, Board, Color, POINTS, SIZE};

/// Stones are the mover's or opposing, so lanes need not agree on the colour to play.
// In this order no two planes are a multiple of 4 KiB apart, which would delay their loads.
#[repr(C)]
pub struct Boards<W> {
    stones: Plane<W>,
    opposing: Plane<W>,
    /// The points that the mover may still try this turn.
    candidates: Plane<W>,
    /// Within a step, first the airless stones and then the next mover's. The two share a plane so
    /// that 512 lanes fit the first cache.
    scratch: Plane<W>,
    walls: Walls<W>,
    pub black_to_play: W,
}

/// A column next to a possible eye.
#[derive(Clone, Copy)]
struct Flank<W> {
    /// The eye's neighbour is the mover's stone, and at most one of the two diagonals is opposing.
    holds: W,
    has_opposing_diagonal: W,
}

impl<W: Word> Boards<W> {
    pub const EMPTY: Self = Boards {
        stones: plane::empty(),
        opposing: plane::empty(),
        candidates: plane::empty(),
        scratch: plane::empty(),
        walls: Walls::NONE,
        black_to_play: W::NONE,
    };

    /// Sets up `board`, with its `candidates`, in each of `lanes`.
    #[inline(always)]
    pub fn load(&mut self, lanes: W, board: &Board, candidates: Bitboard) {
        plane::load(&mut self.stones, lanes, board.occupied());
        plane::load(&mut self.opposing, lanes, board.stones(!board.to_play()));
        plane::load(&mut self.candidates, lanes, candidates);
        self.black_to_play = self.black_to_play.with(lanes, board.to_play() == Color::Black);
    }

    /// A lane's board and candidates. The board has no prisoners, and only the candidates show a ko.
    pub fn read(&self, lane: usize) -> (Board, Bitboard) {
        let opposing = plane::read(&self.opposing, lane);
        let own = plane::read(&self.stones, lane) - opposing;
        let board = if self.black_to_play.has(lane) {
            Board::from_stones([own, opposing], Color::Black)
        } else {
            Board::from_stones([opposing, own], Color::White)
        };
        (board.expect("a step leaves a legal position"), plane::read(&self.candidates, lane))
    }

    /// Tries one move in every lane. Returns it, and the lanes in which it stood: in the others it
    /// was a suicide, and the mover tries again without it.
    #[inline(always)]
    pub fn step(&mut self, fraction: &[W; 16]) -> (Pick<W>, W) {
        let pick = Pick::new(&self.candidates, fraction);
        self.place(&pick);
        find_airless(&mut self.scratch, &self.stones, &self.opposing, &mut self.walls);
        let (suicide, ban) = self.suicides_and_bans();
        self.capture(&pick, suicide, ban);
        self.spare_eyes();
        self.black_to_play = self.black_to_play ^ !suicide;
        (pick, !suicide)
    }

    #[inline(always)]
    fn place(&mut self, pick: &Pick<W>) {
        for row in 0..SIZE {
            for column in 0..SIZE {
                let stone = &mut self.stones[row][column];
                *stone = or_both(*stone, pick.rows[row], pick.columns[column]);
            }
        }
    }

    /// The lanes whose try is a suicide, and those in which the point that is cleared may not be
    /// played next: after a suicide, or after a lone airless stone takes one stone, which is a ko.
    #[inline(always)]
    fn suicides_and_bans(&self) -> (W, W) {
        // Like a chessboard's squares, a group of several stones has both parities. Of several
        // captured stones, some two are within two steps, and so differ in `(column + 2 * row) % 5`.
        let (mut own, mut captured) = ([W::NONE; 2], [W::NONE; 5]);
        for row in 0..SIZE {
            for_each_column!(|column| {
                let (airless, opposing) = (self.scratch[row][column], self.opposing[row][column]);
                let seen = own[column % 2];
                own[column % 2] = logic!(seen, airless, opposing => seen | (airless & !opposing));
                captured[column % 5] = or_both(captured[column % 5], airless, opposing);
            });
            let [a, b, c, d, e] = captured;
            (own, captured) = ([own[1], own[0]], [c, d, e, a, b]);
        }
        let (mut any, mut several) = (W::NONE, W::NONE);
        for class in captured {
            (any, several) = (any | class, or_both(several, any, class));
        }
        let [even, odd] = own;
        let suicide = (even | odd) & !any;
        (suicide, suicide | ((even ^ odd) & !several))
    }

    /// Removes captured stones, takes back suicides, and hands over the turn in the other lanes.
    /// It leaves as candidates the empty points that are not banned.
    #[inline(always)]
    fn capture(&mut self, pick: &Pick<W>, suicide: W, ban: W) {
        let moved = !suicide;
        for row in 0..SIZE {
            let undone = pick.rows[row] & suicide;
            for_each_column!(|column| {
                let (before, opposing) = (self.stones[row][column], self.opposing[row][column]);
                let (airless, picked) = (self.scratch[row][column], pick.columns[column]);
                let kept = logic!(airless, opposing, before => before ^ (airless & opposing));
                let stone = logic!(kept, undone, picked => kept ^ (undone & picked));
                let opposing = logic!(opposing, moved, stone => (opposing ^ moved) & stone);
                let (open, closed) = (self.candidates[row][column], or_both(stone, before, ban));
                let open = logic!(closed, moved, open => (open | moved) & !closed);
                self.stones[row][column] = stone;
                self.opposing[row][column] = opposing;
                self.candidates[row][column] = open;
                self.scratch[row][column] = stone ^ opposing;
            });
        }
    }

    /// Takes from the candidates the mover's eyes: the points among four of its stones, with at
    /// most one opposing diagonal.
    #[inline(always)]
    #[allow(unused_assignments)]
    fn spare_eyes(&mut self) {
        for row in 0..SIZE {
            let (own, (up, down)) = (&self.scratch, beside(row));
            let (mut left, mut here) = (self.flank(row, 1), self.flank(row, 0));
            for_each_column!(|column| {
                let right = if column < SIZE - 1 { self.flank(row, column + 1) } else { left };
                let three = all_three(left.holds, right.holds, own[up][column]);
                let (a, b) = (left.has_opposing_diagonal, right.has_opposing_diagonal);
                let (below, open) = (own[down][column], &mut self.candidates[row][column]);
                let fourth = logic!(a, b, below => below & !(a & b));
                *open = logic!(three, fourth, open = *open => open & !(three & fourth));
                (left, here) = (here, right);
            });
        }
    }

    #[inline(always)]
    fn flank(&self, row: usize, column: usize) -> Flank<W> {
        let (own, (up, down)) = (self.scratch[row][column], beside(row));
        let (above, below) = (self.opposing[up][column], self.opposing[down][column]);
        Flank {
            holds: logic!(above, below, own => own & !(above & below)),
            has_opposing_diagonal: above | below,
        }
    }

    /// Black's stones and eyes, point by point, in the lanes whose games the random player has
    /// ended. Every empty point is then an eye, so any one neighbour tells whose it is.
    #[inline(always)]
    pub fn black_area(&self, area: &mut [W; POINTS]) {
        for row in 0..SIZE {
            for_each_column!(|column| {
                let eye = self.opposing[row][beside(column).0] & !self.stones[row][column];
                area[row * SIZE + column] = (self.opposing[row][column] | eye) ^ self.black_to_play;
            });
        }
    }
}
